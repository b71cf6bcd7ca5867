"""The trials that choose how to train the paper's models with a fine-tuned encoder."""

import shutil
from collections.abc import Iterable

from discourse_nlg.experiments.storage import TUNING
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.structuring import TASK, StructuringJob
from discourse_nlg.study.store import Run

TUNED_SYSTEMS = ("pointer_minilm", "depstructurer_minilm")
# The pairwise model's training, and then the frozen models' followed by fine-tuning.
_AT_ONCE = {"frozen_epochs": 0, "epochs": 4, "dropout": 0.2, "weight_decay": 0.01}
_FROZEN_FIRST = {"frozen_epochs": 8, "epochs": 11, "dropout": 0.3, "weight_decay": 1.0}
#: Every system gets the same trials.
TRIALS = tuple(
    {**recipe, "learning_rate": own, "encoder_learning_rate": encoder}
    for recipe, own, encoder in [
        (_AT_ONCE, 1e-3, 1.2e-4),
        (_AT_ONCE, 3e-3, 1.2e-4),
        (_AT_ONCE, 1e-3, 3e-4),
        (_AT_ONCE, 3e-3, 3e-4),
        (_FROZEN_FIRST, 2e-3, 4e-5),
        (_FROZEN_FIRST, 2e-3, 1.2e-4),
        (_FROZEN_FIRST, 2e-3, 3e-4),
    ]
)


def trial_jobs(system: str) -> list[StructuringJob]:
    """Return a job for each trial of `system`: one seed, scored on SciDTB's development set."""
    shared = {"system": system, "treebank": "scidtb", "held_out": "dev", "seed": 1}
    return [StructuringJob("cpu", structuring_config("cpu", **shared, **each)) for each in TRIALS]


def trial_runs(system: str) -> list[Run]:
    """Return the stored trials of `system`, in the order of `TRIALS`."""
    stored = {StructuringConfig(**run.key.config): run for run in TUNING.runs(TASK)}
    return [stored[job.config] for job in trial_jobs(system) if job.config in stored]


def best_trial(runs: Iterable[Run]) -> Run:
    """Return the one of `runs` with the best Blocked τ, the metric of the paper's main claim."""
    return max(runs, key=lambda run: run.scores["dev_short"]["blocked_tau"])


def run(*systems: str) -> None:
    """Make the missing trials of the two _minilm systems, or of those that are named."""
    for system in systems or TUNED_SYSTEMS:
        for job in trial_jobs(system):
            print(job.key.name, job.run(TUNING).scores, flush=True)
            shutil.rmtree(TUNING.model_folder(job.key), ignore_errors=True)
