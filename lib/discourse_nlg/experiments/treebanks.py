"""What Part II's chapters say of the real treebanks. No model is scored on a test set here."""

import shutil
from typing import get_args

from discourse_nlg.experiments.storage import DEVELOPMENT, store_figures
from discourse_nlg.structuring.config import Rule, SystemName
from discourse_nlg.structuring.corpora import treebanks
from discourse_nlg.structuring.corpora.readers import as_document
from discourse_nlg.structuring.documents import Document, is_projective, read_out
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.study.grids.structuring import structuring_config, structuring_grid
from discourse_nlg.study.jobs.structuring import TASK, StructuringJob
from discourse_nlg.study.store import Record

RULES: tuple[Rule, ...] = ("hirao", "li")
_SEEDS = 3  # No verdict rests on the development runs.


def describe(documents: list[Document]) -> Record:
    """Return counts of `documents`, and the scores of their true trees under Algorithm 1."""
    ceiling = metrics.average(metrics.score(document, read_out(document)) for document in documents)
    return {
        "documents": len(documents),
        "units": sum(map(len, documents)),
        "several_roots": sum(document.heads.count(0) > 1 for document in documents),
        "not_projective": sum(not is_projective(document) for document in documents),
        **{name: ceiling[name] for name in ("blocked_tau", "tau", "pmr")},
    }


def published_figures() -> list[Record]:
    """One record for each set of each treebank, and for GUM under each rule."""
    sources = [("SciDTB", "as annotated", treebanks.scidtb().sets)]
    whole = [tree for _, tree in treebanks.gum_trees()]
    for rule in RULES:
        uncut = {"whole": [as_document(tree, rule) for tree in whole]}
        sources.append(("GUM", rule, treebanks.gum(rule).sets | uncut))
    return [
        {"treebank": treebank, "rule": rule, "set": name, **describe(documents)}
        for treebank, rule, sets in sources
        for name, documents in sets.items()
        if documents
    ]


def development_jobs() -> list[StructuringJob]:
    """The paper's systems on SciDTB's development set, and a short run of its own recipe."""
    grid = structuring_grid("cpu", {"treebank": "scidtb", "train_share": 1, "held_out": "dev"})
    cells = [cell for cell in grid if cell.seed <= _SEEDS and cell.system in get_args(SystemName)]
    fine_tuning = structuring_config(
        "paper",
        train_documents=40,
        dev_documents=20,
        held_out="dev",
        short_documents=20,
        epochs=4,
        # The paper's warm-up is fifty times as long as this run. These keep its peak rate.
        warmup_steps=10,
        learning_rate=5e-5,
        encoder_learning_rate=5e-5,
    )
    return [*(StructuringJob("cpu", cell) for cell in cells), StructuringJob("paper", fine_tuning)]


def run() -> None:
    """Count SciDTB and GUM, and make the development runs that the chapters show."""
    store_figures("treebanks", published_figures())
    jobs = development_jobs()
    for job in jobs:
        print(job.key.label, job.run(DEVELOPMENT).scores, flush=True)
        shutil.rmtree(DEVELOPMENT.model_folder(job.key), ignore_errors=True)
    # Any others were made under settings that have since changed.
    for folder in set(DEVELOPMENT.folders(TASK)) - {DEVELOPMENT.run_folder(j.key) for j in jobs}:
        shutil.rmtree(folder)
