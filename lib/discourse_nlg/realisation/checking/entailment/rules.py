"""What can be checked exactly: dates, numbers, yes/no fields and repeated sentences.

A rule can only find a fault. Whether a right value is given to the right subject is for the model.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from discourse_nlg.realisation.checking.entailment.wording import answer_of
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.checking.quantities import find_quantity, mentions_in, quantity_of
from discourse_nlg.realisation.plans import Fact
from discourse_nlg.realisation.words import words_of

_ROUGHLY = r"\b(?:ca?\b\.?|circa|about|around|approx\w*\.?|roughly|some|estimated)|~"
#: A number with its unit, as in "£13.0 billion", "-12 °C" or "c. 625 AD", and not "3 Mills Studio".
_MEASURE = re.compile(
    rf"(?P<roughly>{_ROUGHLY})? ?[$£€¥]?(?P<number>[-−]?\d[\d,.]*(?: (?:m|b|tr)illion)?)"
    r" ?(?:[a-z%°][^\s\d]*|[A-Z]{1,3}|[A-Z][a-z])?"
)
_CLAUSE_END = re.compile(r"[,;.!?(]|\b(?:and|but|yet|which|who|that|while|though|although)\b", re.I)
_NEGATIONS = {
    "not",
    "no",
    "non",
    "never",
    "t",
    "cannot",
    "neither",
    "nor",
    "without",
    "out",
    "lack",
}
#: Words that may stand between a negation and what it negates.
_FILLERS = {
    "a",
    "an",
    "the",
    "any",
    "be",
    "been",
    "is",
    "are",
    "has",
    "have",
    "can",
    "of",
    "in",
    "on",
}
_DOUBTS = {"free", "false", "none", "less", "zero", "formerly", "once", "longer", "only"}


def lacks_quantity(fact: Fact, text: str) -> bool:
    """Return whether the value of `fact` is a date, number or measure that `text` does not give."""
    measure = _MEASURE.fullmatch(fact.value)
    quantity = quantity_of(measure["number"] if measure else fact.value)
    # Many words can mean none or one, as "won" does for a position.
    if quantity is None or quantity in (0, 1):
        return False
    if measure and measure["roughly"] and not re.search(_ROUGHLY, text, re.IGNORECASE):
        return True
    is_copied = re.search(rf"(?<![\w.,−-]){re.escape(fact.value)}(?![.,]?\d)", text)
    spaced = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text)  # As in "a three-year warranty".
    return not (is_copied or find_quantity(quantity, text) or find_quantity(quantity, spaced))


def stray_quantities(facts: Sequence[Fact], text: str) -> Iterator[Span]:
    """Yield where `text` has a date, or a number in digits, that none of `facts` has."""
    given = [part for f in facts for part in (f.subject, f.predicate.replace("_", " "), f.value)]
    known = {mention.quantity for part in given for mention in mentions_in(part)}
    mentions = mentions_in(text)
    covered = [span for quantity, span in mentions if quantity in known]
    if any(isinstance(quantity_of(f.value), date) and lacks_quantity(f, text) for f in facts):
        dates = {span for quantity, span in mentions if isinstance(quantity, date)}
        yield from sorted(dates - set(covered))
        covered += dates
    runs = {run.lstrip("0") for part in given for run in re.findall(r"\d+", part)}
    # A season is 2014-15 or 2014-2015.
    runs |= {run[2:].lstrip("0") for run in runs if len(run) == 4} | {
        f"20{run:0>2}" for run in runs
    }
    for number in re.finditer(r"(?<![^\W_])\d+(?:[.,]\d+)*", text):
        is_covered = any(start <= number.start() < end for start, end in covered)
        is_covered |= number[0].replace(",", "") in runs
        if not is_covered and {r.lstrip("0") for r in re.findall(r"\d+", number[0])} - runs - {""}:
            yield number.span()


def reversed_answer(fact: Fact, facts: Sequence[Fact], text: str) -> Span | None:
    """Return where `text` uses the words of a yes/no `fact` for the opposite answer, if it does.

    A text that uses other words, or that could be read either way, is left to the model.
    """
    answer = answer_of(fact)
    keys = {_stem(word) for word in words_of(fact.predicate) if word not in _FILLERS}
    is_shared = any(other != fact and keys <= _stems(str(other)) for other in facts)
    if answer is None or not keys or keys & _NEGATIONS or is_shared or keys <= _stems(fact.subject):
        return None
    edges = [0, *(edge for end in _CLAUSE_END.finditer(text) for edge in end.span()), len(text)]
    said = {}
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        words = list(re.compile(r"[^\W_]+").finditer(text, start, end))
        stems = [_stem(word[0].lower()) for word in words]
        if keys <= set(stems):
            places = [n for n, stem in enumerate(stems) if stem in keys]
            span = words[places[0]].start(), words[places[-1]].end()
            said[_polarity(stems, places[0], places[-1], keys)] = span
    return said[not answer] if set(said) == {not answer} else None


def repeated_sentences(text: str, sentences: Sequence[Span]) -> Iterator[Span]:
    """Yield those of the `sentences` of `text` that repeat an earlier one word for word."""
    earlier = set()
    for start, end in sentences:
        words = tuple(words_of(text[start:end]))
        if len(words) > 2 and words in earlier:  # A shorter one may be a piece of a name.
            yield start, end
        earlier.add(words)


def _polarity(stems: list[str], first: int, last: int, keys: set[str]) -> bool | None:
    """Whether a clause affirms its words from `first` to `last`, or None if that is unclear."""
    before = [stem for stem in stems[:first] if stem not in _FILLERS]
    after = [stem for stem in stems[last + 1 :] if stem not in _FILLERS]
    signs = [stem for stem in stems if stem in _NEGATIONS | _DOUBTS and stem not in keys]
    if not signs:
        return True
    is_negated = signs == before[-1:] or signs[0] in stems[first:last]
    if len(signs) == 1 and (
        (is_negated and signs[0] in _NEGATIONS) or after in (["no"], ["false"])
    ):
        return False
    return None


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?<!s)s$|(?<=\w{4})ed$", "", word)


def _stems(words: str) -> set[str]:
    return set(map(_stem, words_of(words)))
