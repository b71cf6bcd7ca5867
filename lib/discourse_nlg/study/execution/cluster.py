"""The same runs on dask.distributed. A run's data goes out with it, and its result comes back."""

import contextlib
import pickle
import shutil
import socket
import time
from collections.abc import Iterator, Sequence
from typing import Any

from distributed import Client, Future, Lock, get_worker
from filelock import BaseFileLock, Timeout

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.study.execution.disk import check_worker_disk
from discourse_nlg.study.execution.running import WORKER_WAIT_MINUTES, Outcome
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.store import Run, Store

_POLL_SECONDS = 1  # dask tells a client of no worker that joins or leaves.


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
) -> Iterator[Outcome]:
    """Run `jobs` into `store`, and yield outcomes as they come. Workers may join and leave.

    dask gets only as many runs as can start. Each carries its corpus, and when a worker dies, dask
    blames every run that was waiting on it.
    """
    queue = dict(enumerate(jobs))
    running: dict[Future, tuple[Job, BaseFileLock]] = {}
    while queue or running:
        _await_worker(client, wait)
        gpus = sorted(worker_gpus(client).items())
        workers = list({gpu or address: address for address, gpu in gpus}.values())  # One per GPU.
        for number, job in list(queue.items()):
            if len(running) >= len(workers):
                break
            lock = store.lock(job.key)
            try:
                lock.acquire(blocking=False)
            except Timeout:  # Another process has it, and may yet fail.
                continue
            del queue[number]
            if job.stored(store):
                lock.release()
                yield Outcome(job)
                continue
            # As bytes, or dask would search every row of the corpus for tasks.
            arguments = pickle.dumps(job), keep_models
            future = client.submit(
                _run_on_worker, *arguments, workers=workers, allow_other_workers=True, pure=False
            )
            running[future] = job, lock
        time.sleep(_POLL_SECONDS)
        for future in [future for future in running if future.done()]:
            job, lock = running.pop(future)
            outcome = _collect(future, job, store)
            lock.release()
            yield outcome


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


def _run_on_worker(packed: bytes, keep_models: bool) -> tuple[Run, dict[str, bytes]]:
    job: Any = pickle.loads(packed)  # From the client, as dask's own messages are.
    if vars(job).pop("key") != job.key:
        raise UserError(
            f"the worker on {socket.gethostname()} has another version of the package or the model"
        )
    # Not dask's own folder, which goes with the worker: a restarted worker resumes from here.
    home = Store(cache_folder() / "worker")
    # If a worker dies, dask may hand its run to a worker or a GPU that is busy.
    with Lock(_gpu_identity() or get_worker().address), home.lock(job.key):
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
