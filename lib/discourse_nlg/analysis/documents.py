"""Part II's stored runs, document by document."""

from collections.abc import Iterable, Sequence

import pandas as pd

from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.store import Run

WHOLE, LONG = ("test_short", "test_long"), ("test_long",)
_LENGTH_EDGES = (0, 7, 11, 15, 19, 34, float("inf"))
_LENGTH_NAMES = ("up to 7", "8–11", "12–15", "16–19", "20–34", "35+")


def document_scores(runs: Iterable[Run], held_out: str, shared: bool = False) -> pd.DataFrame:
    """Return a row for each run and held-out document.

    With `shared`, only the documents that every run has answered, for some get only a sample.
    """
    runs = list(runs)
    kinds = {(run.key.profile, run.key.corpus, run.key.config["encoder"]) for run in runs}
    cells = {(run.key.config["system"], run.key.config["seed"]) for run in runs}
    if len(kinds) > 1 or len(cells) < len(runs):
        raise ValueError("a table pools only runs that differ in nothing but system and seed")
    rows = pd.DataFrame(
        {"system": SYSTEMS[run.key.config["system"]], "seed": run.key.config["seed"], **item}
        for run in runs
        for item in run.items[held_out]
    ).astype(dict.fromkeys(metrics.METRICS, float))
    rows["system"] = pd.Categorical(rows["system"], list(SYSTEMS.values()))
    rows["length"] = pd.cut(rows["units"], _LENGTH_EDGES, labels=_LENGTH_NAMES)
    return rows[rows.groupby("id")["id"].transform("size") == len(runs)] if shared else rows


def structuring_caption(runs: Sequence[Run], held_out: str) -> str:
    """Return the encoder and the data of some runs, of which one at least was trained."""
    run = next(run for run in runs if run.curve)
    config = run.key.config
    return (
        f"{config['encoder']} ({'fine-tuned' if config['fine_tune'] else 'frozen'}), "
        f"{run.key.corpus}: {run.curve[0]['documents']:,} training documents, {held_out} set"
    )
