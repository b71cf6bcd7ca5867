"""Noticing outputs that are out of step with their corpus, from the words that plans supply."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from discourse_nlg.realisation.plans import Plan, values_of
from discourse_nlg.realisation.words import FUNCTION_WORDS, words_of

# A text is displaced if it fits another plan this well, and this much better than its own plan and
# than that plan's text. A weak model mixes plans up too, but seldom writes the whole of another
# one, and its mistake in one row takes nothing from a second.
_GOOD_FIT, _FAR_BETTER = 0.85, 0.3
# So many suspects are held against every plan, and the rest only against their neighbours'.
_MAX_SUSPECTS, _NEIGHBOURS = 500, 5
# Where neighbouring plans are alike, a shift gains little in each row, and shows only in the sum.
_SHIFTED_GAIN = 3.0
_MANY = 0.1  # Of the texts. So many displaced ones need no pattern among them.


class Displaced(NamedTuple):
    """The text given for the plan at `position` fits the plan at `fits`. Both count from 1."""

    position: int
    fits: int


class PlanMatcher:
    """Compares the words of a text with those of each plan's values."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        values = [" ".join([*values_of(plan), *plan.types.values()]) for plan in plans]
        self._plans = [frozenset(words_of(each)) - FUNCTION_WORDS for each in values]
        self._known = frozenset().union(*self._plans)
        self._positions: dict[frozenset[str], list[int]] = {}
        for position, plan in enumerate(self._plans, 1):
            self._positions.setdefault(plan, []).append(position)

    def fit(self, position: int, text: str) -> float:
        """Return the overlap, from 0 to 1, of `text` with the plan at `position`."""
        return _overlap(self._plans[position - 1], self._known.intersection(words_of(text)))

    def displaced(self, texts: Mapping[int, str]) -> list[Displaced]:
        """Return those of `texts`, by position, that plainly belong in another row.

        It takes a long stretch that fits its neighbours, two texts that moved in a related way, or
        many that moved. Anything less may be a model's own mistakes, as when a phrase that it
        repeats makes several texts fit one plan.
        """
        words = {place: self._known.intersection(words_of(text)) for place, text in texts.items()}
        fits = {place: _overlap(self._plans[place - 1], own) for place, own in words.items()}
        moved = dict(self._better_fits(words, fits))
        plain = [each for each, fit in moved.items() if fit >= _GOOD_FIT]
        if len({each.fits for each in plain}) > max(2, _MANY * len(texts)):
            return plain
        if any(_moved_together(*pair) for pair in combinations(plain, 2)):
            return plain
        # One text may belong in another's row. That counts only if both have words from outside
        # their own plans, since a text that just omits facts can fit a smaller plan by chance.
        strays = [each for each in plain if words[each.position] - self._plans[each.position - 1]]
        if {each.fits for each in strays} & {each.position for each in strays}:
            return plain
        if len({each.fits for each in moved}) > max(2, len(texts) / 2):
            return list(moved)
        return next(filter(None, (self._shifted(words, fits, by) for by in (1, -1, 2, -2))), [])

    def _better_fits(
        self, words: Mapping[int, frozenset[str]], fits: Mapping[int, float]
    ) -> Iterator[tuple[Displaced, float]]:
        """Each text that fits another row far better than its own, and than that row's text."""
        suspects = [position for position, fit in fits.items() if fit + _FAR_BETTER <= 1]
        for number, position in enumerate(suspects):
            nearby = self._plans[max(0, position - 1 - _NEIGHBOURS) : position + _NEIGHBOURS]
            plans = self._positions.keys() if number < _MAX_SUSPECTS else nearby
            best = max(plans, key=partial(_overlap, text=words[position]))
            fit = _overlap(best, words[position])
            rows = [row for row in self._positions[best] if fits.get(row, 0) + _FAR_BETTER <= fit]
            if rows and fits[position] + _FAR_BETTER <= fit:
                yield Displaced(position, min(rows, key=lambda row: abs(row - position))), fit

    def _shifted(
        self, words: Mapping[int, frozenset[str]], fits: Mapping[int, float], by: int
    ) -> list[Displaced]:
        """The first stretch of texts that together fit the plans `by` rows on much better."""
        stretch: list[Displaced] = []
        gain = 0.0
        for position in (each for each in words if 1 <= each + by <= len(self._plans)):
            gain += _overlap(self._plans[position + by - 1], words[position]) - fits[position]
            if gain <= 0:
                stretch, gain = [], 0.0
                continue
            stretch.append(Displaced(position, position + by))
            if gain >= _SHIFTED_GAIN:
                return stretch
        return []


def _moved_together(first: Displaced, second: Displaced) -> bool:
    """Whether they swapped places, or are neighbours that moved equally far."""
    same_shift = first.fits - first.position == second.fits - second.position
    are_near = abs(first.position - second.position) <= _NEIGHBOURS
    are_swapped = (first.fits, second.fits) == (second.position, first.position)
    return are_swapped or (same_shift and are_near)


def _overlap(plan: frozenset[str], text: frozenset[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(plan & text) / max(1, len(plan) + len(text))
