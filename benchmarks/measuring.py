"""What the benchmarks share: measuring in a fresh process, and storing the figures."""

import json
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.study.provenance import current_provenance
from discourse_nlg.study.store import Record


def in_fresh_process(name: str, work: Callable[..., Record], *arguments: Any) -> Record:
    """``work``'s own figures, and the peak memory of a process that did nothing else."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        figures = pool.submit(_with_peak_memory, work, arguments).result()
    print(f"{name:32}{figures['seconds']:8.1f} s{figures['peak_mb']:7} MB", flush=True)
    return figures


@contextmanager
def stopwatch() -> Iterator[Record]:
    """Time the block."""
    figures: Record = {}
    started = time.perf_counter()
    yield figures
    figures["seconds"] = round(time.perf_counter() - started, 2)


def store_figures(name: str, figures: Record) -> None:
    path = STORED_RESULTS / "benchmarks" / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(figures | {"provenance": current_provenance()}, indent=1) + "\n")


def in_bf16() -> bool:
    return current_provenance()["hardware"]["precision"] == "bf16"


def name_for_precision(name: str) -> str:
    """Keep the figures in fp32 apart, so that they never replace those in bf16."""
    return name if in_bf16() else f"{name}_fp32"


def megabytes(usage: resource.struct_rusage) -> int:
    return round(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def _with_peak_memory(work: Callable[..., Record], arguments: tuple[Any, ...]) -> Record:
    return work(*arguments) | {"peak_mb": megabytes(resource.getrusage(resource.RUSAGE_SELF))}
