"""The trials that choose settings for WebNLG and NeurIPS, on their development sets."""

import shutil
from collections.abc import Mapping
from itertools import accumulate
from operator import or_

from discourse_nlg.common.errors import UserError
from discourse_nlg.experiments.storage import TUNING
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.splits import FOR_TRIPLES, WEBNLG_DEV
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.grids.realisation import WEBNLG_PORTION, realisation_config
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.jobs.structuring import StructuringJob

_WRITING = {
    "system": "sentences",
    "shots": "zero",
    "portion": WEBNLG_PORTION,
    "test_set": "validation",
    "max_test_rows": 250,
}
# Three passes over a part of the data, since dropout can only help a model that sees rows again.
_RECIPE = {
    **FOR_TRIPLES,
    "system": "sentences",
    "shots": "zero",
    "portion": 15,
    "epochs": 3,
    "max_test_rows": 500,
}
_RECIPE_STEPS: list[dict[str, object]] = [
    {},
    {"clean_texts": True},
    {"other_plans": 0.6},
    {"dropout": 0.1},
    {"learning_rate": 3e-4},
]
_MINILM = {"encoder": "sentence-transformers/all-MiniLM-L6-v2", "encoder_learning_rate": 1.2e-4}
# The published systems' encoder, at a rate usual for it.
_BERT = {"encoder": "google-bert/bert-base-uncased", "encoder_learning_rate": 5e-5}
_NEURIPS = {"treebank": "neurips", "system": "pairwise", "epochs": 2, "unit_tokens": 50}
WHOLE_SENTENCES = _NEURIPS | _MINILM | {"unit_tokens": 128}
TRIALS: dict[str, list[Mapping[str, object]]] = {
    "writing": [
        {"by_sentence": False, "placeholders_for": "unwritable"},
        {"by_sentence": True, "placeholders_for": "unwritable"},
        {"by_sentence": False, "placeholders_for": "values"},
    ],
    "recipe": list(accumulate(_RECIPE_STEPS, or_)),
    "planning": [
        {"treebank": "webnlg", "system": system, "epochs": epochs}
        for system, choices in {
            "pointer": (4, 10),
            "depstructurer": (4, 10),
            "pairwise": (2,),
        }.items()
        for epochs in choices
    ],
    "ordering": [
        _NEURIPS | _MINILM,
        _NEURIPS | _MINILM | {"epochs": 4},
        WHOLE_SENTENCES,
        _NEURIPS | _BERT,
        _NEURIPS | _BERT | {"unit_tokens": 128},
        # These differ only in decoding, and so share one model.
        *(
            WHOLE_SENTENCES | {"system": "pairwise_rescored", "rescoring_weight": weight}
            for weight in (0, 1, 2)
        ),
    ],
}


def recipe_job(changes: Mapping[str, object]) -> RealisationJob:
    """Return the trial of a realiser with these `changes`, on WebNLG's held-out categories."""
    config = realisation_config("cpu", **{**_RECIPE, **changes})
    return RealisationJob("cpu", load_corpus(WEBNLG_DEV), config)


def structurer_job(settings: Mapping[str, object]) -> StructuringJob:
    """Return the trial of a structurer with these `settings`, on a development set."""
    return StructuringJob("cpu", structuring_config("cpu", held_out="dev", **settings))


def benchmark_trial_jobs(kind: str) -> list[Job]:
    """Return a job for each trial of this `kind`, with one seed."""
    if kind not in TRIALS:
        raise UserError(f"the kinds of trial are {', '.join(TRIALS)}, and not {kind!r}")
    if kind == "writing":
        configs = (realisation_config("cpu", **_WRITING, **each) for each in TRIALS[kind])
        return [RealisationJob("cpu", load_corpus("webnlg"), config) for config in configs]
    return list(map(recipe_job if kind == "recipe" else structurer_job, TRIALS[kind]))


def run(*kinds: str) -> None:
    """Make the missing trials, or those of some kinds: writing, recipe, planning or ordering."""
    for kind in kinds or TRIALS:
        jobs = benchmark_trial_jobs(kind)
        for job in jobs:
            print(job.key.name, job.run(TUNING).scores, flush=True)
        for job in jobs:
            shutil.rmtree(TUNING.model_folder(job.key), ignore_errors=True)
