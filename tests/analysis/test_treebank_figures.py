from dataclasses import asdict

import pytest

from discourse_nlg.analysis.figures import treebanks as figures
from discourse_nlg.study.jobs.structuring import RECIPE, TASK


def test_the_stored_development_runs_are_those_of_the_present_settings():
    stored = [(run.key.config, run.key.recipe) for run in figures.DEVELOPMENT.runs(TASK)]
    wanted = [(asdict(job.config), RECIPE) for job in figures.development_jobs()]
    assert sorted(stored, key=str) == sorted(wanted, key=str)


@pytest.mark.published
def test_the_stored_counts_are_those_of_the_published_treebanks():
    assert figures.published_figures() == figures.stored_figures()
