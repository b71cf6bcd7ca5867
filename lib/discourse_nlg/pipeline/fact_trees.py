"""Plans as dependency trees over their facts, and such trees as plans.

Fact i + 1 of `plan.facts` is unit i + 1. A tree has no labels, so it records only the sentences:
a fact depends on the one before it in its sentence, and each later sentence on the plan's first
fact. The relations are worked out again from the facts.
"""

import random
from collections.abc import Sequence
from itertools import groupby

from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.plans import (
    ENTITIES,
    FOCUS,
    SEEN_MANY,
    SEEN_ONE,
    Fact,
    Node,
    OptionalType,
    Plan,
    Relation,
    walk,
)
from discourse_nlg.realisation.variants import fact_sentence
from discourse_nlg.structuring.corpora.treebanks import Treebank
from discourse_nlg.structuring.documents import Document, Structure

#: A relation's name, and the earlier exhibit that it compares with.
_Comparison = tuple[str, str]


def as_document(plan: Plan, name: str = "plan") -> Document:
    """Return `plan` as a document of flat sentences, which show no fact's place or relations."""
    heads: list[int] = []
    for sentence in plan.children:
        for position in range(sum(isinstance(node, Fact) for node in walk(sentence))):
            heads.append(len(heads) if position or not heads else 1)
    units = tuple(fact_sentence(fact, plan).lower() for fact in plan.facts)
    return Document(name, units, tuple(heads))


def plan_treebank(corpus: Corpus) -> Treebank:
    """A Part I corpus's distinct plans, for a structurer to learn from."""
    splits = {"train": corpus.train, "dev": corpus.validation, "test": corpus.standard}
    return Treebank.of(
        f"{corpus.name}-plans",
        (
            (split, as_document(plan, f"{split}-{number}"))
            for split, items in splits.items()
            for number, plan in enumerate(dict.fromkeys(item.plan for item in items), 1)
        ),
    )


def as_plan(source: Plan, answer: Structure) -> Plan:
    """The facts and optional types of `source`, arranged by `answer` and by nothing else.

    An answer with no tree gives each fact a sentence. A comparison is a sentence of its own, and
    stands where the first of its facts does.
    """
    facts = dict(enumerate(source.facts, 1))
    comparisons, sentences = _comparisons(facts, answer.order), _sentences(answer)
    # Each fact with the background that follows it: "…in Bergen", "Bergen is in Norway".
    nodes: dict[int, Node] = {}
    previous = 0
    for unit in answer.order:
        fact = facts[unit]
        about_previous = previous and fact.subject.lower() == facts[previous].value.lower()
        if (
            about_previous
            and fact.subject not in ENTITIES
            and sentences[unit] == sentences[previous]
        ):
            nodes[previous] = Relation("elaboration", (nodes[previous], fact))
        else:
            nodes[unit], previous = fact, unit

    children: list[Node] = []
    groups = groupby(nodes, lambda unit: comparisons.get(unit) or sentences[unit])
    stated: set[_Comparison] = set()
    for group, units in groups:
        if isinstance(group, int):
            children.append(_sentence([nodes[unit] for unit in units]))
        elif group not in stated:
            stated.add(group)
            members = [unit for unit in nodes if comparisons.get(unit) == group]
            predicates = [facts[unit].predicate for unit in members]
            members.sort(key=lambda unit: predicates.index(facts[unit].predicate))
            sides = (
                _joint([nodes[unit] for unit in members if facts[unit].subject == subject])
                for subject in (group[1], FOCUS)
            )
            children.append(Relation(group[0], tuple(sides)))
    return Plan((*children, *(node for node in walk(source) if isinstance(node, OptionalType))))


def random_structure(units: int, rng: random.Random) -> Structure:
    """Return a random order and tree. A fact is as likely to start a sentence as to continue it."""
    order = rng.sample(range(1, units + 1), units)
    heads = [rng.choice((1, unit)) if unit else 0 for unit in range(units)]
    return Structure(tuple(range(1, units + 1)), tuple(heads)).renumbered(order)


def _comparisons(facts: dict[int, Fact], order: Sequence[int]) -> dict[int, _Comparison]:
    """Two exhibits' facts of one predicate are a similarity if their values agree, else not."""
    found: dict[int, _Comparison] = {}
    for unit in order:
        seen = facts[unit]
        if seen.subject not in (SEEN_ONE, SEEN_MANY):
            continue
        partners = {
            other: facts[other].value.lower() == seen.value.lower()
            for other in order
            if other not in found
            and (facts[other].subject, facts[other].predicate) == (FOCUS, seen.predicate)
        }
        if partners:
            partner = max(partners, key=partners.__getitem__)
            name = "similarity" if partners[partner] else "contrast"
            found[unit] = found[partner] = (name, seen.subject)
    return found


def _sentences(answer: Structure) -> dict[int, int]:
    """Each unit's sentence, named by its head. The root shares that of the unit after it."""
    if answer.heads is None:
        return {unit: unit for unit in answer.order}
    heads, sentences = (0, *answer.heads), {}
    for unit in answer.order:
        top = unit
        while heads[heads[top]]:
            top = heads[top]
        sentences[unit] = top
    for unit, following in zip(answer.order, answer.order[1:], strict=False):
        if not heads[unit]:
            sentences[unit] = sentences[following]
    return sentences


def _sentence(nodes: Sequence[Node]) -> Node:
    """Bracketed as Methodius mostly does it: up to two facts elaborate on an exhibit's type."""
    first = nodes[0]
    if isinstance(first, Fact) and first.predicate == "type" and len(nodes) in (2, 3):
        return Relation("elaboration", (first, _joint(nodes[1:])))
    if len(nodes) > 3:
        half = (len(nodes) + 1) // 2
        return Relation("joint", (_sentence(nodes[:half]), _joint(nodes[half:])))
    return _joint(nodes)


def _joint(nodes: Sequence[Node]) -> Node:
    if len(nodes) == 1:
        return nodes[0]
    half = (len(nodes) + 1) // 2
    return Relation("joint", (_joint(nodes[:half]), _joint(nodes[half:])))
