import json
import shutil
from collections import Counter
from dataclasses import replace

import pytest

from discourse_nlg.study.grids.expansion import Study
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.store import Store


@pytest.fixture
def study(cli, tiny_settings, tmp_path):
    words = ["study", "--corpus", "builtin", "--results", tmp_path, "--only", "part=realisation"]
    words += [word for pair in tiny_settings.items() for word in ("-p", *pair)]
    return lambda *more: cli(*words, *more)


def counts(result):
    return {name: n for name, n in json.loads(result.stdout).items() if name != "hours"}


@pytest.mark.parametrize(("profile", "runs"), [("demo", 4), ("cpu", 188), ("paper", 276)])
def test_each_profile_lists_its_runs(cli, tmp_path, profile, runs):
    words = ["study", "--corpus", "builtin", "--results", tmp_path, "--only", "part=realisation"]
    assert counts(cli(*words, "--profile", profile, "--dry-run", "--json")) == {
        "done": 0,
        "pending": runs,
    }


def test_the_papers_grid_has_five_runs_of_a_portion_and_three_of_the_whole():
    configs = [job.config for job in Study("paper", "builtin", {}, ["variant=rstt2t"]).jobs]
    expected = {(s, p): 5 for s in ("zero", "few") for p in (1, 3, 5, 10, 20, 50)}
    expected |= {(shots, 100): 3 for shots in ("zero", "few", "ten")}
    assert Counter((config.shots, config.portion) for config in configs) == expected
    assert [config.seed for config in configs] == sorted(config.seed for config in configs)


def test_the_paper_profile_has_the_settings_of_appendix_b():
    config = realisation_config("paper")
    assert (config.model, config.learning_rate, config.schedule) == (
        "google-t5/t5-large",
        2e-5,
        "constant",
    )
    assert (config.batch_size, config.patience, config.beam, config.max_output_tokens) == (
        8,
        10,
        5,
        200,
    )


def test_asking_for_a_portion_lifts_the_demos_cap_on_rows():
    assert realisation_config("demo").max_train_rows is not None
    assert realisation_config("demo", portion=50).max_train_rows is None


def test_stored_runs_are_skipped_but_not_after_a_change(study, tmp_path):
    one = ["--only", "variant=rstt2t"]
    assert counts(study(*one, "--json")) == {"done": 1, "pending": 0}
    assert study(*one).stderr == ""
    assert counts(study("--dry-run", "--json")) == {"done": 1, "pending": 3}
    assert counts(study(*one, "-p", "beam", 2, "--dry-run", "--json"))["done"] == 0
    assert not list(tmp_path.rglob("*.safetensors"))

    (run,) = Store(tmp_path).runs("realisation")
    assert (len(run.curve), len(run.items["standard"]), run.scores["challenge"]["items"]) == (
        2,
        3,
        3,
    )
    assert run.provenance["hardware"]["precision"] == "fp32"


def test_an_edited_training_file_is_another_run(study, museum, tmp_path):
    own = ["--only", "variant=rstt2t", "-p", "train_file", tmp_path / "own.tsv", "--dry-run"]
    listings = []
    for item in [item for item in museum.train if len(item.plan.facts) == 2][:2]:
        (tmp_path / "own.tsv").write_text(str(item))
        listings.append(study(*own).stdout)
    assert listings[0] != listings[1]


def test_weights_are_kept_on_request_and_then_left_alone(study, tmp_path):
    study("--only", "variant=rstt2t", "--keep-models")
    study("--only", "variant=rstt2t", "--only", "variant=factt2t")
    (weights,) = tmp_path.rglob("*.safetensors")
    assert weights.match("models/rstt2t-*/model.safetensors")


def test_the_study_goes_on_past_a_failure_and_reports_it_last(study, monkeypatch):
    decode = RealisationJob.decode

    def failing(job, store):
        if job.config.variant == "factstruct":
            raise MemoryError("no room")
        return decode(job, store)

    monkeypatch.setattr(RealisationJob, "decode", failing)
    result = study()
    assert result.exit_code == 1
    assert result.stderr.endswith("factstruct-few-10-seed1: MemoryError: no room\n")
    assert counts(study("--dry-run", "--json")) == {"done": 3, "pending": 1}


def test_a_full_disk_stops_the_study_before_it_starts(study, monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=4 * 2**20 + 1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "GB is free" in study().stderr
    assert counts(study("--dry-run", "--json"))["done"] == 0


def test_the_paper_profile_asks_before_it_starts_on_a_cpu(study, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    one = ["--profile", "paper", "-p", "seed", 1, "-p", "variant", "rstt2t", "--only", "shots=ten"]
    refused = study(*one)
    assert refused.exit_code == 1
    assert "without a GPU" in refused.stderr
    assert counts(study(*one, "--yes", "--json")) == {"done": 1, "pending": 0}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-p", "portoin", 5], "unknown parameter 'portoin'"),
        (["--only", "rstt2t"], "KEY=VALUE"),
        (["--only", "seed=one"], "must be a whole number"),
        (["--seeds", 2, "-p", "seed", 3], "cannot go with the parameter 'seed'"),
        (["--only", "seed=9"], "no run of the demo profile"),
    ],
)
def test_a_mistake_is_named(study, words, cause):
    assert cause in study(*words).stderr


def test_the_study_never_falls_back_to_the_builtin_corpus(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOURSE_NLG_DATA", str(tmp_path))
    result = cli("study", "--results", tmp_path)
    assert result.exit_code == 1
    assert "has no methodius-2021" in result.stderr


@pytest.mark.parametrize("seeds", [1, 6])
def test_seeds_gives_every_cell_of_both_parts_that_many(seeds):
    def cells(jobs):
        return Counter(replace(job.config, seed=1) for job in jobs)

    planned = cells(Study("paper", "builtin", {}, seeds=seeds).jobs)
    assert planned == dict.fromkeys(cells(Study("paper", "builtin", {}).jobs), seeds)
