"""Outside systems' outputs as stored runs. Their profile keeps them out of every verdict."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.pipeline.treebanks import load_treebank, treebank_source
from discourse_nlg.realisation.corpora.new_values import NEW_VALUES
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.evaluation.test_sets import scored_tests
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.corpora.treebanks import Treebank
from discourse_nlg.structuring.documents import Structure
from discourse_nlg.structuring.evaluation.predictions import (
    from_record,
    read_predictions,
    to_record,
)
from discourse_nlg.study.identity import OUTSIDE, RunKey
from discourse_nlg.study.jobs.realisation import corpus_source
from discourse_nlg.study.store import Run, Scored, Store

_MAX_NAME = 100  # Characters.


def texts_run(name: str, seed: int, corpus: Corpus, texts: Mapping[str, Mapping[int, str]]) -> Run:
    """Return the run `name` with this `seed`, whose `texts` on `corpus` are by set and line."""
    tests = {test: {n: corpus.all_tests[test][n - 1] for n in some} for test, some in texts.items()}
    scored = scored_tests(corpus, tests, {test: [*some.values()] for test, some in texts.items()})
    key = _key("realisation", name, seed, corpus.name, corpus.checksums_for(texts))
    return Run(key, [], {}, *scored, corpus_source(corpus))


def trees_run(name: str, seed: int, config: StructuringConfig, files: Mapping[str, Path]) -> Run:
    """Return the run `name` with this `seed`, from `files` of predictions, by set.

    Of `config`, only the treebank and the rule of conversion are read.
    """
    loaded = load_treebank(config)
    config = replace(config, treebank=os.path.normpath(config.treebank))
    check_sets(files, [test for test, some in loaded.sets.items() if some and test != "train"])
    answers = {test: read_predictions(loaded.sets[test], path) for test, path in files.items()}
    rule = {} if config.rule == StructuringConfig.rule else {"rule": config.rule}
    key = _key(
        "structuring", name, seed, loaded.name, loaded.checksums, treebank=config.treebank, **rule
    )
    return Run(key, [], {}, *_scored_trees(loaded, answers), treebank_source(config))


def check_sets(given: Collection[str], known: Collection[str]) -> None:
    """Refuse the `given` names of test sets if there is none, or one is not `known`."""
    for test in [*given] or [""]:
        if test not in known:
            raise UserError(f"there is no test set {test!r}; give one of {', '.join(known)}")


def store_outside(run: Run, store: Store) -> Path:
    """Put `run` in `store`, and return its folder. Another run of its name and seed is kept."""
    with store.lock(run.key):
        if (stored := store.intact(run.key)) and _outputs(stored) != _outputs(run):
            raise UserError(
                f"{store.run_folder(run.key)}: already holds other outputs under this name and "
                "seed; choose another --seed, or remove that folder"
            )
        store.put(run)
    return store.run_folder(run.key)


def outside_rivals(store: Store, ours: Sequence[Run]) -> dict[str, list[Run]]:
    """Return, by a label for each system, the outside runs in `store` that may stand beside `ours`.

    They answer the same data, and as many items of each test set as the fullest of `ours`.
    """
    rivals: dict[str, list[Run]] = {}
    if ours:
        fullest = max(ours, key=lambda run: sum(_test_sizes(run).values()))
        for run in store.runs(fullest.key.task, lambda key: key.profile == OUTSIDE):
            is_alike = run.key.data.items() <= fullest.key.data.items()
            if is_alike and _test_sizes(run) == _test_sizes(fullest):
                rivals.setdefault(f"{run.key.config['system']} ({OUTSIDE})", []).append(run)
    return rivals


def rescored_outside(run: Run, corpus: str) -> Run:
    """Return the outside `run` with today's scores. If it has texts, they are for `corpus`."""
    key = run.key
    if key.task == "realisation":
        loaded = load_corpus(corpus)
        _check_unchanged(key, loaded.checksums_for(run.items))
        texts = {test: {r["line"]: r["output"] for r in rows} for test, rows in run.items.items()}
        again = texts_run(key.config["system"], key.config["seed"], loaded, texts)
        return replace(run, scores=again.scores, items=again.items)
    treebank = treebank_of(run)
    answers = {test: [from_record(r, r["units"]) for r in rows] for test, rows in run.items.items()}
    scores, items = _scored_trees(treebank, answers)
    return replace(run, scores=scores, items=items)


def treebank_of(run: Run) -> Treebank:
    """Return the treebank of a Part II `run`, or refuse one that has changed since."""
    source = {n: v for n, v in run.key.config.items() if n in ("treebank", "rule", "subtrees")}
    if (folder := run.provenance.get("treebank_folder")) and Path(folder).exists():
        source["treebank"] = folder
    treebank = load_treebank(StructuringConfig(**source))
    _check_unchanged(run.key, treebank.checksums)
    return treebank


def _key(task: str, name: str, seed: int, corpus: str, data: dict[str, str], **more: str) -> RunKey:
    if not (name.strip() and name.isprintable() and len(name) <= _MAX_NAME):
        raise UserError(f"a system's name must be one line of up to {_MAX_NAME} characters")
    label = "-".join([OUTSIDE, *re.findall(r"[a-z0-9.]+", name.lower()[:40]), f"seed{seed}"])
    return RunKey(task, label, OUTSIDE, corpus, {"system": name, "seed": seed, **more}, data, 1)


def _scored_trees(treebank: Treebank, answers: Mapping[str, Sequence[Structure]]) -> Scored:
    items = {
        test: [
            to_record(document.id, answer)
            | {"units": len(document)}
            | treebank.score(document, answer)
            for document, answer in zip(treebank.sets[test], some, strict=True)
        ]
        for test, some in answers.items()
    }
    return {test: treebank.totals(r) for test, r in items.items()}, items


def _test_sizes(run: Run) -> dict[str, int]:
    return {test: len(rows) for test, rows in run.items.items() if rows and test != NEW_VALUES}


def _outputs(run: Run) -> dict[str, list[list[object]]]:
    keys = ("line", "output", "id", "order", "heads")
    return {test: [[*map(row.get, keys)] for row in rows] for test, rows in run.items.items()}


def _check_unchanged(key: RunKey, checksums: dict[str, str]) -> None:
    if not checksums.items() <= key.data.items():
        raise UserError(f"it was made from another version of the {key.corpus} data")
