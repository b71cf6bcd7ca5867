"""Learning a pattern for a group of fields from a few rows: write, guard, and check."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from discourse_nlg.realisation.checking.interface import Checker
from discourse_nlg.realisation.describing.guards import pattern_of
from discourse_nlg.realisation.describing.patterns import SUBJECT, Group, Pattern, slot_of
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import BareFacts, Fact
from discourse_nlg.realisation.records import label_of


class Writer(Protocol):
    """A model that words a few facts about one subject."""

    def stand_in(self, value: str) -> str | None:
        """Return `value` in letters that the model can write, or None if there are none."""

    def candidates(self, batch: Sequence[Sequence[Fact]]) -> list[list[str]]:
        """Return some sentences for each set of facts in `batch`, best first."""


class Example(NamedTuple):
    """One row's subject, and its values in words, by field."""

    subject: str
    values: Mapping[str, str]


def learned_patterns(
    examples: Mapping[Group, Sequence[Example]], writer: Writer, checker: Checker
) -> dict[Group, Pattern]:
    """Return, for each group that has one, the first pattern that is true of all its `examples`.

    The `writer` sees only a group's first example, so the others test the pattern on new values.
    """
    stand_ins = {group: _stand_ins(group, rows[0], writer) for group, rows in examples.items()}
    shown = [
        _facts(group, words[SUBJECT], {name: words[slot_of(name)] for name, _ in group})
        for group, words in stand_ins.items()
    ]
    waiting = {}
    for group, sentences in zip(examples, writer.candidates(shown), strict=True):
        patterns = filter(None, (pattern_of(each, group, stand_ins[group]) for each in sentences))
        waiting[group] = list({pattern.text: pattern for pattern in patterns}.values())
    learned: dict[Group, Pattern] = {}
    while tried := {group: left.pop(0) for group, left in waiting.items() if left}:
        rows = [(group, row) for group in tried for row in examples[group]]
        items = [Item(BareFacts(tuple(_facts(group, *row))), None) for group, row in rows]
        found = checker.check(items, [tried[group].filled(*row) for group, row in rows])
        failed = {group for (group, _), each in zip(rows, found, strict=True) if each.faults}
        learned |= {group: pattern for group, pattern in tried.items() if group not in failed}
        waiting = {group: waiting[group] for group in tried if group in failed}
    return learned


def _facts(group: Group, subject: str, values: Mapping[str, str]) -> list[Fact]:
    return [Fact(label_of(name).replace(" ", "_"), subject, values[name]) for name, _ in group]


def _stand_ins(group: Group, example: Example, writer: Writer) -> dict[str, str]:
    """What the model is shown. No value that it writes ever reaches a text."""
    given = {SUBJECT: example.subject} | {slot_of(name): example.values[name] for name, _ in group}
    stand_ins: dict[str, str] = {}
    for number, (slot, value) in enumerate(given.items(), 1):
        words = writer.stand_in(value)
        is_taken = words and words.casefold() in map(str.casefold, stand_ins.values())
        stand_ins[slot] = f"X{number}" if not words or is_taken else words
    return stand_ins
