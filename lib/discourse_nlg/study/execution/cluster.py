"""The same runs on dask.distributed. A run's data goes out with it, and its result comes back."""

import contextlib
import pickle
import shutil
import socket
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from distributed import Client, Future, Semaphore, get_worker, secede

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.study.execution.capacity import Capacity, free_capacity
from discourse_nlg.study.execution.disk import check_worker_disk
from discourse_nlg.study.execution.processes import run_in_slot
from discourse_nlg.study.execution.running import WORKER_WAIT_MINUTES, Outcome
from discourse_nlg.study.execution.scheduling import scheduled
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.store import Run, Store

_IMPORTING = threading.Lock()  # transformers loads lazily, which fails in two threads at once.


@contextlib.contextmanager
def connect(address: str, wait: float = WORKER_WAIT_MINUTES) -> Iterator[Client]:
    """Yield a client of the cluster at `address`, once a worker joins within `wait` minutes."""
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"no dask scheduler answers at {address}: {error}") from error
    with client:
        _await_worker(client, wait)
        yield client


def _await_worker(client: Client, minutes: float) -> None:
    if client.nthreads():
        return
    notice(f"waiting up to {minutes:g} minutes for a worker to join the cluster")
    try:
        client.wait_for_workers(1, timeout=max(60 * minutes, 0.01))  # To dask, 0 means for ever.
    except TimeoutError:
        raise UserError(
            f"the cluster has had no worker for {minutes:g} minutes (--worker-wait); the "
            "finished runs are stored, and the same command resumes the study"
        ) from None


def worker_gpus(client: Client) -> dict[str, str | None]:
    """Return the GPU, or None, that each worker would use. One that has just died is left out."""
    answers = client.run(_gpu_identity, on_error="return")
    for address, answer in answers.items():
        if isinstance(answer, Exception) and not isinstance(answer, OSError):
            raise UserError(f"the worker at {address} cannot run this package: {answer!r}")
    return {address: gpu for address, gpu in answers.items() if not isinstance(gpu, Exception)}


def run_on_cluster(
    jobs: Sequence[Job],
    store: Store,
    keep_models: bool,
    client: Client,
    wait: float = WORKER_WAIT_MINUTES,
    slots: int | None = None,
) -> Iterator[Outcome]:
    """Run `jobs` into `store`, and yield outcomes as they come. Workers may join and leave.

    dask gets only as many runs as can start. Each carries its corpus, and when a worker dies, dask
    blames every run that was waiting on it.
    """
    return scheduled(jobs, store, _Cluster(client, store, keep_models, wait), slots)


@dataclass
class _Cluster:
    """Its devices are its GPUs, and its workers that have none."""

    client: Client
    store: Store
    keep_models: bool
    wait: float
    workers: dict[str, str] = field(default_factory=dict)  # By device, the one that serves it.
    known: dict[str, Capacity] = field(default_factory=dict)  # Before it had any run of ours.

    def capacities(self) -> dict[str, Capacity]:
        _await_worker(self.client, self.wait)
        gpus = sorted(worker_gpus(self.client).items())
        self.workers = {gpu or address: address for address, gpu in gpus}
        for address, gpu in gpus:
            if gpu and gpu not in self.known:
                with contextlib.suppress(OSError):  # It has just died.
                    self.known[gpu] = self.client.run(_capacity, workers=[address])[address]
        return {device: self.known.get(device, Capacity()) for device in self.workers}

    def start(self, job: Job, device: str, slots: int) -> Future:
        # As bytes, or dask would search every row of the corpus for tasks.
        arguments = pickle.dumps(job), self.keep_models, slots
        place = {"workers": [self.workers[device]], "allow_other_workers": True}
        return self.client.submit(_run_on_worker, *arguments, **place, pure=False)

    def outcome(self, job: Job, future: Future) -> Outcome:
        try:
            run, files = future.result()
            if files:
                draft = self.store.new_draft(job.key)
                for name, content in files.items():
                    (draft / name).write_bytes(content)
                self.store.publish(draft, self.store.model_folder(job.key))
            self.store.put(run)
        except Exception as error:  # Whatever stops one run, the others should go on.
            return Outcome(job, error)
        finally:
            future.release()
        return Outcome(job)


def _capacity() -> Capacity:
    return free_capacity(cache_folder())


def _run_on_worker(packed: bytes, keep_models: bool, slots: int) -> tuple[Run, dict[str, bytes]]:
    # Not dask's own folder, which goes with the worker: a restarted worker resumes from here.
    home = Store(cache_folder() / "worker")
    with _IMPORTING:
        job: Any = pickle.loads(packed)  # From the client, as dask's own messages are.
        if vars(job).pop("key") != job.key:
            raise UserError(
                f"the worker on {socket.gethostname()} has another version of the package or the "
                "model"
            )
        home.root.mkdir(parents=True, exist_ok=True)
        check_worker_disk(job, home.root)
    # If a worker dies, dask may hand its run to a worker or a GPU that is busy.
    room = Semaphore(slots, f"{_gpu_identity() or get_worker().address} {slots}")
    if slots > 1:
        secede()  # This thread only waits for a process, so the worker can start another run.
    with room, home.lock(job.key):
        scratch = Store(home.work_folder(job.key))
        run = run_in_slot(job, scratch, slots)
        kept = scratch.model_folder(job.key).glob("*") if keep_models else ()
        files = {path.name: path.read_bytes() for path in kept}
        shutil.rmtree(scratch.root)
    return run, files


def _gpu_identity() -> str | None:
    import torch

    from discourse_nlg.common.devices import find_device

    if (device := find_device()).type == "cuda":
        return str(torch.cuda.get_device_properties(device).uuid)
    return f"{socket.gethostname()} mps" if device.type == "mps" else None
