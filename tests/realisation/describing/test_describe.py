import csv
import json
import random
import re
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

import discourse_nlg as dn
from discourse_nlg.analysis import describing_figures
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation import TRIPLES, RealisationConfig, System
from discourse_nlg.realisation.describing import describer, writers
from discourse_nlg.realisation.describing.wording_file import read_wording

COLUMNS = ["maker", "colour", "weight", "town", "owner", "finish"]


def table(rows, seed=0):
    rng = random.Random(seed)
    return [
        {"name": f"Lamp {n}"} | {c: f"{c[:2]}{n}é" for c in COLUMNS if rng.random() < 0.8}
        for n in range(rows)
    ]


def writing(text):
    class Fixed(System):
        def write(self, plans):
            return [text] * len(plans)

    return Fixed(RealisationConfig(), TRIPLES)


def test_every_value_is_said_once_and_as_given_whatever_it_holds(drafter):
    rng = random.Random(0)
    parts = [
        "{subject}",
        "{c1}",
        "\\1",
        "007",
        "-12 °C",
        "屠呦呦",
        "a_b@c.d",
        '55"',
        "X1",
        "NA",
        "the",
    ]
    records = [
        {"name": "iPod {c0}"} | {f"c{n}": f"<{rng.choice(parts)}{n}>" for n in range(100)}
        for _ in range(3)
    ]
    for record, row in zip(records, dn.describe(records).itertuples(), strict=True):
        assert sorted(f for s in row.sentences for f in s["fields"]) == sorted(
            record.keys() - {"name"}
        )
        assert all(record[f] in s["text"] for s in row.sentences for f in s["fields"])
        assert row.text == " ".join(s["text"] for s in row.sentences) and "iPod {c0}" in row.text


def test_only_an_unambiguous_date_is_reworded(drafter):
    dates = ["1815-12-10", "03/04/2020", "2021-02-30"]
    texts = dn.describe([{"name": "A", "opened": each} for each in dates])["text"]
    assert all(map(str.__contains__, texts, ["10 December 1815", *dates[1:]]))


def test_a_failed_sentence_gives_way_to_another_then_to_shorter_ones_then_to_a_rule(drafter):
    drafter.first = ["Mill is wrongly in Orvale and on Senn."]
    (row,) = dn.describe([{"name": "Mill", "town": "Orvale", "river": "Senn"}]).itertuples()
    assert row.text == "Mill has Orvale as its town and Senn as its river."
    (row,) = dn.describe([{"name": "Mill", "town": "Nowhere", "river": "Senn"}]).itertuples()
    assert row.sentences == [
        {"text": "The town of Mill is Nowhere.", "fields": ["town"], "source": "rule"},
        {"text": "Mill has Senn as its river.", "fields": ["river"], "source": "model"},
    ]


def test_a_pattern_is_checked_on_rows_that_the_model_has_not_seen(drafter):
    rows = dn.describe([{"name": "A", "town": "Orvale"}, {"name": "B", "town": "Nowhere"}])
    assert list(rows.text) == ["The town of A is Orvale.", "The town of B is Nowhere."]


@pytest.mark.parametrize("value", ["no", "False", False, "N", "unknown", "0"])
def test_no_model_sees_a_no(drafter, value):
    (text,) = dn.describe([{"name": "Bar", "containsNuts": value}])["text"]
    assert not drafter.asked
    assert text in ("Bar does not contain nuts.", f"Bar, contains nuts: {value}.")


def test_it_stands_for_a_thing_and_never_for_a_person(drafter):
    thing, person = dn.describe(
        [
            {"name": "Bo", "inStock": "yes", "dimmable": "no"},
            {"name": "Bo", "age": 7, "retired": "no"},
        ]
    )["text"]
    assert (thing, person) == (
        "Bo is in stock. It is not dimmable.",
        "Bo has 7 as its age. Bo is not retired.",
    )


def test_a_table_is_worded_once_and_its_saved_wording_needs_no_model(drafter, monkeypatch):
    monkeypatch.setattr(describer, "_RECORDS_AT_ONCE", 50)
    first = dn.describe(table(300), wording="w.toml")
    assert len(drafter.asked) == len(read_wording(Path("w.toml"))) == 9  # 3 pairs, and 6 alone.
    monkeypatch.setattr(writers, "load_writer", lambda *_: pytest.fail("a model was loaded"))
    again = dn.describe(table(300), wording="w.toml")
    assert list(again.text) == list(first.text)
    assert {s["source"] for row in again.sentences for s in row} == {"wording"}


def test_an_edited_wording_is_used_and_kept_and_what_it_lacks_is_added(drafter):
    mine = '# Mine.\n[[sentence]]\ntext = "Meet {subject}, a {kind}."\nfields = ["kind"]\n'
    Path("w.toml").write_text(mine)
    (text,) = dn.describe([{"name": "Bo", "kind": "owl", "home": "Oslo"}], wording="w.toml")["text"]
    assert text == "Meet Bo, an owl. Bo has Oslo as its home."
    assert Path("w.toml").read_text().startswith(mine) and len(read_wording(Path("w.toml"))) == 2


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('text = "{subject} is {a}."\nfields = ["a", "b"]', "sentence 1: lacks {b}"),
        ('text = "{subject} is {a} {c}."\nfields = ["a"]', "has {c}, which is not among"),
        ('text = "{a}"\nfields = ["a"]\nwhen = {a = "big"}', '"when" must give'),
        ('txt = "{a}"', "needs a text and a list of fields"),
        ("text = ", "not a file of wording"),
    ],
)
def test_a_faulty_wording_is_refused(entry, cause):
    Path("w.toml").write_text(f"[[sentence]]\n{entry}")
    with pytest.raises(dn.UserError, match=re.escape(cause)):
        dn.describe([{"name": "A", "a": "x"}], wording="w.toml")


