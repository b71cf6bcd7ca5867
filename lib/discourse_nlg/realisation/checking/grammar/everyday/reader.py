"""Reading a text sentence by sentence, and carrying pronouns and comparisons between them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from discourse_nlg.realisation.checking.grammar.everyday.clauses import SentenceParser
from discourse_nlg.realisation.checking.grammar.everyday.phrases import (
    Domain,
    Said,
    Subject,
    TooManyReadingsError,
)
from discourse_nlg.realisation.checking.grammar.reader import Claim, Comparison, Mention, Reading
from discourse_nlg.realisation.checking.grammar.supertypes import Supertypes
from discourse_nlg.realisation.checking.grammar.tokens import (
    ERAS,
    Token,
    phrase_words,
    sentences,
    tokenise,
)
from discourse_nlg.realisation.plans import FOCUS, SEEN_MANY, SEEN_ONE, Plan

_LONGEST_SENTENCE = 70  # Tokens.
_AS_COMMAS = ("—", "–", "(", ")")


def read_everyday(
    plan: Plan, text: str, supertypes: Supertypes, count_faults: Callable[[Reading], int]
) -> Reading:
    """Return the claims that `text` makes, reading each sentence so that it has fewest faults."""
    tokens = [t._replace(word=",") if t.is_mark(*_AS_COMMAS) else t for t in tokenise(text, plan)]
    reader = _TextReader(plan, Domain(plan, supertypes, [t.word for t in tokens]), count_faults)
    for sentence, _ in sentences(tokens):
        reader.read(sentence)
    return reader.reading


class _TextReader:
    def __init__(self, plan: Plan, domain: Domain, count_faults: Callable[[Reading], int]) -> None:
        self.plan, self.domain, self.count_faults = plan, domain, count_faults
        self.reading = Reading()
        self.subjects: Subject = ()  # Of the last sentence.
        self.last_claims = 0  # Where its claims start in the reading.

    def read(self, tokens: Sequence[Token]) -> None:
        tokens = tokens[:-1] if tokens[-1].word == "," and tokens[1:] else tokens
        if options := list(self._options(tokens)):
            self.last_claims = len(self.reading.claims)
            self.subjects, self.reading = min(options, key=lambda each: self.count_faults(each[1]))
            return
        for place, token in enumerate(tokens[:-1], 1):  # The stop of "B.C." may end a sentence.
            if token.word in ERAS and tokens[place].word not in (",", "and"):
                self.read(tokens[:place])
                self.read(tokens[place:])
                return
        self.reading.unread.append((tokens[0].start, tokens[-1].end))
        self.subjects = ()

    def _options(self, tokens: Sequence[Token]) -> Iterator[tuple[Subject, Reading]]:
        if len(tokens) > _LONGEST_SENTENCE:
            return
        with suppress(TooManyReadingsError):
            for subjects, said in SentenceParser(self.domain, tokens, self._pronouns()).readings():
                if reading := self._extended(said):
                    yield subjects, reading

    def _pronouns(self) -> dict[str, Subject]:
        facts, people = self.plan.facts, self.domain.people
        values = [claim.value for claim in self.reading.claims]
        things = tuple(each for each in self.subjects if each not in (*people, SEEN_MANY))
        many = any(mention.entity == SEEN_MANY for mention in self.reading.mentions)
        pronouns: dict[str, Subject] = {
            "it": things if SEEN_ONE in things else (FOCUS, *things),
            "they": (SEEN_MANY,) if many else (),
            "them": (SEEN_MANY,) if many else (),
            "the other": tuple(self.domain.seen[:1]),  # Of "both".
        }
        for person in [value for value in values if value in people][-1:]:
            # Where the plan itself calls somebody "he" or "she", the text must agree.
            used = {phrase_words(f.value)[:1] for f in facts if phrase_words(f.subject) == person}
            own = [word for word in ("he", "she") if (word,) in used]
            pronouns |= dict.fromkeys(own or ("he", "she"), (person,))
        for value in values:
            if value and value[-1] in ("technique", "period", "style", "workshop"):
                pronouns[f"this {value[-1]}|that {value[-1]}|{value[-1]}"] = (value,)
        return pronouns

    def _extended(self, said: Said) -> Reading | None:
        """The reading so far with `said`, or None if a comparison in it covers nothing."""
        new = [each for each in said if isinstance(each, Claim)]
        earlier = self.reading.claims
        claims = earlier + new
        for link in (each for each in said if isinstance(each, Comparison)):
            # "But" and "however" compare what is said of two exhibits, here or just before.
            for start in (len(earlier), self.last_claims):
                if link.other is None and (linked := _linked(claims[start:], link)):
                    claims = claims[:start] + linked
                    break
            else:
                return None
        mentions = self.reading.mentions + [each for each in said if isinstance(each, Mention)]
        return Reading(claims, mentions, list(self.reading.unread))


def _linked(claims: list[Claim], link: Comparison) -> list[Claim] | None:
    """`claims`, with `link` on those about the exhibit in view that an earlier one has too."""
    seen = [claim for claim in claims if claim.subjects[:1] in ((SEEN_ONE,), (SEEN_MANY,))]
    twins = [
        claim
        for claim in claims
        if claim.subjects[:1] == (FOCUS,) and any(_are_parallel(claim, other) for other in seen)
    ]
    if not twins:
        return None
    comparison = replace(link, other=str(seen[0].subjects[0]))
    return [replace(claim, comparison=comparison) if claim in twins else claim for claim in claims]


def _are_parallel(claim: Claim, other: Claim) -> bool:
    """A wording such as "made in" fits several predicates, so the values must be alike too."""

    def kind(each: Claim) -> tuple[bool, ...]:
        ending = (each.value[-1] == noun for noun in ("period", "technique", "style"))
        return any(map(str.isdigit, each.value)), *ending

    return bool(claim.predicates & other.predicates) and kind(claim) == kind(other)
