"""BLEU and chrF: several references, letter case, and scripts without spaces."""

import json
from pathlib import Path

import pytest
import sacrebleu

import discourse_nlg as dn
from discourse_nlg.realisation import load_corpus, read_items

SOUP, PIES = "[cafe [name Ferry Stop ] [food soup ] ]", "[cafe [name Blue Gate ] [food pies ] ]"
REFERENCES = {
    SOUP: [
        "Ferry Stop is a cafe that serves soup.",
        "You can get soup at the cafe called Ferry Stop.",
        "For soup, try Ferry Stop today.",
    ],
    PIES: ["Blue Gate is a cafe that serves pies.", "Pies are on the menu at Blue Gate."],
}
ROWS = [f"{plan}\t{text}" for plan, texts in REFERENCES.items() for text in texts]
OUTPUTS = ["You can get soup at Ferry Stop today.", "Pies are on the menu, and tea too."]
STREAMS = list(zip(REFERENCES[SOUP], [*REFERENCES[PIES], None], strict=True))
EXPECTED = tuple(
    round(metric(OUTPUTS, STREAMS).score, 2)
    for metric in (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf)
)


@pytest.fixture
def score(cli):
    def score(*words):
        result = cli("score", *words, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)[0] | {"notices": result.stderr}

    return score


@pytest.mark.parametrize(
    "outputs", [OUTPUTS, [*OUTPUTS, "", "", "", ""], [OUTPUTS[0]] * 3 + [OUTPUTS[1]] * 2]
)
def test_a_plan_counts_once_with_all_its_rows_and_errors_count_by_row(own_corpus, score, outputs):
    totals = score(*own_corpus(ROWS, outputs))
    assert (totals["bleu"], totals["chrf"]) == EXPECTED
    assert (totals["items"], totals["omitted_values"]) == (5, 2)
    dn.add("Mine", {"test": "out.txt"}, "own", folder="mine")
    assert tuple(dn.results("mine").loc[0, ["bleu", "chrf"]]) == EXPECTED


def test_rows_of_one_plan_need_not_be_neighbours_or_all_answered(own_corpus, score):
    arguments = own_corpus([ROWS[n] for n in (0, 3, 1, 4, 2)], OUTPUTS)
    assert score(*arguments)["bleu"] == EXPECTED[0]
    Path("some.csv").write_text(f'line,text\n1,{OUTPUTS[0]}\n2,"{OUTPUTS[1]}"')
    assert score("own/test.tsv", "some.csv", "--corpus", "own")["bleu"] == EXPECTED[0]


def test_different_outputs_for_one_plan_bring_a_notice(own_corpus, score):
    totals = score(*own_corpus(ROWS, [OUTPUTS[0], "Soup.", "Soup.", OUTPUTS[1], OUTPUTS[1]]))
    assert totals["bleu"] == EXPECTED[0] and "1 plan(s) have different" in totals["notices"]


def table(*names):
    return ["\t".join(names), *("\t".join([plan, *texts]) for plan, texts in REFERENCES.items())]


def records(record):
    return [json.dumps({"id": 1, "mr": plan} | record(texts)) for plan, texts in REFERENCES.items()]


@pytest.mark.parametrize(
    ("suffix", "rows"),
    [
        ("tsv", table("plan", "ref", "ref2", "ref3")),
        ("tsv", table("Plan", "text", "Reference 2", "Reference 3")),
        ("tsv", table("mr", "ref_0", "ref_1", "ref_2")),
        ("tsv", table("mr", "ref", "ref", "ref.1")),
        ("tsv", table("meaning_representation", "ref1", "ref_two", "third reference")),
        ("jsonl", records(lambda texts: {"references": texts})),
        ("jsonl", records(lambda texts: {"refs": [{"text": text} for text in texts]})),
        ("jsonl", records(lambda texts: {"target": texts[0], "references": texts, "x": [1]})),
        ("jsonl", records(lambda texts: {"text": texts[0], "ref2": texts[1:]})),
    ],
)
def test_every_column_of_references_is_scored_and_trained_on(own_corpus, score, suffix, rows):
    totals = score(*own_corpus(rows, OUTPUTS, suffix))
    assert (totals["items"], totals["bleu"], totals["chrf"]) == (2, *EXPECTED)
    corpus = load_corpus("own")
    assert [item.text for item in corpus.train] == [*REFERENCES[SOUP], *REFERENCES[PIES]]
    dn.export("data", "own")
    assert read_items(Path("data/plans/test.tsv"), any_labels=True) == list(corpus.standard)


