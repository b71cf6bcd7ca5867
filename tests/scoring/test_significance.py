from itertools import product

import numpy as np
import pytest
from scipy import stats

from discourse_nlg.scoring.significance import (
    difference_interval,
    holm,
    mean_interval,
    p_items,
    p_runs,
)


def errors(seed, runs, items, rate=0.4):
    return np.random.default_rng(seed).poisson(rate, (runs, items))


@pytest.mark.parametrize("seed", range(5))
def test_p_items_approaches_the_enumeration_of_all_swaps(seed):
    a, b = errors(seed, 3, 9), errors(seed + 50, 2, 9, 0.7)
    gaps = a.mean(axis=0) - b.mean(axis=0)
    swaps = np.array(list(product([1, -1], repeat=9)))
    exact = np.mean(np.abs(swaps @ gaps) >= abs(gaps.sum()) - 1e-9)
    assert p_items(a, b, rounds=40_000) == pytest.approx(exact, abs=0.01)


def test_p_items_counts_ties_and_is_never_zero():
    # One item differs, so every round ties with what was observed.
    assert p_items([[1, 1, 0]] * 3, [[1, 1, 1], [1, 1, 0], [1, 1, 0]]) == 1
    assert p_items(np.ones((2, 60), int), np.zeros((2, 60), int)) == 1 / 1001


@pytest.mark.parametrize(("runs_b", "paired"), [(5, False), (3, False), (5, True)])
@pytest.mark.parametrize("seed", range(4))
def test_p_runs_equals_scipy(seed, runs_b, paired):
    a, b = errors(seed, 5, 20), errors(seed + 50, runs_b, 20, 0.5)
    expected = stats.permutation_test(
        (a.sum(axis=1), b.sum(axis=1)),
        lambda x, y, axis: abs(x.mean(axis) - y.mean(axis)),
        permutation_type="samples" if paired else "independent",
        alternative="greater",
        n_resamples=np.inf,
    )
    assert p_runs(a, b, paired) == pytest.approx(expected.pvalue)


def test_p_runs_stays_exact_beyond_enumeration():
    assert p_runs([[1]] * 40, [[0]] * 40, paired=True) == 2 / 2**40


def test_the_interval_over_items_agrees_with_scipy():
    run = errors(0, 1, 400)
    expected = stats.bootstrap(run / 1, np.sum, method="percentile", rng=0, n_resamples=2000)
    assert mean_interval(run) == pytest.approx(expected.confidence_interval, abs=4)


def test_the_interval_widens_when_runs_differ_unless_they_are_paired():
    uneven = np.repeat([[0], [1], [2], [5]], 50, axis=1)
    assert difference_interval(uneven + 1, uneven, paired=True) == pytest.approx((50, 50))
    low, high = difference_interval(uneven + 1, uneven)
    assert low < 0 < 50 < high


def test_holm_multiplies_by_the_tests_left_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_mismatched_systems_are_refused():
    with pytest.raises(ValueError, match="same items"):
        p_items([[1, 2]], [[1]])
    with pytest.raises(ValueError, match="paired"):
        p_runs([[1], [2]], [[1]], paired=True)
    with pytest.raises(ValueError, match="finite"):
        p_runs([[np.nan]], [[1]])


@pytest.mark.parametrize(("runs_b", "paired"), [(5, False), (3, False), (1, False), (5, True)])
@pytest.mark.parametrize("seed", range(4))
def test_real_scores_get_the_p_values_of_the_counts_that_they_scale(seed, runs_b, paired):
    """Tenths are not exact in binary, so ties survive only if rounding is allowed for."""
    a, b = errors(seed, 5, 20), errors(seed + 50, runs_b, 20, 0.5)
    assert p_runs(a / 10, b / 10, paired) == pytest.approx(p_runs(a, b, paired))
    assert p_items(a / 10, b / 10, 40_000) == pytest.approx(p_items(a, b, 40_000), abs=0.015)
    interval = np.array(difference_interval(a, b, paired))
    assert difference_interval(a / 10, b / 10, paired) == pytest.approx(interval / 10)


def test_many_real_valued_runs_get_a_sampled_p_value():
    a, b = errors(0, 25, 20), errors(1, 25, 20, 0.45)
    assert p_runs(a / 10, b / 10) == pytest.approx(p_runs(a, b), abs=0.005)
