"""Holding what a text claims to what its plan says. No reference text is involved."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from discourse_nlg.realisation.checking.grammar import wording
from discourse_nlg.realisation.checking.grammar.decoration import blanked, remarks, without_markup
from discourse_nlg.realisation.checking.grammar.everyday.reader import read_everyday
from discourse_nlg.realisation.checking.grammar.reader import (
    Claim,
    Comparison,
    Mention,
    Reading,
    Referent,
    read,
    ready_made_phrase,
    referent,
)
from discourse_nlg.realisation.checking.grammar.supertypes import Supertypes, museum_supertypes
from discourse_nlg.realisation.checking.grammar.tokens import Words, phrase_words
from discourse_nlg.realisation.checking.grammar.verdicts import (
    Verdict,
    dangling,
    doubtful_sentences,
)
from discourse_nlg.realisation.checking.interface import FactVerdict, Fault, Span
from discourse_nlg.realisation.plans import FOCUS, SEEN_MANY, SEEN_ONE, Fact, Plan, walk


class Kind(StrEnum):
    """The kinds of fault that the checker tells apart."""

    OMITTED = "omitted"
    REPEATED = "repeated"
    UNSUPPORTED = "unsupported"
    WRONG_VALUE = "wrong_value"
    WRONG_PREDICATE = "wrong_predicate"
    WRONG_ENTITY = "wrong_entity"
    WRONG_TYPE = "wrong_type"
    COMPARISON_DROPPED = "comparison_dropped"
    COMPARISON_ADDED = "comparison_added"
    COMPARISON_FLIPPED = "comparison_flipped"
    UNACCOUNTED = "unaccounted"


#: What each kind of fault means, for a reader.
MEANINGS = {
    Kind.OMITTED: "A fact of the plan is missing.",
    Kind.REPEATED: "A fact is stated a second time.",
    Kind.UNSUPPORTED: "The text states something that is not in the plan.",
    Kind.WRONG_VALUE: "A fact has another value than the plan's.",
    Kind.WRONG_PREDICATE: "The plan's value is used in another kind of fact.",
    Kind.WRONG_ENTITY: "A fact is said of the wrong thing.",
    Kind.WRONG_TYPE: "An exhibit is called by the wrong type.",
    Kind.COMPARISON_DROPPED: "The plan compares two exhibits, and the text does not.",
    Kind.COMPARISON_ADDED: "The text makes a comparison that is not in the plan.",
    Kind.COMPARISON_FLIPPED: "A similarity has become a contrast, or the reverse.",
    Kind.UNACCOUNTED: "The checker cannot read these words. They may be a faithful paraphrase.",
}


class Judgement(NamedTuple):
    """A text's faults, in its own order, and the verdict that they support."""

    faults: list[Fault]
    verdict: Verdict


# What seems to be missing may be in the words that were not read.
_NEED_THE_WHOLE_TEXT = (Kind.OMITTED, Kind.COMPARISON_DROPPED, Kind.UNACCOUNTED)
_IN_ANY_READING = (Kind.OMITTED, Kind.REPEATED, Kind.COMPARISON_FLIPPED)


def check(plan: Plan, text: str, supertypes: Supertypes | None = None) -> list[Fault]:
    """Return every way in which `text` departs from `plan`, in the text's order.

    `supertypes` says which types include which. The default is what the museum corpora show.
    """
    return judge(plan, text, supertypes).faults


def judge(plan: Plan, text: str, supertypes: Supertypes | None = None) -> Judgement:
    """Return the faults that `check` finds, and a verdict.

    A text is wrong if the checker has read something false in it, or has read all of it and found
    something missing. It is unjudged if all its faults may come from wording that was not read.
    """
    return judged_by_fact(plan, text, supertypes)[0]


def judged_by_fact(
    plan: Plan, text: str, supertypes: Supertypes | None
) -> tuple[Judgement, list[FactVerdict], list[Span]]:
    """Return what `judge` does, a verdict on each fact, and the spans that were not read."""
    checker, faults, doubtful = _best_reading(plan, text, supertypes)
    faults.sort(key=lambda fault: (fault.start, fault.end))
    certain = [
        fault
        for fault in faults
        if not (doubtful and fault.kind in _NEED_THE_WHOLE_TEXT)
        and not any(start <= fault.start < end for start, end in doubtful)
    ]
    judgement = Judgement(faults, "wrong" if certain else "unjudged" if faults else "clean")
    return judgement, list(checker.fact_verdicts(is_sure=not doubtful)), doubtful


