"""`train realiser` and `train structurer`."""

import json
from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.realisation.systems.sentences import system


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def flags(settings):
    return [word for pair in settings.items() for word in ("-p", *pair)]


def test_a_realiser_is_saved_ready_for_realise(cli, museum, tiny_settings):
    result = cli("train", "realiser", "m", "--corpus", "builtin", *flags(tiny_settings))
    header, items, *_ = (line.split() for line in result.stdout.splitlines())
    assert (header, items) == (["standard", "challenge"], ["items", "3", "3"])
    assert [path.name for path in Path().iterdir()] == ["m"]
    Path("plans.txt").write_text("\n".join(map(str, museum.standard[:2])))
    assert len(dn.realise("m", "plans.txt")) == 2


def test_a_structurer_is_saved_ready_for_structure(cli, tiny):
    settings = {"encoder": tiny().encoder, "epochs": 1, "train_documents": 4, "dev_documents": 2}
    settings |= {"short_documents": 2, "long_documents": 1, "width": 16}
    result = cli("train", "structurer", "m", "--treebank", "builtin", *flags(settings))
    assert "blocked_tau" in result.stdout
    assert json.loads(Path("m/structurer.json").read_text())["system"] == "pairwise"
    Path("clauses.txt").write_text("third\nfirst\nsecond")
    assert sorted(dn.structure("m", "clauses.txt")[0]["order"]) == [1, 2, 3]


def test_an_interrupted_call_does_not_train_again(tiny_settings, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(system, "decode", None)
        dn.train("realiser", "m", corpus="builtin", **tiny_settings)
    assert not Path("m").exists()
    monkeypatch.setattr(system, "fine_tune", None)
    assert (
        dn.train("realiser", "m", corpus="builtin", **tiny_settings).loc["standard", "items"] == 3
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["realiser", "taken"], "taken: is not empty"),
        (["realiser", "m", "--corpus", "builtin", "-p", "epoch", 1], "Did you mean 'epochs'"),
        (["realiser", "m", "--corpus", "builtin", "-p", "model", "taken"], "cannot load the model"),
        (["realiser", "m", "-p", "treebank", "gum"], "a realiser learns from a corpus"),
        (["structurer", "m", "-p", "system", "chance"], "has no weights"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(cli, words, cause):
    Path("taken").mkdir()
    Path("taken/notes.txt").write_text("Mine.")
    assert cause in cli("train", *words).stderr
    assert sorted(path.name for path in Path().rglob("*")) == ["notes.txt", "taken"]
