"""How the pairwise model's scores on GUM's development sets depend on its `precedence_weight`.

Run as a module, it trains one model, searches with each weight, and stores the scores.
"""

import json
from collections.abc import Iterable
from dataclasses import replace

from discourse_nlg.analysis.figures.tuning import TUNING
from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.structuring import metrics
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.structuring import StructuringJob
from discourse_nlg.study.provenance import current_provenance
from discourse_nlg.study.store import Record, Store

STORED = STORED_RESULTS / "precedence_weights.json"
WEIGHTS = (0, 1, 2, 4, 8, 16, 32, 64)


def scores_by_weight(job: StructuringJob, store: Store, weights: Iterable[float]) -> list[Record]:
    """Return the mean scores on all held-out documents of `job` under each of the `weights`.

    Only the search reads the weight, so one model serves for all. It is kept in `store`.
    """
    from discourse_nlg.structuring.saving import load_model  # Reading the scores needs no torch.

    job.train(store)
    model = load_model(store.model_folder(job.key))
    documents = [document for some in job.held_out.values() for document in some]
    rows = []
    for weight in weights:
        model.config = replace(model.config, precedence_weight=weight)
        means = metrics.average(map(metrics.score, documents, model.predict(documents)))
        rows.append({"weight": weight, "documents": len(documents), **means})
    return rows


def precedence_trials() -> list[Record]:
    """Return the stored scores under each of `WEIGHTS`."""
    return json.loads(STORED.read_bytes())["trials"]


if __name__ == "__main__":
    config = structuring_config("cpu", system="pairwise", treebank="gum", held_out="dev", seed=1)
    trials = scores_by_weight(StructuringJob("cpu", config), TUNING, WEIGHTS)
    figures = {"trials": trials, "provenance": current_provenance()}
    write_files({STORED: json.dumps(figures, indent=1) + "\n"})
