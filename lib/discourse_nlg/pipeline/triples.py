"""Plans of triples as dependency trees, and WebNLG as a treebank.

Within a sentence, a triple depends on the one before it. A sentence's first triple depends on that
of the next sentence. So a triple continues its head's sentence just when it comes after its head.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from statistics import fmean
from typing import Any

from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.planning import CountingPlanner, plan_of, sentences_in
from discourse_nlg.realisation.plans import Fact, Plan
from discourse_nlg.realisation.reading.brackets import PlanError
from discourse_nlg.realisation.reading.notations import triple_fact, triple_text
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.corpora.treebanks import Treebank
from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.systems.interface import System, Units


def triples_document(plan: Plan, name: str = "plan") -> Document:
    """Return `plan` as a document with a unit for each triple."""
    starts = [*accumulate((len(some) for some in sentences_in(plan)), initial=1)]
    heads = list(range(len(plan.facts)))
    for start, following in pairwise([*starts[:-1], 0]):
        heads[start - 1] = following
    return Document(name, tuple(map(triple_text, plan.facts)), tuple(heads))


def triples_plan(facts: Sequence[Fact], answer: Structure) -> Plan:
    """Return `facts` as arranged by `answer`. With no tree, each gets a sentence."""
    sentence: dict[int, int] = {}  # By unit, the one that opens its sentence.
    for unit in answer.order:
        sentence[unit] = sentence.get(answer.heads[unit - 1], unit) if answer.heads else unit
    groups = groupby(answer.order, sentence.__getitem__)
    return plan_of([facts[unit - 1] for unit in units] for _, units in groups)


def plan_scores(plan: Plan, references: Sequence[Plan]) -> dict[str, int]:
    """Score `plan` as Castro Ferreira et al. (2019) do, by its sequence of predicates.

    Its order is right if it is that of any of `references`. Its grouping is tried on each of their
    orders, and is right if some reference with that order breaks its sentences in the same places.
    """
    sentence_of = {fact: number for number, some in enumerate(sentences_in(plan)) for fact in some}
    groupings: dict[tuple[str, ...], set[tuple[int, ...]]] = {}
    for reference in references:
        lengths = tuple(map(len, sentences_in(reference)))
        groupings.setdefault(_predicates(reference), set()).add(lengths)
    right = [
        tuple(len([*same]) for _, same in groupby(facts, sentence_of.__getitem__)) in groupings[key]
        for facts, key in {each.facts: _predicates(each) for each in references}.items()
    ]
    return {
        "right_order": int(_predicates(plan) in groupings),
        "right_groupings": sum(right),
        "orders": len(right),
    }


@dataclass(frozen=True)
class TripleTreebank(Treebank):
    """A held-out document is an entry, in the order of its first plan."""

    #: By the id of a held-out document, all its entry's plans.
    plans: dict[str, list[Plan]] = field(default_factory=dict)

    def score(self, document: Document, answer: Structure) -> dict[str, Any]:
        """As for any treebank, and whether `answer` agrees with any of the entry's plans."""
        plans = self.plans[document.id]
        own = plan_scores(triples_plan(plans[0].facts, answer), plans)
        return super().score(document, answer) | own

    def totals(self, rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """As for any treebank, and the percentages of right orders and groupings."""
        totals = super().totals(rows)
        for kind in ("", "seen", "unseen"):
            if some := [row for row in rows if row["id"].startswith(kind)]:
                suffix = kind and f"_{kind}"
                right, tried = (
                    sum(r[name] for r in some) for name in ("right_groupings", "orders")
                )
                totals[f"order{suffix}"] = 100 * fmean(row["right_order"] for row in some)
                totals[f"grouping{suffix}"] = 100 * right / tried
        return totals


def webnlg_treebank() -> TripleTreebank:
    """Return the plans of WebNLG that have several triples."""
    corpus, plans = webnlg_corpus(), {}
    documents = [
        ("train", triples_document(item.plan, f"train-{number}"))
        for number, item in enumerate(corpus.train, 1)
        if item.plan.facts[1:]
    ]
    held_out: dict[str, Sequence[Item]] = {"dev": corpus.development, **corpus.tests}
    for name, items in held_out.items():
        for number, item in enumerate(items, 1):
            if item.plan.facts[1:] and (own := list(filter(None, item.text_plans))):
                document = triples_document(own[0], f"{name}-{number}")
                documents.append(("dev" if name == "dev" else "test", document))
                plans[document.id] = own
    return TripleTreebank("WebNLG", Treebank.of("WebNLG", documents).sets, plans)


class Counts(System):
    """The counting planner as a structurer. A unit that is no triple counts by its first word."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config.seed)
        self.planner = CountingPlanner({})

    def observe(self, documents: Sequence[Document]) -> None:
        """Count the orders and sentences of the training `documents`."""
        self.planner = CountingPlanner.learned(
            triples_plan(
                [*map(_fact, each.edus)], Structure((*range(1, len(each) + 1),), each.heads)
            )
            for each in documents
        )

    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return the planner's order and sentences for each set of `batch`."""
        answers = []
        for units in batch:
            facts = list(map(_fact, units))
            plan = self.planner.plan(facts)
            numbers = sorted(range(1, len(facts) + 1), key=lambda n: plan.facts.index(facts[n - 1]))
            in_order = Structure((*range(1, len(facts) + 1),), triples_document(plan).heads)
            answers.append(in_order.renumbered(numbers))
        return answers


def _fact(unit: str) -> Fact:
    try:
        return triple_fact(unit)
    except PlanError:
        return Fact(unit.partition(" ")[0].lower(), unit, "")


def _predicates(plan: Plan) -> tuple[str, ...]:
    return tuple(fact.predicate for fact in plan.facts)
