"""Part III's stored runs: one seed of the realiser, with three seeds of each planner.

Run as a module, it makes the runs that are missing, and keeps the realiser's weights for the next.
"""

from collections.abc import Mapping
from dataclasses import replace

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.corpus import load_corpus
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.splits import Corpus
from discourse_nlg.study.jobs.pipeline import TASK, PipelineJob, pipeline_job
from discourse_nlg.study.store import Run, Store

PLANNERS = ("depstructurer", "pointer", "pairwise")
SEEDS = (1, 2, 3)


def planner_jobs(
    corpus: Corpus, realiser: Mapping[str, object], planner: Mapping[str, object]
) -> list[PipelineJob]:
    """Return a job for each planner and seed on `corpus`, first seeds first.

    `realiser` and `planner` hold changes to the settings of the `cpu` profile.
    """
    written: dict[Plan, str] = {}
    cells = ({**planner, "system": system, "seed": seed} for seed in SEEDS for system in PLANNERS)
    return [replace(pipeline_job("cpu", corpus, realiser, cell), written=written) for cell in cells]


def planner_runs(store: Store | None = None) -> dict[str, list[Run]]:
    """Return each planner's runs in `store`, or else in the book's results, in order of seed."""
    runs = [run for run in (store or Store(STORED_RESULTS)).runs(TASK) if run.key.profile == "cpu"]
    runs.sort(key=lambda run: run.key.config["planner"]["seed"])
    return {
        system: [run for run in runs if run.key.config["planner"]["system"] == system]
        for system in PLANNERS
    }


if __name__ == "__main__":
    for job in planner_jobs(load_corpus("published"), {}, {}):
        print(job.key.name, job.run(Store(STORED_RESULTS)).scores["predicted"], flush=True)
