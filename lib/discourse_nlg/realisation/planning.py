"""Arranging bare facts into sentences: at random, or by counting what people's plans do."""

import heapq
import json
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.plans import BareFacts, Fact, Plan, Relation, walk

PLANNER_FILE = "planner.json"
_MOST_FACTS_TO_SEARCH = 7  # Every order of so many is tried.
_PRIOR_WEIGHT = 2  # A coarser estimate counts as this many observations of a finer one.


def shuffled(facts: Iterable[Fact], seed: object = 0) -> BareFacts:
    """Return `facts` in an order that depends on `seed` and on their words alone."""
    ordered = sorted(facts, key=str)
    random.Random(f"{seed} {[*map(str, ordered)]}").shuffle(ordered)
    return BareFacts(tuple(ordered))


def plan_of(sentences: Iterable[Sequence[Fact]]) -> Plan:
    """Return the plan with a top-level node for each of `sentences`: a fact, or a joint."""
    return Plan(tuple(Relation("joint", (*some,)) if some[1:] else some[0] for some in sentences))


def sentences_in(plan: Plan) -> list[list[Fact]]:
    """Return the facts of each top-level node of `plan`."""
    return [[node for node in walk(top) if isinstance(node, Fact)] for top in plan.children]


@dataclass(frozen=True)
class CountingPlanner:
    """Orders and groups facts as the training plans mostly do."""

    #: By a situation, how often the answer was no, and how often yes.
    counts: dict[str, list[int]]

    @classmethod
    def learned(cls, plans: Iterable[Plan]) -> "CountingPlanner":
        """Count how often, in `plans`, one fact precedes another, and continues its sentence."""
        counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        for plan in plans:
            facts, values = plan.facts, {fact.value for fact in plan.facts}
            for (i, first), (j, second) in permutations(enumerate(facts), 2):
                for situation in _order_situations(first, second, values):
                    counts[situation][i < j] += 1
            position = 0
            for sentence in sentences_in(plan):
                for length in range(1, len(sentence) + 1):
                    if (position := position + 1) < len(facts):
                        for situation in _sentence_situations(facts, position, length):
                            counts[situation][length < len(sentence)] += 1
        return cls(dict(counts))

    def chance(self, situations: Sequence[str]) -> float:
        """Return the chance of a yes. Each of `situations` refines the one before it."""
        estimate = 0.5
        for situation in situations:
            no, yes = self.counts.get(situation, (0, 0))
            estimate = (yes + _PRIOR_WEIGHT * estimate) / (no + yes + _PRIOR_WEIGHT)
        return estimate

    def orders(self, facts: Sequence[Fact], count: int) -> list[list[Fact]]:
        """Return at most `count` orders of `facts`, that whose pairs are likeliest first."""
        facts = shuffled(facts).facts  # So that a tie cannot favour the order given.
        values = {fact.value for fact in facts}
        before = [
            [math.log(self.chance(_order_situations(a, b, values))) for b in facts] for a in facts
        ]

        def score(order: Sequence[int]) -> float:
            return sum(before[a][b] for at, a in enumerate(order) for b in order[at + 1 :])

        numbers = range(len(facts))
        if len(facts) > _MOST_FACTS_TO_SEARCH:
            return [[facts[n] for n in sorted(numbers, key=lambda n: -sum(before[n]))]]
        best = heapq.nlargest(count, permutations(numbers), key=score)
        return [[facts[n] for n in order] for order in best]

    def order(self, facts: Sequence[Fact]) -> list[Fact]:
        """Return the order of `facts` in which the pairs are likeliest."""
        return self.orders(facts, count=1)[0]

    def plan(self, facts: Sequence[Fact]) -> Plan:
        """Return `facts` in order, and grouped into sentences."""
        return self.grouped(self.order(facts))

    def grouped(self, ordered: Sequence[Fact]) -> Plan:
        """Return the `ordered` facts, divided into sentences."""
        sentences = [[ordered[0]]]
        for position, fact in enumerate(ordered[1:], 1):
            if self.chance(_sentence_situations(ordered, position, len(sentences[-1]))) < 0.5:
                sentences.append([])
            sentences[-1].append(fact)
        return plan_of(sentences)

    def save(self, folder: Path) -> None:
        """Write the counts to `folder`."""
        (folder / PLANNER_FILE).write_text(json.dumps(self.counts) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "CountingPlanner":
        """Return the planner that `save` wrote to `folder`."""
        try:
            return cls(json.loads((folder / PLANNER_FILE).read_bytes()))
        except ValueError as error:
            raise UserError(f"{folder / PLANNER_FILE}: damaged ({error})") from error


def _link(first: Fact, second: Fact) -> str:
    """Which arguments two facts share."""
    pairs = ((a, b) for a in (first.subject, first.value) for b in (second.subject, second.value))
    return "".join("01"[a == b] for a, b in pairs)


def _order_situations(first: Fact, second: Fact, values: set[str]) -> list[str]:
    # A fact whose subject is another's value tends to be background, and to come late.
    coarse = f"order {_link(first, second)} {first.subject in values} {second.subject in values}"
    return [coarse, f"{coarse} {first.predicate} {second.predicate}"]


def _sentence_situations(facts: Sequence[Fact], position: int, length: int) -> list[str]:
    """Those of the fact at `position`, which may join a sentence of this `length` so far."""
    previous, fact = facts[position - 1 : position + 1]
    coarse = f"sentence {min(length, 3)} {min(len(facts) - position, 3)}"
    linked = f"{coarse} {_link(previous, fact)}"
    return [coarse, linked, f"{linked} {previous.predicate} {fact.predicate}"]
