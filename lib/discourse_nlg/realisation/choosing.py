"""Choosing among a system's candidates: a faulty text gives way to one that its checker passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from discourse_nlg.realisation.checking.interface import Checked, Checker, Context
from discourse_nlg.realisation.checking.registry import new_checker
from discourse_nlg.realisation.checking.spelling import WithSpelling
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import BareFacts, OptionalType, Plan, facts_of, spoken_nodes
from discourse_nlg.realisation.systems.interface import System


class Chosen(NamedTuple):
    """A text, with what its checker found."""

    text: str
    checked: Checked


@dataclass
class _Part:
    """A sentence of a faulty text, or the whole of one that was written at once."""

    plan: Plan
    wordings: list[str]  # The system's own comes first.
    is_blamed: bool  # Whether the check of the whole text found fault with it.
    chosen: int = 0

    @property
    def text(self) -> str:
        """Its wording so far."""
        return self.wordings[self.chosen]


def checker_for(system: System, plans: Sequence[Plan], name: str | None = None) -> WithSpelling:
    """Return the checker for what `system` makes of `plans`: that of `name`, or its corpus's."""
    context = Context([Item(plan, None) for plan in plans], is_verbatim=system.is_verbatim)
    has_triples = bool(system.planner) or any(isinstance(plan, BareFacts) for plan in plans)
    return WithSpelling(new_checker(name or system.description.checker, context), has_triples)


def chosen_texts(
    system: System, checker: Checker, plans: Sequence[Plan], texts: Sequence[str]
) -> list[Chosen]:
    """Return the `texts` that `system` wrote from `plans`, each as `checker` finds it.

    In a faulty text, each faulty sentence gives way to its candidate with the fewest faults. The
    new text is taken if the whole of it then passes.
    """
    results = _checked(checker, plans, texts)
    faulty = {
        n: _parts(plans[n], result, system.choices(plans[n]))
        for n, result in enumerate(results)
        if result.checked.faults
    }
    # The blame may fall on the wrong sentence, as it does on the second of two that say the same.
    for blamed in (True, False):
        _choose(checker, [p for parts in faulty.values() for p in parts if p.is_blamed == blamed])
        drafts = {n: " ".join(part.text for part in parts) for n, parts in faulty.items()}
        drafts = {n: text for n, text in drafts.items() if text != texts[n]}
        rechecked = _checked(checker, [plans[n] for n in drafts], list(drafts.values()))
        for n, result in zip(drafts, rechecked, strict=True):
            if not result.checked.faults:
                results[n] = result
                del faulty[n]
        faulty = {n: parts for n, parts in faulty.items() if not all(p.is_blamed for p in parts)}
    return results


def _checked(checker: Checker, plans: Sequence[Plan], texts: Sequence[str]) -> list[Chosen]:
    found = checker.check([Item(plan, None) for plan in plans], texts) if plans else []
    return [Chosen(*pair) for pair in zip(texts, found, strict=True)]


def _choose(checker: Checker, parts: list[_Part]) -> None:
    """Each candidate is checked by itself, against its own part of the plan, in one batch."""
    plans = [part.plan for part in parts for _ in part.wordings]
    results = iter(_checked(checker, plans, [text for part in parts for text in part.wordings]))
    for part in parts:
        faults = [len(next(results).checked.faults) for _ in part.wordings]
        part.chosen = faults.index(min(faults))


def _parts(plan: Plan, whole: Chosen, choices: list[list[str]]) -> list[_Part]:
    own, nodes = [wordings[0] for wordings in choices], spoken_nodes(plan)
    if len(choices) == 1 or len(choices) != len(nodes):
        texts = (
            " ".join([*own[:place], wording, *own[place + 1 :]])
            for place, wordings in enumerate(choices)
            for wording in wordings
        )
        return [_Part(plan, list(dict.fromkeys(texts)), is_blamed=True)]
    types = [OptionalType(*pair) for pair in plan.types.items()]
    unstated = [each.fact for each in whole.checked.facts if each.stated is False]
    parts, start = [], 0
    for node, wordings in zip(nodes, choices, strict=True):
        part, span = Plan((node, *types)), (start, start + len(wordings[0]))
        is_blamed = any(fault.touches(span) for fault in whole.checked.faults)
        is_blamed |= any(fact in unstated for fact in facts_of(part))
        parts.append(_Part(part, list(dict.fromkeys(wordings)), is_blamed))
        start = span[1] + 1
    return parts
