"""Where and when runs start. The workers are threads of this process, so they can be watched."""

import shutil
import threading

import pytest
from distributed import Client, LocalCluster, get_worker

from discourse_nlg.study.execution import cluster
from discourse_nlg.study.grids.expansion import Study
from discourse_nlg.study.store import Store

pytestmark = pytest.mark.slow
DEADLINE_SECONDS = 120  # Only so that a hang ends.


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path / "cache"))
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=1, threads_per_worker=2, processes=False, memory_limit=0, **options
        ) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def jobs():
    settings = [{"seed": seed, "short_documents": 2} for seed in (1, 2)]
    return [Study("cpu", "builtin", each, ["system=chance"]).jobs[0] for each in settings]


@pytest.fixture
def run_all(client, jobs, tmp_path, monkeypatch):
    def run_all(on_start):
        run, store = type(jobs[0]).run, Store(tmp_path / "results")
        monkeypatch.setattr(type(jobs[0]), "run", lambda *both: (on_start(), run(*both))[1])
        outcomes = list(cluster.run_on_cluster(jobs, store, False, client))
        assert [outcome.error for outcome in outcomes] == [None, None]
        assert all(job.key in store for job in jobs)

    return run_all


def test_a_worker_that_joins_starts_a_run_while_another_is_running(client, run_all):
    both, used = threading.Barrier(2, timeout=DEADLINE_SECONDS), set()

    def on_start():
        used.add(get_worker().address)
        client.cluster.scale(2)
        both.wait()

    run_all(on_start)
    assert len(used) == 2


def test_runs_go_to_different_gpus(client, run_all, monkeypatch):
    client.cluster.scale(4)
    client.wait_for_workers(4)
    gpus = dict(zip(sorted(client.nthreads()), ["gpu0", "gpu0", "gpu0", "gpu1"], strict=True))
    monkeypatch.setattr(cluster, "worker_gpus", lambda _: gpus)
    monkeypatch.setattr(cluster, "_gpu_identity", lambda: gpus[get_worker().address])
    both, used = threading.Barrier(2, timeout=DEADLINE_SECONDS), set()
    run_all(lambda: (used.add(cluster._gpu_identity()), both.wait()))
    assert used == {"gpu0", "gpu1"}


@pytest.mark.parametrize(("workers", "gpu"), [(1, None), (2, "gpu0")])
def test_a_run_waits_if_dask_hands_it_to_a_busy_place(client, run_all, monkeypatch, workers, gpu):
    client.cluster.scale(workers)
    client.wait_for_workers(workers)
    # As if the workers that both runs were meant for had died.
    gone = {"tcp://127.0.0.1:1": None, "tcp://127.0.0.1:2": None}
    monkeypatch.setattr(cluster, "worker_gpus", lambda _: gone)
    monkeypatch.setattr(cluster, "_gpu_identity", lambda: gpu)
    both = threading.Barrier(2, timeout=2)

    def on_start():
        with pytest.raises(threading.BrokenBarrierError):
            both.wait()

    run_all(on_start)


def test_a_run_that_another_process_holds_is_left_until_it_lets_go(client, jobs, tmp_path):
    store = Store(tmp_path / "results")
    outcomes = cluster.run_on_cluster(jobs, store, False, client)
    with store.lock(jobs[0].key):
        assert next(outcomes).job is jobs[1]
    assert [(outcome.job, outcome.error) for outcome in outcomes] == [(jobs[0], None)]


def test_a_worker_checks_its_disk_before_it_trains(client, tiny_settings, tmp_path, monkeypatch):
    jobs = Study("demo", "builtin", tiny_settings, ["variant=rstt2t"]).jobs[:1]
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    (outcome,) = cluster.run_on_cluster(jobs, Store(tmp_path / "results"), False, client)
    assert "set DISCOURSE_NLG_CACHE to a larger disk" in outcome.cause
