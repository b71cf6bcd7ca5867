"""Noticing outputs that are out of step with their corpus, from the words that plans supply."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import values_of
from discourse_nlg.realisation.splits import words_of

# A text is displaced if it fits another plan this well, and this much better than its own. A weak
# model mixes plans up too, but seldom writes the whole of another one.
_GOOD_FIT, _FAR_BETTER = 0.85, 0.3
# So many suspects are held against every plan, and the rest only against their neighbours'.
_MAX_SUSPECTS, _NEIGHBOURS = 500, 5
# Words that the wording of any text may bring in, whatever its plan.
_FUNCTION_WORDS = frozenset(
    words_of("a an and as at by for from in is it its of on that the this to was which who with")
)


class Displaced(NamedTuple):
    """The text given for the item at `position` fits the plan at `fits`. Both count from 1."""

    position: int
    fits: int


class PlanMatcher:
    """Compares the words of a text with those of each plan's values."""

    def __init__(self, items: Sequence[Item]) -> None:
        values = [[*values_of(item.plan), *item.plan.types.values()] for item in items]
        words = [set(words_of(" ".join(each))) - _FUNCTION_WORDS for each in values]
        self._known = set().union(*words)
        self._plans = [frozenset(each) for each in words]
        self._positions: dict[frozenset[str], list[int]] = {}
        for position, plan in enumerate(self._plans, 1):
            self._positions.setdefault(plan, []).append(position)

    def fit(self, position: int, text: str) -> float:
        """Return the overlap, from 0 to 1, of `text` with the plan at `position`."""
        return _overlap(self._plans[position - 1], self._known.intersection(words_of(text)))

    def displaced(self, texts: Mapping[int, str]) -> list[Displaced]:
        """Return those of `texts`, by position, that fit another plan far better than their own.

        They must fit three plans, or two in a related way. Fewer may be a model's own mistakes,
        as when a phrase that it repeats makes several texts fit one plan.
        """
        found, suspects = [], 0
        for position, text in texts.items():
            words = self._known.intersection(words_of(text))
            needed = max(_GOOD_FIT, _overlap(self._plans[position - 1], words) + _FAR_BETTER)
            if needed > 1 or not words:
                continue
            suspects += 1
            nearby = self._plans[max(0, position - 1 - _NEIGHBOURS) : position + _NEIGHBOURS]
            plans = self._positions.keys() if suspects <= _MAX_SUSPECTS else nearby
            best = max(plans, key=partial(_overlap, text=words))
            if _overlap(best, words) >= needed:
                found.append(Displaced(position, _nearest(self._positions[best], position)))
        plans_fitted = len({each.fits for each in found})
        related = (_are_related(*pair) for pair in combinations(found, 2))
        return found if plans_fitted > 2 or (plans_fitted == 2 and any(related)) else []


def _are_related(first: Displaced, second: Displaced) -> bool:
    """Whether they moved equally far, or one belongs in the other's place."""
    same_shift = first.fits - first.position == second.fits - second.position
    return same_shift or first.fits == second.position or second.fits == first.position


def _overlap(plan: frozenset[str], text: set[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(plan & text) / max(1, len(plan) + len(text))


def _nearest(positions: Iterable[int], to: int) -> int:
    return min(positions, key=lambda position: abs(position - to))
