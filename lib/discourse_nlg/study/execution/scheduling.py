"""Starting each run, in order, as soon as some device has room for it."""

import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from filelock import BaseFileLock, Timeout

from discourse_nlg.study.execution.capacity import Capacity
from discourse_nlg.study.execution.processes import stop_processes
from discourse_nlg.study.execution.running import Outcome, attempt
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.store import Store

_POLL_SECONDS = 0.5  # Nothing tells us of a lock that is let go, or of a worker that joins.


class Devices(Protocol):
    """Where runs can go: this machine's device, or a cluster's."""

    def capacities(self) -> Mapping[str, Capacity]:
        """Return the devices that there are now, by name."""

    def start(self, job: Job, device: str, slots: int) -> Any:
        """Start `job` as one of so many `slots` of the `device`, and return a future."""

    def outcome(self, job: Job, future: Any) -> Outcome:
        """Return how `job` ended. If it succeeded, its run is then stored."""


class _Running(NamedTuple):
    job: Job
    lock: BaseFileLock
    device: str
    share: Fraction  # Of that device.


def scheduled(
    jobs: Sequence[Job], store: Store, devices: Devices, slots: int | None
) -> Iterator[Outcome]:
    """Run `jobs` into `store`, so many `slots` to each of the `devices`, and yield their outcomes.

    With no number of slots, a device takes as many runs as it can hold.
    """
    queue = dict(enumerate(jobs))
    running: dict[Any, _Running] = {}
    while queue or running:
        capacities = devices.capacities()
        for number, job in list(queue.items()):
            used = {d: sum(r.share for r in running.values() if r.device == d) for d in capacities}
            shares = {d: Fraction(1, c.slots_for(job.config, slots)) for d, c in capacities.items()}
            if not (roomy := [device for device in used if used[device] + shares[device] <= 1]):
                break
            try:
                (lock := store.lock(job.key)).acquire(blocking=False)
            except Timeout:  # Another process has it, and may yet fail.
                continue
            del queue[number]
            if job.stored(store):
                lock.release()
                yield Outcome(job)
                continue
            device = min(roomy, key=used.__getitem__)
            future = devices.start(job, device, shares[device].denominator)
            running[future] = _Running(job, lock, device, shares[device])
        time.sleep(_POLL_SECONDS)
        for future in [future for future in running if future.done()]:
            finished = running.pop(future)
            outcome = devices.outcome(finished.job, future)
            finished.lock.release()
            yield outcome


@dataclass
class _ThisMachine:
    store: Store
    keep_models: bool
    capacity: Capacity
    threads: ThreadPoolExecutor  # Each only waits for its run's process.

    def capacities(self) -> Mapping[str, Capacity]:
        return {"here": self.capacity}

    def start(self, job: Job, device: str, slots: int) -> Any:
        return self.threads.submit(attempt, job, self.store, self.keep_models, slots)

    def outcome(self, job: Job, future: Any) -> Outcome:
        return future.result()


def run_in_slots(
    jobs: Sequence[Job], store: Store, keep_models: bool, capacity: Capacity, slots: int | None
) -> Generator[Outcome, None, None]:
    """Run several of `jobs` at once on this machine's device, which has this `capacity`."""
    with ThreadPoolExecutor(len(jobs)) as threads:
        try:
            here = _ThisMachine(store, keep_models, capacity, threads)
            yield from scheduled(jobs, store, here, slots)
        finally:
            stop_processes()
