import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from discourse_nlg.cli import main
from discourse_nlg.common.downloads import published_files
from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.realisation.corpora.published import LEXICALISED, released_outputs
from discourse_nlg.study.identity import RunKey
from discourse_nlg.study.store import Run, Store


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    """Four rows of the built-in corpus, and outputs that get only the second wrong."""
    monkeypatch.chdir(tmp_path)
    rows = [item for item in museum_corpus().challenge if " Unlike" in item.text][:4]
    write("corpus.tsv", rows)
    texts = [item.text for item in rows]
    write("good.txt", texts)
    write("out.txt", [texts[0], texts[1].replace("Unlike", "Like"), *texts[2:]])
    return rows


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def run(command):
    arguments = command.split() if isinstance(command, str) else map(str, command)
    return CliRunner().invoke(main, list(arguments), catch_exceptions=False)


def as_json(command):
    result = run(command)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def stored_run(seed, outputs, task="realisation", **settings):
    key = RunKey(task, "test", "demo", "builtin", {"seed": seed, **settings}, {}, 1)
    items = {"challenge": [{"line": line, "output": text} for line, text in outputs.items()]}
    Store("store").put(Run(key, [], {}, {}, items, {}))
    return str(Store("store").run_folder(key))


def test_score_prints_the_totals_with_the_corpus_own_resources():
    (totals,) = as_json("score corpus.tsv out.txt --json")
    assert 95 < totals.pop("bleu") < totals.pop("chrf") < 100
    assert "tok:13a" in totals.pop("bleu_signature") and "nc:6" in totals.pop("chrf_signature")
    assert totals.pop("checked_values") > 10 > totals.pop("unchecked_values")
    assert [totals] == [
        {
            **dict.fromkeys(["omitted_values", "repeated_values", "foreign_values"], 0),
            "file": "out.txt",
            "checker": "grammar + values",
            "items": 4,
            "relation_errors": 1,
            "repetitions": 0,
            "omissions": 0,
            "hallucinations": 0,
            "rho": 0,
            "lexical_hallucinations": 0,
            "mistaken_identity": 0,
            "faulty_items": 1,
            "unjudged_items": 0,
        }
    ]
    table = run("score corpus.tsv out.txt good.txt").stdout.splitlines()
    assert table[2].split() == ["relation_errors", "1", "0"]
    assert table[-1] == "lexicon: builtin corpus; vocabulary: builtin corpus"


@pytest.mark.parametrize(
    ("encoding", "save"),
    [
        ("utf-8-sig", lambda lines: "\r\n".join(lines)),
        ("utf-16", lambda lines: "\r\n".join(["Output", *lines, "", ""])),
        ("utf-8", lambda lines: "\n\n".join(lines)),
        ("utf-8", lambda lines: "".join(f'"{line}"\t\n' for line in lines)),
        ("utf-8", lambda lines: "".join(f"[text]  {line} [/text] \n" for line in lines)),
        ("utf-8", lambda lines: "\n".join(lines).lower()),
        ("utf-8", lambda lines: "\n".join(lines).upper()),
    ],
)
def test_files_as_people_save_them_score_the_same(encoding, save):
    def totals():
        return as_json("score corpus.tsv out.txt --json --lowercase")

    expected = totals()
    Path("out.txt").write_bytes(save(Path("out.txt").read_text().splitlines()).encode(encoding))
    assert totals() == expected


def test_a_file_with_no_capitals_gets_a_notice(rows):
    write("lower.txt", [item.text.lower() for item in rows])
    assert "lower.txt: has no capitals" in run("score corpus.tsv lower.txt").stderr
    assert run("score corpus.tsv out.txt").stderr == ""


def test_rho_ignores_letter_case_in_every_row_or_in_none(rows):
    lower = [item.text.lower() for item in rows]
    write("lower.txt", lower)
    write("nearly.txt", [lower[0].capitalize(), *lower[1:]])
    assert as_json("score corpus.tsv nearly.txt --json")[0]["rho"] > 0
    assert [row["rho"] for row in as_json("score corpus.tsv lower.txt nearly.txt --json")] == [0, 0]
    assert "RHO ignores letter case" in run("score corpus.tsv lower.txt nearly.txt").stdout


