"""The measures of a checker's agreement with people."""

import pandas as pd
import pytest
from scipy.stats import pearsonr

from discourse_nlg.common.locations import stored_figures
from discourse_nlg.experiments.checker.agreement import CRITERIA, flag_counts, rated_texts


def test_a_text_between_bad_and_good_counts_as_neither():
    frame = pd.DataFrame(
        [(59, 100, 1), (100, 59, 0), (60, 60, 1), (89, 100, 1), (90, 90, 0)],
        columns=["correctness", "coverage", "flagged"],
    )
    counts = {"bad": {"texts": 2, "flagged": 1}, "good": {"texts": 1, "flagged": 0}}
    assert flag_counts(frame) == counts


@pytest.mark.published
@pytest.mark.parametrize("split", ["development", "test"])
def test_the_stored_agreement_follows_from_the_stored_scores(split):
    stored = stored_figures(f"checker/{split}")
    frame = pd.DataFrame(rated_texts(split)).merge(pd.DataFrame(stored["scores"]), validate="1:1")
    scored = frame.dropna()  # A text that is taken for another language gets no score.
    assert len(frame) - len(scored) <= 1
    found = [pearsonr(scored["faithfulness"], scored[name]).statistic for name in CRITERIA]
    assert found == pytest.approx(stored["over_texts"]["faithfulness"], abs=1e-3)
    assert flag_counts(frame) == stored["flags"]
