"""What Part II's chapters say of the real treebanks. Run as a module, it computes and stores that.

No model is scored on a test set here.
"""

import json
import shutil
from typing import get_args

from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.structuring import metrics, treebanks
from discourse_nlg.structuring.config import Rule, SystemName
from discourse_nlg.structuring.documents import Document, is_projective, read_out
from discourse_nlg.structuring.readers import as_document
from discourse_nlg.study.grids.structuring import structuring_config, structuring_grid
from discourse_nlg.study.jobs.structuring import TASK, StructuringJob
from discourse_nlg.study.store import Record, Run, Store

STORED = STORED_RESULTS / "treebanks.json"
#: Apart from the study's runs, so that development scores are never pooled with test scores.
DEVELOPMENT = Store(STORED_RESULTS / "development")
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


def treebank_figures() -> list[Record]:
    """Return the stored counts of SciDTB and GUM, a record for each treebank, rule and set."""
    return json.loads(STORED.read_text())


def development_runs(profile: str = "cpu") -> list[Run]:
    """Return the stored runs of `profile` that were scored on SciDTB's development set."""
    return [run for run in DEVELOPMENT.runs(TASK) if run.key.profile == profile]


if __name__ == "__main__":
    write_files({STORED: json.dumps(published_figures(), indent=1) + "\n"})
    jobs = development_jobs()
    for job in jobs:
        print(job.key.label, job.run(DEVELOPMENT).scores, flush=True)
        shutil.rmtree(DEVELOPMENT.model_folder(job.key), ignore_errors=True)
    for run in list(DEVELOPMENT.runs(TASK)):
        if run.key not in [job.key for job in jobs]:  # Made under settings that have since changed.
            shutil.rmtree(DEVELOPMENT.run_folder(run.key))
