"""RST constituency trees, and the two ways to turn them into dependency trees.

Nothing here recurses, because a treebank's trees can be deeper than Python's stack.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby

import regex

from discourse_nlg.structuring.config import Rule
from discourse_nlg.structuring.documents import Document, depths

_CLOSERS = " \"'”’»)]"
# The full stops of other scripts, such as "。" and "।", before any closing quotes and brackets.
_OTHER_STOP = regex.compile(r"""(?V1)[\p{Sentence_Terminal}--[.!?]][\s"'\p{Pe}\p{Pf}\p{Pi}]*+$""")
# RST-DT, MEGA-DT and SciDTB put these at the end of a unit. Anywhere else, they are its text.
_MARKS = re.compile(r"(?:<[sp]>\s*+)++$", re.IGNORECASE)


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A span of text. A leaf has its unit's number, from 1; any other node has children."""

    unit: int = 0
    children: list["Node"] = field(default_factory=list)
    is_nucleus: bool = True
    relation: str = ""


@dataclass(frozen=True)
class ConstituencyTree:
    """A document's spans. It has several roots where parts of the text were left unconnected."""

    id: str
    roots: Sequence[Node]
    texts: Sequence[str]  # As in the file, marks of sentence and paragraph ends included.
    has_marks: bool = True  # Whether its format has such marks.

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def edus(self) -> tuple[str, ...]:
        """The texts as a system sees them."""
        return tuple(map(clean_text if self.has_marks else single_spaced, self.texts))


def walk(roots: Sequence[Node]) -> Iterator[tuple[Node, int]]:
    """Yield every node under `roots` with its depth, parents before children and left to right."""
    stack = [(root, 0) for root in reversed(roots)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        stack.extend((child, depth + 1) for child in reversed(node.children))


def single_spaced(text: str) -> str:
    """Return `text` on one line, with one space between its words."""
    return " ".join(text.split())


def clean_text(text: str) -> str:
    """Return `text` without final sentence and paragraph marks, which would give away the order."""
    return single_spaced(_MARKS.sub("", text))


def sentence_numbers(texts: Sequence[str], has_marks: bool = True) -> list[int]:
    """Return each text's sentence: by `<s>` marks if its format has any, else by punctuation."""
    marks = ["".join(_MARKS.findall(text)).lower() if has_marks else "" for text in texts]
    marked = any("<s>" in mark for mark in marks)
    pairs = zip(marks, texts, strict=True)
    ends = [bool(mark) or (not marked and _has_stop(text)) for mark, text in pairs]
    return list(accumulate(ends[:-1], initial=0))


def _has_stop(text: str) -> bool:
    in_english = text.strip().rstrip(_CLOSERS).endswith((".", "!", "?", "…"))
    return in_english or bool(_OTHER_STOP.search(text))


def to_dependencies(tree: ConstituencyTree, rule: Rule) -> Document:
    """Return `tree` as a dependency tree, converted by `rule`: "hirao" or "li"."""
    heads = [0] * len(tree)
    parts = [0] * len(tree)  # The root that each unit is under.
    for part, root in enumerate(tree.roots):
        for unit, head in (_li if rule == "li" else _hirao)(root).items():
            heads[unit - 1], parts[unit - 1] = head, part
    if rule == "hirao":
        # A loose heading has no full stop, but is no part of the sentence after it.
        sentences = sentence_numbers(tree.texts, tree.has_marks)
        _join_sentences(heads, list(zip(parts, sentences, strict=True)))
    return Document(tree.id, tree.edus, tuple(heads))


def maximal_subtrees(tree: ConstituencyTree, fewest: int, most: int) -> Iterator[ConstituencyTree]:
    """Yield the subtrees of `tree` with `fewest` to `most` units that are in no larger one."""
    size: dict[Node, int] = {}
    for node, _ in reversed(list(walk(tree.roots))):
        size[node] = sum(size[child] for child in node.children) or 1
    stack = list(reversed(tree.roots))
    while stack:
        node = stack.pop()
        if size[node] > most:
            stack.extend(reversed(node.children))
        elif size[node] >= fewest:
            yield _excerpt(tree, node)


def _excerpt(tree: ConstituencyTree, root: Node) -> ConstituencyTree:
    nodes = [node for node, _ in walk([root])]
    units = sorted(node.unit for node in nodes if node.unit)
    number = {unit: index for index, unit in enumerate([0, *units])}
    copies: dict[Node, Node] = {}
    for node in reversed(nodes):
        children = [copies[child] for child in node.children]
        copies[node] = Node(number[node.unit], children, node.is_nucleus, node.relation)
    texts = [tree.texts[unit - 1] for unit in units]
    return ConstituencyTree(
        f"{tree.id}:{units[0]}-{units[-1]}", [copies[root]], texts, tree.has_marks
    )


def _head_units(root: Node) -> dict[Node, int]:
    """Each node's head: that of its first nucleus, or a leaf's own unit."""
    head: dict[Node, int] = {}
    for node, _ in reversed(list(walk([root]))):
        head[node] = node.unit or next(head[child] for child in node.children if child.is_nucleus)
    return head


def _li(root: Node) -> dict[int, int]:
    """Li et al. (2014): the head of every other child depends on the node's head."""
    head = _head_units(root)
    arcs = {head[child]: head[node] for node in head for child in node.children}
    # A child that heads its parent has its arc further up; parents come later and overwrite it.
    return arcs | {head[root]: 0}


def _hirao(root: Node) -> dict[int, int]:
    """Hirao et al. (2013): a unit depends on the head of its nearest satellite's parent."""
    head = _head_units(root)
    governor = {root: 0}
    leaves = []
    for node, depth in walk([root]):
        if node.unit:
            leaves.append((depth, node.unit, governor[node]))
        for child in node.children:
            governor[child] = governor[node] if child.is_nucleus else head[node]
    _, top = min((depth, unit) for depth, unit, above in leaves if not above)
    return {unit: above or top for _, unit, above in leaves} | {top: 0}


def _join_sentences(heads: list[int], sentences: list[tuple[int, int]]) -> None:
    """Hayashi et al. (2016): only one unit of a sentence, the highest, attaches outside it."""
    depth = depths(heads)
    by_sentence = sorted(range(len(heads)), key=sentences.__getitem__)
    for _, members in groupby(by_sentence, key=sentences.__getitem__):
        outward = [i for i in members if not heads[i] or sentences[heads[i] - 1] != sentences[i]]
        highest = min(outward, key=depth.__getitem__)
        for index in outward:
            if index != highest:
                heads[index] = highest + 1
