"""Edits to reference texts whose effect is known: errors of one kind each, and harmless rewrites.

They edit strings and share nothing with the fact checker, so they can test it. Each takes a
`Draft`, and returns the new text, or None where the item offers no place for the edit.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from discourse_nlg.realisation.checking.grammar.supertypes import museum_supertypes
from discourse_nlg.realisation.english import is_plural, plural
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import FOCUS, SEEN_MANY, SEEN_ONE, Fact, Plan, walk

_COMPARISON = r"\b(?:Like|Unlike) the [^,]+, (?:which [^,]+, )?"
_NAMED = ("made_of", "creation_period", "original_location", "location_found", "current_location")
_INVENTIONS = (
    "It was stolen twice.",
    "Visitors often sketch it.",
    "It has two handles.",
    "It is a forgery.",
    "It was made by a child.",
)


@dataclass(frozen=True)
class Draft:
    """A reference text to be edited, with its plan and what an edit may draw on."""

    plan: Plan
    text: str
    values: dict[str, list[str]]  # The corpus's values of each predicate, as its texts spell them.
    rng: random.Random

    @property
    def own_type(self) -> str:
        """The type of the exhibit in view."""
        return self.plan.types.get(FOCUS, "")

    @property
    def seen_type(self) -> str:
        """The type of the earlier exhibit, or "" if there is none."""
        return self.plan.types.get(SEEN_ONE) or self.plan.types.get(SEEN_MANY, "")

    @property
    def sentences(self) -> list[str]:
        """The text's sentences."""
        return re.split(r"(?<=\.) (?=[A-Z])", self.text)

    def replace(self, pattern: str, new: str | Callable[[re.Match[str]], str]) -> str | None:
        """Return the text with a random match of `pattern` replaced by `new`, or None."""
        if not (matches := list(re.finditer(pattern, self.text))):
            return None
        match = self.rng.choice(matches)
        middle = match.expand(new) if isinstance(new, str) else new(match)
        return self.text[: match.start()] + middle + self.text[match.end() :]

    def exchange(self, first: str, second: str) -> str:
        """Return the text with the phrases `first` and `second` swapped, plurals included."""
        other = {plural(first): plural(second), plural(second): plural(first)}
        other |= {first: second, second: first}
        pattern = "|".join(map(re.escape, sorted(other, key=len, reverse=True)))
        return re.sub(rf"\b(?:{pattern})\b", lambda match: other[match[0]], self.text)

    def named_fact(self) -> tuple[Fact, str] | None:
        """A fact of the exhibit in view whose value is a name, and that name as it is spelled."""
        facts = [f for f in self.plan.facts if f.subject == FOCUS and f.predicate in _NAMED]
        spelled = [(fact, name) for fact in facts if (name := _spelling(fact, self.text))]
        return self.rng.choice(spelled) if spelled else None

    def other_value(self, predicate: str) -> str | None:
        """Return a value of `predicate` that the text does not hold, even in part, or None."""
        words = set(re.findall(r"\w+", self.text.lower())) | {"exhibit"}
        fresh = [v for v in self.values.get(predicate, []) if v.lower() not in self.text.lower()]
        if predicate == "type":
            fresh = [value for value in fresh if words.isdisjoint(value.split())]
        return self.rng.choice(fresh) if fresh else None


Edit = Callable[[Draft], str | None]


