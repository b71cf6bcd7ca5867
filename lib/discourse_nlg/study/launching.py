"""A study from start to end: what is missing, whether it should start, and where it runs."""

from collections.abc import Callable, Sequence

from discourse_nlg.common.errors import UserError
from discourse_nlg.study.disk import check_disk
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.running import clear_leftovers, report_progress, run_here
from discourse_nlg.study.store import Store


def run_study(
    jobs: Sequence[Job],
    store: Store,
    keep_models: bool,
    scheduler: str | None,
    confirm: Callable[[str], object],
) -> None:
    """Run the `jobs` that `store` lacks, here or at the address `scheduler`.

    Their weights are stored if `keep_models`. `confirm` asks a question, and raises on a no.
    """
    clear_leftovers(jobs, store)
    pending = [job for job in jobs if job.key not in store]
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

        prepare(find_device().type == "cuda")
        report_progress(run_here(pending, store, keep_models), len(pending))
        return
    try:
        from discourse_nlg.study.cluster import connect, run_on_cluster, worker_gpus
    except ImportError as error:
        raise UserError('--scheduler needs dask: pip install ".[cluster]"') from error
    with connect(scheduler) as client:
        prepare(all(worker_gpus(client).values()))
        report_progress(run_on_cluster(pending, store, keep_models, client), len(pending))
