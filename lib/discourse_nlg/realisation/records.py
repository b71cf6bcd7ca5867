"""Records: what somebody's data says about one thing, or a few."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from discourse_nlg.realisation.plans import Fact

#: What a value is like. Each needs its own wording: "on 2 May 1900", but "in 1900".
Shape = Literal["text", "number", "date", "list", "yes", "no", "other"]
SHAPES: tuple[Shape, ...] = get_args(Shape)

_ANSWERS: dict[str, Shape] = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}
_NO_VALUE = re.compile(r"n/?a|none|null|nil|unknown|tb[acd]|not \w+|[yn0]|\W+", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]00:00:00Z?)?|\d\d?[/.-]\d\d?[/.-]\d{4}")
_NUMBER = re.compile(r"[-−+]?\d[\d,.]*")
_MOST_WORDS, _MOST_CHARACTERS = 12, 120  # Of a value that a model may put into a sentence.


class Field(NamedTuple):
    """A column's name, and its value or the values of its list."""

    name: str
    values: tuple[str, ...]

    @property
    def shape(self) -> Shape:
        """It is "other" for a value that a model's sentence could turn false, such as "unknown"."""
        value = " ".join(self.values)
        if len(value) > _MOST_CHARACTERS or value.count(" ") >= _MOST_WORDS or ": " in value:
            return "other"
        if self.values[1:]:
            return "list"
        if _NO_VALUE.fullmatch(value):
            return "other"
        if _DATE.fullmatch(value):
            return "date"
        return _ANSWERS.get(value.lower(), "number" if _NUMBER.fullmatch(value) else "text")


class Topic(NamedTuple):
    """A subject, with its fields."""

    subject: str
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Record:
    """What one text describes. A table's row has one topic, and a set of triples may have more."""

    id: str
    topics: tuple[Topic, ...]
    cells: Mapping[str, str] = field(default_factory=dict)  # As given, to write the table back.


def topics_of(facts: Iterable[Fact]) -> tuple[Topic, ...]:
    """Return `facts` by subject. A subject that is another's value comes after that one."""
    values: dict[str, dict[str, list[str]]] = {}
    for fact in dict.fromkeys(facts):
        values.setdefault(fact.subject, {}).setdefault(fact.predicate, []).append(fact.value)
    mentioned = {value for own in values.values() for some in own.values() for value in some}
    return tuple(
        Topic(subject, tuple(Field(name, (*some,)) for name, some in values[subject].items()))
        for subject in sorted(values, key=mentioned.__contains__)
    )


@lru_cache(maxsize=2**12)
def label_of(name: str) -> str:
    """Return a column's `name` in plain words: "birth place" for `birthPlace`."""
    words, bracket, unit = re.sub("[_{}]", " ", name).partition("(")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z])[.-](?=[A-Za-z])", " ", words)
    # An acronym keeps its capitals, but a header that is all in capitals does not.
    is_shouted = words.isupper() and len(words.strip()) > 4
    plain = (word if word.isupper() and not is_shouted else word.lower() for word in words.split())
    return " ".join([*plain, *filter(None, [bracket + unit])]) or "value"
