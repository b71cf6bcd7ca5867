"""The first paper's own model, with the cpu profile's budget of rows."""

import shutil

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.study.grids.claims import VERDICT_SEEDS
from discourse_nlg.study.grids.realisation import CONTROLS, T5_LARGE, realisation_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.store import Store


def large_jobs(seeds: int = VERDICT_SEEDS) -> list[RealisationJob]:
    """Return T5-large's two runs for each of the first `seeds`. They belong to no grid."""
    corpus, cell = load_corpus("published"), {"shots": "few", "portion": 5, **CONTROLS[T5_LARGE]}
    configs = (
        realisation_config("cpu", variant=variant, seed=seed, **cell)
        for seed in range(1, seeds + 1)
        for variant in ("rstt2t", "factt2t")
    )
    return [RealisationJob("cpu", corpus, config) for config in configs]


def run(seeds: str = str(VERDICT_SEEDS)) -> None:
    """Store T5-large with relations and without, for so many seeds. It needs 21 GB of memory."""
    store = Store(STORED_RESULTS)
    for job in large_jobs(convert("seeds", seeds, int)):
        print(job.key.name, job.run(store).scores, flush=True)
        shutil.rmtree(store.model_folder(job.key), ignore_errors=True)
