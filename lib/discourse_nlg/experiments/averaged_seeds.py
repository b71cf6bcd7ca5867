"""What the pairwise model gains on NeurIPS abstracts from averaging several seeds' scores."""

from collections.abc import Sequence
from typing import Literal

import torch

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.common.settings import convert
from discourse_nlg.experiments.runs.benchmark_trials import WHOLE_SENTENCES, structurer_job
from discourse_nlg.experiments.storage import TUNING, store_figures
from discourse_nlg.structuring.documents import Structure
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.systems.interface import System, Units
from discourse_nlg.structuring.systems.pairwise import PairScores, Pairwise
from discourse_nlg.study.grids.structuring import structuring_grid
from discourse_nlg.study.jobs.structuring import StructuringJob
from discourse_nlg.study.provenance import current_provenance
from discourse_nlg.study.store import Store

TRIAL_SEEDS = (1, 2)


class Averaged(System):
    """Searches once, on the mean of several pairwise models' log probabilities."""

    def __init__(self, models: Sequence[Pairwise]) -> None:
        super().__init__(models[0].seed)
        self.models = models

    @torch.no_grad()
    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return a structure for each set of `batch`."""
        # [models, 4, batch, 1 + n, 1 + n]
        scores = torch.stack([torch.stack(model.pair_scores(batch)) for model in self.models])
        return self.models[0].structures(batch, PairScores(*scores.mean(dim=0)))


def run(split: str) -> None:
    """Given development or test, score the pairwise model's seeds apart and together."""
    split = convert("split", split, Literal["development", "test"])
    if split == "development":
        store = TUNING
        jobs = [structurer_job({**WHOLE_SENTENCES, "seed": seed}) for seed in TRIAL_SEEDS]
    else:
        store = Store(STORED_RESULTS)
        configs = structuring_grid("cpu", {"treebank": "neurips", "system": "pairwise"})
        jobs = [StructuringJob("cpu", config) for config in configs]
    models, (documents,) = [job.trained(store) for job in jobs], jobs[0].held_out.values()
    *apart, together = (
        metrics.average(map(metrics.score, documents, system.predict(documents)))
        for system in (*models, Averaged(models))
    )
    figures = {"apart": apart, "together": together, "provenance": current_provenance()}
    store_figures(f"averaged_seeds/{split}", figures)
