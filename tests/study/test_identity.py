"""New settings, and settings that a system never reads, leave its stored runs in place."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, fields, replace

import pytest

from discourse_nlg.common.locations import PROJECT_ROOT, STORED_RESULTS
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.systems.registry import REGISTRY
from discourse_nlg.study.jobs.structuring import StructuringJob, study_runs
from discourse_nlg.study.store import Store

SMALL = {"treebank": "builtin", "train_documents": 4, "dev_documents": 2, "short_documents": 2}
COUNT_RUNS = """
import json, sys
from discourse_nlg.experiments.runs.t5_large import large_jobs
from discourse_nlg.study.grids.expansion import Study
from discourse_nlg.analysis import realisation_results, weather_results, webnlg_runs
from discourse_nlg.study.store import Store
from discourse_nlg.study.jobs.structuring import study_runs

store, jobs = Store(sys.argv[1]), Study("cpu", "published", {}).jobs
jobs += Study("cpu", "weather", {}).jobs + Study("cpu", "webnlg", {}).jobs
jobs += Study("cpu", "published", {}, ["treebank=neurips"]).jobs + large_jobs()
tables = [results(store, "cpu").all_runs for results in (realisation_results, weather_results)]
tables += [*study_runs(store, "cpu").values(), *study_runs(store, "cpu", True).values()]
tables += [runs.values() for runs in webnlg_runs(store, "cpu").values()]
print(json.dumps({
    "with_dummy": sum(hasattr(job.config, "dummy") for job in jobs) / len(jobs),
    "done": sorted(store.run_folder(job.key).name for job in jobs if job.key in store),
    "in_tables": sorted(store.run_folder(run.key).name for runs in tables for run in runs),
}))
"""


@dataclass(frozen=True)
class WithNewOption(StructuringConfig):
    rotary: bool = False


@pytest.mark.published
def test_a_dummy_field_in_each_configuration_orphans_no_stored_run(tmp_path):
    package = shutil.copytree(PROJECT_ROOT / "lib/discourse_nlg", tmp_path / "discourse_nlg")
    for part in ("realisation", "structuring"):
        path, method = package / part / "config.py", "    def __post_init__"
        path.write_text(path.read_text().replace(method, f"    dummy: int = 7\n\n{method}"))
    printed = subprocess.check_output(
        [sys.executable, "-c", COUNT_RUNS, STORED_RESULTS],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    parts = ("realisation", "structuring")
    stored = sorted(run.name for part in parts for run in STORED_RESULTS.glob(f"runs/{part}/*"))
    assert json.loads(printed) == {"with_dummy": 1, "done": stored, "in_tables": stored}


def test_a_new_option_counts_only_when_it_is_changed_and_read():
    def name(config):
        return StructuringJob("cpu", config).key.name

    for system, unmoved in (("pointer", False), ("chance", True), ("lmd", True)):
        old = name(StructuringConfig(system, **SMALL))
        assert name(WithNewOption(system, **SMALL)) == old
        assert (name(WithNewOption(system, **SMALL, rotary=True)) == old) == unmoved


def test_a_run_is_found_whatever_the_settings_that_it_does_not_read(tmp_path):
    store, config = Store(tmp_path), StructuringConfig("chance", treebank="builtin", width=64)
    run = StructuringJob("paper", config).run(store)
    assert store.get(StructuringJob("paper", replace(config, width=32, beam=1)).key) == run
    assert StructuringJob("paper", replace(config, short_documents=3)).key not in store
    assert list(study_runs(store, "paper").values()) == [[run]]


@pytest.mark.parametrize("system", REGISTRY)
def test_a_system_reads_no_setting_that_its_identity_leaves_out(system, tiny, tmp_path):
    """Every setting left out is changed to a value that no code could compute with."""
    config = tiny(system=system, **SMALL, long_documents=1, epochs=1)
    expected = StructuringJob("cpu", config).run(Store(tmp_path / "plain")).items
    poisoned = replace(config)
    job = StructuringJob("cpu", poisoned)
    assert job.key.config["system"] == system  # The key is made before the poison.
    for setting in fields(config):
        if not REGISTRY[system].depends_on(setting.name):
            object.__setattr__(poisoned, setting.name, "unusable")
    with pytest.MonkeyPatch.context() as patch:  # A saved model's settings are checked on loading.
        patch.setattr("discourse_nlg.structuring.systems.saving.override", lambda *_: poisoned)
        assert job.run(Store(tmp_path / "poisoned")).items == expected
