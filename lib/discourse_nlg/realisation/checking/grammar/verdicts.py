"""The fact checker's three verdicts. It calls a text wrong only for what it has really read."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from discourse_nlg.realisation.checking.grammar import wording
from discourse_nlg.realisation.checking.grammar.everyday.values import Values
from discourse_nlg.realisation.checking.grammar.everyday.vocabulary import GRAMMAR_WORDS
from discourse_nlg.realisation.checking.grammar.reader import Reading, ready_made_phrase
from discourse_nlg.realisation.checking.grammar.tokens import ERAS, Words, phrase_words, tokenise
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.plans import SEEN_MANY, Plan

Verdict = Literal["clean", "wrong", "unjudged"]


def doubtful_sentences(plan: Plan, text: str, reading: Reading) -> list[Span]:
    """Return the sentences of `text` that `reading` skipped part of, or may have misread.

    The grammar of the corpora takes whatever follows a verb for its value. If that holds a name of
    `plan` and more, as "tin in Oslo" does, it is more likely unknown wording than a wrong value.
    """
    names = Values(plan).names
    types = {form for each in plan.types.values() for form in wording.singular_forms(each)}
    types |= {form for each in plan.types.values() for form in wording.plural_forms(each)}
    known = (names | types) - {()}

    def is_doubtful(words: Words) -> bool:
        if words in known or (any(map(str.isdigit, words[:2] or words)) and words[-1] in ERAS):
            return False
        spaced = f" {' '.join(words)} "
        holds_a_name = any(f" {' '.join(name)} " in spaced for name in known)
        return holds_a_name or not GRAMMAR_WORDS.isdisjoint(words[1:]) or len(words) > 4

    spans = list(reading.unread)
    for claim in reading.claims:
        strangers = [s for s in claim.subjects if not isinstance(s, str) and s not in known]
        if (strangers and len(strangers) == len(claim.subjects)) or (
            not claim.phrase and (is_doubtful(claim.value) or not claim.predicates - {"copy_info"})
        ):
            spans.append(claim.span)
    spans += [mention.span for mention in reading.mentions if is_doubtful(mention.noun)]
    stops = [0, *(each.end for each in tokenise(text, plan) if each.is_mark(".", ";")), len(text)]
    return [
        (start, end)
        for start, end in pairwise(stops)
        if any(start < last and first < end for first, last in spans)
    ]


def dangling(plan: Plan, text: str, reading: Reading, doubtful: list[Span]) -> Iterator[Span]:
    """Yield each "she" or "likewise" in `reading` of `text` that may refer to `doubtful` words.

    A heading, for one, runs into the sentence after it and hides whom that sentence names.
    """
    for claim in reading.claims:
        earlier = [text[start:end] for start, end in doubtful if start < claim.span[0]]
        if earlier and claim.comparison and not claim.comparison.other:
            yield claim.comparison.span
        if earlier and not claim.subjects:
            hidden = {SEEN_MANY, *phrase_words(" ".join(earlier))}
            meant = (
                f
                for f in plan.facts
                if claim.value in (phrase_words(f.value), ready_made_phrase(f))
            )
            if any(hidden.issuperset(phrase_words(fact.subject)) for fact in meant):
                yield claim.span
