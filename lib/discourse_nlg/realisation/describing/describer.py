"""Describing records with the patterns that they share, and learning those that they lack."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from discourse_nlg.common.progress import progress
from discourse_nlg.realisation.checking.interface import Checker, Context
from discourse_nlg.realisation.checking.registry import ENTAILMENT, new_checker
from discourse_nlg.realisation.describing.learning import Example, Writer, learned_patterns
from discourse_nlg.realisation.describing.patterns import (
    SUBJECT,
    Author,
    Group,
    Pattern,
    group_of,
    spoken,
)
from discourse_nlg.realisation.describing.planner import (
    BY_RULE,
    is_a_thing,
    place_of,
    sentences_for,
)
from discourse_nlg.realisation.describing.rules import rule_pattern
from discourse_nlg.realisation.records import Record, Topic

CHECKED_ROWS = 4  # For each pattern, if so many rows have its fields.
_RECORDS_AT_ONCE, _GROUPS_AT_ONCE = 1000, 16
_OPENING = re.compile(r"\{subject\}(?= (is|was|has|had|does|can|\w+(s|ed))\b)")
_OPENING_WITH_OF = re.compile(r"The ([a-z ]+) of \{subject\}(?= (is|was|are|were)\b)")


class Sentence(NamedTuple):
    """A sentence, with the fields that it states and what wrote it."""

    text: str
    fields: tuple[str, ...]
    source: Author


class Describer:
    """Writes each record from `patterns`, and has a model draft any that are missing.

    `load_writer` is called only then. `keep` is given each batch of new patterns.
    """

    def __init__(
        self,
        load_writer: Callable[[], Writer],
        patterns: Iterable[Pattern] = (),
        keep: Callable[[list[Pattern]], None] = lambda patterns: None,
        checker: str = ENTAILMENT,
    ) -> None:
        self._load_writer, self._keep, self._checker_name = load_writer, keep, checker
        self._patterns: dict[str, list[tuple[int, Pattern]]] = {}  # By field, with their numbers.
        self._count = 0
        self._sentence_of: dict[str, tuple[str, ...]] = {}  # By field, those planned beside it.
        self._covers: dict[Group, list[Pattern]] = {}
        self._add(list(patterns))

    def describe(self, records: Iterable[Record]) -> Iterator[tuple[Record, list[Sentence]]]:
        """Yield each of `records` with its sentences. Only a few are in memory at once."""
        waiting = iter(records)
        while batch := list(islice(waiting, _RECORDS_AT_ONCE)):
            self._covers.clear()
            self._learn([topic for record in batch for topic in record.topics])
            for record in batch:
                yield record, [each for topic in record.topics for each in self._sentences(topic)]

    def _sentences(self, topic: Topic) -> Iterator[Sentence]:
        values = {field.name: spoken(field) for field in topic.fields}
        if not values:
            yield Sentence(topic.subject.removesuffix(".") + ".", (), "rule")
        is_thing, is_in_focus = is_a_thing(values), False
        for pattern in self._cover(group_of(topic.fields)):
            shown = _with_pronoun(pattern) if is_thing and is_in_focus else pattern
            yield Sentence(shown.filled(topic.subject, values), pattern.fields, pattern.source)
            # After "The maker of X is Y", "it" could be Y.
            is_in_focus = pattern.text.startswith(SUBJECT) or shown is not pattern

    def _cover(self, group: Group) -> list[Pattern]:
        """The largest patterns that together state each field of `group` once, in their order."""
        if group not in self._covers:
            shapes, cover = dict(group), []
            known = dict(each for name in shapes for each in self._patterns.get(name, ()))
            for number, pattern in sorted(known.items(), key=lambda e: (-len(e[1].fields), e[0])):
                if pattern.fits(shapes):
                    cover.append((number, pattern))
                    shapes = {name: shapes[name] for name in shapes if name not in pattern.fields}
            places = {name: (place_of(name, shape), n) for n, (name, shape) in enumerate(group)}
            cover.sort(key=lambda each: min(map(places.__getitem__, each[1].fields)))
            self._covers[group] = [pattern for _, pattern in cover]
        return self._covers[group]

    def _learn(self, topics: Sequence[Topic]) -> None:
        """A group with no true pattern is split, and a field with none gets a rule's."""
        topics = sorted(topics, key=lambda topic: -len(topic.fields))  # The fullest set the plan.
        needed = self._examples(topics, in_sentences=True)
        while needed:
            groups = [group for group in needed if group[0][1] not in BY_RULE]
            self._add_new([rule_pattern(*group[0]) for group in needed if group not in groups])
            for start in progress(range(0, len(groups), _GROUPS_AT_ONCE), "Learning the wording"):
                some = {group: needed[group] for group in groups[start : start + _GROUPS_AT_ONCE]}
                learned = learned_patterns(some, self._writer, self._checker)
                plain = [rule_pattern(*g[0]) for g in some if g not in learned and len(g) == 1]
                self._add_new([*learned.values(), *plain])
            needed = self._examples(topics, in_sentences=False)

    def _examples(self, topics: Sequence[Topic], in_sentences: bool) -> dict[Group, list[Example]]:
        """The groups of fields that no pattern states, each with a few rows that differ."""
        examples: dict[Group, list[Example]] = {}
        missing: dict[Group, list[Group]] = {}
        for topic in topics:
            whole = group_of(topic.fields)
            if whole not in missing:
                stated = {name for pattern in self._cover(whole) for name in pattern.fields}
                rest = tuple(field for field in whole if field[0] not in stated)
                missing[whole] = self._planned(rest) if in_sentences else [(f,) for f in rest]
            for group in missing[whole]:
                if len(rows := examples.setdefault(group, [])) < CHECKED_ROWS:
                    values = {f.name: spoken(f) for f in topic.fields if f.name in dict(group)}
                    if all(row.values != values for row in rows):
                        rows.append(Example(topic.subject, values))
        return examples

    def _planned(self, fields: Group) -> list[Group]:
        """Columns are grouped once, so that rows with gaps need only a few more patterns."""
        worded = [field for field in fields if field[1] not in BY_RULE]
        for names in sentences_for(tuple(f for f in worded if f[0] not in self._sentence_of)):
            self._sentence_of |= dict.fromkeys(names, tuple(names))
        shapes = dict(worded)
        sentences = dict.fromkeys(self._sentence_of[name] for name in shapes)
        groups = [tuple((n, shapes[n]) for n in names if n in shapes) for names in sentences]
        return groups + [(field,) for field in fields if field[1] in BY_RULE]

    def _add_new(self, patterns: list[Pattern]) -> None:
        if patterns:
            self._add(patterns)
            self._keep(patterns)

    def _add(self, patterns: list[Pattern]) -> None:
        for pattern in patterns:
            self._count += 1
            self._patterns.setdefault(pattern.fields[0], []).append((self._count, pattern))
        self._covers.clear()

    @cached_property
    def _writer(self) -> Writer:
        return self._load_writer()

    @cached_property
    def _checker(self) -> Checker:
        return new_checker(self._checker_name, Context())


def _with_pronoun(pattern: Pattern) -> Pattern:
    """`pattern` with "It" or "Its" for a subject that opens it, or else as it is."""
    if opening := _OPENING.match(pattern.text):
        text = "It" + pattern.text[opening.end() :]
    elif opening := _OPENING_WITH_OF.match(pattern.text):
        text = f"Its {opening[1]}{pattern.text[opening.end() :]}"
    else:
        return pattern
    return Pattern(text, pattern.fields, pattern.when, pattern.source)