def _best_reading(
    plan: Plan, text: str, supertypes: Supertypes | None
) -> tuple["_Checker", list[Fault], list[Span]]:
    """The checker, its faults and the spans in doubt. A chat model's remarks are left unread."""
    supertypes = museum_supertypes() if supertypes is None else supertypes
    plain = without_markup(plan, text)
    checker, faults, doubtful = _by_either_grammar(plan, plain, supertypes)
    if faults and (aside := remarks(plan, plain)):
        rest = blanked(plain, aside, ";")
        checker, faults, doubtful = _by_either_grammar(plan, rest, supertypes)
        faults += [Fault(Kind.UNACCOUNTED, *span, "wording not recognised") for span in aside]
        doubtful = doubtful + aside
    return checker, faults, [*doubtful, *dangling(plan, plain, checker.reading, doubtful)]


def _by_either_grammar(
    plan: Plan, text: str, supertypes: Supertypes
) -> tuple["_Checker", list[Fault], list[Span]]:
    """By the grammar of the corpora, unless that of everyday English reads the text better."""
    checker = _Checker(plan, text, read(plan, text), supertypes)
    if not (faults := list(checker.faults())):
        return checker, [], []
    doubtful = doubtful_sentences(plan, text, checker.reading)
    if not doubtful and any(fault.kind in _IN_ANY_READING for fault in faults):
        return checker, faults, []  # The second grammar is slow, and could not clear this text.

    def count_faults(reading: Reading) -> int:
        return sum(1 for _ in _Checker(plan, text, reading, supertypes).faults())

    second = _Checker(plan, text, read_everyday(plan, text, supertypes, count_faults), supertypes)
    second_faults, unread = list(second.faults()), second.reading.unread
    if not second_faults or len(unread) < len(doubtful):
        return second, second_faults, unread
    return checker, faults, doubtful


def stated_order(plan: Plan, text: str) -> list[int]:
    """Positions in `plan.facts`, in the order in which the text states them, rightly or not."""
    checker, *_ = _best_reading(plan, text, None)
    facts = enumerate(checker.expected[: len(plan.facts)])
    starts = {index: min(c.span for c in each.claims) for index, each in facts if each.claims}
    return sorted(starts, key=starts.__getitem__)


@dataclass(eq=False)
class _Expected:
    fact: Fact
    subject: Referent
    value: Words
    phrase: Words
    required: bool  # An optional type may go unsaid, and "like" implies the other side's facts.
    claims: list[Claim]  # Those that say it, rightly or wrongly.

    def __str__(self) -> str:
        return f"{self.fact.predicate}({self.fact.subject}, {self.fact.value})"

    def agreement(self, claim: Claim) -> tuple[bool, bool, bool]:
        """Whether the claim has this fact's subject, predicate and value."""
        verbatim = bool(claim.phrase) and claim.phrase == self.phrase
        return (
            self.subject in claim.subjects,
            verbatim or self.fact.predicate in claim.predicates,
            verbatim or self.value == claim.value,
        )


class _PlannedComparison(NamedTuple):
    kind: str
    other: str | None
    compared: list[_Expected]  # The side of the exhibit in view.


_NEAR_MISSES = (
    ((True, True, False), Kind.WRONG_VALUE),
    ((False, True, True), Kind.WRONG_ENTITY),
    ((True, False, True), Kind.WRONG_PREDICATE),
)
_ENTITY_NAMES = {
    FOCUS: "the exhibit in view",
    SEEN_ONE: "one earlier exhibit",
    SEEN_MANY: "several earlier exhibits",
}


