"""Scoring a stored run's outputs again, which needs its corpus but no model."""

from dataclasses import replace
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.identity import MODEL_CHECKSUMS, OUTSIDE, RunKey
from discourse_nlg.study.jobs import pipeline as pipeline_runs
from discourse_nlg.study.jobs import realisation as realisation_runs
from discourse_nlg.study.jobs.base import BaseJob
from discourse_nlg.study.jobs.pipeline import PipelineJob
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.jobs.structuring import StructuringJob
from discourse_nlg.study.outside import rescored_outside
from discourse_nlg.study.store import TASKS, Record, Run, Store


def run_folders(store: Store) -> list[Path]:
    """Return the folder of every run in `store`, or raise an error if there is none."""
    if folders := [folder for task in sorted(TASKS) for folder in store.folders(task)]:
        return folders
    raise UserError(f"{store.root}: holds no stored runs")


def rescored(run: Run, corpus: str | None = None) -> Run:
    """Return `run` with today's scores for the same outputs. All else in it stays.

    `corpus` is the folder of a user's own corpus, if that has moved since the run.
    """
    folder = run.provenance.get("corpus_folder")
    source = (corpus or folder) if folder else run.key.corpus
    try:
        if run.key.profile == OUTSIDE:
            return rescored_outside(run, source)
        job = _job(run.key, source)
        # A model's folder may be long gone, and plays no part in a score.
        ignored = dict.fromkeys(MODEL_CHECKSUMS, "")
        if job.key.data | ignored != run.key.data | ignored:
            raise UserError(f"it was made from another version of the {run.key.corpus} data")
        scores, items = job.rescore(run)
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"its settings or outputs do not fit this version ({error!r})") from error
    return replace(run, scores=scores, items=items)


def reproduces(new: Run, old: Run) -> bool:
    """Return whether `new` has every score of `old`. It may also have metrics that came later."""

    def records(run: Run) -> list[Record]:
        return [*run.scores.values(), *(row for rows in run.items.values() for row in rows)]

    pairs = zip(records(new), records(old), strict=False)
    return len(records(new)) == len(records(old)) and all(a | b == a for a, b in pairs)


def _job(key: RunKey, corpus: str) -> BaseJob:
    def realiser(config: Record) -> RealisationJob:
        return RealisationJob(key.profile, load_corpus(corpus), RealisationConfig(**config))

    def structurer(config: Record) -> StructuringJob:
        return StructuringJob(key.profile, StructuringConfig(**config))

    if key.task == pipeline_runs.TASK:
        planning = key.config["planner"]
        planner = None if planning["system"] == pipeline_runs.RULE else structurer(planning)
        return PipelineJob(realiser(key.config["realiser"]), planner)
    return realiser(key.config) if key.task == realisation_runs.TASK else structurer(key.config)
