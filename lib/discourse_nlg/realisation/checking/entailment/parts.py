"""Dividing a long text, or many facts, into readings that the model can take in one pass."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from discourse_nlg.realisation.checking.entailment.network import Reading
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.plans import Fact
from discourse_nlg.realisation.words import sentence_spans, words_of

#: In tokens: the most that is read whole, and then the most of a part's text and of its facts.
WHOLE, PASSAGE, FACTS = 256, 64, 160
Length = Callable[[str], int]


class Part(NamedTuple):
    """A passage of a text, with some of its facts."""

    reading: Reading  # Its text ends with the passage, and may open with an earlier sentence.
    span: Span  # Of the passage in the whole text.
    facts: Sequence[int]  # The place of each statement among all the facts.


def parts_of(
    text: str, facts: Sequence[Fact], statements: Sequence[str], length: Length
) -> list[Part]:
    """Return parts that together hold every word of `text` and every one of the `statements`.

    A passage is read with the facts whose words it shares, so that time grows only with length.
    """
    everything = range(len(facts))
    if length(" ".join([text, *statements])) <= WHOLE:
        return [Part(Reading(text, tuple(statements)), (0, len(text)), everything)]
    pieces = [piece for span in sentence_spans(text) for piece in _pieces(text, span, length)]
    runs = list(_runs([length(text[slice(*piece)]) for piece in pieces], PASSAGE))
    passages = [(pieces[run[0]][0], pieces[run[-1]][1]) for run in runs]
    chosen = _facts_for([text[slice(*span)] for span in passages], facts, statements)
    subjects = {name for fact in facts if (name := _set_of(fact.subject.partition(" (")[0]))}
    naming = [span for span in pieces if any(s <= _set_of(text[slice(*span)]) for s in subjects)]
    parts = []
    for (start, end), own in zip(passages, chosen, strict=True):
        # The last sentence to name a subject says what "it" is.
        named = max((span for span in naming if span[0] <= start), default=pieces[0])
        opening = f"{text[slice(*named)]} " if named[0] < start else ""
        for run in _runs([length(statements[n]) for n in own], FACTS):
            some = [own[n] for n in run]
            reading = Reading(opening + text[start:end], tuple(statements[n] for n in some))
            parts.append(Part(reading, (start, end), some))
    return parts


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words_of(words))


def _pieces(text: str, span: Span, length: Length) -> list[Span]:
    """A sentence, halved at a comma or a space until each piece is short enough."""
    start, end = span
    if length(text[start:end]) <= 2 * PASSAGE:
        return [span]
    middle, reach = (start + end) // 2, (end - start) // 4
    cuts = (re.compile(gap).search(text, middle, middle + reach) for gap in (r"[,;] ", " "))
    cut = next((found.end() for found in cuts if found), middle)
    return _pieces(text, (start, cut), length) + _pieces(text, (cut, end), length)


def _runs(sizes: Sequence[int], limit: int) -> Iterator[range]:
    """The places of `sizes`, in runs whose sum is within `limit` unless one alone is over it."""
    start = 0
    for end in range(1, len(sizes) + 1):
        if end == len(sizes) or sum(sizes[start : end + 1]) > limit:
            yield range(start, end)
            start = end


def _facts_for(
    passages: Sequence[str], facts: Sequence[Fact], statements: Sequence[str]
) -> list[list[int]]:
    """For each passage, the facts whose value it has, or which fit no passage better."""
    words = list(map(_set_of, passages))
    spread = Counter(word for some in words for word in some)
    # (facts, passages). A word counts for less the more passages have it.
    shared = [
        [sum(1 / spread[word] for word in sorted(own & some)) for some in words]
        for own in map(_set_of, statements)
    ]
    chosen = [{max(range(len(facts)), key=lambda n: shared[n][p])} for p in range(len(passages))]
    for n, fact in enumerate(facts):
        value = _set_of(fact.value)
        ranked = sorted(range(len(passages)), key=lambda p: -shared[n][p])
        having = [p for p in ranked if value <= words[p]]
        for p in {ranked[0], *(having or ranked[:2])}:
            chosen[p].add(n)
    return [sorted(some) for some in chosen]
