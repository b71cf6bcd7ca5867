"""Documents as dependency trees. Units are numbered from 1, and a root's head is 0."""

import contextlib
import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

Heads = Sequence[int]
# For each head (0 included), its left and its right dependents.
Dependents = list[tuple[list[int], list[int]]]


@dataclass(frozen=True, slots=True)
class Document:
    """Elementary discourse units (EDUs) in the order of the text, and the head of each."""

    id: str
    edus: tuple[str, ...]
    heads: tuple[int, ...]
    has_tree: bool = True  # A plain text has a chain in its place, which is never scored.

    def __post_init__(self) -> None:
        if len(self.edus) != len(self.heads):
            raise ValueError(f"there are {len(self.edus)} units but {len(self.heads)} heads")
        depths(self.heads)

    def __len__(self) -> int:
        return len(self.edus)


@dataclass(frozen=True, slots=True)
class Structure:
    """A system's answer: `order` lists the units' numbers, and `heads[i]` belongs to unit i + 1."""

    order: tuple[int, ...]
    heads: tuple[int, ...] | None = None

    def renumbered(self, numbers: Sequence[int]) -> "Structure":
        """The same answer, with unit i + 1 called `numbers[i]`."""
        name = [0, *numbers]
        order = tuple(name[unit] for unit in self.order)
        if self.heads is None:
            return Structure(order)
        arcs = sorted(zip(numbers, self.heads, strict=True))
        return Structure(order, tuple(name[head] for _, head in arcs))


def as_chain(name: str, units: Sequence[str]) -> Document:
    """Return the document `name` in which each of `units` depends on the one before it."""
    return Document(name, tuple(units), tuple(range(len(units))), has_tree=False)


def depths(heads: Heads) -> list[int]:
    """Each unit's distance from its root. Raises ValueError unless the heads form trees."""
    if not heads:
        raise ValueError("there are no units")
    for unit, head in enumerate(heads, 1):
        if not 0 <= head <= len(heads):
            raise ValueError(f"the head of unit {unit} is {head}, which is not a unit")
    depth = {0: -1}
    for start in range(1, len(heads) + 1):
        path: dict[int, None] = {}
        unit = start
        while unit not in depth:
            if unit in path:
                raise ValueError(f"the heads form a cycle through unit {unit}")
            path[unit] = None
            unit = heads[unit - 1]
        for unit in reversed(path):
            depth[unit] = depth[heads[unit - 1]] + 1
    return [depth[unit] for unit in range(1, len(heads) + 1)]


def all_trees(units: int) -> list[tuple[int, ...]]:
    """Every single-root tree, by trying every choice of heads: for examples of a few units."""
    trees = []
    for heads in itertools.product(range(units + 1), repeat=units):
        if heads.count(0) == 1:
            with contextlib.suppress(ValueError):
                depths(heads)
                trees.append(heads)
    return trees


def with_one_root(heads: Heads) -> tuple[int, ...]:
    """Return `heads` with further roots attached to the first, since no model allows a forest."""
    root = heads.index(0) + 1
    return tuple(root if head == 0 and unit != root else head for unit, head in enumerate(heads, 1))


def dependents(heads: Heads, on_right: Sequence[bool] | None = None) -> Dependents:
    """Return the left and the right dependents of each head in `heads`.

    Unless `on_right` gives each unit's side, the numbering is taken to be the text's order.
    """
    groups: Dependents = [([], []) for _ in range(len(heads) + 1)]
    for unit, head in enumerate(heads, 1):
        right = unit > head if on_right is None else on_right[unit - 1]
        groups[head][right].append(unit)
    return groups


def linearise(groups: Dependents) -> tuple[int, ...]:
    """Return the order that Algorithm 1 reads from `groups`, the result of `dependents`.

    A unit's left subtrees come first, then the unit, then its right subtrees.
    """
    order = []
    stack = [(0, False)]
    while stack:
        unit, opened = stack.pop()
        if opened:
            order.append(unit)
            continue
        left, right = groups[unit]
        stack.extend((child, False) for child in reversed(right))
        stack.append((unit, True))
        stack.extend((child, False) for child in reversed(left))
    return tuple(unit for unit in order if unit)


def read_out(document: Document) -> Structure:
    """Return what Algorithm 1 makes of the true tree, sides and sibling order of `document`."""
    return Structure(linearise(dependents(document.heads)), document.heads)


def is_projective(document: Document) -> bool:
    """Return whether every subtree of `document` is an unbroken stretch of text."""
    return read_out(document).order == tuple(range(1, len(document) + 1))


def shuffle(texts: Sequence[str], seed: int) -> list[int]:
    """Return the numbers of `texts` in an order that depends on `seed` and their words alone.

    Identical texts are told apart by a seeded draw, so that not even they keep their given order.
    """

    def draw(value: object) -> bytes:
        return hashlib.blake2b(f"{seed} {value!r}".encode(), digest_size=8).digest()

    salt = draw(sorted(texts))
    return sorted(
        range(1, len(texts) + 1),
        key=lambda unit: (draw((salt, texts[unit - 1])), draw((salt, unit))),
    )
