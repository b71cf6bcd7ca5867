"""Running a study's missing runs, so that an interruption or a failure loses none that finished."""

import shutil
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from filelock import Timeout

from discourse_nlg.common.errors import UserError, cause_of, notice
from discourse_nlg.common.files import is_disk_full
from discourse_nlg.study.execution.processes import run_in_slot
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.store import Store

#: How long a study waits while its cluster has no worker.
WORKER_WAIT_MINUTES = 120.0


@dataclass(frozen=True)
class Outcome:
    """How a job ended: with the error that stopped it, or with none."""

    job: Job
    error: BaseException | None = None

    @property
    def cause(self) -> str:
        """The error in a line."""
        return cause_of(self.error) if self.error else ""


def run_here(
    jobs: Sequence[Job], store: Store, keep_models: bool
) -> Generator[Outcome, None, None]:
    """Run `jobs` one at a time. Those that another process holds are waited for at the end."""
    held = []
    for job in jobs:
        try:
            with store.lock(job.key).acquire(blocking=False):
                outcome = attempt(job, store, keep_models)
        except Timeout:
            held.append(job)
        else:
            yield outcome
    for job in held:
        if job.key not in store:
            notice(f"waiting for another process, which is running {job.key.label}")
        with store.lock(job.key):
            outcome = attempt(job, store, keep_models)
        yield outcome


def attempt(job: Job, store: Store, keep_models: bool, slots: int = 1) -> Outcome:
    """Run `job` into `store`, as one of so many `slots`. The caller holds its lock."""
    if job.stored(store):
        return Outcome(job)
    # Weights are made inside the work folder, which goes when the run is stored. So the study
    # never has to delete from models/, which holds what somebody asked to keep.
    scratch = Store(store.work_folder(job.key))
    try:
        if store.model_folder(job.key).is_dir():  # Its weights were kept, so it only decodes.
            run_in_slot(job, store, slots)
            return Outcome(job)
        run = run_in_slot(job, scratch, slots)
        if keep_models and scratch.model_folder(job.key).is_dir():
            store.publish(scratch.model_folder(job.key), store.model_folder(job.key))
        store.put(run)
    except Exception as error:  # Whatever stops one run, the others should go on.
        return Outcome(job, error.with_traceback(None))  # A traceback would hold the model.
    return Outcome(job)


def clear_leftovers(jobs: Sequence[Job], store: Store) -> None:
    """Remove the work folders of `jobs` that reached `store` just before their process died."""
    for job in jobs:
        if job.key in store:
            shutil.rmtree(store.work_folder(job.key), ignore_errors=True)


def report_progress(outcomes: Iterator[Outcome], total: int) -> None:
    """Report each of the `total` `outcomes` as it comes, and all failures at the end."""
    started, failures = time.monotonic(), []
    for done, outcome in enumerate(outcomes, 1):
        left = timedelta(seconds=round((time.monotonic() - started) / done * (total - done)))
        if outcome.error is not None and is_disk_full(outcome.error):  # So would the rest fail.
            raise outcome.error
        state = "stored" if outcome.error is None else f"FAILED ({outcome.cause})"
        label = outcome.job.key.label
        print(f"[{done}/{total}] {label}: {state}; about {left} left", file=sys.stderr, flush=True)
        if outcome.error is not None:
            failures.append(f"  {label}: {outcome.cause}")
    if failures:
        raise UserError(
            f"{len(failures)} of {total} runs failed; the same command tries them again:\n"
            + "\n".join(failures)
        )
