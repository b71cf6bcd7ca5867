import shutil
from dataclasses import asdict

import pytest

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation import decoding
from discourse_nlg.realisation.corpus import load_corpus
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import parse_plan
from discourse_nlg.study.jobs import pipeline as pipeline_runs
from discourse_nlg.study.jobs.pipeline import SOURCES, TASK, pipeline_job
from discourse_nlg.study.store import Store

FACTS = (
    "[__fact_made_of [__arg1 entity0 ] [__arg2 tin ] ] "
    "[__fact_type [__arg1 entity0 ] [__arg2 jug ] ] "
    "[__fact_made_of [__arg1 entity1 ] [__arg2 oak ] ]"
)


@pytest.fixture
def job(museum, tiny_settings, tiny):
    planner = {"encoder": tiny().encoder, "epochs": 1, "train_documents": 8, "width": 32}
    return pipeline_job("cpu", museum, tiny_settings, planner)


def test_a_run_is_stored_and_reused_without_its_models(job, tmp_path):
    store = Store(tmp_path)
    run = job.run(store)
    assert list(run.scores) == list(SOURCES)
    assert (run.scores["gold"]["same_plan"], run.scores["gold"]["plan_tau"]) == (3, 100)
    plans = job.plans(job.structures(store))
    same = [a == b for a, b in zip(plans["predicted"], plans["gold"], strict=True)]
    assert same == [row["same_plan"] for row in run.items["predicted"]]
    shutil.rmtree(tmp_path / "models")
    assert job.run(store).scores == run.scores
    assert not (tmp_path / "models").exists()


def test_a_model_that_a_study_stored_without_weights_is_trained_again(job, tmp_path):
    store = Store(tmp_path)
    job.realiser.run(store)
    shutil.rmtree(tmp_path / "models")
    assert job.run(store).scores["random"]["items"] == 3


@pytest.mark.parametrize(
    ("text", "tau"),
    [
        ("This is a jug. It is made of tin. It was found in Bergen.", 100),
        ("This is a jug. It was found in Bergen. It is made of tin.", 100 / 3),
        ("It was found in Bergen. This is a jug.", -100),
        ("This is a jug.", None),
    ],
)
def test_closeness_is_read_from_the_texts(text, tau):
    plan = parse_plan(
        "[__content_plan [__fact_location_found [__arg1 entity0 ] [__arg2 bergen ] ] "
        "[__fact_made_of [__arg1 entity0 ] [__arg2 tin ] ] "
        "[__fact_type [__arg1 entity0 ] [__arg2 jug ] ] ]"
    )
    item = Item(plan, "This is a jug and it is made of tin. It was found in Bergen.")
    assert pipeline_runs._closeness(item, text)["tau"] == pytest.approx(tau)


def test_realise_arranges_bare_facts_and_leaves_plans_alone(job, tmp_path, cli, monkeypatch):
    store = Store(tmp_path)
    job.run(store)
    model, planner = (store.model_folder(each.key) for each in (job.realiser, job.planner))
    monkeypatch.setattr(decoding, "decode", lambda _, inputs: inputs)
    path, plan = tmp_path / "facts.txt", f"[__content_plan {FACTS} ]"
    path.write_text(f"{FACTS}\n{plan}\n")

    plain, planned = cli("realise", model, path), cli("realise", model, path, "--planner", planner)
    assert "bare facts keep their order" in plain.stderr
    assert plain.stdout.startswith(
        "[__content_plan [__rst_contrast [__fact_made_of [__arg1 entity1"
    )
    for result in (plain, planned):
        arranged, untouched = result.stdout.splitlines()
        assert (len(parse_plan(arranged).comparisons), untouched) == (1, plan)

    path.write_text(f"{FACTS} [__rst_joint {FACTS} ]")
    assert "line 1: bare facts have no relations" in cli("realise", model, path).stderr
    path.write_text(FACTS[:-1])
    assert "line 1: unbalanced" in cli("realise", model, path).stderr


@pytest.mark.published
def test_the_stored_run_is_that_of_the_present_settings_and_code(tmp_path):
    job, stored = pipeline_job("cpu", load_corpus("published"), {}, {}), Store(STORED_RESULTS)
    (run,) = stored.runs(TASK)
    assert run.key == job.key
    job.realiser.train = job.planner.train = lambda _: []
    again = job.score(Store(tmp_path), job.structures(stored), job.decode(stored, {}))
    assert asdict(again)["scores"] == run.scores
