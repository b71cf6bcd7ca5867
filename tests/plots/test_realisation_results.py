"""Part I's charts, tables and verdicts, on made-up runs whose errors are known."""

import shutil
from dataclasses import asdict, replace

import pytest
import vl_convert

from discourse_nlg.analysis import (
    conditions,
    corpus_figures,
    differences_nearest_to_all_data,
    realisation_findings,
    seeds,
    tally,
)
from discourse_nlg.analysis.claims.realisation import CLAIMS, FOLLOW_UPS, differences
from discourse_nlg.analysis.results import Place, RealisationResults, realisation_results
from discourse_nlg.plots import condition_chart
from discourse_nlg.publishing import chapters
from discourse_nlg.publishing.course.handouts import for_jupyter
from discourse_nlg.realisation import RealisationConfig
from discourse_nlg.realisation.evaluation.scoring import METRICS
from discourse_nlg.study.grids.realisation import (
    CONTROLS,
    T5_LARGE,
    realisation_config,
    realisation_grid,
)
from discourse_nlg.study.identity import RunKey
from discourse_nlg.study.store import Run, Store

PLANNED = len(list(realisation_grid("cpu", {})))
ITEMS = 100  # So that a count is also a rate.
# A run's errors in each test set are the sum of these, and of its seed.
BY_VARIANT = {"rstt2t": 0, "factt2t": 20, "rststruct": 5, "factstruct": 25}
BY_SHOTS = {"ten": 0, "few": 3, "short": 8, "zero": 10}
BY_PORTION = {1: 40, 3: 35, 5: 30, 10: 25, 20: 20, 50: 10, 100: 0}


def made_up(profile, config):
    wrong = BY_VARIANT[config.variant] + BY_SHOTS[config.shots] + BY_PORTION[config.portion]
    wrong -= 2 * (config.label_init == "words") + 9 * (config.row_budget == 3600)
    wrong -= 4 * (config.system == "sentences")
    wrong += 30 * ("bart" in config.model)
    rows = [dict.fromkeys(METRICS, int(line < wrong + config.seed)) for line in range(ITEMS)]
    ends = ["skipped" if config.shots == "zero" else "realised"] * 3 + ["roles swapped"]
    rows = [row | {"opening": ends.pop() if ends else None} for row in rows]
    rows = [row | {"line": line} for line, row in enumerate(rows, 1)]
    totals = dict.fromkeys(METRICS, wrong + config.seed) | {"items": ITEMS}
    key = RunKey("realisation", "run", profile, "builtin", asdict(config), {}, 1)
    scores, items = (dict.fromkeys(("standard", "challenge"), each) for each in (totals, rows))
    losses = [0.3, 0.1, 0.2] if config.variant == "rstt2t" else [0.3, 0.2, 0.1]
    curve = [
        {"epoch": epoch, "validation_loss": loss, "batch_losses": [loss] * 7}
        for epoch, loss in enumerate(losses, 1)
    ]
    return Run(key, curve, {}, scores, items, {})


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "results")
    for config in realisation_grid("cpu", {}):
        store.put(made_up("cpu", config))
    return store


@pytest.fixture
def half_done(tmp_path):
    """Three seeds of few-shot 1, 5 and 20%, and one of a few other cells."""
    store = Store(tmp_path / "results")
    seeds = {("few", portion): 3 for portion in (1, 5, 20)} | {("few", 100): 1, ("ten", 5): 1}
    seeds |= {("zero", portion): 1 for portion in (1, 5, 20)}
    for config in realisation_grid("cpu", {"label_init": "checkpoint", "row_budget": 900}):
        if config.seed <= seeds.get((config.shots, config.portion), 0):
            store.put(made_up("cpu", config))
    return store


def remove(store, *place):
    shutil.rmtree(store.run_folder(realisation_results(store, "cpu").runs[Place(*place)].key))


