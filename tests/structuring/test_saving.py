"""A saved structurer gives the same answers, whatever becomes of the encoder that it came from."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

from discourse_nlg.common.errors import UserError
from discourse_nlg.structuring.systems import embeddings
from discourse_nlg.structuring.systems.models import new_model
from discourse_nlg.structuring.systems.saving import SETTINGS_FILE, load_model, save_model
from discourse_nlg.structuring.systems.training import mean_loss

SYSTEMS = [("depstructurer", False), ("pairwise", True), ("ti_lmd", True)]


@pytest.fixture
def behaviour(toy_documents, tmp_path, monkeypatch):
    """Returns what a model computes, with no help from vectors that were cached before."""

    def behaviour(model_or_folder):
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        embeddings._open_cache.cache_clear()
        monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path / "cache"))
        model = (
            load_model(model_or_folder) if isinstance(model_or_folder, Path) else model_or_folder
        )
        return mean_loss(model, toy_documents[:6]), model.predict(toy_documents[:6])

    monkeypatch.chdir(tmp_path)
    return behaviour


def spoil(encoder):
    path = Path(encoder, "model.safetensors")
    save_file({name: -tensor for name, tensor in load_file(path).items()}, path)


@pytest.mark.parametrize(("system", "fine_tune"), SYSTEMS)
def test_a_local_encoder_travels_with_the_model(tiny, behaviour, monkeypatch, system, fine_tune):
    shutil.copytree(tiny().encoder, "encoder")
    model = new_model(tiny(system=system, fine_tune=fine_tune, encoder="encoder"))
    expected = behaviour(model)
    save_model(model, Path("model"))
    spoil("encoder")
    assert behaviour(Path("model")) == expected
    save_model(load_model(Path("model")), Path("model"))
    shutil.rmtree("encoder")
    monkeypatch.chdir(Path("model").rename("moved"))
    assert behaviour(Path()) == expected


@pytest.mark.parametrize(("system", "fine_tune"), SYSTEMS)
def test_a_hub_encoder_is_loaded_at_its_saved_revision(
    tiny, behaviour, tmp_path, monkeypatch, system, fine_tune
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    repository = tmp_path / "hub" / "models--someone--tiny"
    (repository / "refs").mkdir(parents=True)

    def publish(commit):
        (repository / "refs" / "main").write_text(commit)
        return shutil.copytree(tiny().encoder, repository / "snapshots" / commit)

    publish("a" * 40)
    config = tiny(system=system, fine_tune=fine_tune, encoder="someone/tiny")
    expected = behaviour(model := new_model(config))
    save_model(model, Path("model"))
    spoil(publish("b" * 40))
    assert behaviour(new_model(config)) != expected
    assert behaviour(Path("model")) == expected

    shutil.copytree(repository / "snapshots" / ("b" * 40), "someone/tiny")
    with pytest.raises(UserError, match="is a folder here"):
        load_model(Path("model"))


@pytest.mark.parametrize("number", [{}, {"format": 1}])
def test_an_older_model_loads_and_can_be_made_whole(tiny, behaviour, capsys, number):
    shutil.copytree(tiny().encoder, "encoder")
    expected = behaviour(model := new_model(tiny(encoder="encoder")))
    save_model(model, old := Path("old"))
    for file in embeddings.encoder_files("old"):
        file.unlink()
    settings = json.loads((old / SETTINGS_FILE).read_text())
    for name in ("format", "encoder_revision", "holds_encoder"):
        del settings[name]
    (old / SETTINGS_FILE).write_text(json.dumps(settings | number))
    assert behaviour(old) == expected
    assert "has only the name of its encoder, 'encoder'" in capsys.readouterr().err
    save_model(load_model(old), Path("new"))
    shutil.rmtree("encoder")
    assert behaviour(Path("new")) == expected


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text('{"format": 3}')
    with pytest.raises(UserError, match=r"format 3.*upgrade"):
        load_model(tmp_path)


def test_structure_says_which_clauses_it_cuts(tiny, cli, tmp_path):
    save_model(new_model(tiny()), tmp_path)
    for words, cut in ((48, False), (49, True)):  # The tokenizer adds a mark at each end.
        (tmp_path / "clauses.txt").write_text("first bell\n" + "jug " * words)
        said = cli("structure", tmp_path, tmp_path / "clauses.txt").stderr
        assert ("1 of 2 units are cut to their first 50 tokens" in said) == cut
