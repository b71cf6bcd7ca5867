"""A study from start to end: what is missing, whether it should start, and where it runs."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.study.execution.disk import check_disk
from discourse_nlg.study.execution.running import (
    WORKER_WAIT_MINUTES,
    clear_leftovers,
    report_progress,
    run_here,
)
from discourse_nlg.study.grids.expansion import Job, study_jobs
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
        dry_run: Start nothing.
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
    jobs, store = study_jobs(profile, str(corpus), parameters, filters, seeds), Store(folder)
    if not dry_run:
        run_study(jobs, store, keep_models, scheduler, confirm, worker_wait)

    import pandas as pd

    return pd.DataFrame(job_states(jobs, store), columns=["state", "task", "run"])


def job_states(jobs: Sequence[Job], store: Store) -> list[tuple[str, str, str]]:
    """Return whether each of `jobs` is "done" or "pending" in `store`, its task, and its name."""
    states = ("done" if job.stored(store, move=False) else "pending" for job in jobs)
    pairs = zip(states, jobs, strict=True)
    return [(state, job.key.task, store.run_folder(job.key).name) for state, job in pairs]


def run_study(
    jobs: Sequence[Job],
    store: Store,
    keep_models: bool,
    scheduler: str | None,
    confirm: Callable[[str], object],
    worker_wait: float = WORKER_WAIT_MINUTES,
) -> None:
    """Run the `jobs` that `store` lacks, here or at the address `scheduler`.

    Their weights are stored if `keep_models`. `confirm` asks a question, and raises on a no. A
    cluster that has no worker for `worker_wait` minutes is given up.
    """
    done = {job.key.name for job in jobs if job.stored(store)}
    clear_leftovers(jobs, store)
    pending = [job for job in jobs if job.key.name not in done]
    if keep_models:
        _notice_missing_weights([job for job in jobs if job.key.name in done], store)
    if not pending:
        return
    store.root.mkdir(parents=True, exist_ok=True)

    def prepare(has_gpu: bool) -> None:
        if pending[0].profile == "paper" and not has_gpu:
            confirm(
                f"{len(pending)} runs at the paper's size are about to start without a GPU, where "
                "each can take days. Start them?"
            )
        check_disk(pending, store.root, keep_models, trains_here=scheduler is None)

    if scheduler is None:
        from discourse_nlg.common.devices import find_device

        prepare(find_device().type != "cpu")
        report_progress(run_here(pending, store, keep_models), len(pending))
        return
    try:
        from discourse_nlg.study.execution.cluster import connect, run_on_cluster, worker_gpus
    except ImportError as error:
        raise UserError('--scheduler needs dask: pip install ".[cluster]"') from error
    with connect(scheduler, worker_wait) as client:
        prepare(all(worker_gpus(client).values()))
        report_progress(
            run_on_cluster(pending, store, keep_models, client, worker_wait), len(pending)
        )


def _notice_missing_weights(stored: Sequence[Job], store: Store) -> None:
    if bare := [job for job in stored if job.trains and not store.model_folder(job.key).is_dir()]:
        notice(
            f"--keep-models keeps nothing for {len(bare)} run(s) already stored without weights, "
            f"such as {store.run_folder(bare[0].key)}; to train one again, choose another --results"
        )
