"""Part I's systems and corpora: one registration each, and weights that runs share."""

import inspect
import json
import re
import shutil
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.realisation import (
    DescribedCorpus,
    Description,
    System,
    SystemSpec,
    load_system,
    model_input,
    register_corpus,
    register_system,
)
from discourse_nlg.realisation.corpora.registry import CORPORA
from discourse_nlg.realisation.systems import decoding, finetuned
from discourse_nlg.realisation.systems.registry import REGISTRY
from discourse_nlg.study import RealisationJob, Store, StructuringJob
from discourse_nlg.study.grids import realisation_config


class Parrot(System):
    """Learns one training text, and says it whatever the plan."""

    def fit(self, train, validation, checkpoint=None):
        self.text = train[0].text
        return []

    def write(self, plans):
        return [self.text for _ in plans]

    def save(self, folder):
        super().save(folder)
        (folder / "text.txt").write_text(self.text)

    @classmethod
    def load(cls, folder, config, description):
        system = cls(config, description)
        system.text = (folder / "text.txt").read_text()
        return system


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def parrot():
    register_system(SystemSpec("parrot", Parrot, trained=True, reads=("seed", "portion")))
    yield
    del REGISTRY["parrot"]


def test_one_registration_runs_a_system_and_lists_it(parrot, cli, museum):
    result = cli("study", "--corpus", "builtin", "--only", "system=Parrot", "--keep-models")
    assert result.stdout == "Part I: 1 runs, 1 done, 0 pending\n"
    assert " parrot " in cli("results").stdout
    assert set(dn.results("results").system) == {"parrot"}

    (run,) = Store("results").runs("realisation")
    Path("plan.txt").write_text(str(museum.standard[0].plan))
    (text,) = dn.realise(Store("results").model_folder(run.key), "plan.txt")
    assert text == run.items["standard"][0]["output"] in [item.text for item in museum.train]
    with pytest.raises(ValueError, match="already a system"):
        register_system(SystemSpec("parrot", Parrot))


def test_one_registration_adds_a_corpus(museum, cli):
    rows = {
        "train": museum.train[:2],
        "validation": museum.train[2:3],
        "standard": museum.standard[:3],
    }
    others = dict.fromkeys(("challenge", "few_shot", "ten_shot", "lexicon"), ())
    corpus = DescribedCorpus(
        "mini", **rows, **others, description=Description(), test_sets={"test": rows["standard"]}
    )
    register_corpus("mini", lambda: corpus)
    try:
        result = cli("study", "--profile", "cpu", "--corpus", "Mini", "-p", "system", "template")
        assert result.exit_code == 0, result.stderr
    finally:
        del CORPORA["mini"]
    table = dn.results("results")
    assert list(table.corpus) == ["mini"] * 2 and table.bleu.notna().all()
    assert table.faulty_items.isna().all()


def test_the_template_returns_the_flat_input_and_has_one_run_for_each(museum):
    dn.study("cpu", "builtin", only="system=template", max_test_rows=2)
    runs = list(Store("results").runs("realisation"))
    assert [run.key.label for run in runs] == ["template-factt2t", "template-rstt2t"]
    for run in runs:
        for row in run.items["challenge"]:
            plan = museum.challenge[row["line"] - 1].plan
            assert row["output"] == model_input(plan, run.key.config["variant"])
    other = realisation_config("cpu", system="template", max_test_rows=2, seed=4, epochs=3)
    assert RealisationJob("cpu", museum, other).key in Store("results")


def test_a_system_goes_to_the_part_that_has_it():
    def tasks(**choices):
        return dn.study(corpus="builtin", dry_run=True, **choices).task.value_counts().to_dict()

    usual = tasks()
    assert tasks(system="pointer") == usual | {"structuring": 1}
    assert tasks(system="template") == usual | {"realisation": 2}
    assert tasks(only=["system=finetuned", "system=chance"]) == {"realisation": 4, "structuring": 1}
    with pytest.raises(dn.UserError, match=r"one of finetuned, template.*pointer"):
        tasks(system="tempalte")


