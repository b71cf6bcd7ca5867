"""The check of values: which of a plan's values a text has.

It suits any corpus, but it reads no grammar. A text that denies a value, or swaps two, passes.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from discourse_nlg.realisation.checking.grammar.tokens import Phrases, Words
from discourse_nlg.realisation.checking.interface import (
    Checked,
    Checker,
    Context,
    FactVerdict,
    Fault,
    SentenceVerdict,
    Span,
)
from discourse_nlg.realisation.checking.quantities import Quantity, find_quantity, quantity_of
from discourse_nlg.realisation.corpora.splits import WEBNLG
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import ENTITIES, Plan, facts_of, values_of
from discourse_nlg.realisation.words import (
    FUNCTION_WORDS,
    sentence_spans,
    spans_of,
    value_words,
    words_of,
)

VALUE_METRICS = ("omitted_values", "repeated_values", "foreign_values")
#: The values that were found or missed, and those that a text lacks but may have reworded.
VALUE_COUNTS = CHECKED_VALUES, UNCHECKED_VALUES = "checked_values", "unchecked_values"
EMPTY = "empty"

_DIGITS = frozenset(map(Decimal, range(10)))
_Found = tuple[Counter[Words], Counter[Words]]  # The plan's own values, and other plans'.


class ValueErrors(NamedTuple):
    """The values that a text omits, repeats, or brings in from other plans."""

    omitted: list[Words]
    repeated: list[Words]
    foreign: list[Words]


@dataclass(frozen=True, kw_only=True)
class _CheckedValues(Checked):
    """A subject is a value to look for too, and so the facts' verdicts cannot count them."""

    checked: int
    unchecked: list[str]


