"""The one rule by which paired runs give a verdict on a claim. The seed is the unit of evidence.

The test is the exact sign-flip permutation test of the mean difference, which stays exact when
differences are tied or zero. Flipping the signs of some differences raises their sum just when the
mean of those is below zero. So the means of all subsets give both the p-value and, in sorted
order, the confidence interval. A second interval resamples the test documents as well, and a
verdict must agree with both.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import NormalDist, fmean
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discourse_nlg.scoring.significance import Interval, clustered_interval

LEVEL = 0.05
#: With fewer, even differences that all have one sign are too likely to arise by chance.
MIN_SEEDS = math.floor(math.log2(2 / LEVEL)) + 1
_MAX_ENUMERATED = 20  # Of more differences, a seeded sample of the subsets is taken.

Verdict = Literal["holds", "does not hold", "did not transfer", "undecided", "not tested"]
#: "better": the mean difference is above zero. "level": it is within the margin of zero.
Kind = Literal["better", "level"]


class PairedDifference(NamedTuple):
    """How much better one run is than its rival. `cell` is all about them except the seed."""

    cell: Hashable
    seed: int
    difference: float


class PairedScores(NamedTuple):
    """The scores of the run that a claim favours and of its rival, in one `cell` and `seed`."""

    cell: Hashable
    seed: int
    favoured: float
    rival: float
    #: How much better the favoured run is on each item, by the item's source and its own name.
    gaps: Mapping[tuple[str, str], float]
    runs: tuple[str, ...] = ()  # Their names.

    @property
    def difference(self) -> PairedDifference:
        """How much better the favoured run is on average."""
        return PairedDifference(self.cell, self.seed, fmean(self.gaps.values()))


def seed_means(pairs: Iterable[PairedDifference]) -> list[float]:
    """Return each seed's mean difference over `pairs`, in order of seed.

    Every seed must be averaged over the same cells. These are the cells with enough seeds for a
    verdict or, if there is none, those with the most.
    """
    used = _counted_cells(pairs).values()
    seeds = sorted(set.intersection(*map(set, used))) if used else []
    # Rounded, so that differences which cancel give exactly zero.
    return [round(fmean(cell[seed] for cell in used), 9) for seed in seeds]


def counted_pairs(pairs: Iterable[PairedScores]) -> list[PairedScores]:
    """Return the pairs that `seed_means` averages."""
    pairs = list(pairs)
    used = _counted_cells(pair.difference for pair in pairs)
    return [p for p in pairs if p.cell in used and all(p.seed in cell for cell in used.values())]


def document_interval(pairs: Sequence[PairedScores]) -> Interval:
    """Return the 95% interval of the mean difference, resampling seeds and the items' sources."""
    items = sorted(set.intersection(*(set(pair.gaps) for pair in pairs)))
    by_seed = [
        np.mean([[p.gaps[item] for item in items] for p in pairs if p.seed == seed], axis=0)
        for seed in sorted({pair.seed for pair in pairs})
    ]  # [seeds, items]
    return clustered_interval(by_seed, [source for source, _ in items])


def verdict(
    kind: Kind, differences: Sequence[float], margin: float, resampled: Interval | None = None
) -> Verdict:
    """Return whether a claim of this `kind` holds, given its `differences`, one for each seed.

    "Better" holds if the confidence interval is above zero, and fails if it is below `margin`,
    the least difference that would matter. "Level" holds if the interval lies within the margin on
    both sides, and fails if it lies wholly beyond it. Where a `resampled` interval reaches
    further, on either side, its end counts instead.
    """
    if not len(differences):
        return "not tested"
    low, high = confidence_interval(differences)
    if resampled:
        low, high = min(low, resampled.low), max(high, resampled.high)
    if kind == "better":
        return "holds" if low > 0 else "does not hold" if high < margin else "undecided"
    if -margin < low and high < margin:
        return "holds"
    return "does not hold" if low > margin or high < -margin else "undecided"


def seeds_for_level(spread: float, margin: float, power: float = 0.8) -> int:
    """Return about how many seeds would show two equal systems to be level within `margin`.

    `spread` is the standard deviation of a seed's difference, and `power` the chance of success.
    This is the normal approximation for two one-sided tests.
    """
    quantile = NormalDist().inv_cdf
    needed = (spread * (quantile(1 - LEVEL / 2) + quantile((1 + power) / 2)) / margin) ** 2
    return max(MIN_SEEDS, math.ceil(needed))


def confidence_interval(differences: Sequence[float]) -> Interval:
    """Return the true means of `differences` that the test does not reject at `LEVEL`.

    With fewer than `MIN_SEEDS` differences it rejects none, and the interval is infinite.
    """
    means = np.sort(_subset_means(differences))
    rank = math.ceil(LEVEL / 2 * (len(means) + 1)) - 1
    if not rank:
        return Interval(-math.inf, math.inf)
    return Interval(float(means[rank - 1]), float(means[-rank]))


def sign_flip_p(differences: Sequence[float]) -> float:
    """Return the share of all ways of signing `differences` whose sum is at least as high."""
    means = _subset_means(differences)
    return (1 + int((means <= 0).sum())) / (1 + len(means))


def _counted_cells(pairs: Iterable[PairedDifference]) -> dict[Hashable, dict[int, float]]:
    cells: dict[Hashable, dict[int, float]] = {}
    for pair in pairs:
        cells.setdefault(pair.cell, {})[pair.seed] = pair.difference
    needed = min(MIN_SEEDS, max(map(len, cells.values()), default=0))
    return {name: cell for name, cell in cells.items() if len(cell) >= needed}


def _subset_means(values: Sequence[float]) -> NDArray[np.float64]:
    """The mean of each subset but the empty one."""
    subsets = np.arange(2 ** min(len(values), _MAX_ENUMERATED))
    sums, sizes, random = np.zeros(len(subsets)), np.zeros(len(subsets)), np.random.default_rng(0)
    for bit, value in enumerate(values):
        enumerated = len(values) <= _MAX_ENUMERATED
        member = subsets >> bit & 1 if enumerated else random.integers(2, size=len(subsets))
        sums += member * value
        sizes += member
    return (sums[sizes > 0] / sizes[sizes > 0]).round(9)
