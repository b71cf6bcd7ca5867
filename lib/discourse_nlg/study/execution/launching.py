"""A study from start to end: what is missing, whether it should start, and where it runs."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.study.execution.capacity import free_capacity
from discourse_nlg.study.execution.disk import check_disk
from discourse_nlg.study.execution.listing import run_states
from discourse_nlg.study.execution.running import (
    WORKER_WAIT_MINUTES,
    clear_leftovers,
    report_progress,
    run_here,
)
from discourse_nlg.study.execution.scheduling import run_in_slots
from discourse_nlg.study.grids.expansion import Job, Study
from discourse_nlg.study.store import Store

if TYPE_CHECKING:
    import pandas as pd


def run_profile(
    profile: str = "demo",
    corpus: str = "auto",
    *,
    only: str | Sequence[str] = (),
    seeds: int | None = None,
    folder: str | os.PathLike[str] = "results",
    keep_models: bool = False,
    scheduler: str | None = None,
    worker_wait: float = WORKER_WAIT_MINUTES,
    yes: bool = False,
    dry_run: bool = False,
    claims: bool = False,
    slots: int | None = None,
    **parameters: object,
) -> "pd.DataFrame":
    """Run those of a profile's runs that are not yet stored. `dn.study(…)` calls this.

    Args:
        profile: "demo", "cpu" or "paper".
        corpus: "published", which "auto" also means here, "builtin", "weather", "webnlg" or your
            own folder.
        only: Filters such as "variant=rstt2t" or "part=structuring".
        seeds: How many seeds each cell gets, in place of the profile's numbers.
        folder: The results folder.
        keep_models: Keep each run's weights, under `models` in that folder.
        scheduler: The address of a dask cluster to run on.
        worker_wait: The minutes after which a cluster with no worker is given up.
        yes: Start the paper profile even without a GPU.
        dry_run: Start nothing, and download no corpus.
        claims: Only the runs that the papers' verdicts need, a whole claim at a time.
        slots: How many runs go at once on each device. By default, as many as a GPU holds, and
            one on a CPU.
        parameters: Settings of either part, such as `model` or `portion`.

    Returns:
        A row for each run, with its `state`, "done" or "pending", its `task` and its name in `run`.

    >>> import discourse_nlg as dn
    >>> dn.study(corpus="builtin", only="system=template", folder="runs")[["state", "task"]]
      state         task
    0  done  realisation
    1  done  realisation
    """

    def confirm(question: str) -> None:
        if not yes:
            raise UserError(f"{question} Give yes=True if so.")

    filters = [only] if isinstance(only, str) else only
    study, store = Study(profile, str(corpus), parameters, filters, seeds, claims), Store(folder)
    if not dry_run:
        run_study(study.jobs, store, keep_models, scheduler, confirm, worker_wait, slots)

    import pandas as pd

    return pd.DataFrame(run_states(study, store))


def run_study(
    jobs: Sequence[Job],
    store: Store,
    keep_models: bool,
    scheduler: str | None,
    confirm: Callable[[str], object],
    worker_wait: float = WORKER_WAIT_MINUTES,
    slots: int | None = None,
) -> None:
    """Run the `jobs` that `store` lacks, here or at the address `scheduler`.

    Their weights are stored if `keep_models`. `confirm` asks a question, and raises on a no. A
    cluster that has no worker for `worker_wait` minutes is given up. A device takes so many
    `slots` at once, or else as many runs as it holds.
    """
    if slots is not None and slots < 1:
        raise UserError(f"--slots takes a number from 1, not {slots}")
    done = {job.key.name for job in jobs if job.stored(store)}
    clear_leftovers(jobs, store)
    pending = [job for job in jobs if job.key.name not in done]
    if keep_models:
        _notice_missing_weights([job for job in jobs if job.key.name in done], store)
    if not pending:
        return
    store.root.mkdir(parents=True, exist_ok=True)

    def prepare(has_gpu: bool, at_once: list[int]) -> None:
        if pending[0].profile == "paper" and not has_gpu:
            confirm(
                f"{len(pending)} runs at the paper's size are about to start without a GPU, where "
                "each can take days. Start them?"
            )
        check_disk(pending, store.root, keep_models, at_once)

    if scheduler is None:
        from discourse_nlg.common.devices import find_device

        capacity = free_capacity(store.root)
        at_once = [min(len(pending), capacity.slots_for(job.config, slots)) for job in pending]
        prepare(find_device().type != "cpu", at_once)
        if slots and min(at_once) < min(slots, len(pending)):
            notice("a run with a system or a checker of your own shares its device with no other")
        if max(at_once) == 1:
            outcomes = run_here(pending, store, keep_models)
        else:
            outcomes = run_in_slots(pending, store, keep_models, capacity, slots)
        with closing(outcomes):  # So that an error stops the runs that are under way.
            report_progress(outcomes, len(pending))
        return
    try:
        from discourse_nlg.study.execution.cluster import connect, run_on_cluster, worker_gpus
    except ImportError as error:
        raise UserError('--scheduler needs dask: pip install -e ".[cluster]"') from error
    with connect(scheduler, worker_wait) as client:
        prepare(all(worker_gpus(client).values()), [0] * len(pending))
        report_progress(
            run_on_cluster(pending, store, keep_models, client, worker_wait, slots), len(pending)
        )


def _notice_missing_weights(stored: Sequence[Job], store: Store) -> None:
    if bare := [job for job in stored if job.trains and not store.model_folder(job.key).is_dir()]:
        notice(
            f"--keep-models keeps nothing for {len(bare)} run(s) already stored without weights, "
            f"such as {store.run_folder(bare[0].key)}; to train one again, choose another --results"
        )