class ValueChecker(Checker):
    """Looks for a plan's values word for word, longest first, and for dates and numbers by meaning.

    A value that a true text may reword, as a reference does, is unchecked where a text lacks it.
    Its verdicts are "flagged" and "unchecked", since it cannot show that a text is true.
    """

    explanation = (
        "The plan's values were looked for word for word, and its dates and numbers by their "
        "meaning. A value that a text lacks is unchecked if a reference rewords it too."
    )
    meanings = {  # noqa: RUF012
        "omitted_values": "A value of the plan is missing.",
        "repeated_values": "A value is said too often.",
        "foreign_values": "It has the words of another plan's value.",
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # WebNLG's published outputs have spaces inside numbers, so texts are split at all marks.
        split = (lambda text: tuple(words_of(text))) if context.tokenize == WEBNLG else value_words
        self._words = lru_cache(maxsize=2**14)(split)
        self._items = list(dict.fromkeys(context.items))
        plans = dict.fromkeys(item.plan for item in self._items)
        known = dict.fromkeys(v for plan in plans for v in (*values_of(plan), *_names(plan)))
        self._spelling = {self._words(value): value.lower().replace("_", " ") for value in known}
        self._known = _phrases(v for v in self._spelling if not FUNCTION_WORDS.issuperset(v))

    def check(self, items: Sequence[Item], texts: Sequence[str]) -> list[Checked]:
        """Return what each of `texts` gets wrong, by the kindest reference of its item."""
        return [self._check(item, text) for item, text in zip(items, texts, strict=True)]

    def scores(self, checked: Checked) -> dict[str, Any]:
        """Return the counts of each kind of error, and under "values" the values themselves."""
        assert isinstance(checked, _CheckedValues)
        values = {
            kind: [fault.detail for fault in checked.faults if fault.kind == f"{kind}_value"]
            for kind in ValueErrors._fields
        }
        counts = {f"{kind}_values": len(some) for kind, some in values.items()}
        counts |= {CHECKED_VALUES: checked.checked, UNCHECKED_VALUES: len(checked.unchecked)}
        return counts | {"values": values | {"unchecked": checked.unchecked}}

    def _check(self, item: Item, text: str) -> Checked:
        plan = item.plan
        wanted = {self._words(value): value for value in (*values_of(plan), *_subjects(plan))}
        wanted.pop((), None)
        said, foreign, by_meaning = self._read(plan, text, wanted)
        if by_meaning:  # The day of a date is not another plan's number.
            foreign = self._found(plan, _without(by_meaning.values(), text))[1]
        in_text, absent = (said, foreign), [value for value in wanted if not said[value]]
        in_references = [self._read(plan, each, wanted)[:2] for each in item.texts]
        is_empty = not any(map(str.isalnum, text))
        reworded = set(map(self._words, self.context.reworded(plan)))
        sure = {v for v in absent if is_empty or _is_needed(v, wanted[v], in_references, reworded)}
        unread: _Found = Counter(), Counter()  # Stands for the reference where there is none.
        errors = min(
            (self._errors(plan, in_text, absent, sure, each) for each in in_references or [unread]),
            key=lambda errors: sum(map(len, errors)),
        )
        errors = errors._replace(repeated=[v for v in errors.repeated if v not in reworded])
        faults = [Fault(EMPTY, 0, 0, "the text has no words")] if is_empty else []
        for kind, values in errors._asdict().items():
            faults += [value_fault(f"{kind}_value", self._spelt(value), text) for value in values]
        unchecked = [value for value in absent if value not in errors.omitted]
        facts = []
        for fact in facts_of(plan):
            parts = {self._words(fact.subject), self._words(fact.value)}
            stated = False if parts & {*errors.omitted} else None if parts & {*unchecked} else True
            places = [by_meaning.get(self._words(fact.value)), *spans_of(fact.value, text)]
            facts.append(FactVerdict(fact, stated, next(filter(None, places), None)))
        sentences = [
            SentenceVerdict(span, False if any(f.touches(span) for f in faults) else None)
            for span in sentence_spans(text)
        ]
        return _CheckedValues(
            *("flagged" if faults else "unchecked", faults, facts, sentences),
            checked=len(wanted) - len(unchecked),
            unchecked=list(map(self._spelt, unchecked)),
        )

    def _errors(
        self,
        plan: Plan,
        text: _Found,
        absent: list[Words],
        sure: set[Words],
        reference: _Found,
    ) -> ValueErrors:
        """A text is not charged for anything that its `reference` does too."""
        planned = Counter(filter(None, map(self._words, values_of(plan))))
        names = set(map(self._words, _names(plan)))  # Said as often as needed.
        (said, foreign), (in_reference, excused) = text, reference
        allowed = planned | in_reference
        return ValueErrors(
            [value for value in absent if value in sure or in_reference[value]],
            [value for value in planned if said[value] > allowed[value] and value not in names],
            [value for value in foreign if value not in excused and value not in self._ordinary],
        )

    def _read(
        self, plan: Plan, text: str, wanted: dict[Words, str]
    ) -> tuple[Counter[Words], Counter[Words], dict[Words, Span]]:
        """As `_found`, with values that `text` gives only by their meaning, and their places."""
        said, foreign = self._found(plan, text)
        # A tokeniser parts a minus sign from its number.
        signed = text.replace("- ", " -") if self.context.tokenize == WEBNLG else text
        by_meaning = {
            words: span
            for words, value in wanted.items()
            if not said[words] and (quantity := _quantity(value)) is not None
            if (span := find_quantity(quantity, text) or find_quantity(quantity, signed))
        }
        return said + Counter(by_meaning.keys()), foreign, by_meaning

    def _found(self, plan: Plan, text: str) -> _Found:
        # Its own go first, or another plan's "light rain" would hide this one's "rain".
        own = _phrases(map(self._words, (*values_of(plan), *_names(plan))))
        said, rest = _matches(own, self._words(text))
        return said, _matches(self._known, rest)[0]

    def _spelt(self, value: Words) -> str:
        return self._spelling.get(value) or " ".join(value)

    @cached_property
    def _ordinary(self) -> set[Words]:
        """Values that are ordinary words too: references mostly have them with no plan asking."""
        asked, unasked = Counter[Words](), Counter[Words]()
        for item in self._items:
            for reference in item.texts:
                own, foreign = self._found(item.plan, reference)
                asked.update(own.keys())
                unasked.update(foreign.keys())
        # A single reference may be mistaken.
        return {value for value, count in unasked.items() if count > max(1, asked[value])}


def value_fault(kind: str, value: str, text: str) -> Fault:
    """Return a fault of this `kind` that names `value`, and marks it unless it is missing."""
    spans = [] if kind.startswith(("omitted", "omissions")) else spans_of(value, text)
    return Fault(kind, *(spans[-1] if spans else (0, 0)), value)


def has_any(text: str, phrases: Iterable[str]) -> bool:
    """Return whether `text` has one of `phrases`, as whole words in any letter case."""
    return bool(_matches(_phrases(map(value_words, phrases)), value_words(text))[0])


def _is_needed(words: Words, value: str, references: list[_Found], reworded: set[Words]) -> bool:
    """Whether no true text lacks this `value`, whatever its kindest reference does."""
    quantity = _quantity(value)
    if references:
        return quantity is not None and any(own[words] for own, _ in references)
    # A digit alone may be a code for something else, as "0" is for "no".
    return words not in reworded or not (quantity is None or quantity in _DIGITS)


def _without(spans: Iterable[Span], text: str) -> str:
    for start, end in spans:
        text = text[:start] + "x" * (end - start) + text[end:]
    return text


def _quantity(value: str) -> Quantity | None:
    return quantity_of(value.replace('"', ""))  # WebNLG has "52.0"(minutes).


def _phrases(values: Iterable[Words]) -> Phrases[Words]:
    return Phrases((value, value) for value in values)


def _subjects(plan: Plan) -> list[str]:
    return list(dict.fromkeys(f.subject for f in plan.facts if f.subject not in ENTITIES))


def _names(plan: Plan) -> list[str]:
    return [*_subjects(plan), *plan.types.values()]


def _matches(phrases: Phrases[Words], words: Words) -> tuple[Counter[Words], Words]:
    """The phrases in `words`, from the left, and the words with a gap where each was."""
    found, rest, position, ended = Counter[Words](), [], 0, [*words, ""]
    while position < len(words):
        if match := phrases.match(ended, position):
            position, phrase = match
            found[phrase] += 1
            rest.append("")
        else:
            rest.append(words[position])
            position += 1
    return found, tuple(rest)
