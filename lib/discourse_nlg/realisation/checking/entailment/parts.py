"""Dividing a long text, or many facts, into readings that the model can take in one pass."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from discourse_nlg.realisation.checking.entailment.network import Reading
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.plans import Fact
from discourse_nlg.realisation.words import sentence_spans, spans_of, words_of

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
    subjects = dict.fromkeys(map(_name, facts))
    naming = [span for span in pieces if any(spans_of(s, text[slice(*span)]) for s in subjects)]
    texts = []
    for start, end in passages:
        # The last sentence to name a subject says what "it" is.
        named = max((span for span in naming if span[0] <= start), default=pieces[0])
        texts.append((f"{text[slice(*named)]} " if named[0] < start else "") + text[start:end])
    parts = []
    for span, words, own in zip(passages, texts, _facts_for(texts, facts, statements), strict=True):
        for run in _runs([length(statements[n]) for n in own], FACTS):
            some = [own[n] for n in run]
            parts.append(Part(Reading(words, tuple(statements[n] for n in some)), span, some))
    return parts


def _name(fact: Fact) -> str:
    return fact.subject.partition(" (")[0]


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
        # A passage may have the value for the sake of another subject.
        if any(other.value == fact.value and other.subject != fact.subject for other in facts):
            having = [p for p in having if spans_of(_name(fact), passages[p])] or ranked[:1]
        for p in {ranked[0], *(having or ranked[:2])}:
            chosen[p].add(n)
    return [sorted(some) for some in chosen]
