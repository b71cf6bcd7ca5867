from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, ttest_1samp

from discourse_nlg.analysis import structuring_findings
from discourse_nlg.analysis.claims.structuring import CLAIMS
from discourse_nlg.analysis.verdicts import (
    LEVEL,
    PairedDifference,
    confidence_interval,
    seed_means,
    seeds_for_level,
    sign_flip_p,
    verdict,
)
from discourse_nlg.study.grids.structuring import structuring_grid
from discourse_nlg.study.identity import RunKey
from discourse_nlg.study.store import Run

NOISE = [0.1, -0.2, 0.3, -0.4, 0.5, -0.6, 0.7, -0.8]


WITH_TIES = [
    [3.0, -1.5, 2.0, 0.5, -4.0, 6.0, 7.0],
    [1, 1, 1, 1, *[0] * 10],
    [0.1, 0.2, -0.3, 0.1, 0, 0.3, 0.3, -0.1],
]


def share_of_signs_as_high(values):
    sums = np.array(list(product([1, -1], repeat=len(values)))) @ values
    return np.mean(sums >= sum(values) - 1e-9)


@pytest.mark.parametrize("gaps", WITH_TIES)
def test_the_p_values_equal_trying_every_sign(gaps):
    assert sign_flip_p(gaps) == pytest.approx(share_of_signs_as_high(gaps))


def test_four_wins_and_ten_ties_decide_nothing():
    assert sign_flip_p(WITH_TIES[1]) == 1 / 16
    assert verdict("better", WITH_TIES[1], margin=0.1) == "undecided"


@pytest.mark.parametrize("gaps", WITH_TIES)
def test_the_interval_ends_where_the_test_starts_to_reject(gaps):
    low, high = confidence_interval(gaps)
    for sign, end in ((1, low), (-1, high)):
        outside, inside = (sign * (np.array(gaps) - end) + step for step in (1e-4, -1e-4))
        assert share_of_signs_as_high(outside) < LEVEL / 2 <= share_of_signs_as_high(inside)


def test_too_many_differences_to_enumerate_give_nearly_the_t_interval():
    gaps = np.random.default_rng(0).normal(3, 2, 40)
    expected = ttest_1samp(gaps, 0).confidence_interval()
    assert confidence_interval(gaps) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("seeds", [6, 10])
@pytest.mark.parametrize("noise", ["normal", "counts with ties"])
@pytest.mark.parametrize(
    ("kind", "effect", "wrong"),
    [
        ("better", 0, "holds"),
        ("better", 1, "does not hold"),
        ("level", 1, "holds"),
        ("level", 0.99, "does not hold"),
    ],
)
def test_the_whole_rule_errs_no_more_than_it_says(seeds, noise, kind, effect, wrong):
    """At the hardest true effect for a margin of 1, with six cells that share their seed's luck."""
    random, trials, mistakes = np.random.default_rng(0), 1000, 0
    for _ in range(trials):
        if noise == "normal":
            gaps = random.normal(0, 0.4, (seeds, 1)) + random.normal(0, 0.2, (seeds, 6))
        else:
            gaps = np.subtract(*random.poisson(0.3, (2, seeds, 1))) + np.zeros(6)
        pairs = [PairedDifference(c, s, effect + gap) for (s, c), gap in np.ndenumerate(gaps)]
        mistakes += verdict(kind, seed_means(pairs), margin=1) == wrong
    assert mistakes <= binom.ppf(0.999, trials, LEVEL / 2)


def test_every_seed_is_averaged_over_the_same_cells():
    def cell(name, seeds, gap):
        return [PairedDifference(name, seed, gap + seed) for seed in range(seeds)]

    assert seed_means(cell("a", 3, 0) + cell("b", 3, 10) + cell("c", 1, 99)) == [5, 6, 7]
    assert seed_means(cell("a", 7, 0) + cell("b", 6, 10) + cell("c", 5, 99)) == [5, 6, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("gaps", "better", "level"),
    [
        ([10 + x for x in NOISE], "holds", "does not hold"),
        ([-10 + x for x in NOISE], "does not hold", "does not hold"),
        (NOISE, "does not hold", "holds"),
        ([20 * x for x in NOISE], "undecided", "undecided"),
        ([10 + x for x in NOISE[:6]], "holds", "does not hold"),
        ([10 + x for x in NOISE[:5]], "undecided", "undecided"),
        ([], "not tested", "not tested"),
    ],
)
def test_verdicts(gaps, better, level):
    assert (verdict("better", gaps, 2), verdict("level", gaps, 2)) == (better, level)


def test_each_claim_pairs_the_right_runs_of_the_cpu_grid():
    worth = {"depstructurer": 50, "pointer": 40, "ti_lmd": 35, "uti": 12, "lmd": 10}
    runs = []
    for config in structuring_grid("cpu", {}):
        # The seed and the treebank must cancel within every pair of trained runs.
        score = worth.get(config.system, 0) + 8 * config.train_share + len(config.treebank)
        row = {"blocked_tau": score + config.seed, "tau": score + config.seed, "uas": score}
        sizes = {"test_short": 10 if config.system == "lmd" else 20}
        sizes["test_long"] = 1 if config.treebank == "scidtb" else 20
        items = {name: [{"id": str(n), **row} for n in range(size)] for name, size in sizes.items()}
        key = RunKey("structuring", "", "cpu", config.treebank, vars(config), {}, 1)
        runs.append(Run(key, [], {}, {}, items, {}))
    for treebank, long in (("scidtb", []), ("gum", [10] * 6)):
        own = [run for run in runs if run.key.corpus == treebank]
        assert [each.differences for each in structuring_findings(own, CLAIMS)] == [
            [10] * 6,
            long,
            [10] * 6,
            [-5],
            [4] * 6,
            [36] * 6,
            [2],
        ]


def test_the_seeds_estimated_for_level_give_about_that_power():
    seeds, rng = seeds_for_level(spread=1.0, margin=1.0), np.random.default_rng(0)
    outcomes = [verdict("level", rng.normal(size=seeds), 1.0) for _ in range(400)]
    assert seeds == 11
    assert 0.6 < outcomes.count("holds") / 400 < 0.9