class _Checker:
    def __init__(self, plan: Plan, text: str, reading: Reading, supertypes: Supertypes) -> None:
        self.plan, self.text, self.reading, self.supertypes = plan, text, reading, supertypes
        self.at_end = (len(text), len(text))
        self.expected: list[_Expected] = []
        by_fact = {id(fact): self._expect(fact, required=True) for fact in plan.facts}
        typed = {fact.subject for fact in plan.facts if fact.predicate == "type"}
        for entity, exhibit_type in plan.types.items():
            if entity not in typed:
                self._expect(Fact("type", entity, exhibit_type), required=False)
        self.planned = []
        for relation in plan.comparisons:
            sides = [by_fact[id(node)] for node in walk(relation) if isinstance(node, Fact)]
            seen = [each for each in sides if each.subject in (SEEN_ONE, SEEN_MANY)]
            for each in seen:
                each.required = relation.name == "contrast"
            other = seen[0].fact.subject if seen else None
            compared = [each for each in sides if each.subject == FOCUS]
            self.planned.append(_PlannedComparison(relation.name, other, compared))

    def _expect(self, fact: Fact, required: bool) -> _Expected:
        subject, value = referent(fact.subject), phrase_words(fact.value)
        self.expected.append(_Expected(fact, subject, value, ready_made_phrase(fact), required, []))
        return self.expected[-1]

    def faults(self) -> Iterator[Fault]:
        # True claims go first, so that a false one is explained only by a fact still unsaid.
        false_claims: list[Claim] = []
        yield from self._match(false_claims)
        yield from map(self._explain_claim, false_claims)
        for span in self.reading.unread:
            yield self._garbled(span) or Fault(Kind.UNACCOUNTED, *span, "wording not recognised")
        yield from filter(None, map(self._check_mention, self.reading.mentions))
        yield from self._check_comparisons()
        for each in self._missing():
            yield Fault(Kind.OMITTED, *self.at_end, f"the plan has {each}")

    def fact_verdicts(self, is_sure: bool) -> Iterator[FactVerdict]:
        """After `faults`. Unless it `is_sure` of its reading, an unread fact may yet be stated."""
        missing = self._missing()
        for each in self.expected[: len(self.plan.facts)]:
            true = [c for c in each.claims if all(each.agreement(c)) and not c.denied]
            span = next((claim.span for claim in (*true, *each.claims)), None)
            is_stated = bool(true) or not (each.claims or each in missing)
            yield FactVerdict(each.fact, is_stated if is_stated or is_sure else None, span)

    # Facts

    def _match(self, false_claims: list[Claim]) -> Iterator[Fault]:
        times_said: Counter[_Expected] = Counter()
        for claim in self.reading.claims:
            matches = [each for each in self.expected if all(each.agreement(claim))]
            if not matches:
                false_claims.append(claim)
                continue
            for each in matches:
                each.claims.append(claim)
            if claim.denied:
                yield Fault(Kind.UNSUPPORTED, *claim.span, f"this denies {matches[0]}")
                continue
            times_said[matches[0]] += 1
            if times_said[matches[0]] > len(matches):  # A plan may ask for one fact twice.
                yield Fault(Kind.REPEATED, *claim.span, f"{matches[0]} was said already")

    def _unsaid(self) -> list[_Expected]:
        return [each for each in self.expected if not each.claims]

    def _missing(self) -> list[_Expected]:
        named = {mention.entity for mention in self.reading.mentions if self._is_exact(mention)}
        return [
            each
            for each in self._unsaid()
            if each.required and not (each.fact.predicate == "type" and each.subject in named)
        ]

    def _explain_claim(self, claim: Claim) -> Fault:
        for agreement, kind in _NEAR_MISSES:
            for each in self._unsaid():
                if each.agreement(claim) == agreement:
                    each.claims.append(claim)
                    if kind is Kind.WRONG_VALUE and each.fact.predicate == "type":
                        kind = Kind.WRONG_TYPE
                    return Fault(kind, *claim.span, f"the plan has {each}")
        return self._garbled(claim.span) or Fault(Kind.UNSUPPORTED, *claim.span, "not in the plan")

    def _garbled(self, span: Span) -> Fault | None:
        """Most of the words of a ready-made phrase that is otherwise missing."""
        words = set(phrase_words(self.text[slice(*span)]))
        for each in self._unsaid():
            if 2 * len(words.intersection(each.phrase)) > len(set(each.phrase)):
                each.claims.append(Claim((), frozenset(), (), span))
                return Fault(Kind.WRONG_VALUE, *span, f"the plan has {each}")
        return None

    # Exhibits

    def _is_exact(self, mention: Mention) -> bool:
        own = self.plan.types.get(mention.entity, "")
        return mention.noun in wording.singular_forms(own) | wording.plural_forms(own)

    def _check_mention(self, mention: Mention) -> Fault | None:
        entity, types = mention.entity, self.plan.types
        if entity != FOCUS and not any(fact.subject == entity for fact in self.plan.facts):
            if any(claim.comparison for claim in self.reading.claims):
                return None  # Reported as a comparison added.
            return Fault(Kind.WRONG_ENTITY, *mention.span, "the plan has no earlier exhibit")
        if mention.marker == "another":
            flagged = any(fact.additive and fact.subject == FOCUS for fact in self.plan.facts)
            if flagged or types.get(FOCUS) in self._types_of(SEEN_ONE) | self._types_of(SEEN_MANY):
                return None
            return Fault(Kind.UNSUPPORTED, *mention.span, "the plan has no other of this type")

        nouns = self._true_nouns(entity)
        singular = any(mention.noun in wording.singular_forms(noun) for noun in nouns)
        plural = any(mention.noun in wording.plural_forms(noun) for noun in nouns)
        if not singular and not plural:
            own = f"type({entity}, {types[entity]})" if entity in types else f"no type for {entity}"
            return Fault(Kind.WRONG_TYPE, *mention.span, f"the plan has {own}")
        if not (plural if entity == SEEN_MANY else singular):
            detail = f"the plan means {_ENTITY_NAMES[entity]}"
            return Fault(Kind.WRONG_ENTITY, *mention.span, detail)
        if mention.marker == "other" and entity != FOCUS:
            forms = wording.plural_forms if entity == SEEN_MANY else wording.singular_forms
            if not any(mention.noun in forms(noun) for noun in self._true_nouns(FOCUS)):
                implied = next(noun for noun in sorted(nouns) if mention.noun in forms(noun))
                detail = f'"other" implies type({FOCUS}, {implied})'
                return Fault(Kind.UNSUPPORTED, *mention.span, detail)
        return None

    def _types_of(self, entity: str) -> set[str]:
        """An exhibit's own type, if the plan gives one, and the types that include it."""
        own = self.plan.types.get(entity)
        return {own, *self.supertypes.get(own.lower(), ())} if own else set()

    def _true_nouns(self, entity: str) -> set[str]:
        """Every noun that is known to be true of an exhibit."""
        alike = {entity}
        if entity == FOCUS:  # The additive flag says that it has the earlier exhibit's type too.
            alike |= {fact.subject for fact in self.plan.facts if fact.additive}
        types = [each for name in alike for each in self._types_of(name)]
        return {*types, *map(wording.head_noun, types), *wording.GENERIC_TYPES}

    # Comparisons

    def _check_comparisons(self) -> Iterator[Fault]:
        made: dict[Comparison, list[Claim]] = {}
        for claim in self.reading.claims:
            if claim.comparison:
                made.setdefault(claim.comparison, []).append(claim)
        for comparison, claims in made.items():
            yield from self._check_comparison(comparison, claims)
        for planned in self.planned:
            uncompared = [
                each
                for each in planned.compared
                if not any(
                    c.comparison and c.comparison.other == planned.other for c in each.claims
                )
            ]
            said = [each for each in uncompared if each.claims]
            # One fact missing from a comparison that is made counts as omitted, not twice.
            if said or (uncompared and uncompared == planned.compared):
                span = said[0].claims[0].span if said else self.at_end
                predicates = ", ".join(each.fact.predicate for each in said or uncompared)
                detail = f"the plan has a {planned.kind} with {planned.other} in {predicates}"
                yield Fault(Kind.COMPARISON_DROPPED, *span, detail)

    def _check_comparison(self, comparison: Comparison, claims: list[Claim]) -> Iterator[Fault]:
        planned = [each for each in self.planned if each.other == comparison.other]
        if not planned:
            yield Fault(Kind.COMPARISON_ADDED, *comparison.span, "the plan has no such comparison")
            return
        kinds = set()
        for claim in claims:
            facts = [each for each in self.expected if claim in each.claims]
            covering = {each.kind for each in planned if not set(facts).isdisjoint(each.compared)}
            kinds |= covering
            if not covering and any(each.subject == FOCUS for each in facts):
                detail = f"the plan does not compare {facts[0].fact.predicate}"
                yield Fault(Kind.COMPARISON_ADDED, *claim.span, detail)
        if wrong_kinds := kinds - {comparison.kind}:
            detail = f"the plan has a {wrong_kinds.pop()}"
            yield Fault(Kind.COMPARISON_FLIPPED, *comparison.span, detail)
