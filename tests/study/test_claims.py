from itertools import product

import numpy as np
import pytest

from discourse_nlg.study.store import Run, RunKey
from discourse_nlg.study.structuring_claims import CLAIMS, differences
from discourse_nlg.study.structuring_grid import structuring_grid
from discourse_nlg.study.verdicts import p_above, verdict

NOISE = [0.1, -0.2, 0.3, -0.4, 0.5, -0.6, 0.7, -0.8]


def test_the_p_value_equals_trying_every_sign():
    gaps = np.array([3.0, -1.5, 2.0, 0.5, -4.0, 6.0, 7.0])
    ranks = abs(gaps).argsort().argsort() + 1
    sums = [np.dot(signs, ranks) for signs in product([0, 1], repeat=len(gaps))]
    assert p_above(gaps) == pytest.approx(np.mean(np.array(sums) >= ranks[gaps > 0].sum()))


@pytest.mark.parametrize(
    ("gaps", "better", "level"),
    [
        ([10 + x for x in NOISE], "holds", "does not hold"),
        ([-10 + x for x in NOISE], "does not hold", "does not hold"),
        (NOISE, "does not hold", "holds"),
        ([20 * x for x in NOISE], "undecided", "undecided"),
        ([10 + x for x in NOISE[:6]], "holds", "does not hold"),
        ([10 + x for x in NOISE[:5]], "undecided", "undecided"),
        ([], "undecided", "undecided"),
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
        items = {name: [{"id": n, **row} for n in range(size)] for name, size in sizes.items()}
        key = RunKey("structuring", "", "cpu", config.treebank, vars(config), {}, 1)
        runs.append(Run(key, [], {}, {}, items, {}))
    assert [sorted(differences(claim, runs)) for claim in CLAIMS] == [
        [10] * 12,
        [10] * 6,
        [10] * 12,
        [-5] * 4,
        [4] * 14,
        [34] * 6 + [38] * 6,
        [2] * 20,
    ]
