"""The same runs on dask.distributed. A run's data goes out with it, and its result comes back."""

import contextlib
import pickle
import shutil
import socket
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from distributed import Client, Future
from filelock import BaseFileLock, Timeout

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.study.execution.disk import check_worker_disk
from discourse_nlg.study.execution.running import WORKER_WAIT_MINUTES, Outcome
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.store import Run, Store

_POLL_SECONDS = 0.2
# In a worker. If another worker dies, dask may hand its run to one that is busy.
_ONE_RUN_AT_A_TIME = threading.Lock()

ModelFiles = dict[str, bytes]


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
    deadline = time.monotonic() + 60 * minutes
    while not client.nthreads():
        if time.monotonic() >= deadline:
            raise UserError(
                f"the cluster has had no worker for {minutes:g} minutes (--worker-wait); the "
                "finished runs are stored, and the same command resumes the study"
            )
        time.sleep(_POLL_SECONDS)


def worker_gpus(client: Client, workers: Sequence[str] | None = None) -> dict[str, str | None]:
    """Return the GPU, or None, that each of the `workers` of `client` would use.

    A worker that has just died is left out.
    """
    answers = client.run(_gpu_identity, workers=workers, on_error="return")
    for address, answer in answers.items():
        if isinstance(answer, Exception) and not isinstance(answer, OSError):
            raise UserError(f"the worker at {address} cannot run this package: {answer!r}")
    return {address: gpu for address, gpu in answers.items() if not isinstance(gpu, Exception)}


def free_workers(gpus: Mapping[str, str | None], busy: set[str]) -> list[str]:
    """Return workers that are not `busy`, and that by `gpus` share a GPU with no other in use."""
    taken, free = {gpus.get(address) for address in busy}, []
    for address, gpu in gpus.items():
        if address not in busy and (gpu is None or gpu not in taken):
            taken.add(gpu)
            free.append(address)
    return free


def run_on_cluster(
    jobs: Sequence[Job],
    store: Store,
    keep_models: bool,
    client: Client,
    wait: float = WORKER_WAIT_MINUTES,
) -> Iterator[Outcome]:
    """Give each idle worker of `client` one of `jobs`, and yield the outcomes as they come.

    Workers may join and leave at any time, and are awaited for `wait` minutes.
    Runs go to `store`, with their weights if `keep_models`.
    """
    queue, gpus = deque(jobs), worker_gpus(client)
    running: dict[Future, tuple[Job, str, BaseFileLock]] = {}
    while queue or running:
        processing = client.processing()
        gpus = {address: gpu for address, gpu in gpus.items() if address in processing}
        if joined := [address for address in processing if address not in gpus]:
            gpus |= worker_gpus(client, joined)
        busy = {address for address, tasks in processing.items() if tasks}
        busy |= {address for _, address, _ in running.values()}
        for address in free_workers(gpus, busy)[: len(queue)]:
            job = queue.popleft()
            lock = store.lock(job.key)
            try:
                lock.acquire(blocking=False)
            except Timeout:  # Another process has it, and may yet fail.
                queue.append(job)
                continue
            if job.stored(store):
                lock.release()
                yield Outcome(job)
                continue
            # As bytes, or dask would search every row of the corpus for tasks.
            arguments = pickle.dumps(job), keep_models
            future = client.submit(
                _run_on_worker, *arguments, workers=[address], allow_other_workers=True, pure=False
            )
            running[future] = job, address, lock
        for future in [future for future in running if future.done()]:
            job, _, lock = running.pop(future)
            outcome = _collect(future, job, store)
            lock.release()
            yield outcome
        if queue or running:
            _await_worker(client, wait)
        time.sleep(_POLL_SECONDS)


def _collect(future: Future, job: Job, store: Store) -> Outcome:
    try:
        run, files = future.result()
        if files:
            draft = store.new_draft(job.key)
            for name, content in files.items():
                (draft / name).write_bytes(content)
            store.publish(draft, store.model_folder(job.key))
        store.put(run)
    except Exception as error:  # Whatever stops one run, the others should go on.
        return Outcome(job, error)
    finally:
        future.release()
    return Outcome(job)


def _run_on_worker(packed: bytes, keep_models: bool) -> tuple[Run, ModelFiles]:
    job: Any = pickle.loads(packed)  # From the client, as dask's own messages are.
    if vars(job).pop("key") != job.key:
        raise UserError(
            f"the worker on {socket.gethostname()} has another version of the package or the model"
        )
    # Not dask's own folder, which goes with the worker: a restarted worker resumes from here.
    home = Store(cache_folder() / "worker")
    with _ONE_RUN_AT_A_TIME, home.lock(job.key):
        check_worker_disk(job, home.root)
        scratch = Store(home.work_folder(job.key))
        run = job.run(scratch)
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
