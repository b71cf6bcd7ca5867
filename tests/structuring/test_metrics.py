import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import kendalltau

from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.evaluation import metrics

orders = st.integers(2, 30).flatmap(lambda n: st.permutations(range(1, n + 1)))


@pytest.mark.parametrize(
    ("order", "tau", "blocked"),
    [
        ([3, 4, 5, 1, 2], -20.0, 80.0),
        ([13, 10, 7, 8, 9, 12, 4, 11, 5, 6, 3, 1, 2, 14], -36.3, 34.1),
        ([13, 10, 7, 3, 2, 9, 11, 8, 5, 4, 6, 14, 1, 12], -9.9, -9.9),
        ([4, 3, 2, 1], -100, -100),
        ([1], 100, 100),
    ],
)
def test_the_papers_examples_and_the_extremes(order, tau, blocked):
    assert round(100 * metrics.kendall_tau(order), 1) == tau
    assert round(100 * metrics.blocked_tau(order), 1) == blocked


@settings(derandomize=True, max_examples=60, deadline=None)
@given(orders)
def test_tau_equals_scipys_and_bounds_blocked_tau(order):
    assert metrics.kendall_tau(order) == pytest.approx(kendalltau(order, sorted(order)).statistic)
    assert metrics.kendall_tau(order) <= metrics.blocked_tau(order) <= 1


def test_a_label_follows_from_the_predicted_order():
    document = Document("d", ("a", "b", "c", "d"), (2, 0, 2, 3))
    # Unit 1 has the right head on the wrong side, and unit 4 has the wrong head.
    scores = metrics.score(document, Structure((2, 1, 3, 4), (2, 0, 2, 2)))
    assert (scores["uas"], scores["las"], scores["pos"], scores["pmr"]) == (75, 50, 50, 0)
    assert set(metrics.score(document, Structure((1, 2, 3, 4), document.heads)).values()) == {100}


def test_documents_weigh_alike_and_a_missing_tree_is_not_a_zero():
    short = metrics.score(Document("s", ("a",), (0,)), Structure((1,), (0,)))
    long = metrics.score(Document("l", ("a",) * 4, (0, 1, 1, 1)), Structure((4, 3, 2, 1)))
    means = metrics.average([short, long])
    assert (means["tau"], means["pmr"], means["uas"]) == (0, 50, None)


def test_scoring_and_reading_need_no_torch():
    modules = ("config", "evaluation.predictions", "corpora.treebanks", "clauses")
    imports = "".join(f"import discourse_nlg.structuring.{name}; " for name in modules)
    code = imports + "import sys; print({'torch', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
