"""What a text does with a comparison that its plan puts first, as in the paper's two examples."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from discourse_nlg.realisation.checking.grammar import wording
from discourse_nlg.realisation.checking.grammar.checker import Kind, check
from discourse_nlg.realisation.checking.grammar.reader import Mention, read
from discourse_nlg.realisation.plans import FOCUS, Plan

Outcome = Literal["realised", "reworded", "skipped", "roles swapped", "garbled"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_CONNECTIVE = re.compile(r"\b(un)?like\b", re.IGNORECASE)
_COMPARISON_FAULTS = {Kind.COMPARISON_DROPPED, Kind.COMPARISON_ADDED, Kind.COMPARISON_FLIPPED}


def opening_outcome(plan: Plan, text: str) -> Outcome | None:
    """Return what `text` does with the comparison that opens `plan`, or None if none does.

    Faults in other facts do not count.
    """
    if not plan.opens_with_comparison:
        return None
    reading = read(plan, text)
    compared = [claim for claim in reading.claims if claim.comparison]
    if not compared:
        return "garbled" if _CONNECTIVE.search(text) else "skipped"
    if _roles_are_swapped(plan, reading.mentions):
        return "roles swapped"
    spans = [span for c in compared if c.comparison for span in (c.span, c.comparison.span)]
    start, end = min(start for start, _ in spans), max(end for _, end in spans)
    for fault in check(plan, text):
        # A text that states a fact and then compares it says it twice, and says nothing false.
        within = start <= fault.start < end and fault.kind is not Kind.REPEATED
        if within or fault.kind in _COMPARISON_FAULTS:
            return "garbled"
    return "realised" if _CONNECTIVE.match(text) else "reworded"


def _roles_are_swapped(plan: Plan, mentions: Sequence[Mention]) -> bool:
    """Whether the exhibit in view is called by the earlier one's type, and that one by its."""

    def is_type_of(mention: Mention, entity: str) -> bool:
        name = plan.types.get(entity, "")
        return mention.noun in wording.singular_forms(name) | wording.plural_forms(name)

    misnamed = [each for each in mentions if not is_type_of(each, each.entity)]
    earlier = {fact.subject for fact in plan.facts} & plan.types.keys() - {FOCUS}
    return any(m.entity != FOCUS and is_type_of(m, FOCUS) for m in misnamed) and any(
        m.entity == FOCUS and is_type_of(m, entity) for m in misnamed for entity in earlier
    )
