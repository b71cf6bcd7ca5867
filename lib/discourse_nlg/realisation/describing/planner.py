"""Ordering a record's fields and grouping them into sentences, by the words of their names."""

import re
from collections.abc import Iterable

from discourse_nlg.realisation.describing.patterns import Group
from discourse_nlg.realisation.describing.rules import PREPOSITIONS
from discourse_nlg.realisation.records import label_of

#: Only a rule may word a value of these shapes.
BY_RULE = ("yes", "no", "other")
_MOST_RELATED, _MOST_UNRELATED = 3, 2  # Fields in a sentence.

#: What a thing is comes first, then where it came from. Its end comes last.
_PLACES = (
    (0, re.compile(r"\b(type|kind|category|instance of|occupation|genre|job title)$")),
    (1, re.compile(r"\b(birth|born|found(ed|ing|er)|creat|author|origin)")),
    (3, re.compile(r"\b(death|died|buried|closed|dissolved|destroyed)")),
)
_OF_PEOPLE = re.compile(
    r"\b(birth|born|death|died|age|sex|gender|occupation|job|employer|salary|nationality|spouse"
    r"|father|mother|email|club|team|role|department|family name|given name)"
)
_OF_THINGS = re.compile(
    r"\b(price|cost|manufacturer|brand|material|made|sku|isbn|publisher|author|director|founded"
    r"|founding|headquarters|population|capacity|architect|version|ingredient|stock|medium|opened)"
)


def place_of(name: str, shape: str) -> int:
    """Return how late in a text the field of this `name` and `shape` belongs."""
    if shape in ("yes", "no"):
        return 4
    return next((place for place, words in _PLACES if words.search(label_of(name))), 2)


def sentences_for(fields: Group) -> list[list[str]]:
    """Return the names of `fields` by sentence.

    Those whose names share a word go together, as `birthDate` and `birthPlace` do. The others pair
    up with a neighbour.
    """
    groups: list[list[str]] = []
    for name, _ in sorted(fields, key=lambda field: place_of(*field)):
        related = (g for g in groups if _stem(g[0]) == _stem(name) and len(g) < _MOST_RELATED)
        if group := next(related, None):
            group.append(name)
        else:
            groups.append([name])
    sentences: list[list[str]] = []
    for group in groups:
        if sentences and len(sentences[-1] + group) <= _MOST_UNRELATED:
            sentences[-1] += group
        else:
            sentences.append(group)
    return sentences


def is_a_thing(names: Iterable[str]) -> bool:
    """Return whether fields with these `names` plainly describe something that can be "it"."""
    labels = " ".join(map(label_of, names))
    return bool(_OF_THINGS.search(labels)) and not _OF_PEOPLE.search(labels)


def _stem(name: str) -> str:
    words = [word for word in label_of(name).split() if word not in PREPOSITIONS]
    return words[0][:5] if words else name
