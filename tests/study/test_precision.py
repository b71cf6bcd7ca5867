"""A run records the precision that it was trained in, whichever process scores it."""

import pytest

from discourse_nlg.realisation.systems import training
from discourse_nlg.study import RealisationJob, Store
from discourse_nlg.study.grids import realisation_config


@pytest.fixture
def job(museum, tiny_settings):
    return RealisationJob("cpu", museum, realisation_config("cpu", **tiny_settings))


def test_weights_that_were_trained_in_bf16_give_a_bf16_run(job, bf16, tmp_path, monkeypatch):
    job.train(Store(tmp_path))
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "fp32")
    run = job.run(Store(tmp_path))
    assert (run.precision, run.provenance["hardware"]["decoding_precision"]) == ("bf16", "fp32")


def test_a_run_that_was_resumed_in_another_precision_has_both(job, bf16, tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
    losses = [1.0]
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(training, "validation_loss", lambda *_: losses.pop())
        job.run(Store(tmp_path))
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "fp32")
    assert job.run(Store(tmp_path)).precision == "bf16+fp32"


def test_weights_with_no_record_give_no_precision(job, tmp_path):
    store = Store(tmp_path)
    job.train(store)
    (store.model_folder(job.key) / "precision.txt").unlink()
    assert job.run(store).precision is None
