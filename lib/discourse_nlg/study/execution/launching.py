"""A study from start to end: what is missing, whether it should start, and where it runs."""

from collections.abc import Callable, Sequence

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.study.execution.disk import check_disk
from discourse_nlg.study.execution.running import (
    WORKER_WAIT_MINUTES,
    clear_leftovers,
    report_progress,
    run_here,
)
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.store import Store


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
