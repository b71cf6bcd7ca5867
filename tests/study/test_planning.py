"""The runs that the claims need, how many go at once, and how long they will take."""

import json
from dataclasses import replace

import pytest

from discourse_nlg.analysis import (
    MIN_SEEDS,
    benchmark,
    realisation_findings,
    realisation_results,
    structuring_findings,
)
from discourse_nlg.common import STORED_RESULTS, downloads
from discourse_nlg.structuring.systems.registry import REGISTRY
from discourse_nlg.study import Estimator, Run, Store, Study, study_runs
from discourse_nlg.study.execution import capacity, disk
from discourse_nlg.study.execution.capacity import Capacity
from discourse_nlg.study.grids import realisation_config, structuring_config
from discourse_nlg.study.grids.claims import REALISATION_CELLS, STRUCTURING_CELLS
from discourse_nlg.study.grids.expansion import part_of
from discourse_nlg.study.identity import RunKey, recorded_settings

GIB = 2**30
CARD = {"gpu": "A card", "processor": "A chip", "threads": 16}
SCORES = (
    "relation_errors",
    "rho",
    "faulty_items",
    "mistaken_identity",
    "blocked_tau",
    "tau",
    "uas",
)
ROWS = [{"line": n, "id": str(n), **dict.fromkeys(SCORES, 0)} for n in range(10)]


def made_up(config, **more):
    task, corpus = part_of(config), getattr(config, "treebank", "published")
    key = RunKey(task, "run", "paper", corpus, recorded_settings(task, config), {}, 1)
    sets = ["standard", "challenge", "test_short", *["test_long"] * (corpus == "gum")]
    return replace(Run(key, [], {}, {}, dict.fromkeys(sets, ROWS), {}), **more)


def decided(configs):
    """The names of each part's claims that these runs give enough seeds."""

    class Planned:
        def runs(self, task, wanted):
            return [r for r in map(made_up, configs) if r.key.task == task and wanted(r.key)]

    first = realisation_findings(realisation_results(Planned(), "paper"))
    second = [
        f for runs in study_runs(Planned(), "paper").values() for f in structuring_findings(runs)
    ]
    return [{f.name for f in some if len(f.differences) >= MIN_SEEDS} for some in (first, second)]


def test_the_claims_runs_decide_every_claim_and_none_can_be_spared():
    configs = Study("paper", "published", {}, claims=True).configs
    names = [[each.name for each in realisation_findings(realisation_results(Store("-"), "paper"))]]
    names.append([each.name for each in structuring_findings([])])
    assert [list(REALISATION_CELLS), list(STRUCTURING_CELLS)] == names
    assert decided(configs) == list(map(set, names))
    assert set(configs) < set(Study("paper", "published", {}, seeds=MIN_SEEDS).configs)
    # The first 24 test one claim on both forms of input, where its rule would accept either.
    for spared in (config for config in configs[24:] if config.seed == MIN_SEEDS):
        assert decided([config for config in configs if config != spared]) != decided(configs)


def test_stopping_early_still_decides_the_first_claims():
    configs = Study("paper", "published", {}, claims=True).configs
    first, second = decided(configs[:24])
    assert (first, second) == (
        {"relations_help", "relations_help_content", "flat_beats_trees"},
        set(),
    )
    assert decided(configs[:36])[0] == first | {"level_with_all_data"}


def test_claims_are_refused_for_another_corpus(cli):
    result = cli("study", "--claims", "--corpus", "weather", "--dry-run")
    assert result.exit_code == 1 and "the papers' own corpora" in result.stderr


@pytest.fixture
def no_data(monkeypatch, tmp_path):
    from discourse_nlg.pipeline import treebanks

    monkeypatch.delenv("DISCOURSE_NLG_DATA", raising=False)
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path))
    monkeypatch.setattr(treebanks, "_ready_treebank", treebanks._ready_treebank.__wrapped__)
    monkeypatch.setattr(downloads, "_download", lambda *_, **__: pytest.fail("a download"))


def test_a_dry_run_needs_no_corpus_and_still_finds_the_stored_runs(cli, no_data, tmp_path):
    words = ["study", "--profile", "cpu", "--dry-run", "--json", "--results"]
    stored, fresh = (json.loads(cli(*words, each).stdout) for each in (STORED_RESULTS, tmp_path))
    assert stored == {"done": fresh["pending"], "pending": 0, "hours": 0}
    # It is estimated from those runs, so on their one thread it should come near their total.
    runs = [*realisation_results(Store(STORED_RESULTS), "cpu").all_runs]
    runs += [run for some in study_runs(Store(STORED_RESULTS), "cpu").values() for run in some]
    hours = sum(sum(run.timings.values()) for run in runs) / 3600
    estimator = Estimator("published", {"gpu": None, "threads": 1})
    assert fresh["hours"] > 0
    assert estimator.estimate(Study("cpu", "published", {}).configs) == pytest.approx(
        (hours, 0), rel=0.2
    )


def test_a_gpus_estimate_follows_the_benchmark_and_then_the_readers_own_runs(tmp_path):
    config, store, gpu = realisation_config("paper", portion=5), Store(tmp_path), benchmark("gpu")
    training, writing = gpu["training"]["fp32"], gpu["decoding"]["ours"]
    seconds = 20 * 216 * training["seconds"] / training["rows"]
    seconds += (799 + 237) * writing["seconds"] / writing["texts"]

    def estimate(slots=1):
        return 3600 * Estimator("published", CARD, store).estimate([config], lambda _: slots).hours

    assert (estimate(), estimate(5)) == pytest.approx((seconds, seconds / 3))
    timed = {"timings": {"training": 4304, "decoding": 30}}
    for seed, card in enumerate([CARD | {"gpu": "Another"}, CARD], 2):
        assert estimate() == pytest.approx(seconds)
        whole = replace(config, portion=100, seed=seed)
        store.put(made_up(whole, **timed, provenance={"hardware": card}))
    assert (estimate(), estimate(5)) == pytest.approx((216 + 30, (216 + 30) / 5))


def test_a_model_that_was_never_timed_is_left_out_of_the_estimate(cli, tmp_path):
    result = cli("study", "--dry-run", "-p", "model", "any/other", "--results", tmp_path)
    assert "the estimate leaves out 4 run(s)" in result.stderr


@pytest.mark.parametrize(
    ("changes", "slots"),
    [
        ({}, 5),
        ({"gpu": 79 * GIB}, 3),
        ({"gpu": 23 * GIB}, 1),
        ({"memory": 40 * GIB}, 2),
        ({"disk": 50 * GIB}, 2),
        ({"cores": 4}, 4),
        ({"gpu": 0}, 1),
    ],
)
def test_by_default_a_card_takes_as_many_runs_of_t5_large_as_fit(monkeypatch, changes, slots):
    for module in (capacity, disk):
        monkeypatch.setattr(module, "checkpoint_bytes", lambda _: 4 * 737_668_096)
    roomy = Capacity(gpu=139 * GIB, memory=500 * GIB, disk=900 * GIB, cores=16)._replace(**changes)
    assert roomy.slots_for(realisation_config("paper")) == slots
    assert roomy.slots_for(realisation_config("paper"), asked=7) == 7


def test_a_system_that_a_new_process_would_not_know_has_its_device_to_itself(monkeypatch):
    monkeypatch.setitem(REGISTRY, "chance", replace(REGISTRY["chance"], factory=lambda _: None))
    assert Capacity().slots_for(structuring_config("cpu", system="chance"), asked=4) == 1
