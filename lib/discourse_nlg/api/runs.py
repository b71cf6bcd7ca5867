"""Stored runs: listing them, and adding an outside system's."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from discourse_nlg.api.paths import PathLike
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpus import load_corpus
from discourse_nlg.realisation.evaluation.scoring import UNJUDGED
from discourse_nlg.scoring.files import notice_unjudged
from discourse_nlg.scoring.outputs import read_outputs
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.outside import OUTSIDE, check_sets, store_outside, texts_run, trees_run
from discourse_nlg.study.store import TASKS, Run, Store

_DEFAULTS = {"realisation": asdict(RealisationConfig()), "structuring": asdict(StructuringConfig())}


def results(folder: PathLike = "results", task: str | None = None) -> pd.DataFrame:
    """List the runs in a results folder.

    Args:
        folder: The results folder.
        task: "realisation", "structuring" or "pipeline". By default, all three.

    Returns:
        A row for each run and test set, with the run's name in `run`, its `task`, `profile`,
        `corpus`, `system` and `precision`, its settings, the test set's name in `set`, and the
        scores. An outside system has the profile "outside". A pipeline's settings are named as in
        `realiser.variant` and `planner.seed`. `attrs["scores"]` lists the columns of scores.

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
    frame = pd.json_normalize(rows).convert_dtypes()
    frame.attrs["scores"] = sorted(
        {name for r in runs for some in r.scores.values() for name in some}
    )
    return frame


def add(
    name: str,
    files: Mapping[str, PathLike],
    corpus: PathLike = "published",
    *,
    treebank: PathLike | None = None,
    seed: int = 1,
    column: str | None = None,
    folder: PathLike = "results",
) -> Path:
    """Store an outside system's outputs as a run, which enters no verdict on the papers.

    Args:
        name: What tables call the system.
        files: By the name of a test set, the file of outputs for it.
        corpus: "published", "builtin", "weather" or your own folder.
        treebank: For Part II, the treebank. The files are then predictions, as for `score_trees`.
        seed: Tells a system's runs apart, and pairs them with another's.
        column: As for `score`.
        folder: The results folder.

    Returns:
        The run's folder.

    >>> import discourse_nlg as dn
    >>> run = dn.add("Mine", {"standard": "some.csv"}, "builtin", folder="ours")
    >>> dn.results("ours")[["system", "profile", "set", "items"]]
      system  profile       set  items
    0   Mine  outside  standard      1
    """
    paths = {test: Path(path) for test, path in files.items()}
    if treebank is not None:
        return store_outside(trees_run(name, seed, str(treebank), paths), Store(folder))
    loaded = load_corpus(str(corpus))
    check_sets(paths, loaded.tests)
    texts = {
        test: read_outputs(path, loaded.tests[test], Path(f"the {test} set"), column).texts
        for test, path in paths.items()
    }
    run = texts_run(name, seed, loaded, texts)
    for test, path in paths.items():
        notice_unjudged(path, run.scores[test][UNJUDGED], len(texts[test]))
    return store_outside(run, Store(folder))


def _rows(run: Run) -> list[dict[str, Any]]:
    key = run.key
    about = {"run": key.name, "task": key.task, "profile": key.profile, "corpus": key.corpus}
    about["system"] = key.config.get("system") or key.config.get("variant") or key.task
    # A key leaves out the later settings that are at their defaults.
    settings = ({} if key.profile == OUTSIDE else _DEFAULTS.get(key.task, {})) | key.config
    return [
        {**about, "precision": run.precision, **settings, "set": name, **scores}
        for name, scores in run.scores.items()
    ]
