"""Runs on the built-in treebank, so that a site without the corpora has whole documents to show."""

import shutil

from discourse_nlg.experiments.storage import DEMO
from discourse_nlg.study.jobs.structuring import system_jobs


def run() -> None:
    """Store the demo's DepStructurer and pointer network on the built-in treebank."""
    jobs = system_jobs("demo", "builtin")
    for job in (jobs["depstructurer"], jobs["pointer"]):
        print(job.key.name, job.run(DEMO).scores, flush=True)
        shutil.rmtree(DEMO.model_folder(job.key), ignore_errors=True)