def test_an_interrupted_table_resumes(drafter, monkeypatch):
    monkeypatch.setattr(describer, "_GROUPS_AT_ONCE", 4)
    whole, asked, draft = dn.describe(table(50)), len(drafter.asked), drafter.candidates
    drafter.asked = []
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(drafter, "candidates", lambda some: 1 / 0 if drafter.asked else draft(some))
        dn.describe(table(50), out="out.csv")
    assert not Path("out.csv").exists()
    assert dn.describe(table(50), out="out.csv").equals(whole) and len(drafter.asked) == asked
    assert [path.name for path in Path().glob("*out.csv*")] == ["out.csv"]


def test_the_command_prints_texts_or_json_and_writes_a_safe_table(drafter, cli):
    Path("a.csv").write_text("sku,name,text,note,low\n007,=1+1,red,@x,-5\n8,B,,,\n")
    command = ["describe", "a.csv", "--id", "SKU", "--skip", "note"]
    texts = cli(*command, "--out", "b.csv").stdout.splitlines()
    assert texts == ["=1+1 has red as its text and -5 as its low.", "B."]
    assert [row["id"] for row in json.loads(cli(*command, "--json").stdout)] == ["007", "8"]
    header, first, _ = csv.reader(Path("b.csv").read_text("utf-8-sig").splitlines())
    assert (header[-1], first) == (
        "generated_text",
        ["007", "'=1+1", "red", "'@x", "-5", f"'{texts[0]}"],
    )
    cli(*command, "--out", "b.xlsx")
    cells = load_workbook("b.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:2]] == [("007", "s"), ("=1+1", "s")]
    assert "would be overwritten" in cli(*command, "--out", "a.csv").stderr


def test_a_bad_last_row_is_refused_before_any_text(drafter, cli):
    pd.DataFrame([*table(5), {"maker": "x"}]).to_csv("a.csv", index=False)
    result = cli("describe", "a.csv")
    assert (result.exit_code, result.stdout, drafter.asked) == (1, "", [])


def test_an_endpoint_is_named_before_a_record_is_sent(monkeypatch, capsys):
    from discourse_nlg.realisation.systems.prompted.endpoint import Endpoint

    def replies(self, chats):
        assert "will now be sent to 127.0.0.1" in capsys.readouterr().err
        return [("<think>Hm.</think> Mill is in Orvale, England.", True)]

    monkeypatch.setenv("OPENAI_BASE_URL", "http://user:secret@127.0.0.1:9/v1")
    monkeypatch.setattr(Endpoint, "replies", replies)
    (text,) = dn.describe([{"name": "Mill", "town": "Orvale"}], model="m", endpoint=True)["text"]
    assert text == "The town of Mill is Orvale."


@pytest.mark.parametrize(
    ("triples", "written", "text"),
    [
        ("Ada | born | 1815-12-10", "Ada was born on Dec 10, 1815.", None),
        ("Ada | born | 1815-12-10", "Ada was born on October 10.", "Ada: born 10 December 1815."),
        ("Bar | containsNuts | no", "Bar contains nuts, no less.", "Bar does not contain nuts."),
        ("Bo | town | Oslo", "Bo loves her Oslo.", "The town of Bo is Oslo."),
        ("Bo | town | Oslo", "Bo is wrongly in Oslo.", "The town of Bo is Oslo."),
    ],
)
def test_realise_gives_triples_the_same_guarantees(drafter, triples, written, text):
    (result,) = dn.realise_checked(writing(written), [triples])
    assert result == {"text": text or written, "verdict": "passed", "faults": []}


def test_a_text_in_another_language_is_not_written_again_in_english(drafter):
    text = "Мельница Тарн стоит в городе Орвейл."
    (result,) = dn.realise_checked(writing(text), ["Tarn Mill | town | Orvale"])
    assert (result["text"], result["verdict"]) == (text, "flagged")


@pytest.mark.slow
def test_the_real_models_word_dates_and_a_no_truly(cli):
    dates = cli("describe", "dates.txt").stdout.splitlines()
    assert re.fullmatch("Ada Lovelace was born on 10 December 1815.", dates[0])
    assert "died" in dates[2] and "7 June 1954" in dates[2]
    record = {"name": "Iga Świątek", "defeated": "Jasmine Paolini", "retired": "no"}
    (text,) = dn.describe([record])["text"]
    assert re.search("Iga Świątek:? (defeated|beat) Jasmine Paolini.* not retired", text)


def test_the_labels_are_of_the_stored_texts():
    texts, labels = describing_figures("texts")["texts"], describing_figures("labels")["labels"]
    assert {n: each["text"] for n, each in texts.items()} == {
        n: each["text"] for n, each in labels.items()
    }


def test_no_held_out_record_was_tuned_on():
    tuned, held_out = (
        {
            json.loads(line)["name"]
            for line in (STORED_RESULTS / "describing" / name).read_text("utf-8").splitlines()
        }
        for name in ("development.jsonl", "records.jsonl")
    )
    assert len(held_out) == 100 and tuned.isdisjoint(held_out)


def test_no_stored_text_changes_a_value_or_leaves_a_yes_or_no_to_the_model():
    texts = describing_figures("texts")["texts"].values()
    for field in (field for text in texts for field in text["fields"].values()):
        assert field["source"] == "rule" if field["shape"] in ("yes", "no") else field["has_value"]
