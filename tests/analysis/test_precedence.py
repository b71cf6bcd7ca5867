import pytest

from discourse_nlg.analysis import precedence_trials, treebank_figures
from discourse_nlg.experiments.precedence import WEIGHTS, scores_by_weight
from discourse_nlg.study import Store, StructuringJob


def test_one_model_scores_under_each_weight_as_a_whole_run_with_that_weight(tiny, tmp_path):
    small = {"train_documents": 8, "dev_documents": 2, "short_documents": 6, "long_documents": 1}

    def job(**changes):
        return StructuringJob("cpu", tiny(system="pairwise", treebank="builtin", **small | changes))

    trials = scores_by_weight(job(), Store(tmp_path / "shared"), [0, 64])
    assert trials[0]["tau"] != trials[1]["tau"]
    for trial in trials:
        run = job(precedence_weight=trial["weight"]).run(Store(tmp_path / "apart"))
        taus = [row["tau"] for rows in run.items.values() for row in rows]
        assert trial["tau"] == pytest.approx(sum(taus) / len(taus))


def test_every_weight_was_tried_on_all_of_gums_development_documents():
    sets = [row for row in treebank_figures() if (row["treebank"], row["rule"]) == ("GUM", "hirao")]
    documents = sum(row["documents"] for row in sets if row["set"].startswith("dev"))
    stored = [(trial["weight"], trial["documents"]) for trial in precedence_trials()]
    assert stored == [(weight, documents) for weight in WEIGHTS]