def test_each_claim_pairs_the_right_runs_of_the_cpu_grid(store):
    results = realisation_results(store, "cpu")
    assert [differences(claim, results) for claim in CLAIMS + FOLLOW_UPS] == [
        *([20] * 6, [20] * 6, [20], [5] * 6, [20] * 6, [7] * 6, [3] * 6),
        *([2] * 6, [3] * 6, [5] * 6, [3] * 6, [3] * 6, [4] * 6),
    ]
    findings = realisation_findings(results)
    assert [(each.verdict, each.intervals[:1], each.seeds_ahead) for each in findings[:3:2]] == [
        ("holds", [(20, 20)], "6 of 6"),
        ("undecided", [], "1 of 1"),
    ]
    ten_shot = findings[6], realisation_findings(results, FOLLOW_UPS)[4]
    assert [each.basis for each in ten_shot] == ["rststruct at 100%", "rstt2t at 5%"]
    assert tally(findings) == "6 hold and 1 is undecided"
    sizes = {name: len(runs) for name, runs in results.controls.items()}
    assert [sizes[name] for name in ("words", "longer", "words, longer")] == [12, 9, 6]
    assert [sizes[name] for name in ("BART-base", "SmolLM2-135M-Instruct")] == [1, 1]
    assert len(results.all_runs) == PLANNED
    assert results.left_out == 0
    assert differences_nearest_to_all_data(results) == [20] * 3


def test_other_models_stand_beside_t5_and_in_none_of_its_figures(store, tmp_path, helpers):
    results = realisation_results(store, "cpu")
    (absent,) = results.controls["SmolLM2-135M-Instruct"].values()
    shutil.rmtree(store.run_folder(absent.key))
    table = helpers("realisation_results").model_table(realisation_results(store, "cpu"))
    assert table[["Seeds", "Learning rate", "Faulty texts"]].T.to_dict("list") == {
        "t5-small": ["6", "0.001", "36.5 (34.0\xa0to\xa039.0)"],
        "BART-base": ["1", "0.0001", "64.0"],
        "SmolLM2-135M-Instruct": ["not run", "", ""],
    }
    assert (
        "not run"
        in helpers("realisation_results")
        .model_table(realisation_results(Store(tmp_path / "none"), "cpu"))
        .data
    )


def test_t5_large_stands_beside_t5_small_and_is_no_part_of_the_grid(store, helpers):
    cell = {"variant": "factt2t", "shots": "few", "portion": 5}
    store.put(made_up("cpu", realisation_config("cpu", **cell, **CONTROLS[T5_LARGE])))
    results = realisation_results(store, "cpu")
    assert (results.share_of_grid, results.left_out) == (f"{PLANNED} of the {PLANNED}", 0)
    table = helpers("realisation_results").size_table(results)
    assert table[["Runs", "Faulty texts"]][:4].to_numpy().tolist() == [
        ["6", "36.5 (34.0\xa0to\xa039.0)"],
        ["6", "56.5 (54.0\xa0to\xa059.0)"],
        ["not run", ""],
        ["1", "54.0"],
    ]
    assert table["Runs"][4:].tolist() == ["5", "5"]


def test_t5_larges_cost_is_that_of_training_and_decoding(store, helpers):
    large_cost = helpers("realisation_results").large_cost
    assert "not run" in large_cost(realisation_results(store, "cpu")).data
    config = realisation_config("cpu", variant="rstt2t", portion=5, **CONTROLS[T5_LARGE])
    hardware = {"processor": "A chip", "threads": 2, "gpu": None, "precision": "bf16"}
    cost = {"timings": {"training": 420, "decoding": 180}, "provenance": {"hardware": hardware}}
    store.put(replace(made_up("cpu", config), **cost))
    said = large_cost(realisation_results(store, "cpu")).data
    assert "To train and decode, a run took about 10 minutes (A chip, 2 threads, bf16)." in said


