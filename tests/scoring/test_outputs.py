"""Output files and corpora as tools write them, and as they go wrong."""

import csv
import json
import random
from pathlib import Path

import pandas as pd
import pytest

import discourse_nlg as dn
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation import load_corpus, model_input, read_items
from discourse_nlg.realisation.reading.brackets import parse_any_plan
from discourse_nlg.scoring import files
from discourse_nlg.scoring.reading.alignment import PlanMatcher
from discourse_nlg.scoring.reading.outputs import read_outputs
from discourse_nlg.study import Store

AWKWARD = 'It is "red", not blue; see\nthe label.'


@pytest.fixture(autouse=True)
def items(museum, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.tsv").write_text("\n".join(map(str, museum.standard[:12])), encoding="utf-8")
    return museum.standard[:12]


@pytest.fixture
def texts(items):
    return [item.text for item in items]


@pytest.fixture
def read(items):
    def read(name, lines=None, column=None):
        if lines is not None:
            Path(name).write_bytes("".join(f"{line}\n" for line in lines).encode())
        return read_outputs(Path(name), items, "corpus.tsv", column).texts

    return read


WRITERS = {
    "index.csv": lambda frame, path: frame.to_csv(path),
    "plain.CSV": lambda frame, path: frame.to_csv(path, index=False, lineterminator="\r\n"),
    "semicolons.csv": lambda frame, path: frame.to_csv(path, sep=";", encoding="utf-8-sig"),
    "quoted.csv": lambda frame, path: frame.to_csv(path, quoting=csv.QUOTE_ALL),
    "index.tsv": lambda frame, path: frame.to_csv(path, sep="\t"),
    "records.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("header", ["Prediction", "my system", 0])
def test_outputs_are_read_from_the_tables_that_pandas_writes(read, texts, name, header):
    texts[3], texts[5] = AWKWARD, ""
    WRITERS[name](pd.DataFrame({header: texts}), name)
    assert list(read(name).values()) == [" ".join(text.split()) for text in texts]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("header", [("plan", "text"), ("meaning", "what was said"), (0, 1)])
def test_a_corpus_is_read_from_the_same_tables(items, texts, name, header):
    columns = [str(item.plan) for item in items], [AWKWARD, *texts[1:]]
    WRITERS[name](pd.DataFrame(dict(zip(header, columns, strict=True))), name)
    first, *rest = read_items(Path(name))
    assert (first.plan, first.text) == (items[0].plan, AWKWARD.replace("\n", " "))
    assert rest == list(items[1:])


def test_a_header_picks_a_corpus_from_among_other_columns(items, texts):
    plans = [str(item.plan) for item in items]
    pd.DataFrame({"id": "a", "Reference": texts, "MR": plans}).to_csv("wide.csv")
    assert read_items(Path("wide.csv")) == list(items)


@pytest.mark.parametrize("text", ['"Red" is its name.', '"It is red.', 'It is "red"'])
def test_both_readers_keep_a_quote_that_belongs_to_the_text(read, items, text):
    assert set(read("out.txt", [text] * 12).values()) == {text}
    Path("own.txt").write_text(f"{items[0].plan}\t{text}\n" * 3)
    assert [item.text for item in read_items(Path("own.txt"))] == [text] * 3


def test_a_flag_names_the_column_where_two_could_be_meant(cli, texts):
    pd.DataFrame({"text": texts, "prediction": "Wrong."}).to_csv("out.csv")
    Path("plain.txt").write_text("\n".join(texts))
    assert "name one with --column" in cli("score", "corpus.tsv", "out.csv").stderr
    result = cli("score", "corpus.tsv", "out.csv", "plain.txt", "--column", "Prediction", "--json")
    assert [row["faulty_items"] for row in json.loads(result.stdout)] == [12, 0]


def test_a_line_column_scores_a_subset_in_any_order(read, texts):
    pd.DataFrame({"line": [9.0, 2.0], "output": [texts[8], texts[1]]}).to_csv("some.csv")
    assert list(read("some.csv").items()) == [(2, texts[1]), (9, texts[8])]


@pytest.mark.parametrize(
    ("name", "lines", "cause"),
    [
        ("a.csv", ["line,text", "0,a"], "line 2: its 'line' is 0, but"),
        ("a.csv", ["line,text", "1,a", "1,b"], "line 3: its 'line' is 1, as on line 2"),
        ("a.csv", ["line,text", "x,a"], "line 2: its 'line' is 'x'"),
        ("a.csv", ["id,text", "1,a, b"], "line 2: more columns than the header's 2"),
        ("a.csv", ["id,text", '1,"a', "2,b"], "line 2: not valid CSV"),
        ("a.csv", ["id,mine", "1,a"], "Its columns are 'id', 'mine'"),
        ("a.jsonl", ['{"text": "a"}', "{"], "line 2: not valid JSON"),
        ("a.jsonl", ['{"text": "a"}', '{"hyp": "b"}'], "line 2: its keys"),
        ("a.jsonl", ['{"id": 1, "text": ["a", "b"]}'] * 12, "line 1: has 2 values in place of a"),
        ("a.csv", ["text,generated", "a,b"], "which column has the texts"),
        ("a.csv", ["text,model_output", "a,b"], "which column has the texts"),
        ("a.jsonl", ['{"reference": "a", "prediction": ["b", "c"]}'] * 12, "has 2 values"),
        ("a.txt", ["text", *"abcdefghijk"], "has 11 lines"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, name, lines, cause):
    with pytest.raises(dn.UserError, match=cause):
        read(name, lines)


def broken(text, mark):
    return text.replace(" ", mark, 1)


@pytest.mark.parametrize(
    ("spoil", "line"),
    [
        (lambda t: ["generated", *t[:6], "", *t[7:]], 2),
        (lambda t: [*t[:2], broken(t[2], "\n"), *t[3:8], "", *t[9:]], 4),
        (lambda t: [*t[:2], broken(t[2], "\r"), *t[3:8], "", *t[9:]], 4),
        (lambda t: [*t[:2], broken(t[2], "\r"), *t[3:]], 4),
    ],
    ids=["header", "line break", "carriage return", "one line too many"],
)
def test_surplus_lines_that_put_texts_out_of_step_are_refused(read, texts, spoil, line):
    with pytest.raises(dn.UserError, match=f"out of step.* first on line {line},"):
        read("out.txt", spoil(texts))


def test_a_header_is_not_taken_for_an_empty_first_text(read, texts):
    with pytest.raises(dn.UserError, match="line 2: cannot tell which blank lines"):
        read("out.txt", ["generated", "", *texts[1:]])


def test_blank_lines_go_where_every_text_then_fits_its_plan(read, texts):
    assert list(read("out.txt", ["", *texts[:5], "", "", *texts[5:], ""]).values()) == texts


@pytest.mark.parametrize(
    ("spoil", "line"),
    [
        (lambda t: random.Random(0).sample(t, len(t)), 1),
        (lambda t: [*t[:4], t[5], t[4], *t[6:]], 5),
        (lambda t: ["generated", *t[:-1], ""], 2),
    ],
)
def test_the_right_number_of_texts_in_another_order_is_refused(read, texts, spoil, line, cli):
    with pytest.raises(dn.UserError, match=f"out of step.* first on line {line},"):
        read("out.txt", spoil(texts))
    assert cli("score", "corpus.tsv", "out.txt", "--trust-order").exit_code == 0


def test_add_stores_nothing_that_is_out_of_step(cli, museum):
    Path("out.txt").write_text("\n".join(item.text for item in reversed(museum.challenge)))
    command = ["add", "Mine", "challenge=out.txt", "--corpus", "builtin"]
    assert "out of step" in cli(*command).stderr and not Path("results/runs").exists()
    assert cli(*command, "--trust-order").exit_code == 0


@pytest.mark.parametrize("header", [["plan\ttext"], ["Input\tmy system"], []])
@pytest.mark.parametrize("variant", [None, "rststruct", "factstruct"])
def test_a_column_of_plans_puts_the_texts_in_their_rows(read, items, texts, header, variant):
    rows = [f"{model_input(i.plan, variant) if variant else i.plan}\t{i.text}" for i in items]
    assert list(read("out.tsv", header + rows[::-1]).values()) == texts


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: ["plan\ttext", *rows[1:]], "0 texts for the plan of row 1"),
        (lambda rows: ["plan\ttext", *rows, rows[2]], "2 texts for the plan of row 3"),
        (lambda rows: ["plan\ttext", "[say hello ]\tHello.", *rows], "line 2: its plan is not in"),
        (lambda rows: ["plan\ttext", *rows, "[say\tHello."], "line 14: its 'plan' is not a plan"),
        (lambda rows: ["line\tplan\ttext", f"2\t{rows[0]}"], "its plan is not that of row 2"),
    ],
)
def test_plans_that_are_not_the_corpuss_are_refused(read, items, spoil, cause):
    with pytest.raises(dn.UserError, match=cause):
        read("out.tsv", spoil(list(map(str, items))))


def test_other_bracketed_columns_are_not_plans(read, texts):
    pd.DataFrame({"text": texts, "logprobs": "[-0.1, -0.2]"}).to_csv("out.csv")
    assert list(read("out.csv").values()) == texts


def test_texts_that_reword_most_values_are_still_seen_to_be_reversed():
    names = ["Alby", "Brill", "Corve", "Denby", "Frome", "Garth"]
    plans = [
        parse_any_plan(f"[pub [name {name} ] [price p{n} ] [area a{n} ] ]")
        for n, name in enumerate(names)
    ]
    texts = [f"{name} is cheap and central." for name in names]
    assert not PlanMatcher(plans).displaced(dict(enumerate(texts, 1)))
    assert len(PlanMatcher(plans).displaced(dict(enumerate(texts[::-1], 1)))) == 6


@pytest.mark.slow
@pytest.mark.parametrize("name", ["adapt", "sheff2", "tgen"])
def test_a_shift_is_seen_where_neighbouring_plans_are_alike(e2e, name):
    matcher = PlanMatcher(list({item.plan: 0 for item in read_items(Path("own/test.tsv"), True)}))
    texts = [
        row.split("\t")[1] for row in (e2e / f"{name}.tsv").read_text("utf-8").splitlines()[1:]
    ]
    assert not matcher.displaced(dict(enumerate(texts, 1)))
    texts.insert(599, texts.pop(300))
    assert matcher.displaced(dict(enumerate(texts, 1)))


def test_an_open_quote_takes_in_no_rows():
    texts = ['"Stand back.', "The doors are closing.", 'Thank you."', "Goodbye."]
    for name, mark in (("rows.tsv", "\t"), ("rows.csv", ",")):
        Path(name).write_text("".join(f"[say {n} ]{mark}{text}\n" for n, text in enumerate(texts)))
    assert [item.text for item in read_items(Path("rows.tsv"), any_labels=True)] == texts
    with pytest.raises(dn.UserError, match="line 1: a quote opens here"):
        read_items(Path("rows.csv"), any_labels=True)


def test_texts_that_fit_rows_which_have_their_own_are_not_out_of_step(museum):
    matcher = PlanMatcher([item.plan for item in museum.standard])
    texts = {n: item.text for n, item in enumerate(museum.standard, 1)}
    assert not matcher.displaced(texts | {n: texts[n + 50] for n in range(1, 20)})
    assert len(matcher.displaced(texts | {n: texts[n % 3 + 1] for n in (1, 2, 3)})) == 3


@pytest.mark.published
def test_no_stored_run_seems_out_of_step_until_it_is_shifted():
    tests = {"published": "challenge", "weather": "disc_test", "webnlg": "unseen"}
    plans = {name: [item.plan for item in load_corpus(name).tests[tests[name]]] for name in tests}
    matchers = {name: PlanMatcher(plans[name]) for name in tests}
    for run in Store(STORED_RESULTS).runs("realisation"):
        matcher = matchers[run.key.corpus]
        # A run on human plans skips the entries that have no second reference.
        texts = {row["line"]: row["output"] for row in run.items[tests[run.key.corpus]]}
        shifted = {line - 1: text for line, text in texts.items() if line > 1}
        assert not matcher.displaced(texts), run.key.label
        assert matcher.displaced(shifted), run.key.label


def test_special_tokens_and_invisible_characters_change_no_score(read, items, texts, capsys):
    unseen = [text.replace(" ", " \u200b").replace("a", "a\u00ad") for text in texts]
    assert list(read("out.txt", [f"<pad> {text}</s><pad>" for text in unseen]).values()) == texts
    assert "ignoring the special tokens </s> <pad>" in capsys.readouterr().err
    assert read("out.txt", ["It is <unk>.", *texts[1:]])[1] == "It is <unk>."
    assert "<unk> stand in place of words" in capsys.readouterr().err

    rows = (f"{item.plan}\t{text}" for item, text in zip(items, unseen, strict=True))
    Path("marked.tsv").write_text("\n".join(rows), encoding="utf-8")
    assert dn.score("marked.tsv", "out.txt").equals(dn.score("corpus.tsv", "out.txt"))


def test_a_limit_is_refused_before_any_scoring(read, texts, monkeypatch):
    read("out.txt", texts)
    monkeypatch.setattr(files, "paper_scores", None)
    with pytest.raises(dn.UserError, match="at most 30 runs"):
        dn.compare("corpus.tsv", ["out.txt"] * 31, "out.txt")
    with pytest.raises(dn.UserError, match="not 2 and 1"):
        dn.compare("corpus.tsv", ["out.txt"] * 2, "out.txt", paired=True)
    with pytest.raises(dn.UserError, match="No such file"):
        dn.score("corpus.tsv", "out.txt", html="absent/faults.html")


@pytest.mark.parametrize(
    ("name", "above", "mark", "cause"),
    [
        ("out.tsv", [], ";", "line 1: a header with commas or semicolons"),
        ("out.txt", [], ",", "line 1: a header with commas or semicolons"),
        ("out.csv", ["sep=;"], ";", "line 2: the header must be the first line"),
        ("out.csv", ["My system", ""], ",", "line 3: the header must be the first line"),
        ("out.tsv", ["# Exported today"], "\t", "line 2: the header must be the first line"),
    ],
)
def test_a_table_is_never_taken_for_plain_lines(read, name, above, mark, cause):
    rows = [f"{number}{mark}It is a jug." for number in range(1, 12 - len(above))]
    with pytest.raises(UserError, match=cause):
        read(name, [*above, f"line{mark}text", *rows])


def test_a_terminals_colours_are_no_part_of_a_text(read, texts):
    assert list(read("out.txt", [f"\x1b[1;32m{text}\x1b[0m" for text in texts]).values()) == texts
