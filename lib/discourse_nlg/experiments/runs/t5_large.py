"""The first paper's own model, with the cpu profile's budget of rows."""

import shutil

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.study.grids.realisation import CONTROLS, T5_LARGE, realisation_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.store import Store


def run() -> None:
    """Store T5-large on flat input, with relations and without. It needs 21 GB of memory."""
    store, corpus = Store(STORED_RESULTS), load_corpus("published")
    for variant in ("rstt2t", "factt2t"):
        cell = {"variant": variant, "shots": "few", "portion": 5}
        job = RealisationJob("cpu", corpus, realisation_config("cpu", **cell, **CONTROLS[T5_LARGE]))
        print(job.key.name, job.run(store).scores, flush=True)
        shutil.rmtree(store.model_folder(job.key), ignore_errors=True)
