import json
import shutil
from dataclasses import replace

import pytest

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.store import Store


@pytest.fixture
def stored(tmp_path, museum, tiny_settings):
    """A store with one real run, and neither its weights nor the model that it began from."""
    model = shutil.copytree(tiny_settings["model"], tmp_path / "model")
    config = realisation_config("cpu", **tiny_settings | {"model": str(model)})
    store = Store(tmp_path / "results")
    run = RealisationJob("cpu", museum, config).run(store)
    shutil.rmtree(model)
    shutil.rmtree(store.root / "models")
    return store, run


def test_a_wrong_score_is_reported_and_mended_only_on_request(cli, stored):
    store, run = stored
    assert cli("rescore", "--results", store.root).stdout.endswith("same 1\n")

    wrong = store.get(run.key)
    wrong.items["standard"][0]["rho"] += 1
    store.revise(store.run_folder(run.key), wrong)
    result = cli("rescore", "--results", store.root)
    assert (result.exit_code, result.stdout.split()[0]) == (1, "differs")
    assert store.get(run.key) == wrong

    assert cli("rescore", "--results", store.root, "--update").exit_code == 0
    assert store.get(run.key) == run


def test_a_run_on_other_data_is_left_alone(cli, stored):
    store, run = stored
    other = replace(run, key=replace(run.key, data=run.key.data | {"standard": "edited"}))
    store.put(other)
    result = cli("rescore", "--results", store.root, "--update")
    assert result.exit_code == 1
    assert f"{other.key.name}: it was made from another version of the builtin" in result.stdout
    assert store.get(other.key) == other


def test_a_damaged_run_is_named_and_the_others_are_scored(cli, stored):
    store, run = stored
    store.put(replace(run, key=replace(run.key, label="a"), items={"standard": []}))
    store.put(replace(run, key=replace(run.key, label="b", config={"unheard_of": 1})))
    (store.root / "runs" / "realisation" / "c").mkdir()
    result = cli("rescore", "--results", store.root, "--update")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["failed"] * 3 + ["same"]
    assert "(failed 3, same 1)" in result.stderr


def test_a_renamed_run_is_updated_where_it_lies(cli, stored):
    store, run = stored
    folder = store.run_folder(run.key)
    folder = folder.rename(folder.with_name("my-best-run"))
    record = json.loads((folder / "run.json").read_text())
    record["scores"]["standard"]["rho"] += 1
    (folder / "run.json").write_text(json.dumps(record))
    assert cli("rescore", "--results", store.root, "--update").exit_code == 0
    assert list(store.runs("realisation")) == [run]


def test_a_folder_without_runs_is_an_error(cli, tmp_path):
    assert "holds no stored runs" in cli("rescore", "--results", tmp_path).stderr


@pytest.mark.published
@pytest.mark.slow
def test_the_books_stored_outputs_earn_their_stored_scores(cli):
    runs = len(list(STORED_RESULTS.glob("runs/*/*/")))
    assert cli("rescore", "--results", STORED_RESULTS).stdout.endswith(f"\nsame {runs}\n")
