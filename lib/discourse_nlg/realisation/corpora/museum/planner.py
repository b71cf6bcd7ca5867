"""Choosing what to say of an exhibit, and in which order. Plans come out delexicalised."""

import random

from discourse_nlg.realisation.corpora.museum.collection import (
    BACKGROUND,
    FAMILIES,
    Exhibit,
    possible_values,
)
from discourse_nlg.realisation.plans import (
    FOCUS,
    SEEN_MANY,
    SEEN_ONE,
    Fact,
    Node,
    OptionalType,
    Plan,
    Relation,
)

#: A guide goes from what a thing is, through its past, to where it stands now.
_TOPICS = (
    "made_of",
    "exhibit_height",
    "creation_period",
    "creation_time",
    "original_location",
    "sculpted_by",
    "painting_technique_used",
    "exhibit_depicts",
    "exhibit_purpose",
    "location_found",
    "current_location",
    "exhibit_story",
)
_COMPARABLE = ("made_of", "creation_period", "original_location", "painting_technique_used")


def plan_description(
    exhibit: Exhibit, rng: random.Random, topics: int, comparison: str | None, opens: bool
) -> Plan:
    """Return a plan with this many `topics`, and any `comparison`, which `opens` puts first."""
    compared: list[str] = []
    if comparison:
        count = 2 if comparison == "similarity" and rng.random() < 0.2 else 1
        compared = sorted(rng.sample(_COMPARABLE, count), key=_TOPICS.index)
    others = [topic for topic in _TOPICS if topic not in compared]
    remaining = sorted(rng.sample(others, topics), key=_TOPICS.index)

    sentences: list[Node] = []
    types: list[Node] = []
    if opens:
        types.append(OptionalType(FOCUS, exhibit.type))
    else:
        # A story is a sentence of its own, so it cannot join the introduction.
        first = [topic for topic in remaining[: rng.randint(1, 2)] if topic != "exhibit_story"]
        remaining = remaining[len(first) :]
        introduction = Fact("type", FOCUS, exhibit.type)
        details = [Fact(topic, FOCUS, exhibit.properties[topic]) for topic in first]
        sentences.append(
            Relation("elaboration", (introduction, _joined(details))) if first else introduction
        )
    if comparison:
        relation, seen_type = _comparison(exhibit, rng, comparison, compared)
        sentences.append(relation)
        types.insert(0, seen_type)
    while remaining:
        size = 1 if "exhibit_story" in remaining[:2] else rng.randint(1, 2)
        sentences.append(_joined([_statement(exhibit, rng, topic) for topic in remaining[:size]]))
        remaining = remaining[size:]
    return Plan((*sentences, *types))


def _comparison(
    exhibit: Exhibit, rng: random.Random, name: str, predicates: list[str]
) -> tuple[Relation, OptionalType]:
    seen = SEEN_MANY if rng.random() < 0.4 else SEEN_ONE
    if seen == SEEN_MANY and rng.random() < 0.6:
        seen_type = rng.choice([exhibit.family, exhibit.family, "exhibit"])
    else:
        seen_type = rng.choice(FAMILIES[rng.choice([exhibit.family, *FAMILIES])])
    additive = seen_type in (exhibit.type, exhibit.family, "exhibit")
    before, now = [], []
    for predicate in predicates:
        value = seen_value = exhibit.properties[predicate]
        if name == "contrast":
            seen_value = rng.choice([v for v in possible_values(predicate) if v != value])
        before.append(Fact(predicate, seen, seen_value, additive))
        now.append(Fact(predicate, FOCUS, value))
    return Relation(name, (_joined(before), _joined(now))), OptionalType(seen, seen_type)


def _statement(exhibit: Exhibit, rng: random.Random, topic: str) -> Node:
    fact = Fact(topic, FOCUS, exhibit.properties[topic])
    if fact.value in BACKGROUND and rng.random() < 0.5:
        predicate, value = BACKGROUND[fact.value]
        return Relation("elaboration", (fact, Fact(predicate, fact.value, value)))
    return fact


def _joined(nodes: list[Node] | list[Fact]) -> Node:
    return nodes[0] if len(nodes) == 1 else Relation("joint", tuple(nodes))
