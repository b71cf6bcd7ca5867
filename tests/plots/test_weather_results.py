"""The weather chapter's verdict and tables, on made-up runs whose errors are known."""

from dataclasses import replace

import pytest

from discourse_nlg.analysis import (
    WEATHER_CLAIM,
    answer_by_form,
    conditions,
    realisation_findings,
    weather_results,
)
from discourse_nlg.publishing import chapters
from discourse_nlg.publishing.course.handouts import for_jupyter
from discourse_nlg.study.grids import weather_grid
from discourse_nlg.study.identity import RunKey, recorded_settings
from discourse_nlg.study.store import Run, Store

ERRORS = {"rstt2t": 1, "factt2t": 4, "rststruct": 2, "factstruct": 3}  # Among four items.
FIGURES = {
    "rows": {"test": 4},
    "planned": {"contrast": [1, 2], "justify": [3]},
    "cued": {"contrast": [1], "justify": [3, 4]},
}


def made_up(config):
    texts = ["Dry, but cold", "Dry, though cold", "Butter melts", "So wrap up"]
    rows = [
        {"line": line, "output": text, "relation_errors": int(line <= ERRORS[config.variant])}
        | {"omitted_values": config.seed * (line == 1), "repeated_values": 0, "foreign_values": 1}
        for line, text in enumerate(texts, 1)
    ]
    key = RunKey(
        "realisation", "run", "cpu", "weather", recorded_settings("realisation", config), {}, 1
    )
    scores = {"bleu": config.seed, "chrf": 50}
    return Run(key, [], {}, {"disc_test": scores}, {"disc_test": rows}, {})


@pytest.fixture
def results(tmp_path):
    store = Store(tmp_path)
    for config in weather_grid("cpu", {}):
        store.put(made_up(config))
        if config.variant == "rststruct":
            store.put(made_up(replace(config, label_init="checkpoint")))
    return weather_results(store, "cpu")


def test_the_verdict_pairs_each_variant_with_its_twin_and_only_the_planned_runs(results):
    assert (len(results.runs), results.left_out) == (24, 6)
    assert results.caption == "google-t5/t5-small, weather corpus, cpu profile"
    (finding,) = realisation_findings(results, [WEATHER_CLAIM])
    assert (finding.verdict, finding.differences) == ("holds", [(75 + 25) / 2] * 6)


def test_the_headline_has_an_answer_for_each_form_of_input(results):
    # Trees gain on one item in four, which another sample of items could easily lack.
    assert answer_by_form(results, WEATHER_CLAIM) == (
        "Relations help flat input, but they do not clearly help trees. They take the relation "
        "errors in 100 texts from 100.0 to 25.0 with flat input, and from 75.0 to 50.0 with trees."
    )
    five = replace(results, runs={at: run for at, run in results.runs.items() if at.seed < 6})
    assert answer_by_form(five, WEATHER_CLAIM).startswith("It is too early to say")


def test_cues_are_counted_where_the_plan_has_the_relation_and_where_not(results, helpers):
    table = helpers("weather").cue_table(
        FIGURES, conditions(results, "zero", 10) | {"other": ("rstt2t", [])}
    )
    assert list(table.loc["References"]) == ["50%", "0%", "100%", "33%"]
    assert list(table.loc["rstt2t"]) == ["100%", "0%", "0%", "33%"]
    assert set(table.loc["other"]) == {"not run"}


def test_the_other_scores_are_means_over_seeds(results, helpers):
    table = helpers("weather").content_table(conditions(results, "zero", 10))
    assert list(table.loc["factt2t"]) == [6, 3.5 * 25, 0, 100, 3.5, 50]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["labels", "weather"])
def test_a_chapter_says_so_when_nothing_was_run(name, tmp_path):
    parameters = {"profile": "paper", "results": str(tmp_path)}
    executed = chapters.execute(name, chapters.read_script(name), parameters, tmp_path)
    page = str(for_jupyter(executed).cells)
    assert "No stored runs test this." in page and "per 100 items: not run" in page
