"""A planner with no network: it orders a museum's facts by their usual place."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from discourse_nlg.realisation.plans import ENTITIES, Fact, Plan
from discourse_nlg.structuring.documents import Structure


class RulePlanner:
    """Learns from `plans` where each predicate tends to stand."""

    def __init__(self, plans: Iterable[Plan]) -> None:
        places = defaultdict(list)
        for plan in plans:
            for position, fact in enumerate(plan.facts):
                places[fact.predicate].append(position / len(plan.facts))
        self.places = {predicate: fmean(seen) for predicate, seen in places.items()}

    def structure(self, plan: Plan) -> Structure:
        """Return an order and a tree for the facts of `plan`, whose own order plays no part.

        The first sentence has three facts about exhibits, and each later one has two. Background,
        such as "Bergen is in Norway", follows the fact that brings up its subject.
        """

        def place(unit: int) -> tuple[float, str]:
            fact = plan.facts[unit - 1]
            return self.places.get(fact.predicate, 1.0), str(fact)

        units = sorted(range(1, len(plan.facts) + 1), key=place)
        facts = {unit: plan.facts[unit - 1] for unit in units}
        parts = {unit: [unit] for unit in units}
        for unit in units:
            anchor = next((each for each in units if _introduces(facts[each], facts[unit])), None)
            if anchor is not None:
                parts[anchor] += parts.pop(unit)
        order: list[int] = []
        heads = {}
        for number, part in enumerate(parts.values()):
            opens_sentence = number >= 3 and number % 2 == 1
            for unit in part:
                heads[unit] = order[0 if opens_sentence and unit == part[0] else -1] if order else 0
                order.append(unit)
        return Structure(tuple(order), tuple(heads[unit] for unit in sorted(heads)))


def _introduces(fact: Fact, background: Fact) -> bool:
    is_about_value = background.subject.lower() == fact.value.lower()
    return is_about_value and fact.subject in ENTITIES and background.subject not in ENTITIES