@pytest.mark.parametrize(
    ("suffix", "rows", "cause"),
    [
        ("tsv", table("plan", "output", "ref1", "ref2"), "'output' stands beside the references"),
        ("tsv", table()[1:], "line 1: 4 columns"),
        ("jsonl", records(lambda texts: {"refs": [{"said": texts[0]}]}), "an object with one text"),
    ],
)
def test_a_column_that_may_not_be_a_reference_is_refused(own_corpus, cli, suffix, rows, cause):
    assert cause in cli("score", *own_corpus(rows, OUTPUTS, suffix)).stderr


@pytest.mark.parametrize("header", ["ref\tnum_refs", "reference\tdoc_ref", "text\tref_id"])
def test_a_column_about_the_references_is_not_one(own_corpus, header):
    own_corpus([f"plan\t{header}", f"{SOUP}\tSoup.\tDOC-17"], [])
    assert load_corpus("own").standard[0].texts == ("Soup.",)


def test_the_first_reference_is_the_one_with_the_lowest_number(own_corpus):
    own_corpus(["ref2\tplan\tref", f"Second.\t{SOUP}\tFirst."], [])
    assert load_corpus("own").standard[0].texts == ("First.", "Second.")


def test_no_file_changes_the_setting_of_letter_case_by_itself(own_corpus, score, cli):
    lower = [texts[1].lower() for texts in REFERENCES.values()]
    arguments, one_capital = own_corpus(ROWS, lower), [lower[0] + " I", lower[1]]
    Path("other.txt").write_text("\n".join(one_capital))
    rows = json.loads(cli("score", *arguments, "other.txt", "--json").stdout)
    expected = [sacrebleu.corpus_bleu(texts, STREAMS).score for texts in (lower, one_capital)]
    assert [row["bleu"] for row in rows] == pytest.approx(expected, abs=0.01)
    assert "give --lowercase" in score(*arguments)["notices"]

    own_corpus(ROWS, lower, corpus_toml="lowercase = true")
    dn.add("Mine", {"test": "out.txt"}, "own", folder="mine")
    assert score(*arguments)["bleu"] == dn.results("mine").bleu[0] == 100


def test_chrf_plus_plus_and_ter_are_sacrebleus_and_come_on_request(own_corpus, score):
    arguments = own_corpus(ROWS, OUTPUTS)
    assert "ter" not in score(*arguments)
    totals = score(*arguments, "--metric", "chrF++", "--metric", "ter")
    expected = (
        sacrebleu.corpus_chrf(OUTPUTS, STREAMS, word_order=2),
        sacrebleu.corpus_ter(OUTPUTS, STREAMS),
    )
    assert [totals["chrf_plus_plus"], totals["ter"]] == [round(each.score, 2) for each in expected]
    assert "nw:2" in totals["chrf_plus_plus_signature"]


def test_lowercase_ignores_case_and_the_default_does_not(own_corpus, score):
    arguments = own_corpus(ROWS, [texts[1].title() for texts in REFERENCES.values()])
    assert score(*arguments)["bleu"] < 50
    assert [score(*arguments, "--lowercase")[metric] for metric in ("bleu", "chrf")] == [100, 100]


def test_chinese_needs_its_tokeniser_and_its_values_are_checked(own_corpus, score, cli):
    references = ["青石镇的商店今天出售茶叶。", "白河村的商店今天出售大米。"]
    rows = [f"[shop [town {t[:3]} ] [goods {t[-3:-1]} ] ]\t{t}" for t in references]
    outputs = [references[0].replace("茶叶", "大米"), references[1]]
    expected = round(sacrebleu.corpus_bleu(outputs, [references], tokenize="zh").score, 2)

    arguments = own_corpus(rows, outputs)
    totals = score(*arguments)
    assert totals["bleu"] is None and totals["chrf"] > 50 and "--tokenize" in totals["notices"]
    counts = ("omitted_values", "foreign_values", "lexical_hallucinations")
    assert [totals[name] for name in counts] == [1, 1, 0]
    assert score(*arguments, "--tokenize", "zh")["bleu"] == expected
    assert (
        "must be one of webnlg, 13a" in cli("score", *arguments, "--tokenize", "flores200").stderr
    )

    own_corpus(rows, outputs, corpus_toml='tokenize = "zh"')
    dn.add("Mine", {"test": "out.txt"}, "own", folder="mine")
    assert score(*arguments)["bleu"] == dn.results("mine").bleu[0] == expected


@pytest.mark.slow
def test_e2e_systems_get_their_published_scores_and_are_in_step(e2e):
    files = [e2e / f"{name}.tsv" for name in ("tgen", "sheff2", "adapt")]
    assert list(dn.score("own/test.tsv", *files, corpus_folder="own").bleu[:2]) == [62.13, 53.65]
    assert dn.score("own/test.tsv", files[0], corpus_folder="own", lowercase=True).bleu[0] == 65.93
