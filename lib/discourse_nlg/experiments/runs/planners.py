"""Part III's stored runs: one seed of each realiser, with three seeds of each planner."""

from collections.abc import Mapping
from dataclasses import replace

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.study.jobs.pipeline import RULE, PipelineJob, pipeline_job
from discourse_nlg.study.store import Store

PLANNERS = ("depstructurer", "pointer", "pairwise")
SEEDS = (1, 2, 3)
#: By system, changes to Part III's usual realiser.
REALISERS: dict[str, Mapping[str, object]] = {
    "finetuned": {},
    "sentences": {"system": "sentences", "variant": "rstt2t", "portion": 5},
}


def planner_jobs(
    corpus: Corpus, realiser: Mapping[str, object], planner: Mapping[str, object]
) -> list[PipelineJob]:
    """Return a job for each planner and seed on `corpus`, first seeds first."""
    written: dict[Plan, str] = {}
    cells = [{**planner, "system": system, "seed": seed} for seed in SEEDS for system in PLANNERS]
    if realiser.get("system") == "sentences":
        cells.append({"system": RULE})
    return [replace(pipeline_job("cpu", corpus, realiser, cell), written=written) for cell in cells]


def run() -> None:
    """Make those of Part III's runs that are missing."""
    for realiser in REALISERS.values():
        for job in planner_jobs(load_corpus("published"), realiser, {}):
            print(job.key.name, job.run(Store(STORED_RESULTS)).scores["predicted"], flush=True)
