import pytest

from discourse_nlg.analysis.figures import spoiled_order_figures, treebank_figures
from discourse_nlg.experiments import spoiled_orders
from discourse_nlg.experiments import treebanks as figures
from discourse_nlg.structuring import Document
from discourse_nlg.study.identity import recorded_settings
from discourse_nlg.study.jobs.structuring import TASK
from discourse_nlg.study.keys import STRUCTURING_RECIPE


def test_the_stored_development_runs_are_those_of_the_present_settings():
    stored = [(run.key.config, run.key.recipe) for run in figures.DEVELOPMENT.runs(TASK)]
    wanted = [
        (recorded_settings(TASK, job.config), STRUCTURING_RECIPE)
        for job in figures.development_jobs()
    ]
    assert sorted(stored, key=str) == sorted(wanted, key=str)


@pytest.mark.published
def test_the_stored_counts_are_those_of_the_published_treebanks():
    assert figures.published_figures() == treebank_figures()


def test_reversed_sentences_cost_blocked_tau_one_pair_for_each_pair_of_sentences():
    document = Document("d", ("a,", "b.", "c,", "d,", "e.", "f."), (0, 1, 2, 3, 4, 5))
    scores = spoiled_orders.spoiled_scores([document])["True sentences, in reverse"]
    assert scores["blocked_tau"] == 100 * (1 - 2 * 3 / 15)
    assert scores["tau"] == round(100 * (1 - 2 * (2 * 3 + 2 * 1 + 3 * 1) / 15), 2)


@pytest.mark.published
def test_the_stored_scores_of_spoiled_orders_are_those_of_the_published_treebanks():
    assert spoiled_orders.published_scores() == spoiled_order_figures()
