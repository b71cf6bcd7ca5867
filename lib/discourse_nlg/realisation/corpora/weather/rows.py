"""A row of TreeNLG as a plan with our labels and a plain reply, with its placeholders filled.

A published reply carries its plan's brackets, and often has `__ARG_CITY__` or `<number>` where its
writer gave a value. Each dialogue act of the reply is matched with one of the plan, and the
brackets around a placeholder then say which of that act's values is meant.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Branch, Node, Plan, Relation, Value, walk
from discourse_nlg.realisation.reading.brackets import parse_any_plan

_ACTS = {"__inform", "__yes", "__no", "__recommend", "__error"}
_LABEL = re.compile(r"\[__(DS|DG|ARG)_(\w+?)__")
_TASK = re.compile(r"\[__ARG_TASK__ \w+ \]")  # The kind of request, which no reply words.
_PLACEHOLDER = re.compile(r"__ARG_\w+__|<number>")
_NUMBER = re.compile(r"-?\d\w*|teens")  # As in "mid 30s" and "mid teens".

#: "ambiguous" if the plan fills the reply in several ways, and "damaged" if it leaves a gap.
Filling = Literal["certain", "ambiguous", "damaged"]
_Path = tuple[str, ...]  # The labels from an act down to some words.


class WeatherRow(NamedTuple):
    """An item, and how sure we are of its text."""

    item: Item
    filling: Filling


def read_weather_row(line: str) -> WeatherRow:
    """Return the row on this `line`, whose columns are an id, a query, a plan and a reply.

    An ambiguous reply takes the values in the plan's order. A damaged one loses its placeholder.
    """
    _, _, plan_text, reply_text = line.split("\t")
    plan, reply = _tree(_TASK.sub("", plan_text)), _tree(f"[reply {reply_text} ]")
    spoken = _acts(reply)
    texts = [
        " ".join(_filled(reply.children, dict(zip(map(id, spoken), acts, strict=True))))
        for acts in _best_matches(spoken, _acts(plan))
    ]
    text = re.sub(r" (?=[,.;:)%]|'s\b)", "", " ".join(_PLACEHOLDER.sub("", texts[0]).split()))
    if _PLACEHOLDER.search(texts[0]):
        return WeatherRow(Item(plan, text), "damaged")
    return WeatherRow(Item(plan, text), "ambiguous" if len(set(texts)) > 1 else "certain")


def _tree(text: str) -> Plan:
    """`[__DS_CONTRAST__` becomes the relation `[__rst_contrast`, and `[__ARG_CITY__` `[__city`."""
    text = _LABEL.sub(lambda m: f"[__rst_{m[2]}" if m[1] == "DS" else f"[__{m[2]}", text)
    return parse_any_plan(text)


def _acts(tree: Plan) -> list[Branch]:
    return [node for node in walk(tree) if isinstance(node, Branch) and node.label in _ACTS]


def _phrases(node: Branch, path: _Path = ()) -> Iterator[tuple[_Path, str]]:
    """Each run of words under `node`, in written order, with its path."""
    for child in node.children:
        if isinstance(child, Value):
            yield path, child.text
        elif isinstance(child, Branch):
            yield from _phrases(child, (*path, child.label))


def _best_matches(spoken: Sequence[Branch], planned: Sequence[Branch]) -> list[list[Branch]]:
    """The orders of the `planned` acts that fit the `spoken` ones best, the plan's own first."""
    fits = [[_fit(said, meant) for meant in planned] for said in spoken]
    totals = {
        order: sum(row[index] for row, index in zip(fits, order, strict=True))
        for order in permutations(range(len(planned)))
    }
    best = max(totals.values())
    return [[planned[index] for index in order] for order in totals if totals[order] == best]


def _fit(spoken: Branch, planned: Branch) -> float:
    """A point for each argument that both acts have, and another if it has the same words."""
    if spoken.label != planned.label:
        return -float("inf")
    values = dict(_phrases(planned))
    shared = [(values[path], words) for path, words in _phrases(spoken) if path in values]
    return sum(1 + (_outline(value) == _outline(words)) for value, words in shared)


def _outline(words: str) -> str:
    return _NUMBER.sub("<number>", words.lower())


def _filled(nodes: Sequence[Node], planned: Mapping[int, Branch]) -> Iterator[str]:
    """The words of a reply's `nodes`. `planned` has the plan's acts, by the reply's acts' ids."""
    for node in nodes:
        if isinstance(node, Value):
            yield node.text
        elif isinstance(node, Branch) and id(node) in planned:
            values = dict(_phrases(planned[id(node)]))
            yield from (_with_value(words, values.get(path)) for path, words in _phrases(node))
        elif isinstance(node, Branch | Relation):
            yield from _filled(node.children, planned)


def _with_value(words: str, value: str | None) -> str:
    if value is None:
        return words
    numbers = iter(_NUMBER.findall(value))
    return _PLACEHOLDER.sub(lambda m: next(numbers, m[0]) if m[0] == "<number>" else value, words)