def test_an_outside_system_stands_beside_the_models_if_it_answers_the_same_items(store, helpers):
    results = realisation_results(store, "cpu")

    def add(name, seed, data, tests=("standard", "challenge")):
        run = results.runs[Place("rstt2t", "few", 5, seed)]
        key = replace(run.key, profile="outside", config={"system": name, "seed": seed}, data=data)
        store.put(replace(run, key=key, items={test: run.items[test] for test in tests}))

    add("<b>Mine", 1, {})
    add("<b>Mine", 2, {})
    add("One test", 1, {}, ["standard"])
    add("Other data", 1, {"standard": "edited"})
    table = helpers("realisation_results").model_table(results, store)
    assert table[["Seeds", "Faulty texts"]][3:].T.to_dict("list") == {
        "<b>Mine (outside)": ["2", "34.5 (34.0\xa0to\xa035.0)"]
    }
    assert "&lt;b&gt;Mine" in table._repr_html_()


def test_choosing_a_model_keeps_the_others_out_of_the_grid():
    assert {config.model for config in realisation_grid("cpu", {"model": "mine"})} == {"mine"}


def test_runs_in_two_precisions_are_not_paired(store):
    results = realisation_results(store, "cpu")
    place = Place("rstt2t", "zero", 5, 4)
    other = replace(results.runs[place], provenance={"hardware": {"precision": "fp32"}})
    assert differences(CLAIMS[5], replace(results, runs=results.runs | {place: other})) == [7] * 5


def test_the_budgets_are_compared_on_the_seeds_that_have_a_pair_at_both(store, helpers):
    results = realisation_results(store, "cpu")
    budget_table = helpers("labels").budget_table
    # From the checkpoint, the longer trees have seeds 1 to 3, which add 2 errors. Six add 3.5.
    assert budget_table(results)[["Seeds", "Tree", "Flat", "Gap"]].T.to_dict("list") == {
        ("checkpoint", "usual"): [3, 40, 35, 5],
        ("checkpoint", "longer"): [3, 31, 26, 5],
        ("words", "usual"): [6, 39.5, 36.5, 3],
        ("words", "longer"): [6, 30.5, 27.5, 3],
    }
    assert list(budget_table(results).iloc[0][["Steps, tree", "Steps, flat"]]) == [21, 14]
    place, longer = Place("rststruct", "few", 5, 3), results.controls["longer"]
    other = replace(longer[place], provenance={"hardware": {"precision": "fp32"}})
    unpaired = replace(results, controls=results.controls | {"longer": longer | {place: other}})
    assert list(budget_table(unpaired)["Tree"]) == [39.5, 30.5, 39.5, 30.5]
    assert list(budget_table(unpaired)["Seeds"]) == [2, 2, 6, 6]
    assert "not run" in budget_table(replace(results, controls={})).data


@pytest.mark.parametrize(("precision", "pairs"), [("bf16", 1), ("fp32", 0)])
def test_tables_and_charts_pair_runs_as_the_verdicts_do(precision, pairs, helpers):
    def run(place, precision):
        made = made_up("cpu", RealisationConfig(**place._asdict()))
        return place, replace(made, provenance={"hardware": {"precision": precision}})

    zero = Place("rstt2t", "zero", 5, 1)
    twins = zero._replace(shots="few"), zero._replace(variant="factt2t")
    results = RealisationResults(
        "cpu", dict([run(zero, "bf16"), *(run(twin, precision) for twin in twins)])
    )
    marks = helpers("realisation_results").chart_rows(
        results, "relation_errors", [("zero", 5)], {"Standard": ["standard"]}
    )
    assert list(marks["shown"]).count("comparison") == pairs
    drawn = marks.query("shown == 'run'").set_index("variant")["precision"]
    assert drawn.to_dict() == {"rstt2t": "bf16", "factt2t": precision}
    table = helpers("realisation_results").shots_table(results)
    if pairs:
        assert table.loc["Standard test", "Pairs with few-shot ahead"] == "1 of 1"
    else:
        assert "not run" in table.data


