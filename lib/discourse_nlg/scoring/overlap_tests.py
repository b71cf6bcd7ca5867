"""Whether two systems differ in BLEU and chrF, which are not sums over items."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from discourse_nlg.realisation.evaluation.overlap import Overlap
from discourse_nlg.scoring.significance import ROUNDS, p_runs

Runs = Sequence[Sequence[str]]  # For each run, its text for each item.


def overlap_tests(overlap: Overlap, a: Runs, b: Runs, paired: bool) -> dict[str, dict[str, Any]]:
    """Return, by metric, the means, both tests and a 95% interval for runs `a` minus runs `b`."""
    sides = [[overlap.hypotheses(texts) for texts in runs] for runs in (a, b)]
    results = {}
    for name, metric in overlap.metrics.items():
        # sacreBLEU's own tests are built on these statistics. Each is [runs, items, statistics].
        first, second = (
            np.array([metric._extract_corpus_statistics(run, overlap.streams) for run in side])
            for side in sides
        )
        own, other = (_scores(metric, each.sum(axis=1)) for each in (first, second))
        results[name] = {
            "mean_a": float(own.mean()),
            "mean_b": float(other.mean()),
            "p_items": swapped_items_p(metric, first, second),
            "p_runs": p_runs(own[:, None], other[:, None], paired),
            "interval": _interval(metric, first, second, paired),
            "paired": paired,
        }
    return results


def swapped_items_p(metric: Any, a: NDArray[Any], b: NDArray[Any]) -> float:
    """Approximate randomisation, on each side's mean statistics for an item.

    A round that ties with the observed gap counts as extreme. sacreBLEU's own test counts no tie,
    and so finds p = 0.001 for two systems that differ in one item.
    """
    own, other = a.mean(axis=0), b.mean(axis=0)  # [items, statistics]
    swaps = np.random.default_rng(0).integers(2, size=(ROUNDS + 1, len(own)))
    swaps[0] = 0  # The observed arrangement.
    moved = swaps @ (other - own)  # [rounds, statistics]
    gaps = np.abs(_scores(metric, own.sum(0) + moved) - _scores(metric, other.sum(0) - moved))
    return float(np.mean(gaps >= gaps[0] - 1e-9))


def _interval(metric: Any, a: NDArray[Any], b: NDArray[Any], paired: bool) -> list[float]:
    """A percentile bootstrap over items and runs."""
    random, items = np.random.default_rng(0), a.shape[1]
    weights = random.multinomial(items, np.full(items, 1 / items), ROUNDS)  # [rounds, items]
    drawn_a = random.integers(len(a), size=(ROUNDS, len(a)))
    drawn_b = drawn_a if paired else random.integers(len(b), size=(ROUNDS, len(b)))

    def means(runs: NDArray[Any], drawn: NDArray[Any]) -> NDArray[Any]:
        scores = np.stack([_scores(metric, weights @ run) for run in runs], 1)  # [rounds, runs]
        return np.take_along_axis(scores, drawn, 1).mean(axis=1)

    return np.quantile(means(a, drawn_a) - means(b, drawn_b), [0.025, 0.975]).tolist()


def _scores(metric: Any, totals: NDArray[Any]) -> NDArray[Any]:
    return np.array([metric._compute_score_from_stats(row.tolist()).score for row in totals])
