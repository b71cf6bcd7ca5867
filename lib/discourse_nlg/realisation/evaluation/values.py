"""The check of values: which of a plan's values a text has, word for word.

It suits any corpus, but it reads no grammar. A text that denies a value, or swaps two, passes.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from discourse_nlg.realisation.checking.grammar.tokens import Phrases, Words
from discourse_nlg.realisation.corpora.splits import WEBNLG
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import ENTITIES, Plan, values_of
from discourse_nlg.realisation.words import FUNCTION_WORDS, value_words, words_of

VALUE_METRICS = ("omitted_values", "repeated_values", "foreign_values")


class ValueErrors(NamedTuple):
    """The values, in lower case, that a text omits, repeats, or brings in from other plans."""

    omitted: list[str]
    repeated: list[str]
    foreign: list[str]


class ValueChecker:
    """Looks for the values of a corpus's plans in a text, word for word and longest first.

    Where an item has a reference, the text is not charged for anything that the reference does too.
    WebNLG's published outputs have spaces inside numbers, so under its `tokenize` every text is
    split at all punctuation.
    """

    def __init__(self, items: Iterable[Item], tokenize: str | None = None) -> None:
        self._words = (lambda text: tuple(words_of(text))) if tokenize == WEBNLG else value_words
        self._items = list(dict.fromkeys(items))
        plans = dict.fromkeys(item.plan for item in self._items)
        known = dict.fromkeys(v for plan in plans for v in (*values_of(plan), *_names(plan)))
        self._spelling = {self._words(value): value.lower().replace("_", " ") for value in known}
        self._known = _phrases(v for v in self._spelling if not FUNCTION_WORDS.issuperset(v))

    def check(self, item: Item, text: str) -> ValueErrors:
        """Return what `text` gets wrong about the values of `item`, by its kindest reference."""
        found = (self._errors(item.plan, reference, text) for reference in item.texts or [None])
        return min(found, key=lambda errors: sum(map(len, errors)))

    def _errors(self, plan: Plan, reference: str | None, text: str) -> ValueErrors:
        planned = Counter(filter(None, map(self._words, values_of(plan))))
        names = set(map(self._words, _names(plan)))  # Said as often as needed.
        said, foreign = self._found(plan, text)
        needed = planned | Counter(filter(None, map(self._words, _subjects(plan))))
        allowed, excused = planned, Counter[Words]()
        if reference is not None:
            in_reference, excused = self._found(plan, reference)
            needed, allowed = needed & in_reference, planned | in_reference
        errors = (
            [value for value in needed if not said[value]],
            [value for value in planned if said[value] > allowed[value] and value not in names],
            [value for value in foreign if value not in excused and value not in self._ordinary],
        )
        spelt = ([self._spelling.get(v) or " ".join(v) for v in some] for some in errors)
        return ValueErrors(*spelt)

    def _found(self, plan: Plan, text: str) -> tuple[Counter[Words], Counter[Words]]:
        """The plan's own values in `text`, and other plans'."""
        # Its own go first, or another plan's "light rain" would hide this one's "rain".
        own = _phrases(map(self._words, (*values_of(plan), *_names(plan))))
        said, rest = _matches(own, self._words(text))
        return said, _matches(self._known, rest)[0]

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


def misspelt_names(plan: Plan, text: str) -> list[str]:
    """Return the values of `plan` with a capital or an accent that `text` lacks letter for letter.

    A first letter may become a capital, as it must at the start of a sentence.
    """
    names = (v for v in dict.fromkeys(values_of(plan)) if v != v.lower() or not v.isascii())
    return [name for name in names if name not in text and name[0].upper() + name[1:] not in text]


def has_any(text: str, phrases: Iterable[str]) -> bool:
    """Return whether `text` has one of `phrases`, as whole words in any letter case."""
    return bool(_matches(_phrases(map(value_words, phrases)), value_words(text))[0])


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
