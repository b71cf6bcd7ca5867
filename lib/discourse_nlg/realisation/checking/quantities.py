"""Dates and numbers by their meaning, so that 877.0 is "877 m" and 1815-12-10 is "10 Dec 1815"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from text_to_num import find_numbers

from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.words import words_of

Quantity = date | Decimal

MONTHS = words_of(
    "january february march april may june july august september october november december"
)
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(MONTHS, 1)
    for spelling in (name, name[:3], name[:4])
}
_DAY = r"\0*(?P<day>\d{1,2}) ?(?:st|nd|rd|th)?"  # NULs pad a day that was spelt out.
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\b\.?"
_YEAR = r"(?:(?:in|of) (?:the year )?)?(?P<year>\d{4})"
_GAP, _MARK = r"[ ,/-]{1,3}", r" ?[-/.] ?"  # A tokenised text has spaces around its marks.
_DATES = [
    re.compile(rf"(?<!\w){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_DAY}{_GAP}(?:(?:day )?of )?{_MONTH}{_GAP}{_YEAR}",
        rf"{_MONTH}{_GAP}(?:the )?{_DAY}{_GAP}{_YEAR}",
        rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
        rf"(?P<year>\d{{4}}){_MARK}(?P<month>\d\d?){_MARK}(?P<day>\d\d?)",
        rf"(?P<day>\d\d?){_MARK}(?P<month>\d\d?){_MARK}(?P<year>\d{{4}})",
        rf"(?P<month>\d\d?){_MARK}(?P<day>\d\d?){_MARK}(?P<year>\d{{4}})",
    )
]

_SCALES = {"thousand": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}
# After a word or a unit, a hyphen is no minus sign: B-52, 20-25, 20°-25°.
_SIGN = r"(?P<sign>(?<![\w%°)-])[-−–\u2010\u2011]|\bminus )?"
_SCALE = rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
_NUMBERS = [
    re.compile(rf"{_SIGN}(?<![\w.])(?<!\d[,:/]){digits}(?!\d|[.,:/]\d){_SCALE}", re.IGNORECASE)
    for digits in (
        r"(?P<whole>\d{1,3}(?:,\d{3})+|\d+)(?:\.(?P<part>\d+))?",
        # As in much of Europe, and as a tokeniser leaves them: "709 037,5" and "2, 702. 5".
        r"(?P<whole>\d{1,3}(?: \d{3})+|\d+)(?:,(?P<part>\d\d?|\d{4,}))?",
        r"(?P<whole>\d{1,3}(?: ?, \d{3})+|\d+)(?: ?\. (?P<part>\d+))?",
    )
]
_UNIT = re.compile(r" ?\([^\d()]+\)$|T00:00:00Z?$")  # WebNLG's "(metres)", or a date's midnight.
_MAX_DIGITS = 28  # Decimal's precision. A longer run of digits is a code.


class Mention(NamedTuple):
    """Some words of a text, and the date or number that they may mean."""

    quantity: Quantity
    span: Span


class _Word(NamedTuple):
    """A token as `find_numbers` takes it."""

    match: re.Match[str]

    def text(self) -> str:
        """Return its characters."""
        return self.match[0]

    def nt_separated(self, previous: "_Word") -> bool:
        """Return False: only punctuation separates written numbers."""
        return False

    def not_a_number_part(self) -> bool:
        """Return False: any word may be part of a number."""
        return False


@lru_cache(maxsize=2**14)
def quantity_of(value: str) -> Quantity | None:
    """Return the date or number that the whole of `value` is, or None if there is not just one.

    So 03/04/2020 has none, and nor has a code such as 007.
    """
    value = _UNIT.sub("", value.strip())
    whole = (0, len(value))
    if dates := {each.quantity for each in _dates(value) if each.span == whole}:
        return dates.pop() if len(dates) == 1 else None
    match = _NUMBERS[0].fullmatch(value)
    return _number(match) if match and not re.match(r"0\d", match["whole"]) else None


@lru_cache(maxsize=2**8)
def mentions_in(text: str) -> tuple[Mention, ...]:
    """Return every date and number in `text`. Words with several readings are there for each."""
    spelt = list(_spelt_numbers(text))
    in_digits = text  # With the same offsets, for "the tenth of May".
    for number, (start, end) in spelt:
        if len(digits := str(number)) <= end - start:
            in_digits = in_digits[:start] + digits.rjust(end - start, "\0") + in_digits[end:]
    matches = (match for pattern in _NUMBERS for match in pattern.finditer(text))
    numbers = (Mention(n, m.span()) for m in matches if (n := _number(m)) is not None)
    return tuple(dict.fromkeys([*_dates(in_digits), *numbers, *spelt]))


def find_quantity(quantity: Quantity, text: str) -> Span | None:
    """Return where `text` first gives `quantity`, in any usual wording, or None if it does not."""
    return next((span for meant, span in mentions_in(text) if meant == quantity), None)


def _dates(text: str) -> Iterator[Mention]:
    for match in (match for pattern in _DATES for match in pattern.finditer(text)):
        with suppress(ValueError):  # Such as the 13th month.
            month = _MONTH_NUMBERS.get(match["month"].lower()) or int(match["month"])
            yield Mention(date(int(match["year"]), month, int(match["day"])), match.span())


def _number(match: re.Match[str]) -> Decimal | None:
    whole, part = re.sub(r"\D", "", match["whole"]), match["part"] or "0"
    if len(whole + part) > _MAX_DIGITS:
        return None
    number = Decimal(f"{whole}.{part}").scaleb(_SCALES.get((match["scale"] or "").lower(), 0))
    return -number if match["sign"] else number


def _spelt_numbers(text: str) -> Iterator[Mention]:
    words = [_Word(match) for match in re.finditer(r"\w+(?:-\w+)*|\S", text)]
    for found in find_numbers(words, "en", threshold=0):
        start, end = words[found.start].match.start(), words[found.end - 1].match.end()
        if not re.search(r"\d ?$", text[max(0, start - 2) : start]):  # As in "2 million".
            yield Mention(Decimal(f"{found.value:.15g}"), (start, end))
