"""Stored runs: listing them, and adding an outside system's."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from discourse_nlg.api.paths import PathLike
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.scoring.files import notice_reading
from discourse_nlg.scoring.listing import View, run_frame
from discourse_nlg.scoring.reading.outputs import read_outputs
from discourse_nlg.structuring.config import Rule, StructuringConfig
from discourse_nlg.study.outside import check_sets, store_outside, texts_run, trees_run
from discourse_nlg.study.store import TASKS, Run, Store


def results(
    folder: PathLike | None = None,
    task: str | None = None,
    *,
    corpus: str | None = None,
    columns: Sequence[str] = (),
    rates: bool = False,
    mean: bool = False,
) -> pd.DataFrame:
    """List the runs in a results folder.

    Args:
        folder: The results folder. By default, the runs that ship with the book.
        task: "realisation", "structuring" or "pipeline". By default, all three.
        corpus: Only the runs on the corpus or treebank of this name.
        columns: Only these settings and scores.
        rates: Give counts per 100 items, in columns such as `faulty_items_per_100`.
        mean: Average the runs that differ only in their seed, and count them in `seeds`.

    Returns:
        A row for each run and test set, with the run's name in `run`, its `task`, `profile`,
        `corpus`, `system` and `precision`, its settings, the test set's name in `set`, and the
        scores. `test_version` changes with that test set, and `data_version` with any of the run's
        data. An outside system has the profile "outside". A pipeline's settings are named as in
        `realiser.variant` and `planner.seed`. `attrs["scores"]` lists the columns of scores.

    >>> import discourse_nlg as dn
    >>> runs = dn.results(corpus="weather", columns=["variant", "seeds"], mean=True)
    >>> sorted(runs["variant"]), set(runs["seeds"].tolist())
    (['factstruct', 'factt2t', 'rststruct', 'rstt2t'], {6})
    """
    runs = stored_runs(STORED_RESULTS if folder is None else folder, task, corpus)
    return run_frame(runs, View(columns, rates, mean))


def stored_runs(folder: PathLike, task: str | None, corpus: str | None = None) -> list[Run]:
    """Return the runs in the results `folder`, of one `task` and `corpus` or of all."""
    store = Store.existing(folder)
    tasks = TASKS if task is None else [convert("task", task, Literal[TASKS])]
    runs = [run for each in tasks for run in store.runs(each)]
    return [run for run in runs if corpus is None or run.key.corpus.lower() == corpus.lower()]


def add(
    name: str,
    files: Mapping[str, PathLike],
    corpus: PathLike = "published",
    *,
    treebank: PathLike | None = None,
    seed: int = 1,
    column: str | None = None,
    folder: PathLike = "results",
    rule: str = "hirao",
    trust_order: bool = False,
) -> Path:
    """Store an outside system's outputs as a run, which enters no verdict on the papers.

    Args:
        name: What tables call the system.
        files: By the name of a test set, the file of outputs for it.
        corpus: "published", "builtin", "weather", "webnlg" or your own folder.
        treebank: For Part II, the treebank. The files are then predictions, as for `score_trees`.
        seed: Tells a system's runs apart, and pairs them with another's.
        column: As for `score`.
        folder: The results folder.
        rule: For Part II, how the treebank's constituency trees are converted: "hirao" or "li".
        trust_order: As for `score`.

    Returns:
        The run's folder.

    >>> import discourse_nlg as dn
    >>> from pathlib import Path
    >>> _ = Path("some.csv").write_text("line,text\\n2,It is a jug.")
    >>> run = dn.add("Mine", {"standard": "some.csv"}, "builtin", folder="ours")
    >>> dn.results("ours")[["system", "profile", "set", "items"]]
      system  profile       set  items
    0   Mine  outside  standard      1
    """
    paths = {test: Path(path) for test, path in files.items()}
    if treebank is not None:
        trees = StructuringConfig(treebank=str(treebank), rule=convert("rule", rule, Rule))
        return store_outside(trees_run(name, seed, trees, paths), Store(folder))
    loaded = load_corpus(str(corpus))
    check_sets(paths, loaded.all_tests)
    texts = {
        test: read_outputs(
            path, loaded.all_tests[test], f"the {test} set", column, trust_order
        ).texts
        for test, path in paths.items()
    }
    run = texts_run(name, seed, loaded, texts)
    for test, path in paths.items():
        notice_reading(str(path), texts[test].values(), run.scores[test])
    return store_outside(run, Store(folder))