def test_an_empty_text_keeps_its_place(rows):
    write("gap.txt", [rows[0].text, "", rows[2].text, rows[3].text, ""])
    result = run("score corpus.tsv gap.txt --json")
    assert json.loads(result.stdout)[0]["faulty_items"] == 1
    assert "first for item 2" in result.stderr


@pytest.mark.parametrize(
    ("lines", "command", "message"),
    [
        (["a"] * 3, "score corpus.tsv bad", "bad: has 3 lines, but corpus.tsv has 4 rows"),
        (["a"] * 5, "compare corpus.tsv --a out.txt --b bad", "bad: has 5 lines"),
        (["a", "b\tc"], "score corpus.tsv bad", "bad, line 2: 2 tab-separated columns"),
        (["a" * 20_001], "score corpus.tsv bad", "bad, line 1: longer than the limit"),
        (["[__content_plan [__rst_joint ]"], "score bad out.txt", "bad, line 1: unbalanced plan"),
        ([], "score corpus.tsv .", "not a readable stored run"),
        ([], "score corpus.tsv out.txt --html out.txt", "would be overwritten"),
        ([], "score corpus.tsv out.txt --per-item no/such.csv", "No such file"),
        ([], "compare corpus.tsv --a out.txt good.txt --b out.txt --paired", "not 2 and 1"),
        ([], "compare corpus.tsv --b out.txt --a" + " out.txt" * 31, "at most 30 runs"),
    ],
)
def test_a_mistake_gets_a_message_that_names_its_cause(lines, command, message):
    write("bad", lines)
    result = run(command)
    assert result.exit_code != 0
    assert message in result.stderr


def test_plans_alone_get_only_the_fact_checker(rows):
    write("plans.tsv", [item.plan for item in rows])
    (totals,) = as_json("score plans.tsv out.txt --json")
    known = {key: v for key, v in totals.items() if v is not None and "values" not in key}
    assert known.pop("checker") == "grammar + values"
    assert known == {"file": "out.txt", "items": 4, "faulty_items": 1, "unjudged_items": 0}
    comparison = as_json("compare plans.tsv --a out.txt --b good.txt --json")
    assert [metric for metric, result in comparison.items() if result] == ["faulty_items"]


def test_a_users_own_corpus_needs_its_own_resources():
    plan = "[__content_plan [__fact_smell [__arg1 entity0 ] [__arg2 smells of tar ] ] ]"
    write("own.tsv", [f"{plan}\tIt smells of tar."])
    write("own.txt", ["It smells of roses."])
    write("lexicon.txt", ["smell0 tar"])
    result = run("score own.tsv own.txt --json")
    (totals,) = json.loads(result.stdout)
    assert totals["rho"] is totals["lexical_hallucinations"] is None
    assert all(hint in result.stderr for hint in ("--lexicon", "--vocabulary", "wording for smell"))
    (totals,) = as_json("score own.tsv own.txt --lexicon lexicon.txt --vocabulary own.tsv --json")
    assert (totals["omissions"], totals["lexical_hallucinations"]) == (1, 1)


def test_the_csv_lists_faults_and_holds_no_formula(rows):
    write("=1+1", ["=HYPERLINK(1)", *(item.text for item in rows[1:])])
    run("score corpus.tsv out.txt =1+1 --per-item items.csv")
    table = list(csv.DictReader(Path("items.csv").read_text().splitlines()))
    assert [(row["line"], row["faults"].split(" ")[0]) for row in table[:3]] == [
        ("1", ""),
        ("2", "comparison_flipped"),
        ("3", ""),
    ]
    assert not any(cell.startswith("=") for row in table for cell in row.values())


