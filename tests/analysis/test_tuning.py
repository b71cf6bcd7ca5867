from dataclasses import replace

import pytest

from discourse_nlg.experiments.runs.benchmark_trials import benchmark_trial_jobs
from discourse_nlg.experiments.runs.tuning import TRIALS, TUNED_SYSTEMS, TUNING, trial_runs
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.grids.structuring import structuring_config


def test_every_trial_is_stored_and_none_has_seen_a_test_set():
    runs = list(TUNING.runs("structuring"))
    assert [len(trial_runs(system)) for system in TUNED_SYSTEMS] == [len(TRIALS)] * 2
    on_benchmarks = benchmark_trial_jobs("planning") + benchmark_trial_jobs("ordering")
    assert len(runs) == 2 * len(TRIALS) + len(on_benchmarks)
    assert {name for run in runs for name in run.scores} == {"dev_short"}


@pytest.mark.parametrize("system", TUNED_SYSTEMS)
def test_the_study_uses_the_settings_of_the_best_trial_which_the_table_marks(system, helpers):
    runs = trial_runs(system)
    scores = [run.scores["dev_short"]["blocked_tau"] for run in runs]
    best = scores.index(max(scores))
    tried = StructuringConfig(**runs[best].key.config)
    assert structuring_config("cpu", system=system) == replace(tried, held_out="test")
    rows = helpers("structuring_results").trials_table().loc[SYSTEMS[system]]
    assert [name.split()[0] for name in rows.index if "chosen" in name] == [str(best + 1)]


@pytest.mark.parametrize(
    ("kind", "system", "metric"),
    [
        *(("planning", system, "order") for system in ("pointer", "depstructurer", "pairwise")),
        ("ordering", "pairwise", "tau"),
    ],
)
def test_a_structurer_has_the_settings_of_its_best_trial_on_a_benchmark(kind, system, metric):
    stored = {StructuringConfig(**run.key.config): run for run in TUNING.runs("structuring")}
    tried = [job.config for job in benchmark_trial_jobs(kind) if job.config.system == system]
    best = max(tried, key=lambda config: stored[config].scores["dev_short"][metric])
    chosen = structuring_config("cpu", treebank=best.treebank, system=system)
    assert chosen == replace(best, held_out="test")