def test_the_papers_five_seeds_decide_no_claim(helpers):
    grid = {Place(c.variant, c.shots, c.portion, c.seed): c for c in realisation_grid("paper", {})}
    results = RealisationResults("paper", {at: made_up("paper", c) for at, c in grid.items()})
    assert tally(realisation_findings(results)) == "all 7 are undecided"
    assert "not run" not in helpers("realisation_results").identity_table(results).to_string()


def test_runs_of_another_model_corpus_or_profile_are_never_pooled(store):
    before = realisation_results(store, "cpu")
    run = next(store.runs("realisation"))
    for change in (
        {"config": run.key.config | {"model": "other"}},
        {"corpus": "published"},
        {"data": {"train": "edited"}},
        {"recipe": 2},
        {"profile": "paper"},
    ):
        store.put(replace(run, key=replace(run.key, **change), items={}))
    after = realisation_results(store, "cpu")
    assert (after.runs, after.left_out) == (before.runs, 4)
    assert after.caption == "google-t5/t5-small, builtin corpus, cpu profile"
    assert "learning_rate = 0.001" in realisation_results(store, "paper").caption


def test_a_chart_shows_each_run_and_says_what_was_not_run(half_done, helpers):
    remove(half_done, "factt2t", "ten", 5, 1)
    results, cells = realisation_results(half_done, "cpu"), [("few", 1), ("few", 3), ("ten", 5)]
    rows = (
        helpers("realisation_results")
        .chart_rows(
            results, "rho", cells, {"Standard test": ["standard"], "Challenge test": ["challenge"]}
        )
        .query("panel == 'Standard test'")
    )
    shown = dict(list(rows.groupby("shown")))

    ours = "variant == 'rstt2t' and cell == 'few-shot, 1%'"
    assert list(shown["run"].query(ours)["rate"]) == [44, 45, 46]
    (mean,) = shown["mean"].query(ours).itertuples()
    # The normal approximation for a share of 45% per 100 items.
    assert (mean.low, mean.rate, mean.high) == pytest.approx((35.2, 45, 54.8), abs=1.1)
    assert list(shown["absent"]["cell"]) == ["few-shot, 3%", "ten-shot, 5%"]
    marks = shown["comparison"]
    assert list(marks["variant"] + marks["note"]) == ["rststruct*", "rstt2t*", "rststruct*"]
    assert set(marks["p items"]) == {round(6 / 1001, 3)}  # Six tests, each at its floor.
    # A mark follows the interval, or else the ring: rststruct makes 5 + 30 + 1 errors at ten-shot.
    assert list(marks["rate"])[1:] == [mean.high, 36]

    picture = vl_convert.vegalite_to_svg(
        helpers("realisation_results").error_chart(results, "rho", cells).to_json()
    )
    assert picture.count(">not run<") == 4
    # Three variants have a lone seed at ten-shot, in each of two panels.
    assert picture.count('aria-roledescription="point"') == 6
    assert (
        helpers("realisation_results").error_chart(results, "rho", [("few", 3)]).data
        == "*RHO: not run.*"
    )


def test_the_tables(half_done, helpers):
    results = realisation_results(half_done, "cpu")
    worst = helpers("realisation_results").identity_table(results)
    assert list(worst.loc["few-shot, 5%", "paper"]) == ["8", "12", "3", "0"]
    assert list(worst.loc["few-shot, 5%", "here"]) == ["41 (3)", "61 (3)", "36 (3)", "56 (3)"]
    assert set(worst.loc["zero-shot, 100%", "here"]) == {"not run"}
    ends = helpers("realisation_results").opening_table(results)
    assert list(ends.loc["few-shot, 5%", "rstt2t"]) == ["12", "75%", "0%", "0%", "25%", "0%"]
    assert list(ends.loc["zero-shot, 5%", "rstt2t"]) == ["4", "0%", "0%", "75%", "25%", "0%"]


