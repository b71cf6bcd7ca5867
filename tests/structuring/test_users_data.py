"""Part II's input as lists and data frames, and as spreadsheets save it."""

import json
from pathlib import Path

import pandas as pd
import pytest

import discourse_nlg as dn
from discourse_nlg.structuring import load_model, new_model, read_documents, save_model
from discourse_nlg.structuring.clauses import read_sets
from discourse_nlg.structuring.corpora.treebanks import from_folder

CLAUSES = ["third jug", "first, bell", 'second "drum"', "fourth"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_list_or_a_frame_and_a_loaded_model_give_what_their_files_do(tiny):
    save_model(new_model(tiny()), Path("model"))
    Path("clauses.txt").write_text("\n".join(CLAUSES))
    expected, model = dn.structure("model", "clauses.txt"), load_model("model")
    assert expected[0]["units"] == CLAUSES
    frame = pd.DataFrame({"text": CLAUSES}, index=[9, 8, 7, 6])
    for given in (CLAUSES, iter(CLAUSES), frame, frame["text"], frame["text"].to_numpy()):
        assert dn.structure(model, given) == expected
    assert dn.structure("model", CLAUSES) == dn.structure(model, "clauses.txt") == expected


def test_a_list_is_split_into_sentences_as_a_file_is():
    assert read_sets(["It rained. We left."]) == {"clauses": ["It rained.", "We left."]}
    lines = ["It rained. We", "left", "", "So it goes."]
    assert read_sets(lines, sentences=True)["clauses"] == ["It rained.", "We left", "So it goes."]
    assert read_sets(["a\tb", "c\nd"])["clauses"] == ["a b", "c d"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["a", " ", "b"], "row 2: expected a clause"),
        (pd.DataFrame({"text": ["a", None]}), "row 2: expected a clause"),
        ([["a", "b"], ["c", "d"]], "row 1: expected a clause"),
        (pd.DataFrame({"id": [1], "text": ["a"]}), "has 2 columns"),
        ({"a": "b"}, "expected a path, a list"),
        (None, "expected a path, a list"),
        ([], "has 0 clauses"),
        (["a"] * 1001, "has 1,001 clauses"),
        ("clauses.csv", "is a table"),
    ],
)
def test_what_is_not_clauses_is_refused_before_a_model_is_loaded(given, cause):
    pd.DataFrame({"text": CLAUSES}).to_csv("clauses.csv", index=False)
    with pytest.raises(dn.UserError, match=cause):
        dn.structure("no-model", given)


def rsd_rows(texts):
    return [[str(n), text, *"____", str(n - 1), "elaboration"] for n, text in enumerate(texts, 1)]


@pytest.mark.parametrize("texts", [['She said " go " ,', "plain", '"Go."'], ['"Go."', "plain"]])
def test_an_rsd_file_keeps_its_own_quotes_and_not_a_spreadsheets(texts):
    Path("own.rsd").write_text("\n".join(map("\t".join, rsd_rows(texts))))
    pd.DataFrame(rsd_rows(texts)).to_csv("saved.rsd", sep="\t", header=False, index=False)
    for name in ("own.rsd", "saved.rsd"):
        assert read_documents(Path(name))[0].edus == tuple(texts)


def test_an_rsd_unit_with_a_spreadsheets_error_is_not_taken_for_a_comment():
    *rows, last = map("\t".join, rsd_rows(["a", "b", "c"]))
    Path("a.rsd").write_text("\n".join([*rows, "# A comment", "#N/A" + last[1:]]))
    with pytest.raises(dn.UserError, match="line 4: expected unit 3"):
        read_documents(Path("a.rsd"))


@pytest.fixture
def listed():
    """Gives a folder's development documents, when a file of this name and content lists them."""
    records = ({"id": name, "edus": [name, "x"], "heads": [0, 1]} for name in "abcde")
    Path("all.jsonl").write_text("\n".join(map(json.dumps, records)))
    Path("train.txt").write_text("a\nb\nc")

    def development(name, content):
        Path(name).write_text(content)
        return [each.id for each in from_folder(Path(), "hirao").sets["dev_short"]]

    return development


@pytest.mark.parametrize("content", ['"d"\n"e"', "d,\ne,", "d;news\ne;blog", "ID,genre\nd,x\ne,y"])
def test_a_list_of_ids_may_be_a_table(listed, content):
    assert listed("dev.csv", content) == ["d", "e"]


@pytest.mark.parametrize(("name", "content"), [("dev.txt", "d, e"), ("dev.csv", "n,id\n1,d\n2,e")])
def test_a_list_that_cannot_be_read_is_not_passed_over(listed, name, content):
    with pytest.raises(dn.UserError, match=f"^{name}"):
        listed(name, content)