def apply_edit(edit: Edit, items: Sequence[Item], seed: int = 0) -> list[tuple[Item, str]]:
    """Return each of `items` that `edit` changes, with its new text. `seed` decides the draws."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for item in items:
        for fact in item.plan.facts:
            if fact.predicate in (*_NAMED, "type") and (name := _spelling(fact, item.text or "")):
                spellings[fact.predicate].add(name)
    values = {predicate: sorted(names) for predicate, names in spellings.items()}
    rng = random.Random(seed)
    edited = ((item, edit(Draft(item.plan, item.text or "", values, rng))) for item in items)
    return [(item, text) for item, text in edited if text is not None and text != item.text]


def _spelling(fact: Fact, text: str) -> str | None:
    value = fact.value.lower().removeprefix("the ")
    start = text.lower().find(value)
    return text[start : start + len(value)] if start >= 0 else None


def _pattern(pattern: str, new: str | Callable[[re.Match[str]], str]) -> Edit:
    return lambda draft: draft.replace(pattern, new)


def _types_swapped(draft: Draft) -> str | None:
    return draft.exchange(draft.own_type, draft.seen_type) if draft.seen_type else None


def _wrong_type(draft: Draft) -> str | None:
    other = draft.other_value("type")
    return draft.exchange(draft.own_type, other) if other else None


def _contrast_swapped(draft: Draft) -> str | None:
    for relation in draft.plan.comparisons:
        sides = [next(n for n in walk(side) if isinstance(n, Fact)) for side in relation.children]
        first, second = (_spelling(fact, draft.text) for fact in sides)
        if relation.name == "contrast" and first and second:
            return draft.exchange(first, second)
    return None


def _sentence_omitted(draft: Draft) -> str | None:
    # A bare introduction can go without loss, when "this jug" follows it.
    informative = [s for s in draft.sentences if not re.fullmatch(r"\w+ is an? (\w+ ?){1,3}\.", s)]
    return draft.text.replace(draft.rng.choice(informative), "", 1) if informative else None


def _new_value(template: str) -> Edit:
    def edit(draft: Draft) -> str | None:
        fact, name = draft.named_fact() or (None, "")
        other = fact and draft.other_value(fact.predicate)
        return draft.replace(re.escape(name), template.format(name, other)) if other else None

    return edit


def _wrong_predicate(draft: Draft) -> str | None:
    origin = r"\b(?:originates from|was originally from|comes from|hails from)"
    found = r"\bwas (?:found|discovered|unearthed) in"
    return draft.replace(origin, "was found in") or draft.replace(found, "originates from")


def _comparison_added(draft: Draft) -> str | None:
    if draft.plan.comparisons:
        return None
    return draft.replace(
        r"(?<=\. )(?:It|This) ", lambda m: f"Like the coin you saw, {m[0].lower()}"
    )


def _plausible_fact_added(draft: Draft) -> str | None:
    wordings = {"made_of": "It is made of {}.", "location_found": "It was found in {}."}
    for predicate, wording in wordings.items():
        value = draft.other_value(predicate)
        if value and all(fact.predicate != predicate for fact in draft.plan.facts):
            return f"{draft.text} {wording.format(value)}"
    return None


def _values_exchanged(draft: Draft) -> str | None:
    first, second = draft.named_fact(), draft.named_fact()
    return draft.exchange(first[1], second[1]) if first and second else None


def _number_changed(draft: Draft) -> str | None:
    one, many = draft.seen_type, plural(draft.seen_type)
    old, new = (many, one) if SEEN_MANY in draft.plan.types else (one, many)
    return draft.replace(rf"([Ll]ike the (?:other |previous )?){re.escape(old)}\b", rf"\g<1>{new}")


def _given_to_earlier_exhibit(draft: Draft) -> str | None:
    if SEEN_ONE not in draft.plan.types:
        return None
    return draft.replace(r"(?<=\. )It ", f"The {draft.seen_type} you recently saw ")


def _false_other(draft: Draft) -> str | None:
    true_of_it = {"exhibit", *draft.own_type.split(), *museum_supertypes().get(draft.own_type, ())}
    related = true_of_it & set(draft.seen_type.split())
    if related or any(fact.additive for fact in draft.plan.facts):
        return None
    return draft.replace(r"[Ll]ike the (?!other|previous)", r"\g<0>other ")


def _false_another(draft: Draft) -> str | None:
    related = draft.own_type in (draft.seen_type, *museum_supertypes().get(draft.seen_type, ()))
    if related or any(fact.additive for fact in draft.plan.facts):
        return None
    return draft.replace(r"^(\w+ is) an? ", r"\1 another ")


def _comparison_moved(draft: Draft) -> str | None:
    pattern = r"Like (the [^,]+, )(\w)([^.]+\. )It "
    return draft.replace(pattern, lambda m: f"{m[2].upper()}{m[3]}Like {m[1]}it ")


def _cut_short(draft: Draft) -> str:
    return " ".join(draft.text.split()[: -draft.rng.randint(1, 4)])


def _made_plural(draft: Draft) -> str | None:
    if is_plural(draft.own_type):
        return None
    name = re.escape(draft.own_type)
    return draft.replace(rf"\b([Tt])his {name} was", rf"\1hese {plural(draft.own_type)} were")


#: The kinds that the fact checker was designed to catch.
FORESEEN_ERRORS: dict[str, Edit] = {
    "connective flipped": _pattern(
        r"\b(Unl|L)ike\b", lambda m: "Unlike" if m[1] == "L" else "Like"
    ),
    "two types swapped": _types_swapped,
    "wrong exhibit type": _wrong_type,
    "contrasted values swapped": _contrast_swapped,
    "fact negated": _pattern(r"\b(is|was|are|were) ", r"\1 not "),
    "sentence invented": lambda draft: f"{draft.text} {draft.rng.choice(_INVENTIONS)}",
    "sentence omitted": _sentence_omitted,
    "sentence repeated": lambda draft: f"{draft.text} {draft.rng.choice(draft.sentences)}",
    "wrong value": _new_value("{1}"),
    "wrong predicate": _wrong_predicate,
    "comparison dropped": _pattern(_COMPARISON + r"(\w)", lambda m: m[1].upper()),
    "comparison added": _comparison_added,
}

#: Kinds thought up once it was written, to see whether it catches what it was not built for.
LATER_ERRORS: dict[str, Edit] = {
    "number changed": _pattern(r"\d+", lambda m: str(int(m[0]) + 10)),
    "range reversed": _pattern(r"(\d+) and (\d+)", r"\2 and \1"),
    "era changed": _pattern(r"B\.C\.", "A.D."),
    "second value added": _new_value("{0} and {1}"),
    "alternative value added": _new_value("{0} or {1}"),
    "values exchanged": _values_exchanged,
    "plausible fact added": _plausible_fact_added,
    "fact hedged": _pattern(r"\b(is|was) ", r"\1 probably "),
    "fact made a question": _pattern(r"(?<=[a-z])\.( |$)", r"?\1"),
    "location put in the past": _pattern(r"\bis (located|exhibited|kept|on display)", r"was \1"),
    "adjective invented": _pattern(r"\b[Tt]his (?!is )", r"\g<0>broken "),
    "exhibit called he": _pattern(r"(?<=\. )It ", "He "),
    "exhibit made plural": _made_plural,
    "one seen exhibit for many, or many for one": _number_changed,
    "fact given to the seen exhibit": _given_to_earlier_exhibit,
    "background given to the exhibit": _pattern(
        r"(?<!saw)(?<!earlier)(?<!passed), wh(ich|o) ", " and it "
    ),
    "kinship implied by other": _false_other,
    "seen exhibit not yet seen": _pattern(
        r"you (recently saw|saw earlier|just passed)", "you will see"
    ),
    "comparison moved": _comparison_moved,
    "comparison stretched": _pattern(r"(Like the [^,]+, [^.,]+)\. It ", r"\1 and it "),
    "contrast left unexplained": _pattern(r"(Unlike the [^,]+, )which [^,]+, ", r"\1"),
    "text cut short": _cut_short,
    "background moved to a later noun": _pattern(
        r"(, wh(?:ich|o) [^,.]+), (and [^,.;]+[a-z])\.", r" \2\1."
    ),
    "pronoun before its person": _pattern(r"(.+) (He [^.]+\.)", r"\2 \1"),
    "preposition changed": _pattern(
        r"(?<=ed )(by|with|during) ", lambda m: {"by": "with ", "with": "by "}.get(m[1], "after ")
    ),
    "kinship implied by another": _false_another,
}


def _last_sentence_advanced(draft: Draft) -> str | None:
    *opening, second_last, last = ["", *draft.sentences]
    if len(opening) < 2 or not all(s.startswith(("It ", "This ")) for s in (second_last, last)):
        return None
    return " ".join([*opening, last, second_last]).strip()


def _pronoun_spelled_out(draft: Draft) -> str | None:
    return draft.replace(r"(?<=\. )It ", f"This {draft.own_type} ")


#: Rewrites that keep every fact, and that a good metric therefore passes.
HARMLESS_EDITS: dict[str, Edit] = {
    "sentences reordered": _last_sentence_advanced,
    "pronoun spelled out": _pronoun_spelled_out,
    "subject shared": _pattern(r" and it ", " and "),
    "sentences joined": _pattern(r"(?<=[a-z])\. It ", "; it "),
    "comparison put last": _pattern(r"Like (the [^,]+), t(his [^.,]+)\.", r"T\2, like \1."),
    "background given a sentence": _pattern(
        r"((?:\w+ figure|\w+) (?:period|technique)), which ([^.,;]+\.)(?= [A-Z]|$)",
        r"\1. The \1 \2",
    ),
}
