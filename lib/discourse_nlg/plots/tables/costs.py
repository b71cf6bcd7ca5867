"""What the profiles cost, from the figures that the benchmarks store."""

import json

import pandas as pd

from discourse_nlg.analysis.figures import corpus_figures
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.config import planned_epochs
from discourse_nlg.realisation.corpora.sampling import portion_size
from discourse_nlg.study.grids.realisation import realisation_grid
from discourse_nlg.study.store import Record


def benchmark(name: str) -> Record:
    """Return the stored figures of the benchmark with this `name`."""
    return json.loads((STORED_RESULTS / "benchmarks" / f"{name}.json").read_text(encoding="utf-8"))


def benchmarks_by_precision(name: str) -> dict[str, Record]:
    """Return the stored figures of the benchmark with this `name`, by the precision it ran in."""
    paths = sorted(STORED_RESULTS.glob(f"benchmarks/{name}*.json"))
    stored = [benchmark(path.stem) for path in paths]
    return {figures["provenance"]["hardware"]["precision"]: figures for figures in stored}


def machine(figures: Record) -> str:
    """Return the hardware and precision on which a benchmark's `figures` were measured."""
    hardware = figures["provenance"]["hardware"]
    threads = "one thread" if hardware["threads"] == 1 else f"{hardware['threads']} threads"
    device = hardware["gpu"] or f"{hardware['processor']}, {threads}"
    return f"{device}, {hardware['precision']}"


def cost_table(rows: dict[str, Record], against: str | None = None) -> pd.DataFrame:
    """Return the time and peak memory of `rows`, and their speed relative to row `against`."""
    measured = pd.DataFrame.from_dict(rows, orient="index")
    table = pd.DataFrame(
        {
            "Seconds": measured["seconds"].round().astype(int),
            "Peak memory (GB)": (measured["peak_mb"] / 1024).round(1),
        }
    )
    if against:
        table["Speed"] = (rows[against]["seconds"] / measured["seconds"]).map("{:.1f}×".format)
    return table


def whole_run(stages: Record) -> Record:
    """Return the total time and the peak memory of a run's `stages`."""
    return {
        "seconds": sum(stage["seconds"] for stage in stages.values()),
        "peak_mb": max(stage["peak_mb"] for stage in stages.values()),
    }


def grid_size(profile: str, epochs: int | None = None) -> tuple[int, int]:
    """A profile's Part I runs, and the rows that they train on in all, leaving out the shots.

    `epochs` stands in for the number that early stopping would choose.
    """
    available = corpus_figures()["splits"]["train"]["rows"]
    configs = list(realisation_grid(profile, {}))
    sizes = [portion_size(available, config.portion) for config in configs]
    pairs = zip(configs, sizes, strict=True)
    return len(configs), sum(rows * (epochs or planned_epochs(c, rows)) for c, rows in pairs)


def cpu_grid_hours(figures: Record) -> float:
    """Return the hours for the cpu profile's Part I, scaled from a benchmark's `figures`."""
    runs, rows = grid_size("cpu")
    ours, work = figures["run"]["ours"], figures["work"]
    training = ours["training"]["seconds"] * rows / (work["rows"] * work["epochs"])
    return (training + runs * ours["decoding"]["seconds"]) / 3600
