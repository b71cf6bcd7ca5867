import json

import pytest
from click.testing import CliRunner

from discourse_nlg.cli import main

TREE = """( Root (span 1 3)
  ( Nucleus (leaf 1) (rel2par span) (text _!Visit the café._!) )
  ( Satellite (span 2 3) (rel2par evidence)
    ( Nucleus (leaf 2) (rel2par list) (text _!It is warm._!) )
    ( Nucleus (leaf 3) (rel2par list) (text _!It is cheap._!) ) ) )
"""
PERFECT = {"id": "a", "order": [1, 2, 3], "heads": [0, 1, 1]}


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold").mkdir()
    for name in "ab":
        (tmp_path / "gold" / f"{name}.dis").write_text(TREE, encoding="utf-8")
    return tmp_path / "gold"


def score(gold, records, *options):
    predicted = gold.parent / "predicted.jsonl"
    predicted.write_text("\n".join(map(json.dumps, records)))
    return run("score-trees", gold, predicted, *options)


@pytest.mark.parametrize(("options", "heads"), [((), [0, 1, 1]), (("--rule", "li"), [0, 1, 2])])
def test_convert_prints_a_line_a_document(gold, options, heads):
    lines = run("convert", "--to", "jsonl", gold, *options).stdout.splitlines()
    edus = ["Visit the café.", "It is warm.", "It is cheap."]
    assert list(map(json.loads, lines)) == [{"id": i, "edus": edus, "heads": heads} for i in "ab"]


def test_scores_are_means_in_percent_whatever_the_order_of_the_lines(gold):
    records = [{"id": "b", "order": [2.0, 3, 1], "heads": [0, 1, 2]}, PERFECT]
    expected = {
        "blocked_tau": 2 / 3,
        "tau": 1 / 3,
        "pos": 0.5,
        "pmr": 0.5,
        "uas": 5 / 6,
        "las": 2 / 3,
    }
    scores = json.loads(score(gold, records, "--json").stdout)
    assert scores == pytest.approx({name: 100 * value for name, value in expected.items()})
    assert score(gold, records).stdout.splitlines()[0].split() == ["Blocked", "τ", "66.7"]


def test_without_heads_the_tree_scores_are_null_with_a_notice(gold):
    result = score(gold, [PERFECT, {"id": "b", "order": [1, 2, 3]}], "--json")
    assert json.loads(result.stdout)["uas"] is None
    assert "1 of 2 lines have no 'heads'" in result.stderr


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (None, "no line for 1 of the 2 gold documents, such as 'b'"),
        ({"id": "c"}, "line 2: no gold document has the id 'c'"),
        ({"id": "a"}, "line 2: the id 'a' is also on line 1"),
        ({"id": "b", "order": [0, 1, 2]}, "line 2: 'order' must hold each number from 1 to 3"),
        ({"id": "b", "order": "1 2 3"}, "line 2: needs 'order'"),
        ({"id": "b", "heads": [0, 1]}, "line 2: the document has 3 units, but there are 2 heads"),
        ({"id": "b", "heads": [0, 3, 2]}, "line 2: the heads form a cycle"),
    ],
)
def test_a_bad_prediction_is_named(gold, second, cause):
    result = score(gold, [PERFECT, *([PERFECT | second] if second else [])])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "predicted.jsonl" in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [("\n\n", "has 0 clauses"), ("a\n" * 1001, "has 1,001 clauses"), ("a", "not a saved Part II")],
    ids=["empty", "too many", "no model"],
)
def test_structure_names_what_is_wrong(tmp_path, text, cause):
    (tmp_path / "clauses.txt").write_text(text)
    result = run("structure", tmp_path, tmp_path / "clauses.txt")
    assert result.exit_code == 1
    assert cause in result.stderr
