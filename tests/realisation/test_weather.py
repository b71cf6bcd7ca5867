"""The weather corpus. The rows written here are made up, in TreeNLG's form."""

import json
import re

import pytest

import discourse_nlg as dn
from discourse_nlg.common.downloads import published_files
from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation import load_corpus, model_input
from discourse_nlg.realisation.corpora.weather.corpus import (
    WEATHER_DESCRIPTION,
    WEATHER_FILES,
    weather_rows,
)
from discourse_nlg.realisation.corpora.weather.rows import read_weather_row


def row(plan, reply):
    """`[Act` and `[ARGUMENT` stand for TreeNLG's labels, and `$NAME` for its placeholders."""

    def spelled(text):
        text = re.sub(r"\[([A-Z_]{2,}) ", r"[__ARG_\1__ ", text)
        text = re.sub(r"\[(Contrast|Justify|Join) ", lambda m: f"[__DS_{m[1].upper()}__ ", text)
        text = re.sub(r"\[([A-Z][a-z]+) ", lambda m: f"[__DG_{m[1].upper()}__ ", text)
        return re.sub(r"\$(\w+)", r"__ARG_\1__", text)

    return read_weather_row("\t".join(["1", "A question?", spelled(plan), spelled(reply)]))


def test_a_plan_becomes_each_of_the_four_inputs():
    plan = row(
        "[Contrast [Inform [TASK get_forecast ] [CONDITION_NOT fog ] ] [Inform [TEMP 3 ] ] ]",
        "[Contrast [Inform No [CONDITION_NOT fog ] ] , but [Inform just [TEMP $TEMP ] ] . ]",
    ).item.plan
    acts = "[__inform [__condition_not fog ] ] [__inform [__temp 3 ] ]"
    assert {
        variant: model_input(plan, variant, description=WEATHER_DESCRIPTION)
        for variant in ("rststruct", "factstruct", "rstt2t", "factt2t")
    } == {
        "rststruct": f"[__content_plan [__rst_contrast {acts} ] ]",
        "factstruct": f"[__content_plan {acts} ]",
        "rstt2t": "inform condition not fog. however inform temp 3.",
        "factt2t": "inform condition not fog. inform temp 3.",
    }


@pytest.mark.parametrize(
    ("plan", "reply", "text", "filling"),
    [
        (
            "[Inform [LOCATION [CITY Alby ] ] [TEMP -2 ] ]",
            "[Inform [LOCATION [CITY $CITY ] ] 's at [TEMP $TEMP ] , sadly . ]",
            "Alby's at -2, sadly.",
            "certain",
        ),
        (  # The reply takes the acts in the other order, as their days show.
            "[Inform [COLLOQUIAL today ] [TEMP 5 ] ] [Inform [COLLOQUIAL tomorrow ] [TEMP 9 ] ]",
            "[Inform [COLLOQUIAL Tomorrow ] [TEMP $TEMP ] ] , "
            "[Inform [COLLOQUIAL today ] [TEMP $TEMP ] ]",
            "Tomorrow 9, today 5",
            "certain",
        ),
        (
            "[Inform [TEMP_SUMMARY between -4 and 12 ] ] [Inform [TEMP_LOW_SUMMARY mid teens ] ]",
            "[Inform [TEMP_SUMMARY from <number>  to <number>  ] ] , "
            "[Inform then [TEMP_LOW_SUMMARY mid <number>  ] ]",
            "from -4 to 12, then mid teens",
            "certain",
        ),
        (
            "[Inform [TEMP 5 ] ] [Inform [TEMP 9 ] ]",
            "[Inform First [TEMP $TEMP ] ] [Inform then [TEMP $TEMP ] ]",
            "First 5 then 9",
            "ambiguous",
        ),
        (
            "[Inform [TEMP 5 ] ]",
            "[Inform [TEMP $TEMP ] or <number> so ]",
            "5 or so",
            "damaged",
        ),
    ],
)
def test_placeholders_are_filled_from_the_plan(plan, reply, text, filling):
    found = row(plan, reply)
    assert (found.item.text, found.filling) == (text, filling)


def test_the_grid_has_one_cell_in_six_seeds_and_its_trees_start_from_words():
    from discourse_nlg.study.grids import weather_grid

    configs = list(weather_grid("cpu", {}))
    assert len({(config.variant, config.seed) for config in configs}) == len(configs) == 24
    assert {(c.shots, c.portion, c.label_init) for c in configs} == {("zero", 10, "words")}


def test_a_folder_may_not_pass_for_the_weather_corpus(tmp_path):
    (folder := tmp_path / "Weather").mkdir()
    for name in ("train", "valid", "test"):
        (folder / f"{name}.tsv").write_text("[sky blue ]\tThe sky is blue.\n")
    with pytest.raises(UserError, match="'Weather' is that of a ready corpus"):
        load_corpus(str(folder))


@pytest.mark.published
@pytest.mark.parametrize("name", WEATHER_FILES)
def test_the_rows_agree_with_a_plain_search_of_the_files(name):
    lines = published_files([WEATHER_FILES[name]])[0].read_text("utf-8").splitlines()
    for line, (item, filling) in zip(lines, weather_rows(name), strict=True):
        _, _, plan, reply = line.split("\t")
        for relation in ("contrast", "justify"):
            assert plan.count(f"DS_{relation.upper()}") == str(item.plan).count(f"rst_{relation}")
        assert not re.search(r"__|<number>|[\[\]]", item.text)
        if filling != "damaged":
            numbers = r"-?\d+"
            assert {*re.findall(numbers, item.text)} <= {*re.findall(numbers, plan + reply)}
            highs = re.findall(r"TEMP_HIGH__ (-?\d+)", plan)
            if len(set(highs)) == len(highs) == reply.count(" __ARG_TEMP_HIGH__"):
                assert {*highs} <= {*re.findall(numbers, item.text)}


@pytest.mark.published
def test_no_training_or_validation_plan_is_in_the_test_set():
    corpus = load_corpus(" Weather")
    assert {name: len(rows) for name, rows in corpus.tests.items()} == {"disc_test": 454}
    seen = {item.plan for item in corpus.train + corpus.validation}
    assert seen.isdisjoint(each.item.plan for each in weather_rows("test"))


@pytest.mark.published
def test_it_is_trained_on_exported_scored_and_rescored(cli, tiny_t5, tmp_path):
    settings = {"model": tiny_t5, "max_train_rows": 4, "max_validation_rows": 2, "epochs": 1}
    settings |= {"max_test_rows": 3, "max_output_tokens": 5, "max_input_tokens": 2000, "seed": 1}
    options = [word for pair in settings.items() for word in ("-p", *pair)]
    results = ("--results", tmp_path / "results")
    assert cli("study", "--corpus", "weather", *options, *results).exit_code == 0

    dn.export(tmp_path / "data", "weather")
    plans, references = tmp_path / "data" / "plans" / "disc_test.tsv", tmp_path / "references.txt"
    references.write_text("\n".join(i.text for i in load_corpus("weather").standard), "utf-8")
    scored = cli("score", plans, references, "--corpus", "weather", "--json")
    (scores,) = json.loads(scored.stdout)
    assert (scores["relation_errors"], scores["omitted_values"], scores["bleu"]) == (0, 0, 100)

    added = cli("add", "People", f"disc_test={references}", "--corpus", "weather", *results)
    assert added.exit_code == 0
    assert cli("rescore", *results).stdout.endswith("same 5\n")
    assert set(dn.results(tmp_path / "results")["corpus"]) == {"weather"}
