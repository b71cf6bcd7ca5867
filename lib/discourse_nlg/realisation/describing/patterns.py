"""A pattern: a sentence with a slot for its subject, and one for each of its fields."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from discourse_nlg.realisation.checking.quantities import MONTHS
from discourse_nlg.realisation.english import article_for
from discourse_nlg.realisation.records import Field, Shape

SUBJECT = "{subject}"
#: What wrote a pattern. One from a file is the user's `wording`, whoever drafted it.
Author = Literal["model", "rule", "wording"]
#: Some fields' names, each with the shape of its value.
Group = tuple[tuple[str, Shape], ...]


@dataclass(frozen=True)
class Pattern:
    """A `text` that states these `fields`, if their values have the shapes in `when`."""

    text: str
    fields: tuple[str, ...]
    when: Mapping[str, Shape]  # A field that is not here may have any shape.
    source: Author

    def fits(self, shapes: Mapping[str, Shape]) -> bool:
        """Return whether fields with these `shapes`, by name, include all of its own."""
        return all(n in shapes and self.when.get(n, shapes[n]) == shapes[n] for n in self.fields)

    def filled(self, subject: str, values: Mapping[str, str]) -> str:
        """Return its sentence about `subject`, with the fields' `values` as they are."""
        words = {slot_of(name): values[name] for name in self.fields} | {SUBJECT: subject}
        text, *rest = self.pieces
        for slot, after in zip(rest[::2], rest[1::2], strict=True):
            if article := re.search(r"\b([Aa])n? $", text[-4:]):
                text = f"{text.removesuffix(article[0])}{article[1]}{article_for(words[slot])[1:]} "
            # One full stop ends both "Warner Bros." and its sentence.
            text += words[slot] + (after.removeprefix(".") if words[slot].endswith(".") else after)
        return text

    @cached_property
    def pieces(self) -> list[str]:
        """Its own words and its slots, by turns."""
        slots = sorted([SUBJECT, *map(slot_of, self.fields)], key=len, reverse=True)
        return re.split(f"({'|'.join(map(re.escape, slots))})", self.text)


def slot_of(name: str) -> str:
    """Return the slot for the field of this `name`."""
    return "{subject column}" if name == "subject" else f"{{{name}}}"


def group_of(fields: Iterable[Field]) -> Group:
    """Return what `fields` share with all others that one pattern can state."""
    return tuple((field.name, field.shape) for field in fields)


def spoken(field: Field) -> str:
    """Return the value of `field` as a text has it. Only a date such as 1815-12-10 is reworded."""
    *first, last = map(_with_date_in_words, field.values)
    if any("," in each or " and " in each for each in (*first, last)) and first:
        return f"{'; '.join(first)}; and {last}"
    return f"{', '.join(first)} and {last}" if first else last


def _with_date_in_words(value: str) -> str:
    if not re.fullmatch(r"[12]\d{3}-\d\d-\d\d([T ]00:00:00Z?)?", value):
        return value
    try:
        day = date.fromisoformat(value[:10])
    except ValueError:
        return value
    return f"{day.day} {MONTHS[day.month - 1].capitalize()} {day.year}"
