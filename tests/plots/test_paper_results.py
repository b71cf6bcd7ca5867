"""The way to verdicts that the chapter `reproducing` documents, and a reader's own runs."""

import shlex
from dataclasses import replace

import pytest

from discourse_nlg.analysis import (
    WEATHER_CLAIM,
    own_runs,
    realisation_findings,
    realisation_results,
    structuring_findings,
    weather_results,
)
from discourse_nlg.cli.study import study
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.publishing import chapters
from discourse_nlg.publishing.course.handouts import for_jupyter
from discourse_nlg.study import RealisationJob, Run, Store, StructuringJob, study_runs
from discourse_nlg.study.grids import (
    realisation_config,
    realisation_grid,
    structuring_grid,
    weather_grid,
)
from discourse_nlg.study.identity import RunKey, recorded_settings
from discourse_nlg.study.keys import STRUCTURING_RECIPE


def documented_options():
    script = (chapters.SCRIPTS / "reproducing.py").read_text(encoding="utf-8")
    step = script.partition("**A weekend.")[2].partition("Without a GPU")[0]
    commands = [line for line in step.splitlines() if line.startswith("# discourse-nlg study")]
    words = (shlex.split(line)[3:] for line in commands)
    return [study.make_context("study", each).params for each in words]


def planned(task, profile, corpus, config):
    name = f"{task}-seed{config.seed}"
    return RunKey(
        task, name, profile, corpus, recorded_settings(task, config), {}, STRUCTURING_RECIPE
    )


def page(name, tmp_path, **parameters):
    executed = chapters.execute(name, chapters.read_script(name), parameters, tmp_path)
    return str(for_jupyter(executed).cells).replace("\\xa0", " ")


def test_the_documented_commands_plan_six_seeds_for_every_claim():
    both, weather = (
        (options["profile"], options["parameters"], options["seeds"])
        for options in documented_options()
    )
    scores = ("relation_errors", "rho", "faulty_items", "mistaken_identity")
    rows = [
        {"line": n, "id": str(n), **dict.fromkeys((*scores, "blocked_tau", "tau", "uas"), 0)}
        for n in range(10)
    ]
    keys = [planned("realisation", both[0], "published", c) for c in realisation_grid(*both)]
    keys += [planned("realisation", weather[0], "weather", c) for c in weather_grid(*weather)]
    keys += [planned("structuring", both[0], c.treebank, c) for c in structuring_grid(*both)]
    items = dict.fromkeys(("standard", "challenge", "disc_test", "test_short", "test_long"), rows)

    class Planned:
        def runs(self, task, wanted):
            keys_of_task = (replace(key, data=data(key)) for key in keys if key.task == task)
            return (Run(key, [], {}, {}, items, {}) for key in keys_of_task if wanted(key))

    def data(key):
        return {"description": "its checksum"} if key.corpus == "weather" else {}

    findings = realisation_findings(realisation_results(Planned(), "paper"))
    findings += realisation_findings(weather_results(Planned(), "paper"), [WEATHER_CLAIM])
    for runs in study_runs(Planned(), "paper").values():
        findings += structuring_findings(runs)
    assert [len(each.differences) for each in findings] == [6] * (7 + 1 + 2 * 7)


@pytest.fixture
def tiny_runs(museum, tiny_settings, tiny, tmp_path):
    """Real runs of tiny models under the paper profile: two of each part."""
    store = Store(tmp_path / "tiny")
    sizes = {"train_documents": 8, "dev_documents": 4, "short_documents": 10, "long_documents": 1}
    jobs = {
        name: RealisationJob(
            "paper", museum, realisation_config("paper", variant=name, **tiny_settings)
        )
        for name in ("rstt2t", "factt2t")
    } | {
        name: StructuringJob("paper", tiny(system=name, treebank="builtin", **sizes))
        for name in ("depstructurer", "pointer")
    }
    return store, {name: job.run(store) for name, job in jobs.items()}


@pytest.mark.slow
def test_the_results_chapters_execute_from_a_folder_of_paper_results(tiny_runs, tmp_path):
    # Each tiny run stands in for its variant's or system's runs, at the profile's own settings.
    store, runs = Store(tmp_path / "paper"), tiny_runs[1]
    for config in realisation_grid("paper", {"portion": 5}, 6):
        if run := runs.get(config.variant):
            store.put(replace(run, key=planned("realisation", "paper", "builtin", config)))
    for config in structuring_grid("paper", {"treebank": "builtin"}, 6):
        if run := runs.get(config.system):
            store.put(replace(run, key=planned("structuring", "paper", "builtin", config)))

    names = ("scoreboard", "realisation_results", "labels", "structuring_results")
    pages = {name: page(name, tmp_path, profile="paper", results=str(store.root)) for name in names}
    for name in names[:3]:
        assert "t5-large, builtin corpus, paper profile" in pages[name]
    assert "**not tested**" in pages["scoreboard"] and " of 6 |" in pages["scoreboard"]
    assert "with 5% of the training data, inputs with" in pages["realisation_results"]
    assert "The evidence is 24 stored runs" in pages["structuring_results"]


@pytest.mark.slow
def test_a_readers_runs_are_shown_as_theirs_beside_the_stored_ones(tiny_runs, helpers, tmp_path):
    (mine, runs), stored = tiny_runs, Store(STORED_RESULTS)
    texts = helpers("realisation_results").own_table(
        own_runs(mine.root, "realisation", []), realisation_results(stored, "cpu")
    )
    run = runs["rstt2t"]
    faulty = sum(scores["faulty_items"] for scores in run.scores.values())
    assert texts.loc[("yours", run.key.name), "faulty texts"] == f"{100 * faulty / 6:.1f}"
    assert list(texts.index.get_level_values("Whose")) == ["yours", "stored"] * 2

    trees = page("structuring_results", tmp_path, results=str(mine.root))
    assert runs["pointer"].key.name in trees and "did not transfer" in trees
    assert own_runs(mine.root, "realisation", [run]) == [runs["factt2t"]]
    assert own_runs(STORED_RESULTS, "pipeline", []) == []