def test_the_report_marks_faults_and_keeps_text_as_text(rows):
    write("<i>.txt", ["<script>alert(1)</script>", *(item.text for item in rows[1:])])
    run("score corpus.tsv out.txt <i>.txt --html report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert page.count("<article>") == 2
    assert 'title="comparison flipped, relation errors">Like<' in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page and "<i>.txt" not in page


def test_compare_takes_several_runs_a_side():
    command = "compare corpus.tsv --json --a=out.txt out.txt out.txt --b good.txt good.txt good.txt"
    command += " --pool"
    result = as_json(command)["relation_errors"]
    assert (result["mean_a"], result["mean_b"], result["p_items"]) == (1, 0, 1)
    assert result["p_runs"] == 2 / 20
    assert result["p_runs_holm"] == pytest.approx(8 * 2 / 20)
    assert as_json(f"{command} --paired")["relation_errors"]["p_runs"] == 2 / 8


def test_a_stored_run_is_scored_on_the_lines_that_it_holds():
    challenge = museum_corpus().challenge
    write("challenge.tsv", challenge)
    folder = stored_run(1, {3: challenge[2].text, 7: "Nothing."})
    (totals,) = as_json(f"score challenge.tsv {folder} --json --per-item items.csv")
    assert (totals["items"], totals["faulty_items"]) == (2, 1)
    assert [row[1] for row in csv.reader(Path("items.csv").read_text().splitlines())][1:] == [
        "3",
        "7",
    ]
    assert "has the plans of neither" in run(f"score corpus.tsv {folder}").stderr
    assert "no texts" in run(f"score challenge.tsv {stored_run(1, {}, 'structuring')}").stderr


def test_stored_runs_pair_by_seed_on_their_shared_items():
    challenge = museum_corpus().challenge
    write("challenge.tsv", challenge)

    def with_errors(seed, errors, lines):
        texts = {n: "" if n <= errors else challenge[n - 1].text for n in range(1, lines + 1)}
        return stored_run(seed, texts, max_test_rows=lines)

    a = [with_errors(seed, 2 * seed + 1, lines=8) for seed in (1, 2, 3)]
    b = [with_errors(seed, 2 * seed, lines=9) for seed in (3, 1, 2)]
    command = ["compare", "challenge.tsv", "--json", "--a", *a, "--b", *b]
    result = as_json(command)["faulty_items"]
    assert (result["paired"], result["p_runs"]) == (True, 2 / 8)
    assert "the 8 items that every run holds" in run(command).stderr
    assert as_json([*command, "--unpaired"])["faulty_items"]["p_runs"] > 0.5


def test_scoring_imports_no_heavy_library():
    program = (
        "import sys, discourse_nlg.cli, discourse_nlg.plots.report, "
        "discourse_nlg.scoring.tables;"
        "print(*{'torch', 'transformers', 'pandas', 'numpy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


@pytest.mark.slow
@pytest.mark.published
def test_the_two_tests_disagree_on_the_released_outputs():
    a, b = ([p for p in released_outputs() if (p.name[0] == "F") == side] for side in (False, True))
    (corpus,) = published_files([LEXICALISED["standard"]])
    result = as_json(["compare", corpus, "--json", "--a", *a, "--b", *b])["relation_errors"]
    assert result["p_items"] == pytest.approx(0.001, abs=0.001)
    assert result["p_runs"] == 14 / 252


def test_unread_wording_is_unjudged_and_ranks_no_system(cli, museum, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    items = museum.standard[:4]
    Path("test.tsv").write_text("\n".join(map(str, items)))
    Path("same.txt").write_text("\n".join(item.text for item in items))
    free = [items[0].text, "", *(f"Do come closer. {item.text}" for item in items[2:])]
    Path("free.txt").write_text("\n".join(free))

    result = cli("score", "test.tsv", "free.txt", "--json", "--per-item", "items.csv")
    (totals,) = json.loads(result.stdout)
    assert (totals["faulty_items"], totals["unjudged_items"]) == (3, 2)
    assert "2 of 4 texts are unjudged" in result.stderr
    verdicts = [
        row["verdict"] for row in csv.DictReader(Path("items.csv").read_text().splitlines())
    ]
    assert verdicts == ["clean", "wrong", "unjudged", "unjudged"]

    result = cli("compare", "test.tsv", "--a", "same.txt", "--b", "free.txt", "--json")
    tests = json.loads(result.stdout)
    assert tests["faulty_items"] is None and tests["rho"]
    assert "most of those of --b are unjudged" in result.stderr
