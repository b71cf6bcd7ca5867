"""Damaged and edited files: each is named, none is deleted, and only its own work is redone."""

import json
import shutil
from dataclasses import replace

import pytest

from discourse_nlg.common.pretrained import hub_revision
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.systems import training
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study import RealisationJob, Store, StructuringJob


@pytest.fixture
def study(cli, tiny_settings, tmp_path):
    words = ["study", "--corpus", "builtin", "--results", tmp_path, "--only", "variant=rstt2t"]
    words += [word for pair in tiny_settings.items() for word in ("-p", *pair)]
    return lambda *more: cli(*words, *more)


@pytest.fixture
def job(museum, tiny_settings):
    return RealisationJob("cpu", museum, RealisationConfig(**tiny_settings))


def cut_off(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def garble(path):
    path.write_bytes(path.read_bytes()[:12] + b"\xff" * 20 + path.read_bytes()[32:])


@pytest.mark.parametrize("damage", [cut_off, garble, lambda path: path.unlink()])
@pytest.mark.parametrize("name", ["items.json.gz", "run.json"])
def test_a_damaged_run_is_named_set_aside_and_decoded_again_from_its_weights(
    study, cli, museum, tmp_path, monkeypatch, name, damage
):
    study("--keep-models")
    (before,) = Store(tmp_path).runs("realisation")
    folder = Store(tmp_path).run_folder(before.key)
    damage(folder / name)

    (tmp_path / "test.tsv").write_text("\n".join(map(str, museum.standard)))
    assert f"run: {name} is" in cli("score", tmp_path / "test.tsv", folder).stderr
    assert json.loads(study("--dry-run", "--json").stdout).items() > {("done", 0), ("pending", 1)}
    assert folder.is_dir()

    monkeypatch.setattr(training, "fine_tune", None)
    assert f"run: {name} is" in study().stderr
    assert Store(tmp_path).get(before.key).items == before.items
    assert [path.name for path in (tmp_path / "damaged").iterdir()] == [f"{folder.name}.1"]


@pytest.mark.parametrize("size", [0, 5, 4000, -5])
def test_a_truncated_checkpoint_does_not_block_its_run(job, tmp_path, monkeypatch, capsys, size):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
    store = Store(tmp_path)
    curve = job.train(store)
    shutil.rmtree(store.model_folder(job.key))
    checkpoint = store.work_folder(job.key) / "checkpoint.safetensors"
    checkpoint.write_bytes(checkpoint.read_bytes()[:size])
    assert job.train(store)[-1]["batch_losses"] == curve[-1]["batch_losses"]
    assert f"{checkpoint} is damaged" in capsys.readouterr().err
    assert checkpoint.with_suffix(".safetensors.1").exists()


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "curve.json"])
def test_a_damaged_model_is_trained_again(job, tmp_path, capsys, name):
    store = Store(tmp_path)
    job.train(store)
    expected = job.decode(store)
    cut_off(store.model_folder(job.key) / name)
    assert [row["output"] for row in job.run(store).items["standard"]] == expected["standard"]
    assert f"{name} is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "tokenizer_config.json"])
def test_editing_a_local_model_or_encoder_makes_another_run(job, tiny_encoder, tmp_path, name):
    model = shutil.copytree(job.config.model, tmp_path / "model")
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")

    def identities():
        realiser = replace(job, config=replace(job.config, model=str(model)))
        settings = StructuringConfig(treebank="builtin", encoder=str(encoder))
        return {realiser.key.identity, StructuringJob("cpu", settings).key.identity}

    before = identities()
    assert identities() == before
    for path in (model / name, encoder / name):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"edited": True}))
    assert identities().isdisjoint(before)


def test_keep_models_says_when_it_is_too_late(study):
    study()
    assert "--keep-models keeps nothing for 1 run(s)" in study("--keep-models").stderr
    assert "keeps nothing" not in study("-p", "beam", 2, "--keep-models").stderr
    assert "keeps nothing" not in study("-p", "beam", 2, "--keep-models").stderr


@pytest.mark.slow
def test_a_hub_models_revision_is_recorded_and_is_no_part_of_the_identity(tmp_path, monkeypatch):
    from huggingface_hub import scan_cache_dir

    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path))
    small = {"short_documents": 1, "long_documents": 1, "lm_context": 0, "lm_passes": 1}
    config = StructuringConfig("lmd", treebank="builtin", **small)
    run = StructuringJob("cpu", config).run(Store(tmp_path))
    (cached,) = (repo for repo in scan_cache_dir().repos if repo.repo_id == config.encoder)
    revision = cached.refs["main"].commit_hash
    assert run.provenance["revisions"] == {config.encoder: revision}
    assert revision not in repr(run.key)
    assert hub_revision(str(tmp_path)) is None
