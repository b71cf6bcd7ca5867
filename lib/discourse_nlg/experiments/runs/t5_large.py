"""The first paper's own model, with the cpu profile's budget of rows."""

import shutil

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.study.grids.realisation import CONTROLS, T5_LARGE, realisation_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.store import Store


def large_jobs() -> list[RealisationJob]:
    """Return the two runs of T5-large, which belong to no grid."""
    corpus, cell = load_corpus("published"), {"shots": "few", "portion": 5, **CONTROLS[T5_LARGE]}
    return [
        RealisationJob("cpu", corpus, realisation_config("cpu", variant=variant, **cell))
        for variant in ("rstt2t", "factt2t")
    ]


def run() -> None:
    """Store T5-large on flat input, with relations and without. It needs 21 GB of memory."""
    store = Store(STORED_RESULTS)
    for job in large_jobs():
        print(job.key.name, job.run(store).scores, flush=True)
        shutil.rmtree(store.model_folder(job.key), ignore_errors=True)
