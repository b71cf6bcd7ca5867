"""Real processes, killed for real. They fork from one that has imported torch, to start quickly."""

import multiprocessing
import os
import random
import signal
import time
from contextlib import suppress
from dataclasses import asdict

import psutil
import pytest
from distributed import Client, LocalCluster

from discourse_nlg.study.execution import processes
from discourse_nlg.study.store import Store

RUNS = 8
# As text, because a child process cannot import a function from this file.
COMMAND = "from discourse_nlg.cli import main; main(arguments)"
DEADLINE_SECONDS = 300  # Only so that a hang ends.


@pytest.fixture(scope="module")
def start(tiny_settings, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
        patch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("OMP_NUM_THREADS", "1")
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(
            ["discourse_nlg.realisation.systems.decoding", "discourse_nlg.cli"]
        )
        words = ["study", "--profile", "cpu", "--corpus", "builtin"]
        words += ["--only", "portion=1", "--only", "seed=1"]
        for name, value in (tiny_settings | {"epochs": 8, "dropout": 0.1}).items():
            words += ["-p", name, str(value)]

        def start(results, *more):
            arguments = [*words, "--results", str(results), *more]
            process = context.Process(target=exec, args=[COMMAND, {"arguments": arguments}])
            process.start()
            return process

        yield start


@pytest.fixture(scope="module")
def unbroken(start, tmp_path_factory):
    results = tmp_path_factory.mktemp("unbroken")
    finish(start(results))
    runs = stored(results)
    assert len(runs) == RUNS
    return runs


def finish(process):
    process.join(DEADLINE_SECONDS)
    process.kill()
    assert process.exitcode == 0


def stored(results):
    """Every run by name, without its times. Reading a half-written one would raise."""
    runs = {run.key.name: asdict(run) for run in Store(results).runs("realisation")}
    for run in runs.values():
        del run["timings"], run["provenance"]
        for epoch in run["curve"]:
            del epoch["seconds"]
    return runs


def wait_until(condition):
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def appears(folder, pattern):
    """A condition: a file of this pattern is there that was not, or has been written again."""

    def seen():
        try:
            return {(path, path.stat().st_mtime_ns) for path in folder.glob(pattern)}
        except FileNotFoundError:
            return set()

    before = seen()
    return lambda: seen() - before


@pytest.mark.slow
def test_ten_kills_lose_no_run_and_change_no_result(start, unbroken, tmp_path):
    moments = [
        ".work/*.lock",  # A run is starting.
        ".work/**/*checkpoint.*",  # An epoch is being saved.
        ".work/**/config.json",  # The model is being saved.
        ".work/*/models/*",  # It is about to decode.
        "runs/*/*",  # A run has just been stored.
    ]
    rng, kept = random.Random(0), {}
    for attempt, moment in enumerate(moments * 2):
        reached = appears(tmp_path, moment)
        process = start(tmp_path)
        wait_until(reached)
        time.sleep(rng.uniform(0, 0.05) if attempt >= len(moments) else 0)
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        now = stored(tmp_path)
        assert kept.items() <= now.items() <= unbroken.items()
        kept = now
    assert 0 < len(kept) < RUNS
    finish(start(tmp_path))
    assert stored(tmp_path) == unbroken
    assert {path.suffix for path in (tmp_path / ".work").iterdir()} <= {".lock"}


@pytest.mark.slow
def test_two_studies_share_one_folder(start, unbroken, tmp_path):
    for process in [start(tmp_path), start(tmp_path)]:
        finish(process)
    assert stored(tmp_path) == unbroken


def in_slots(parent):
    """The processes below `parent` that are making a run."""
    found = []
    for child in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.Error):  # It has just ended.
            found += [child] if child.cmdline()[-1:] == [processes.__name__] else []
    return found


@pytest.mark.slow
def test_two_slots_give_the_same_runs_as_one_and_survive_kills(start, unbroken, tmp_path):
    words = ["--slots", "2", "--only", "shots=few"]
    study = start(tmp_path, *words)
    wait_until(appears(tmp_path, ".work/**/*checkpoint.*"))
    running = in_slots(study.pid)
    assert len(running) == 2
    study.kill()  # Its runs must not outlive it.
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in running))
    assert not stored(tmp_path)

    study = start(tmp_path, *words)
    wait_until(lambda: in_slots(study.pid))
    in_slots(study.pid)[0].kill()  # As for want of memory. The other runs go on.
    study.join(DEADLINE_SECONDS)
    assert (study.exitcode, len(stored(tmp_path))) == (1, 3)

    finish(start(tmp_path, *words))
    assert stored(tmp_path) == {name: run for name, run in unbroken.items() if "-few-" in name}


@pytest.mark.slow
def test_a_worker_of_one_thread_fills_two_slots(start, unbroken, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        words = ["--scheduler", cluster.scheduler_address, "--only", "variant=rstt2t"]
        study = start(tmp_path, *words, "--slots", "2")
        wait_until(lambda: len(in_slots(os.getpid())) == 2 or not study.is_alive())
        assert study.is_alive()
        finish(study)
    assert stored(tmp_path) == {name: run for name, run in unbroken.items() if "rstt2t" in name}


@pytest.mark.slow
def test_a_cluster_survives_the_death_of_a_worker(start, unbroken, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        workers = client.run(os.getpid)
        study = start(tmp_path, "--scheduler", cluster.scheduler_address, "--keep-models")
        wait_until(appears(tmp_path, "runs/*/*"))
        wait_until(lambda: all(len(tasks) == 1 for tasks in client.processing().values()))
        os.kill(workers.popitem()[1], signal.SIGKILL)
        finish(study)
    assert stored(tmp_path) == unbroken
    assert {path.parent.name for path in tmp_path.glob("models/*/*.safetensors")} == set(unbroken)


@pytest.mark.slow
@pytest.mark.parametrize("minutes", [0, 0.001])
def test_a_study_does_not_wait_for_ever_for_a_worker(cli, tmp_path, minutes):
    words = ["study", "--corpus", "builtin", "--only", "system=chance", "--results", tmp_path]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        result = cli(*words, "--scheduler", cluster.scheduler_address, "--worker-wait", minutes)
    assert result.exit_code == 1
    assert f"has had no worker for {minutes} minutes" in result.stderr
