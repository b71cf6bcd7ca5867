"""Whether two systems differ, given each run's score on each item.

Every function takes a system as a matrix of scores, [runs, items], which may be counts or real
numbers. Counts are compared exactly. Real sums that differ only by rounding count as tied.
"""

from __future__ import annotations  # So that the API page can keep the name `ArrayLike`.

from collections import Counter
from collections.abc import Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ROUNDS = 1000  # As in the paper.
RESAMPLES = 2000
# Verdicts rest on the ends of this interval, so they must be steadier.
_CLUSTER_RESAMPLES = 10_000
# Real totals seldom share a sum, so past this many arrangements a seeded sample of them is tried.
_MAX_ARRANGEMENTS = 200_000


class Interval(NamedTuple):
    """The two ends of a confidence interval."""

    low: float
    high: float


def p_items(a: ArrayLike, b: ArrayLike, rounds: int = ROUNDS, seed: int = 0) -> float:
    """Return the paper's p-value for `a` against `b`: approximate randomisation over items.

    It takes this many `rounds`, drawn by `seed`. Each round swaps the two systems' whole sets of
    runs on a random half of the items. The observed arrangement counts as one more round, so p is
    never below 1 / (rounds + 1).
    """
    a, b = _matrices(a, b)
    # Each item's difference in means, times both numbers of runs. A swap flips its sign.
    differences = a.sum(axis=0) * len(b) - b.sum(axis=0) * len(a)
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    # Among items that differ by the same amount, only the number of flips matters.
    flips = np.random.default_rng(seed).binomial(counts, 0.5, (rounds, len(counts)))
    shuffled = (counts - 2 * flips) @ sizes
    extreme = np.abs(shuffled) >= abs(differences.sum()) - _rounding(a, b) * len(a) * len(b)
    return (int(extreme.sum()) + 1) / (rounds + 1)


def p_runs(a: ArrayLike, b: ArrayLike, paired: bool = False) -> float:
    """The exact two-sided permutation test on the runs' totals.

    Unpaired, it tries every way of dealing the runs to the two systems. Paired, row i of `a`
    shares its seed with row i of `b`, and it tries every way of swapping within pairs. The ways
    are counted by their sums, not listed, so dozens of runs cost little. Real-valued scores
    have up to 200,000 ways listed, and a seeded sample of that many if there are more.
    """
    a, b = _matrices(a, b, paired)
    if a.dtype.kind == "f":
        return _p_real_totals(a.sum(axis=1), b.sum(axis=1), paired, _rounding(a, b))
    totals_a, totals_b = a.sum(axis=1).tolist(), b.sum(axis=1).tolist()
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


def _p_real_totals(a: NDArray[Any], b: NDArray[Any], paired: bool, rounding: float) -> float:
    from scipy.stats import permutation_test  # Slow to import, and counts do without it.

    def gap(first: NDArray[Any], second: NDArray[Any], axis: int) -> NDArray[Any]:
        return np.abs(first.mean(axis) - second.mean(axis))

    if min(len(a), len(b)) == 1:  # scipy refuses this. Each run in turn is the lone one.
        totals = np.concatenate([a, b])
        gaps, observed = np.abs(totals - totals.mean()), abs(min(a, b, key=len)[0] - totals.mean())
        return float(np.mean(gaps >= observed - rounding))
    test = permutation_test(
        (a, b),
        gap,
        permutation_type="samples" if paired else "independent",
        n_resamples=_MAX_ARRANGEMENTS,
        alternative="greater",
        random_state=0,
    )
    extreme = int((test.null_distribution >= test.statistic - rounding).sum())
    sampled = len(test.null_distribution) == _MAX_ARRANGEMENTS  # Then the observed deal is added.
    return (extreme + sampled) / (len(test.null_distribution) + sampled)


def _rounding(a: NDArray[Any], b: NDArray[Any]) -> float:
    """More than the rounding error in any sum of these scores, and none for counts."""
    return 1e-12 * float(np.abs(a).sum() + np.abs(b).sum()) if a.dtype.kind == "f" else 0


def _p_swaps(differences: list[int]) -> float:
    ways = Counter({0: 1})
    for difference in differences:
        kept = Counter({sum_ + difference: n for sum_, n in ways.items()})
        ways = kept + Counter({sum_ - difference: n for sum_, n in ways.items()})
    observed = abs(sum(differences))
    return sum(n for sum_, n in ways.items() if abs(sum_) >= observed) / ways.total()


def mean_interval(runs: ArrayLike, level: float = 0.95, seed: int = 0) -> Interval:
    """Return a percentile bootstrap interval for the mean total of `runs`, over runs and items."""
    return difference_interval(runs, np.zeros_like(runs), level=level, seed=seed)


def difference_interval(
    a: ArrayLike, b: ArrayLike, paired: bool = False, level: float = 0.95, seed: int = 0
) -> Interval:
    """Return a percentile bootstrap interval at `level` for the mean total of `a` minus `b`'s.

    It resamples runs and items, by `seed`. Both systems get the same resampled items, and the same
    resampled seeds when paired.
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


def clustered_interval(runs: ArrayLike, sources: Sequence[str], seed: int = 0) -> Interval:
    """Return a 95% percentile bootstrap interval for the mean score of an item.

    It resamples the runs, and the items' `sources`: the items of one source come and go together.
    """
    runs = np.asarray(runs, dtype=float)
    _, source_of, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    totals = np.array([np.bincount(source_of, run) for run in runs])  # [runs, sources]
    # Sources of one size and with the same totals are interchangeable.
    kinds, counts = np.unique(np.vstack([sizes, totals]), axis=1, return_counts=True)
    random = np.random.default_rng(seed)
    drawn = random.multinomial(len(sizes), counts / len(sizes), _CLUSTER_RESAMPLES)
    means = (drawn @ kinds[1:].T) / (drawn @ kinds[:1].T)  # [resamples, runs]
    chosen = random.integers(len(runs), size=means.shape)
    low, high = np.quantile(np.take_along_axis(means, chosen, 1).mean(axis=1), [0.025, 0.975])
    return Interval(round(float(low), 9), round(float(high), 9))


def holm(p_values: Sequence[float]) -> list[float]:
    """Return a family of `p_values` after Holm's step-down correction, in the order given."""
    adjusted = [0.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = floor
    return adjusted


def _matrices(
    a: ArrayLike, b: ArrayLike, paired: bool = False
) -> tuple[NDArray[Any], NDArray[Any]]:
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim != 2 or b.ndim != 2 or a.shape[1] != b.shape[1] or not a.size or not b.size:
        raise ValueError(f"expected runs × items for the same items, not {a.shape} and {b.shape}")
    if paired and len(a) != len(b):
        raise ValueError(f"{len(a)} runs cannot be paired with {len(b)}")
    scores = np.vstack([a, b]).astype(np.float64)
    if not np.isfinite(scores).all():
        raise ValueError("every score must be a finite number")
    whole = (scores == scores.round()).all() and np.abs(scores).max() < 2**31
    return a.astype(kind := np.int64 if whole else np.float64), b.astype(kind)
