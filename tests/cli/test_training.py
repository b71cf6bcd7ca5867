"""`train realiser` and `train structurer`."""

import json
from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.study import RealisationJob, Store
from discourse_nlg.study.grids import realisation_config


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


def test_a_study_gives_the_same_scores_and_texts(museum, tiny_settings):
    scores = dn.train("realiser", "m", corpus="builtin", **tiny_settings)
    config = realisation_config("cpu", system="sentences", **tiny_settings)
    run = RealisationJob("cpu", museum, config).run(Store("results"))
    for name, row in scores.iterrows():
        assert row.dropna().to_dict().items() <= run.scores[name].items()
    written = map(json.loads, Path("m/test_outputs.jsonl").read_text().splitlines())
    assert [tuple(row.values()) for row in written] == [
        (name, row["line"], row["output"]) for name, rows in run.items.items() for row in rows
    ]


def test_the_flag_scores_every_test_row(cli, museum):
    words = ["--corpus", "builtin", "-p", "system", "template"]
    some, every = (
        cli("train", "realiser", "a", *words),
        cli("train", "realiser", "b", *words, "--all-tests"),
    )
    assert some.stdout.split()[2:5] == ["items", "100", "100"] and "--all-tests" in some.stderr
    assert every.stdout.split()[3:5] == [str(len(rows)) for rows in museum.tests.values()]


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
