import json

import pytest

from discourse_nlg.analysis.audit import unpacked
from discourse_nlg.experiments import audit
from discourse_nlg.experiments.audit_sample import draw_sample
from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.realisation.evaluation import planted
from discourse_nlg.realisation.evaluation.scoring import METRICS, score_outputs


def test_the_checker_catches_planted_errors_and_passes_harmless_edits():
    corpus = museum_corpus()
    counts = audit.audit_edits(corpus.standard[:40], corpus)
    assert {row["kind"] for row in counts} >= planted.FORESEEN_ERRORS.keys()
    assert {row["group"] for row in counts} == set(audit.EDITS)
    for row in counts:
        assert row["faulty_items"] == (0 if row["group"] == "harmless" else row["texts"]), row


def test_packing_keeps_the_counts_and_no_text():
    corpus = museum_corpus()
    items = corpus.standard[:3]
    outputs = [items[0].text, "It is splendid.", items[1].text]
    scores = score_outputs(items, outputs, corpus.lexicon, corpus.vocabulary)
    stored = json.dumps(audit.packed(scores))
    expected = [
        {metric: row[metric] for metric in METRICS}
        | {"faults": [{"kind": fault["kind"]} for fault in row["faults"]]}
        for row in scores.per_item
    ]
    assert unpacked(json.loads(stored)).per_item == expected
    assert "entity0" not in stored


@pytest.mark.slow
@pytest.mark.published
def test_the_stored_figures_are_those_of_the_present_code(tmp_path):
    audit.write_audit(tmp_path)
    for name in ("references", "edits", "outputs"):
        assert audit.audit_figures(name, tmp_path) == audit.audit_figures(name)


@pytest.mark.slow
@pytest.mark.published
def test_the_labelled_sample_is_the_one_that_its_seed_draws():
    sample = audit.audit_figures("sample")
    labelled = [(label["file"], label["line"]) for label in sample["labels"]]
    assert labelled == draw_sample(sample["seed"])
