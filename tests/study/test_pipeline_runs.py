import shutil
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from discourse_nlg.analysis.figures import planner_runs
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments.runs.planners import REALISERS, planner_jobs
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.reading.brackets import parse_plan
from discourse_nlg.realisation.systems import decoding
from discourse_nlg.realisation.variants import model_input
from discourse_nlg.study.jobs import pipeline as pipeline_runs
from discourse_nlg.study.jobs.pipeline import SOURCES, pipeline_job
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.rescoring import rescored
from discourse_nlg.study.store import Store

FACTS = (
    "[__fact_made_of [__arg1 entity0 ] [__arg2 tin ] ] "
    "[__fact_type [__arg1 entity0 ] [__arg2 jug ] ] "
    "[__fact_made_of [__arg1 entity1 ] [__arg2 oak ] ]"
)


@pytest.fixture
def planning(tiny):
    return {"encoder": tiny().encoder, "epochs": 1, "train_documents": 8, "width": 32}


@pytest.fixture
def job(museum, tiny_settings, planning):
    return pipeline_job("cpu", museum, tiny_settings, planning)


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


def test_planners_share_one_realiser_which_writes_no_plan_twice(
    museum, tiny_settings, planning, tmp_path, monkeypatch, helpers
):
    store, jobs = Store(tmp_path), planner_jobs(museum, tiny_settings, planning)[:4]
    jobs[0].realiser.run(store)
    shutil.rmtree(tmp_path / "models")
    fits, asked, fit = [], [], RealisationJob._fit
    monkeypatch.setattr(RealisationJob, "_fit", lambda *given: fits.append(1) or fit(*given))
    monkeypatch.setattr(
        decoding, "decode", lambda _, inputs, _kept: asked.extend(set(inputs)) or inputs
    )
    runs = [each.run(store) for each in jobs]
    assert (len(fits), len(asked)) == (1, len(set(asked)))

    for each, run in zip(jobs, runs, strict=True):
        plans = each.plans(each.structures(store))  # As stored: the pointer network has no trees.
        for source in SOURCES:  # The stand-in for the realiser copies its input.
            inputs = [model_input(plan, each.realiser.config.variant) for plan in plans[source]]
            assert [row["output"] for row in run.items[source]] == inputs
        assert each.rescore(run)[0] == run.scores
    assert [run.scores["predicted"]["uas"] is None for run in runs] == [False, True, False, False]
    assert list(helpers("pipeline").planner_table(planner_runs(store))["Seeds"]) == ["2", "1", "1"]


def test_a_second_realiser_reuses_the_stored_plans_without_their_planner(
    job, museum, tiny_settings, planning, tmp_path, monkeypatch
):
    first = job.run(Store(tmp_path))
    shutil.rmtree(tmp_path / "models")
    monkeypatch.setattr(type(job.planner), "_fit", lambda *_: pytest.fail("trained again"))
    second = pipeline_job("cpu", museum, tiny_settings | {"seed": 2}, planning).run(Store(tmp_path))
    assert second.key != first.key and second.timings["planner"] == first.timings["planner"]
    for source in ("predicted", "random"):
        orders = [[row["order"] for row in run.items[source]] for run in (first, second)]
        assert orders[0] == orders[1]


def test_the_rule_plans_with_no_model_and_its_run_can_be_rescored(museum, tiny_settings, tmp_path):
    run = pipeline_job("cpu", museum, tiny_settings, {"system": "rule"}).run(Store(tmp_path))
    assert run.scores["predicted"]["plan_tau"] > 50 and "planner" not in run.timings
    assert rescored(*Store(tmp_path).runs("pipeline")).scores == run.scores


def test_the_planners_table_agrees_with_the_first_runs_totals(helpers):
    run = planner_runs()["depstructurer"][0]
    table = helpers("pipeline").planner_table({"depstructurer": [run, run], "pointer": []})
    extra = run.scores["predicted"]["faulty_items"] - run.scores["gold"]["faulty_items"]
    assert table.loc["DepStructurer", "More faulty texts"] == f"{extra:+} {extra:+}"
    omitted = {
        source: sum(any(fault["kind"] == "omitted" for fault in row["faults"]) for row in rows)
        for source, rows in run.items.items()
    }
    more = table.loc["DepStructurer", "More texts that omit"].split()
    assert int(more[0]) == omitted["predicted"] - omitted["gold"]
    assert table.loc["Pointer network", "Seeds"].split() == ["not", "run"]


def test_all_stored_planner_runs_but_the_first_share_a_realiser_as_the_chapter_says():
    first, *later = (run for runs in planner_runs().values() for run in runs)
    assert len(later) == 8
    assert len({tuple(row["output"] for row in run.items["gold"]) for run in later}) == 1
    assert first.precision not in {run.precision for run in later}


def test_departures_from_the_gold_plan_are_counted_by_kind_and_averaged_over_seeds(helpers):
    def run(*items):  # Same plan, order, faulty from the gold plan, faulty from the predicted one.
        rows = [{"same_plan": s, "order": order, "faulty_items": own} for s, order, _, own in items]
        gold = [{"faulty_items": item[2]} for item in items]
        return SimpleNamespace(items={"gold": gold, "predicted": rows})

    # Swapping the two sides of a comparison gives the gold plan again.
    first = run((True, [2, 1], 1, 1), (False, [1, 2], 0, 1), (False, [2, 1], 0, 1))
    second = run((True, [1, 2], 1, 1), (False, [2, 1], 0, 0), (False, [2, 1], 0, 1))
    table = helpers("pipeline").departure_table({"pointer": [first, second], "pairwise": []})
    assert {row: list(counts) for row, counts in table.iterrows()} == {
        ("Pointer network", "gold plan"): [1, 1, 1],
        ("Pointer network", "same order, other sentences"): [0.5, 0, 0.5],
        ("Pointer network", "other order"): [1.5, 0, 1],
    }


def test_a_planner_keeps_a_shorter_training_of_its_own_and_must_be_trained(museum):
    def epochs(**planner):
        return pipeline_job("cpu", museum, {}, planner).planner.config.epochs

    assert (epochs(), epochs(system="pairwise"), epochs(epochs=12)) == (10, 4, 12)
    with pytest.raises(UserError, match="chance is not"):
        epochs(system="chance")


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
    monkeypatch.setattr(decoding, "decode", lambda _, inputs, _kept: inputs)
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
    run = planner_runs()["depstructurer"][0]
    assert run.key == job.key
    job.realiser.train = job.planner.train = lambda _: []
    again = job.score(Store(tmp_path), job.structures(stored), job.decode(stored, {}))
    assert asdict(again)["scores"] == run.scores


@pytest.mark.published
def test_every_stored_run_is_one_of_the_planned_ones():
    corpus = load_corpus("published")
    planned = {j.key.identity for r in REALISERS.values() for j in planner_jobs(corpus, r, {})}
    stored = {run.key.identity for run in Store(STORED_RESULTS).runs("pipeline")}
    assert len(planned) == 9 + 10
    assert stored <= planned
