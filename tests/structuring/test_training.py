from dataclasses import replace

import pytest
import torch

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.resuming.checkpoints import Checkpoint, copy_of_weights
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import Document
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.systems.models import new_model
from discourse_nlg.structuring.systems.saving import WEIGHTS_FILE, load_model, save_model
from discourse_nlg.structuring.systems.training import (
    best_epoch,
    learning_rates,
    mean_loss,
    rate_factor,
    train,
)


@pytest.mark.parametrize(
    ("system", "learned"),
    [("depstructurer", ["pmr", "las"]), ("pointer", ["pmr"]), ("ti_lmd", ["las"])],
)
def test_a_model_learns_a_toy_grammar_with_siblings_on_both_sides(
    tiny, toy_documents, system, learned
):
    model = new_model(tiny(system=system, epochs=12))
    training, held_out = toy_documents[:48], toy_documents[48:]
    train(model, training, held_out)
    scores = metrics.average(map(metrics.score, held_out, model.predict(held_out)))
    assert all(scores[name] > 90 for name in learned), scores


def test_training_stops_early_and_keeps_the_best_epoch(tiny, toy_documents):
    # The better it learns the true order, the worse it does on these.
    backwards = [Document(doc.id, doc.edus[::-1], doc.heads) for doc in toy_documents[:8]]
    model = new_model(tiny(system="pointer", epochs=30, patience=2, averaging=0.9))
    curve = train(model, toy_documents[:24], backwards)
    assert len(curve) == best_epoch(curve, "dev_loss") + 2 < 30
    assert mean_loss(model, backwards) == pytest.approx(min(entry["dev_loss"] for entry in curve))


def test_a_seed_fixes_the_run_even_across_an_interruption(
    tiny, toy_documents, tmp_path, monkeypatch
):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")

    def run(checkpoint=None, **changes):
        model = new_model(tiny(dropout=0.2, averaging=0.9, **changes))
        curve = train(model, toy_documents[:16], toy_documents[16:20], checkpoint)
        return [(epoch["train_loss"], epoch["dev_loss"]) for epoch in curve]

    checkpoint = Checkpoint(tmp_path / "state.safetensors")
    first = run(checkpoint, epochs=1)
    assert run(checkpoint, epochs=1, seed=2) == first  # So it does resume, and not start again.
    assert run(checkpoint, epochs=3) == run(epochs=3) != run(epochs=3, seed=2)


@pytest.mark.parametrize("system", ["pointer", "pairwise"])
def test_the_encoder_learns_only_after_its_frozen_epochs(
    tiny, toy_documents, tmp_path, monkeypatch, system
):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
    settings = {"fine_tune": True, "frozen_epochs": 2, "keep_epoch": "last", "dropout": 0.2}

    def run(epochs, checkpoint=None):
        model = new_model(tiny(system=system, epochs=epochs, **settings))
        before = copy_of_weights(model.embedder)
        curve = train(model, toy_documents[:16], toy_documents[16:20], checkpoint)
        after = copy_of_weights(model.embedder)
        assert model.structure([["a text", "that it has not seen"]])
        moved = any(not torch.equal(before[name], after[name]) for name in before)
        return moved, [epoch["dev_loss"] for epoch in curve]

    checkpoint = Checkpoint(tmp_path / "state.safetensors")
    assert not run(2, checkpoint)[0]
    assert run(3, checkpoint)[0]
    assert run(4, checkpoint) == run(4)


def test_early_stopping_waits_for_the_fine_tuning(tiny, toy_documents):
    backwards = [Document(doc.id, doc.edus[::-1], doc.heads) for doc in toy_documents[:8]]
    config = tiny(system="pointer", fine_tune=True, frozen_epochs=8, epochs=30, patience=1)
    curve = train(new_model(config), toy_documents[:24], backwards)
    assert (best_epoch(curve, "dev_loss") < 8, len(curve)) == (True, 9)


def test_the_encoder_has_a_schedule_of_its_own_after_its_frozen_epochs():
    rates = {"learning_rate": 5.0, "encoder_learning_rate": 3.0}
    config = StructuringConfig(decay="linear", warmup_steps=2, epochs=3, frozen_epochs=1, **rates)
    own, encoder = zip(*(learning_rates(config, step, 2) for step in range(1, 7)), strict=True)
    assert own == pytest.approx([2.5, 5, 4, 3, 2, 1])
    assert encoder == pytest.approx([0, 0, 1.5, 3, 2, 1])


def test_divergence_is_reported(tiny, toy_documents):
    with pytest.raises(UserError, match="diverged"):
        train(new_model(tiny(learning_rate=1e30)), toy_documents[:16], toy_documents[:2])


def test_the_rate_peaks_at_the_end_of_the_warm_up():
    rates = [rate_factor(step, 4_000) for step in (2_000, 4_000, 16_000)]
    assert rates == pytest.approx([share / 4000**0.5 for share in (0.5, 1, 0.5)])


@pytest.mark.parametrize("fine_tune", [False, True])
def test_a_saved_model_is_the_same_model(tiny, toy_documents, tmp_path, fine_tune):
    model = new_model(tiny(fine_tune=fine_tune))
    before = copy_of_weights(model.embedder)
    train(model, toy_documents[:16], toy_documents[16:20])
    after = copy_of_weights(model.embedder)
    assert any(not torch.equal(before[name], after[name]) for name in before) == fine_tune
    save_model(model, tmp_path)
    loaded = load_model(tmp_path)
    assert loaded.config == replace(model.config, encoder=str(tmp_path))
    assert mean_loss(loaded, toy_documents) == mean_loss(model, toy_documents)
    (tmp_path / WEIGHTS_FILE).write_bytes(b"cut")
    with pytest.raises(UserError, match="cannot load this model"):
        load_model(tmp_path)


@pytest.mark.parametrize(
    ("changes", "cause"), [({"beam": 0}, "'beam' must be at least 1"), ({"width": 7}, "multiple")]
)
def test_impossible_settings_are_refused(changes, cause):
    with pytest.raises(UserError, match=cause):
        StructuringConfig(**changes)


@pytest.mark.slow
def test_fine_tuning_the_real_albert_lowers_the_loss(toy_documents):
    model = new_model(StructuringConfig(warmup_steps=4, encoder_learning_rate=1e-4, epochs=1))
    held_out = toy_documents[50:54]
    loss, before = mean_loss(model, held_out), copy_of_weights(model.embedder)
    train(model, toy_documents[:12], held_out)
    name = "network.embeddings.word_embeddings.weight"
    # More than weight decay would move it: the gradient reaches ALBERT's very first layer.
    assert (copy_of_weights(model.embedder)[name] - before[name]).abs().max() > 1e-5
    assert mean_loss(model, held_out) < loss
