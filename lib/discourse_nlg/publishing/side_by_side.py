"""Executing the demo's chapters two at a time, since its small models gain little from threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait

from nbformat import NotebookNode

from discourse_nlg.publishing.kernels import kill_kernels

#: Each of these chapters trains, or uses the runs of one before it, so they keep their order.
CHAINS = (
    ("finetuning", "realisation_results", "pipeline"),
    ("structurer", "structurer_errors", "pairwise", "structuring_results"),
)


def threads_each() -> int:
    """Return a chain's share of the threads that one chapter would get, or 0 if too few."""
    import torch  # It knows the cores and OMP_NUM_THREADS, but a build may not need it.

    return torch.get_num_threads() // len(CHAINS)


def side_by_side(
    chapters: Sequence[str], execute: Callable[[str], NotebookNode]
) -> dict[str, NotebookNode]:
    """Return each of `chapters` as `execute` leaves it. The first to fail stops the others."""
    chains = [[name for name in chain if name in chapters] for chain in CHAINS]
    chains += [[name] for name in chapters if not any(name in chain for chain in CHAINS)]

    def in_turn(chain: Sequence[str]) -> dict[str, NotebookNode]:
        return {name: execute(name) for name in chain}

    pool = ThreadPoolExecutor(len(CHAINS))
    futures = [pool.submit(in_turn, chain) for chain in chains]
    executed: dict[str, NotebookNode] = {}
    try:
        for future in as_completed(futures):
            executed |= future.result()
    finally:
        running = [future for future in futures if not future.cancel()]
        while wait(running, timeout=0.1).not_done:  # A kernel may still be starting.
            kill_kernels()
        pool.shutdown()
    return executed