def test_openings_are_shown_with_six_seeds_and_with_all_the_data(store, helpers):
    texts = (
        helpers("realisation_results")
        .opening_table(realisation_results(store, "cpu"))["texts"]
        .xs("rstt2t", level=1)
    )
    assert texts.to_dict() == {
        f"{shots}-shot, {portion}%": str(4 * seeds)
        for portion, seeds in ((5, 6), (100, 1))
        for shots in ("zero", "few", "ten")
    }


def test_shots_are_compared_in_pairs_and_by_kind_of_item(half_done, helpers):
    # The first four items open with a comparison, and every run gets them wrong.
    remove(half_done, "rstt2t", "few", 5, 1)
    table = helpers("realisation_results").shots_table(realisation_results(half_done, "cpu"))
    zero = (sum(BY_VARIANT.values()) * 3 + (40 + 30 + 20) * 4 - 30) / 11 + 10 + 1
    few = zero - 7
    assert list(table.loc["Standard test"]) == [round(zero, 1), round(few, 1), "11 of 11"]
    assert list(table.loc["Challenge test, opening with a comparison"]) == [100, 100, "0 of 11"]
    assert table.loc["Challenge test, the rest", "few-shot"] == round((few - 4) / 0.96, 1)
    assert (
        "not run" in helpers("realisation_results").shots_table(RealisationResults("cpu", {})).data
    )


def test_the_scoreboard_counts_the_seeds_that_are_stored(store):
    runs = realisation_results(store, "cpu").runs
    assert seeds(runs.values()) == "up to 6 seeds"
    assert seeds(run for place, run in runs.items() if place.seed == 2) == "one seed"
    assert seeds([]) == "no seeds"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["scoreboard", "realisation_results"])
def test_removing_a_run_changes_a_pages_tables_and_prose(store, tmp_path, name):
    def page():
        parameters = {"profile": "cpu", "results": str(store.root)}
        executed = chapters.execute(name, chapters.read_script(name), parameters, tmp_path)
        return str(for_jupyter(executed).cells).replace("\\xa0", " ")  # No-break spaces.

    five = "5 of 5" if name == "scoreboard" else "with 5 of the 6 seeds"
    whole = page()
    assert f"{PLANNED} of the {PLANNED} planned runs" in whole and five not in whole
    remove(store, "rstt2t", "few", 1, 2)
    fewer = page()
    assert f"{PLANNED - 1} of the {PLANNED} planned runs" in fewer and five in fewer


def test_runs_on_a_corpus_without_the_papers_test_sets_stay_out_of_its_grid(tmp_path):
    store = Store(tmp_path)
    for config in list(realisation_grid("cpu", {}))[:2]:
        run = made_up("cpu", config)
        key = replace(run.key, corpus="trains", data={"description": "its checksum"})
        store.put(replace(run, key=key, items={"test": run.items["standard"]}))
    assert tally(realisation_findings(realisation_results(store, "cpu"))) == "none was tested"


def test_a_finding_names_the_cells_that_it_rests_on(store):
    results = realisation_results(store, "cpu")
    assert realisation_findings(results)[0].basis == "rststruct and rstt2t at 5%"
    assert realisation_findings(results)[2].basis == "rststruct and rstt2t at 100%"
    three = {place: run for place, run in results.runs.items() if place.seed <= 3}
    del three[Place("factstruct", "few", 20, 1)]
    assert realisation_findings(replace(results, runs=three))[0].basis == (
        "rststruct at 1% and 5%; rstt2t at 1%, 5% and 20%"
    )


