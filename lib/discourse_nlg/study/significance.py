"""Whether two systems differ, given each run's errors on each item.

Every function takes a system as a matrix of whole numbers, one row a run and one column an item.
The tests compare whole numbers throughout, because rounding would break the many exact ties.
"""

from collections import Counter
from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ROUNDS = 1000  # As in the paper.
RESAMPLES = 2000


class Interval(NamedTuple):
    low: float
    high: float


def p_items(a: ArrayLike, b: ArrayLike, rounds: int = ROUNDS, seed: int = 0) -> float:
    """The paper's test: stratified approximate randomisation, with items as the strata.

    Each round swaps the two systems' whole sets of runs on a random half of the items. The
    observed arrangement counts as one more round, so p is never below 1 / (rounds + 1).
    """
    a, b = _matrices(a, b)
    # Each item's difference in means, times both numbers of runs. A swap flips its sign.
    differences = a.sum(axis=0) * len(b) - b.sum(axis=0) * len(a)
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    # Among items that differ by the same amount, only the number of flips matters.
    flips = np.random.default_rng(seed).binomial(counts, 0.5, (rounds, len(counts)))
    shuffled = (counts - 2 * flips) @ sizes
    return (int((np.abs(shuffled) >= abs(differences.sum())).sum()) + 1) / (rounds + 1)


def p_runs(a: ArrayLike, b: ArrayLike, paired: bool = False) -> float:
    """The exact two-sided permutation test on the runs' totals.

    Unpaired, it tries every way of dealing the runs to the two systems. Paired, row i of ``a``
    shares its seed with row i of ``b``, and it tries every way of swapping within pairs. The ways
    are counted by their sums, not listed, so dozens of runs cost little.
    """
    totals_a, totals_b = (matrix.sum(axis=1).tolist() for matrix in _matrices(a, b, paired))
    if paired:
        return _p_swaps([x - y for x, y in zip(totals_a, totals_b, strict=True)])
    size, everyone = len(totals_a), totals_a + totals_b
    ways: list[Counter[int]] = [Counter({0: 1})] + [Counter() for _ in range(size)]
    for total in everyone:
        for dealt in range(size, 0, -1):
            ways[dealt].update({sum_ + total: n for sum_, n in ways[dealt - 1].items()})

    def gap(sum_a: int) -> int:
        return abs(sum_a * len(everyone) - sum(everyone) * size)

    observed = gap(sum(totals_a))
    extreme = sum(n for sum_a, n in ways[size].items() if gap(sum_a) >= observed)
    return extreme / comb(len(everyone), size)


def _p_swaps(differences: list[int]) -> float:
    ways = Counter({0: 1})
    for difference in differences:
        kept = Counter({sum_ + difference: n for sum_, n in ways.items()})
        ways = kept + Counter({sum_ - difference: n for sum_, n in ways.items()})
    observed = abs(sum(differences))
    return sum(n for sum_, n in ways.items() if abs(sum_) >= observed) / ways.total()


def mean_interval(runs: ArrayLike, level: float = 0.95, seed: int = 0) -> Interval:
    """A percentile bootstrap interval for one system's errors a run, over runs and items."""
    return difference_interval(runs, np.zeros_like(runs), level=level, seed=seed)


def difference_interval(
    a: ArrayLike, b: ArrayLike, paired: bool = False, level: float = 0.95, seed: int = 0
) -> Interval:
    """A percentile bootstrap interval for A's errors a run less B's, over runs and items.

    Both systems get the same resampled items, and the same resampled seeds when paired.
    """
    a, b = _matrices(a, b, paired)
    random = np.random.default_rng(seed)

    def run_weights(runs: int) -> NDArray[np.float64]:
        return random.multinomial(runs, np.full(runs, 1 / runs), RESAMPLES) / runs

    weights_a = run_weights(len(a))
    weights_b = weights_a if paired else run_weights(len(b))
    # Items with the same errors in every run are interchangeable, and most have none at all.
    patterns, counts = np.unique(np.vstack([a, b]), axis=1, return_counts=True)
    drawn = random.multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    differences = ((drawn @ patterns.T) * np.hstack([weights_a, -weights_b])).sum(axis=1)
    low, high = np.quantile(differences, [(1 - level) / 2, (1 + level) / 2])
    return Interval(float(low), float(high))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction for a family of tests, in the order given."""
    adjusted = [0.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = floor
    return adjusted


def _matrices(
    a: ArrayLike, b: ArrayLike, paired: bool = False
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim != 2 or b.ndim != 2 or a.shape[1] != b.shape[1] or not a.size or not b.size:
        raise ValueError(f"expected runs × items for the same items, not {a.shape} and {b.shape}")
    if paired and len(a) != len(b):
        raise ValueError(f"{len(a)} runs cannot be paired with {len(b)}")
    return a.astype(np.int64, casting="safe"), b.astype(np.int64, casting="safe")
