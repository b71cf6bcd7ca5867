import json
import os
from pathlib import Path

import pytest

from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.corpora.published import (
    lexicalised_split,
    published_lexicon,
    released_outputs,
)
from discourse_nlg.realisation.evaluation.scoring import METRICS, PAPER_METRICS, score_outputs
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.reading.brackets import parse_plan

PLAN = parse_plan(
    "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] "
    "[__fact_location_found [__arg1 entity0 ] [__arg2 bergen ] ] ]"
)
TEXT = "This is a jug. It was found in Bergen."
LEXICON = (("town0", "Bergen"), ("town1", "Ghent"))
VOCABULARY = frozenset(TEXT.lower().replace(".", "").split())


def test_totals_add_up_the_items():
    wrong = "This is a jug. It was found in Ghent."
    outputs = [f"[text] {TEXT} [/text]", f"[text] {wrong} [/text]"]
    scores = score_outputs([Item(PLAN, TEXT)] * 2, outputs, LEXICON, VOCABULARY)
    assert scores.totals == dict.fromkeys(METRICS, 0) | {
        "checker": "grammar",
        "items": 2,
        "omissions": 1,
        "hallucinations": 1,
        "rho": 2,
        "lexical_hallucinations": 1,
        "faulty_items": 1,
        "unjudged_items": 0,
    }
    assert json.loads(json.dumps(scores.per_item)) == scores.per_item
    (fault,) = scores.per_item[1]["faults"]
    assert wrong[fault["start"] : fault["end"]] == "was found in Ghent"


def test_a_name_is_no_lexical_hallucination_where_the_input_gives_it():
    other = parse_plan(
        "[__content_plan [__fact_location_found [__arg1 entity0 ] [__arg2 tromsø ] ] ]"
    )
    items = [Item(other, "It was found in Tromso."), Item(PLAN, TEXT)]
    scores = score_outputs(items, ["It was unearthed in Tromsø."] * 2, None, VOCABULARY)
    counted = [row["words"]["lexical_hallucinations"] for row in scores.per_item]
    assert counted == [["unearthed"], ["unearthed", "tromsø"]]


def test_a_metric_without_its_resource_is_none():
    checked = {"faulty_items": 1, "unjudged_items": 0, "checker": "grammar"}
    totals = score_outputs([Item(PLAN, TEXT)], [TEXT], None, None).totals
    known = {name for name, value in totals.items() if value is not None}
    assert known == {"items", "relation_errors", "mistaken_identity", *checked}
    totals = score_outputs([Item(PLAN, None)], [""], LEXICON, VOCABULARY).totals
    assert totals == {"items": 1, **dict.fromkeys(PAPER_METRICS), **checked}


def test_case_is_ignored_only_when_no_output_has_a_capital():
    items = [Item(PLAN, TEXT)] * 2
    lower = score_outputs(items, [TEXT.lower()] * 2, LEXICON, None)
    mixed = score_outputs(items, [TEXT.lower(), TEXT], LEXICON, None)
    assert (lower.ignored_case, lower.totals["rho"]) == (True, 0)
    assert (mixed.ignored_case, mixed.totals["rho"]) == (False, 1)


@pytest.mark.published
@pytest.mark.parametrize("prepare", [str, bare_text])
def test_scores_equal_those_of_the_authors_scripts(prepare):
    reference = Path(os.environ.get("DISCOURSE_NLG_DATA", "")).parent / "reference"
    if not (reference / "t5-large-scores.json").is_file():
        pytest.skip("no reference/t5-large-scores.json beside the data folder")
    expected = json.loads((reference / "t5-large-scores.json").read_text())
    paths = {path.name: path for path in released_outputs()}
    assert len(expected) == 6
    for name, figures in expected.items():
        outputs = [prepare(line) for line in read_lines(paths[name])]
        scores = score_outputs(lexicalised_split("standard"), outputs, published_lexicon(), None)
        assert {metric: scores.totals[metric] for metric in figures} == figures