def test_an_answer_states_both_scores_and_its_data_and_a_difference_favours_the_claim(store):
    results, claim = realisation_results(store, "cpu"), CLAIMS[5]
    backwards = replace(
        claim,
        rival=lambda place, _: place._replace(shots="few") if place.shots == "zero" else None,
        sides=("no examples", "three"),
    )
    fewer, more = realisation_findings(results, [claim, backwards])
    assert fewer.answer == (
        "Yes: with 5% of the training data, three examples give 36.5 relation errors in 100 texts, "
        "against 43.5 for none."
    )
    assert more.answer.startswith("No: ") and more.answer.endswith("which is clearly better.")
    assert (fewer.intervals[0], more.intervals[0]) == ((7, 7), (-7, -7))
    assert (fewer.rival_score, more.rival_score) == (10 + 30 + 3.5, 3 + 30 + 3.5)


def test_new_sentences_are_scored_apart_only_on_the_published_corpus(helpers):
    place, on_new = Place("rstt2t", "few", 5, 1), helpers("realisation_results").on_new_sentences
    run = made_up("cpu", RealisationConfig())
    assert on_new(RealisationResults("cpu", {place: run})).runs == {}
    run = replace(run, key=replace(run.key, corpus="published"))
    for test, rows in on_new(RealisationResults("cpu", {place: run})).runs[place].items.items():
        lines = corpus_figures()["novelty"][test]["lines_with_a_new_sentence"]
        assert [row["line"] for row in rows] == [line for line in lines if line <= ITEMS]


def test_each_control_is_drawn_from_its_own_runs(store):
    remove(store, "rstt2t", "few", 5, 6)
    wanted = [
        ("rststruct", ""),
        ("rststruct", "words, longer"),
        ("rstt2t", ""),
        ("rstt2t", "words"),
    ]
    rows = conditions(realisation_results(store, "cpu"), "few", 5, *wanted)
    chart = condition_chart(rows, "faulty_items", "")
    rates = chart.layer[0].data.groupby("row")["rate"].apply(list).to_dict()
    assert rates == {
        "rststruct": [39, 40, 41, 42, 43, 44],
        "rststruct, words, longer": [28, 29, 30, 31, 32, 33],
        "rstt2t": [34, 35, 36, 37, 38],
    }
    assert vl_convert.vegalite_to_svg(chart.to_json()).count(">not run<") == 1


def test_the_shots_are_drawn_beside_their_control(store, helpers):
    rows = helpers("realisation_results").shot_conditions(
        realisation_results(store, "cpu"), "rstt2t", 5
    )
    dots = condition_chart(rows, "relation_errors", "", ["challenge"]).layer[0].data
    first_seed = dots.query("seed == 1").set_index("row")["rate"] - BY_PORTION[5] - 1
    assert first_seed.to_dict() == {
        "no added rows": BY_SHOTS["zero"],
        "six other short rows": BY_SHOTS["short"],
        "three examples of each": BY_SHOTS["few"],
        "ten examples of each": BY_SHOTS["ten"],
    }


def test_a_text_counts_once_for_each_kind_of_fault_that_it_has(helpers):
    def item(*kinds):
        return {"faults": [{"kind": kind} for kind in kinds]}

    items = {"standard": [item("omitted", "omitted"), item(), item("omitted", "wrong_value")]}
    run = replace(made_up("cpu", RealisationConfig()), items=items | {"challenge": [item()]})
    rates = helpers("labels").fault_kind_rates({"ours": ("rstt2t", [run]), "none": ("factt2t", [])})
    assert rates.query("ours > 0").to_dict() == {"ours": {"omitted": 50, "wrong value": 25}}


def test_every_point_of_a_validation_curve_averages_the_same_seeds(helpers):
    run = made_up("cpu", RealisationConfig(variant="rstt2t"))
    stopped = replace(run, curve=[epoch | {"validation_loss": 0.5} for epoch in run.curve[:2]])
    means = helpers("labels").validation_chart({"rstt2t": ("rstt2t", [run, stopped])}, "").data
    assert means[["steps", "loss"]].to_dict("list") == {"steps": [7, 14], "loss": [0.4, 0.3]}
