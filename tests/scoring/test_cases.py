"""Files as researchers have them. Each is read rightly, or refused with its cause."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import discourse_nlg as dn
from discourse_nlg.realisation import Description, load_corpus, parse_any_notation, read_items
from discourse_nlg.realisation.reading.rows import read_inputs

OSLO, ADA = "Oslo | country | Norway", "Ada | birthPlace | London"
TEXTS = ["Oslo is a city in Norway.", "Ada was born in London."]


@pytest.fixture(autouse=True)
def cases(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("cases"), tmp_path / "cases"))


@pytest.fixture
def totals(cli):
    def totals(command):
        result = cli("score", *command.split(), "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)[0]

    return totals


def test_one_item_that_differs_is_no_evidence(cli):
    command = ["compare", "one-word/test.tsv", "--a", "one-word/a.txt", "--b", "one-word/b.txt"]
    tests = json.loads(cli(*command, "--json").stdout)
    assert tests["bleu"]["p_items"] == tests["chrf"]["p_items"] == tests["bleu"]["p_runs"] == 1
    assert tests["rho"] is None
    result = cli(*command)
    assert not {"p_runs", "n/a", "null", "rho"} & {*result.output.split()}
    latex = cli(*command, "--latex").stdout
    low, high = tests["bleu"]["interval"]
    assert f"& {low:.1f} to {high:.1f} & 1 & 1 \\\\" in latex and "95\\% interval" in latex
    assert "_" not in latex.partition("\\end{tabular}")[0]


@pytest.mark.parametrize(
    ("command", "items", "bleu"),
    [
        ("gem-json-lines/test.jsonl gem-json-lines/out.txt", 3, 100),
        ("json-arrays/test.json json-arrays/out.txt", 3, 100),
        ("json-arrays/test.tsv json-arrays/out.json", 3, 100),
        ("list-in-cell.csv list-in-cell.out", 2, 100),
        ("paraphrase.tsv list-in-cell.out --reference-column paraphrase", 2, 100),
        ("two-languages/test.xml two-languages/out.txt --language RU", 3, 100),
        ("entry-without-text/test.xml entry-without-text/out.txt", 2, 100),
        ("repeated-entries/test.xml repeated-entries/out.txt", 3, 71.62),
        ("both.tsv both.tsv", 2, pytest.approx(4, abs=4)),
    ],
)
def test_a_form_is_read(totals, command, items, bleu):
    found = totals(command)
    assert (found["items"], found["bleu"]) == (items, bleu)


def test_references_may_be_in_parallel_files_with_or_without_inputs(totals, cli):
    rest = "parallel-references/out.txt --references parallel-references/reference0"
    both = f"{rest} parallel-references/reference1"
    found = totals(f"none {both}")
    assert (found["items"], found["bleu"], found["omitted_values"]) == (3, 100, None)
    assert "nrefs:var" in found["bleu_signature"], "a line of one space is no reference"
    Path("inputs.txt").write_text(
        "Tarn Mill | in | Orvale\nQuill | over | Senn\nHask | of | granite"
    )
    assert totals(f"inputs.txt {both}")["checked_values"] == 6
    assert (
        "has 2 lines for 3 inputs" in cli("score", *f"none {rest} list-in-cell.out".split()).stderr
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("paraphrase.tsv list-in-cell.out", "'paraphrase' .* --reference-column"),
        ("both.tsv list-in-cell.out", "'output' stands beside .* --reference-column"),
        ("two-languages/test.xml two-languages/out.txt", "has texts in en and ru; .* --language"),
        (
            "parallel-references/reference0 list-in-cell.out",
            "line 1: .* in no notation that we read",
        ),
    ],
)
def test_what_is_not_plain_is_refused(command, cause):
    with pytest.raises(dn.UserError, match=cause):
        dn.score(*command.split())


def test_a_table_of_inputs_and_outputs_is_not_its_own_reference():
    frame = pd.DataFrame({"input": [OSLO, ADA], "output": ["Bananas.", TEXTS[1]]})
    scores = dn.score(frame, frame)
    assert scores.bleu.isna().all() and scores.omitted_values[0] == 2


def test_values_that_were_not_looked_for_are_not_shown_as_0(totals, cli):
    command = "values-other-language/test.xml values-other-language/out.txt"
    found = totals(f"{command} --html page.html --per-item items.csv")
    assert (found["checked_values"], found["unchecked_values"]) == (0, 6)
    assert found["omitted_values"] is found["foreign_values"] is None
    table = cli("score", *command.split())
    assert "omitted_values" not in table.stdout and "n/a" not in table.stdout and not table.stderr
    assert ["unchecked_values", "6"] in map(str.split, table.stdout.splitlines())
    page = Path("page.html").read_text("utf-8")
    assert "could not check 6 of the 6 values" in page and "omitted values" not in page
    rows = csv.DictReader(Path("items.csv").read_text("utf-8").splitlines())
    assert {(row["omitted_values"], row["unchecked_values"]) for row in rows} == {("", "2")}


@pytest.mark.parametrize("to_write", [True, False])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("comma.csv", None, "line 1: cannot tell whether what follows the comma"),
        ("nohead.csv", None, "line 1: cannot tell whether what follows the comma"),
        ("tab.txt", None, "line 1: cannot tell whether what follows the tab"),
        ("first-line.txt", None, "line 1: 'Ada, birthPlace, London' is in no notation"),
        ("a.csv", f"Ada, birthPlace, London\n{OSLO}", "line 1: 3 columns"),
        ("a.csv", "Ada | employer | Acme, Inc.", "what follows the comma"),
        ("a.txt", f"{ADA}\tEngland", "what follows the tab"),
        ("a.tsv", f"{ADA};{TEXTS[1]}", "line 1: a sentence follows a comma or a semicolon"),
        ("a.tsv", f'"{ADA}","{TEXTS[1]}"', "line 1: a sentence follows a comma"),
        ("a.csv", f"Report,\n\ninput,ref\n{ADA},Ada.", "line 3: the header must be the first"),
        ("a.txt", "[name Ada ]\t[age 36 ]", "what follows the tab"),
        ("a.tsv", f"input\tmore\n{OSLO}\t{ADA}", "'input', 'more' with --input-column"),
        (
            "a.csv",
            "id,input\n1,Oslo | population | 709,037",
            "line 2: more columns than the header",
        ),
        ("a.csv", "subject,predicate,object\nOslo,in,Norway", "which column has the inputs"),
        ("a.csv", 'mr,ref\n"inform(name[Doom], year[1993])",Doom.', "no notation.* name.Mill"),
        ("a.json", '[{"input": "a | b | c", "input": "d | e | f"}]', "'input' is there twice"),
        ("a.json", '{"input": "a | b | c"}\n{"input": "d | e | f"}', "line 2: .* name it .jsonl"),
        ("a.json", '[{"input": [["a", "b", "c", "d"]]}]', "entry 1: .* is not a triple"),
        ("a.json", "[" * 50 + "]" * 50, "deeper than the limit"),
        ("a.json", "[" * 100_000, "too deep"),
        ("a.txt", " && ".join([ADA] * 101), "line 1: has 101 facts"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_no_part_of_a_file_of_inputs_is_lost(name, content, cause, to_write):
    if content:
        Path(name).write_text(content)
    with pytest.raises(dn.UserError, match=cause):
        read_inputs(name, Description(), to_write=to_write)


@pytest.mark.parametrize(
    "value",
    [
        *("ada_l@example.org", "https://example.org/a_b?q=1", "[0, 100]", '55"', "a\\[b", "X1B"),
        *("snake_case", "MAX_SIZE", "SKU_123", "Report_final.pdf", "_private", '"a" or "b"'),
    ],
)
def test_a_value_stays_as_given_even_through_export(value):
    Path("own").mkdir()
    for split in ("train", "valid", "test"):
        Path(f"own/{split}.tsv").write_text(f"{value} | has | {value}\tIt has one.")
    dn.export("data", "own")
    for path in ("own/test.tsv", "data/plans/test.tsv"):
        (fact,) = read_items(Path(path), any_labels=True)[0].plan.facts
        assert (fact.subject, fact.value) == (value, value)


@pytest.mark.parametrize("name", ["Ada_Lovelace", "1._FC_Köln", "AIDS_(journal)", "V8_engine"])
def test_the_underscores_of_a_title_are_spaces(name):
    assert parse_any_notation(f"a | b | {name}").facts[0].value == name.replace("_", " ")


def test_a_list_holds_values_that_a_line_cannot():
    triple = ["AT&&T", "motto", "a | b"]
    for rows in ([[triple]], [{"input": [triple]}], [[tuple(triple), ("a", "b", "c")]]):
        fact = read_inputs(rows).items[0].plan.facts[0]
        assert [fact.subject, fact.predicate, fact.value] == triple


@pytest.mark.parametrize("spelt", [str, json.dumps, lambda texts: str(np.array(texts))])
def test_a_list_in_a_cell_is_read_however_it_was_printed(spelt):
    references = ["It's Oslo.", 'Oslo, "Norway".', "Tromsø/Oslo."]
    pd.DataFrame({"input": [OSLO], "references": [spelt(references)]}).to_csv("a.csv")
    assert list(read_items(Path("a.csv"), any_labels=True)[0].texts) == references


@pytest.mark.parametrize(
    "corpus",
    [
        [f"{OSLO}\t{TEXTS[0]}", f"{ADA}\t{TEXTS[1]}"],
        list(zip([OSLO, ADA], TEXTS, strict=True)),
        {"input": [OSLO, ADA], "reference": TEXTS},
        pd.DataFrame({"id": [7, None], "refs": [[text] for text in TEXTS], "mr": [OSLO, ADA]}),
    ],
)
@pytest.mark.parametrize(
    "kind", [list, tuple, iter, pd.Series, lambda t: pd.DataFrame({"text": t})]
)
def test_python_users_pass_their_data(corpus, kind):
    scores = dn.score(corpus, kind(TEXTS), kind([TEXTS[0], None]))
    assert (scores.bleu[0], list(scores.omitted_values)) == (100, [0, 2])


def test_a_list_is_of_texts_unless_it_names_files():
    Path("mine").write_text("\n".join(TEXTS))
    runs = [TEXTS, [TEXTS[0], "Ada."]]
    tests = dn.compare([OSLO, ADA], runs, ["mine"])
    assert list(tests.loc["omitted_values", ["mean_a", "mean_b"]]) == [0.5, 0]
    assert dn.score(None, TEXTS, references=TEXTS).bleu[0] == 100
    with pytest.raises(dn.UserError, match=r"absent\.txt: cannot be read"):
        dn.score([OSLO], ["absent.txt"])


def test_scores_by_category_and_size_are_those_of_each_group_alone(cli):
    rows = [
        {"input": OSLO, "reference": TEXTS[0], "category": "City"},
        {"input": f"{ADA} && Ada | field | maths", "reference": TEXTS[1], "category": "Person"},
    ]
    outputs = ["Oslo is a town in Norway.", "Ada was born in Paris."]
    alone = [dn.score([row], [text]).bleu[0] for row, text in zip(rows, outputs, strict=True)]
    for by, groups in (("category", ["City", "Person"]), ("facts", ["1", "2"])):
        scores = dn.score(rows, outputs, by=by)
        assert (list(scores[by]), list(scores.bleu[1:])) == (["all", *groups], alone)
    command = ["score", "gem-json-lines/test.jsonl", "gem-json-lines/out.txt", "--by", "category"]
    assert cli(*command).stdout.splitlines()[2].split()[:3] == ["out.txt", "Place", "3"]
    with pytest.raises(dn.UserError, match="has no category"):
        dn.score([OSLO], TEXTS[:1], by="category")


def test_a_corpus_says_how_its_files_are_read_and_its_triples_written():
    Path("own").mkdir()
    for split in ("train", "valid", "test"):
        shutil.copy("paraphrase.tsv", f"own/{split}.tsv")
    columns = 'reference_column = ["reference", "paraphrase"]\n'
    for settings, by_sentence in (
        (columns, "false"),
        (columns + '[templates]\ncountry = "{subject} is in {value}"', "false"),
        (columns + "by_sentence = true", "true"),
    ):
        Path("own/corpus.toml").write_text(settings)
        assert load_corpus("own").defaults["by_sentence"] == by_sentence
    assert dn.score("own/test.tsv", "list-in-cell.out", corpus_folder="own").bleu[0] == 100