def test_runs_that_differ_only_in_decoding_share_one_training(museum, tiny_settings, monkeypatch):
    trainings, fine_tune = [], finetuned.fine_tune
    monkeypatch.setattr(
        finetuned, "fine_tune", lambda *given: trainings.append(1) or fine_tune(*given)
    )

    def run(store, corpus=museum, **changes):
        config = realisation_config("cpu", **tiny_settings | changes)
        return RealisationJob("cpu", corpus, config).run(Store(store))

    wide, narrow = run("shared", beam=5), run("shared", beam=1, max_output_tokens=3)
    run("shared", replace(museum, standard=museum.standard[::-1]))
    assert len(trainings) == len(list(Path("shared/models").iterdir())) == 1
    assert narrow.items == run("alone", beam=1, max_output_tokens=3).items != wide.items
    run("shared", learning_rate=0.02)
    assert len(trainings) == 3


def test_a_study_that_keeps_models_shares_them_too(tiny_settings):
    for beam in (1, 2):
        dn.study(
            corpus="builtin", only="variant=rstt2t", keep_models=True, beam=beam, **tiny_settings
        )
    first, second = Store("results").runs("realisation")
    assert first.curve == second.curve, "their times differ if each was trained"


def test_structurers_share_their_weights_in_the_same_way(tiny):
    small = {"system": "pointer", "treebank": "builtin", "train_documents": 4, "dev_documents": 2}
    jobs = [
        StructuringJob("cpu", tiny(**small, short_documents=2, long_documents=1, beam=b))
        for b in (1, 4)
    ]
    narrow, wide = (job.run(Store("results")) for job in jobs)
    assert narrow.curve == wide.curve and narrow.key != wide.key
    assert [job.load(Store("results")).config.beam for job in jobs] == [1, 4]


def test_a_saved_model_loads_by_its_name_on_the_hub(museum, tiny_settings, tmp_path, monkeypatch):
    dn.train("realiser", "mine", corpus="builtin", **tiny_settings)
    repository, commit = tmp_path / "hub/models--ada--labels", "a" * 40
    shutil.copytree("mine", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    plans = [item.plan for item in museum.standard[:2]]
    assert load_system("ada/labels").write(plans) == load_system("mine").write(plans)
    with pytest.raises(dn.UserError, match="ada/other: no such folder, and no model"):
        load_system("ada/other")
    with pytest.raises(dn.UserError, match="not a fine-tuned model"):
        load_system("mine/mistyped")


@pytest.mark.parametrize(
    ("settings", "cause"), [({"format": 9}, "upgrade it"), ([1], "damaged"), ({}, "damaged")]
)
def test_unreadable_settings_are_refused(settings, cause):
    Path("realiser.json").write_text(json.dumps(settings))
    with pytest.raises(dn.UserError, match=cause):
        load_system(".")


@pytest.mark.parametrize("system", ["finetuned", "sentences"])
def test_interrupted_decoding_resumes_after_its_last_batch(
    system, museum, tiny_settings, tmp_path, monkeypatch
):
    config = realisation_config("cpu", system=system, **tiny_settings)
    batches, real = [], decoding.padded

    def counted(batch, device):
        if len(batches) == stop_at:
            raise KeyboardInterrupt
        batches.append(batch)
        return real(batch, device)

    monkeypatch.setattr(decoding, "BATCH_SIZE", 1)
    monkeypatch.setattr(decoding, "padded", counted)
    stop_at = None
    whole = RealisationJob("cpu", museum, config).run(Store(tmp_path / "whole"))
    expected, batches, stop_at = batches, [], 2
    with pytest.raises(KeyboardInterrupt):
        RealisationJob("cpu", museum, config).run(Store(tmp_path / "cut"))
    stop_at = None
    resumed = RealisationJob("cpu", museum, config).run(Store(tmp_path / "cut"))
    assert resumed.items == whole.items and batches == expected


def test_the_systems_modules_import_each_other_in_no_circle():
    folder = Path(inspect.getfile(System)).parent
    imported = r"from discourse_nlg\.realisation\.systems\.(\w+) import"
    graph = {path.stem: re.findall(imported, path.read_text()) for path in folder.glob("*.py")}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("interface") < order.index("saving")
