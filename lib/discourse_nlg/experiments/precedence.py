"""How the pairwise model's scores on GUM's development sets depend on its `precedence_weight`."""

from collections.abc import Iterable
from dataclasses import replace

from discourse_nlg.experiments.storage import TUNING, store_figures
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.structuring import StructuringJob
from discourse_nlg.study.provenance import current_provenance
from discourse_nlg.study.store import Record, Store

WEIGHTS = (0, 1, 2, 4, 8, 16, 32, 64)


def scores_by_weight(job: StructuringJob, store: Store, weights: Iterable[float]) -> list[Record]:
    """Return the mean scores on all held-out documents of `job` under each of the `weights`.

    Only the search reads the weight, so one model serves for all. It is kept in `store`.
    """
    model = job.trained(store)
    documents = [document for some in job.held_out.values() for document in some]
    rows = []
    for weight in weights:
        model.config = replace(model.config, precedence_weight=weight)
        means = metrics.average(map(metrics.score, documents, model.predict(documents)))
        rows.append({"weight": weight, "documents": len(documents), **means})
    return rows


def run() -> None:
    """Train the pairwise model once, and search with each weight of precedence."""
    config = structuring_config("cpu", system="pairwise", treebank="gum", held_out="dev", seed=1)
    trials = scores_by_weight(StructuringJob("cpu", config), TUNING, WEIGHTS)
    store_figures("precedence_weights", {"trials": trials, "provenance": current_provenance()})
