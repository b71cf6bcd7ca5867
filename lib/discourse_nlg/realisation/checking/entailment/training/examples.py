"""The examples that the adapter learns from: true texts of three sources, most of them spoilt."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from discourse_nlg.realisation.checking.entailment.network import Reading
from discourse_nlg.realisation.checking.entailment.training.records import invented_record
from discourse_nlg.realisation.checking.entailment.training.spoiling import Draft, Pool, spoil
from discourse_nlg.realisation.checking.entailment.wording import statement
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import BareFacts, Fact
from discourse_nlg.realisation.words import sentence_spans

#: How many examples in a hundred have no fault, one, two and three.
_FAULTS = (22, 52, 20, 6)
_LOWER_CASED = 0.1  # As many systems write.


class Example(NamedTuple):
    """A reading, and what is known about it. Words in neither list teach nothing."""

    reading: Reading
    stated: list[bool]
    supported: list[Span]
    unsupported: list[Span]


def drafts_of(items: Iterable[Item], held_out: Collection[frozenset[Fact]] = ()) -> list[Draft]:
    """Return a draft for each of `items`, but for those whose facts are `held_out`."""
    return [
        Draft(item.plan, item.text, list(dict.fromkeys(item.plan.facts)))
        for item in items
        if item.text and frozenset(item.plan.facts) not in held_out
    ]


def invented_drafts(count: int, random: Random) -> list[Draft]:
    """Return `count` drafts of invented records."""
    drafts = []
    for fields, text in (invented_record(random) for _ in range(count)):
        facts = list(dict.fromkeys(field.fact for field in fields))
        words = {field.fact: field.value_words for field in fields}
        phrases = {field.fact: field.phrase for field in fields}
        drafts.append(Draft(BareFacts(tuple(facts)), text, facts, words, phrases))
    return drafts


def examples_from(drafts: list[Draft], count: int, random: Random) -> list[Example]:
    """Return `count` examples, each from another of `drafts`."""
    pool = Pool(drafts)
    return [_example(draft, pool, random) for draft in random.sample(drafts, count)]


def _example(true: Draft, pool: Pool, random: Random) -> Example:
    draft = replace(true, facts=list(true.facts), unstated=set(), unsupported=[], doubtful=[])
    for _ in range(random.choices(range(len(_FAULTS)), _FAULTS)[0]):
        spoil(draft, pool, random)
    random.shuffle(draft.facts)
    text = draft.text
    if random.random() < _LOWER_CASED and len(text.lower()) == len(text):
        text = text.lower()

    def is_clear(span: Span, faults: list[Span]) -> bool:
        return not any(start < span[1] and end > span[0] for start, end in faults)

    faults = draft.unsupported + draft.doubtful
    supported = []
    for sentence in sentence_spans(draft.text):
        if is_clear(sentence, faults):
            supported.append(sentence)
        else:  # Its other values are still right, which teaches the model where the fault is.
            values = filter(None, map(draft.find, draft.intact))
            supported += [v for v in values if not is_clear(v, [sentence]) and is_clear(v, faults)]
    return Example(
        Reading(text, [statement(fact, draft.plan, text) for fact in draft.facts]),
        stated=[fact not in draft.unstated for fact in draft.facts],
        supported=supported,
        unsupported=draft.unsupported,
    )
