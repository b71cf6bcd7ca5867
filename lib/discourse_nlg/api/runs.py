"""Stored runs as a data frame."""

from dataclasses import asdict
from typing import Any, Literal

import pandas as pd

from discourse_nlg.api.paths import PathLike
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.store import TASKS, Run, Store

_DEFAULTS = {"realisation": asdict(RealisationConfig()), "structuring": asdict(StructuringConfig())}


def results(folder: PathLike = "results", task: str | None = None) -> pd.DataFrame:
    """List the runs in a results folder.

    Args:
        folder: The results folder.
        task: "realisation", "structuring" or "pipeline". By default, all three.

    Returns:
        A row for each run and test set, with the run's name in `run`, its `task`, `profile`,
        `corpus` and `precision`, its settings, the test set's name in `set`, and the scores.
        A pipeline's settings are named as in `realiser.variant` and `planner.seed`.

    >>> import discourse_nlg as dn
    >>> dn.results("results", task="realisation")[["variant", "seed", "set", "items"]]
      variant  seed        set  items
    0  rstt2t     1   standard      3
    1  rstt2t     1  challenge      3
    """
    store = Store.existing(folder)
    tasks = TASKS if task is None else [convert("task", task, Literal[TASKS])]
    runs = [run for each in tasks for run in store.runs(each)]
    rows = [row for run in runs for row in _rows(run)]
    return pd.json_normalize(rows).convert_dtypes()


def _rows(run: Run) -> list[dict[str, Any]]:
    key = run.key
    about = {"run": key.name, "task": key.task, "profile": key.profile, "corpus": key.corpus}
    # A key leaves out the later settings that are at their defaults.
    settings = _DEFAULTS.get(key.task, {}) | key.config
    return [
        {**about, "precision": run.precision, **settings, "set": name, **scores}
        for name, scores in run.scores.items()
    ]
