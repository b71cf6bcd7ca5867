"""E2E's attributes and WebNLG's triples, in files of our own making."""

from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.realisation import (
    TRIPLES,
    Item,
    RealisationConfig,
    load_corpus,
)
from discourse_nlg.realisation.choosing import checker_for
from discourse_nlg.realisation.planning import sentences_in
from discourse_nlg.realisation.plans import Fact
from discourse_nlg.realisation.reading.brackets import parse_any_plan
from discourse_nlg.realisation.reading.notations import parse_any_notation
from discourse_nlg.realisation.reading.rows import read_items
from discourse_nlg.realisation.systems.template import Template
from discourse_nlg.scoring.reading.outputs import read_outputs

BORN, FIELD, CITY = (
    "Ada | birthPlace | Łódź",
    'Ada | field | "pure maths"',
    "Łódź | country | Poland",
)
TEXTS = ["Ada was born in Łódź, Poland. She does pure maths.", "Ada, of Łódź, does pure maths."]


def tags(name, parts):
    return "".join(f"<{name}>{part}</{name}>" for part in parts)


def xml(triples=(BORN, FIELD, CITY), enriched=True, eid=1):
    plans = [[[BORN, CITY], [], [FIELD]], [[BORN, FIELD]]]
    texts = [
        f"<sortedtripleset>{tags('sentence', (tags('striple', s) for s in plan))}</sortedtripleset>"
        f"<text>{text}</text>"
        for plan, text in zip(plans, TEXTS, strict=True)
    ]
    return (
        f'<benchmark><entries><entry eid="Id{eid}"><otriple>a | b | c</otriple>'
        f"<modifiedtripleset>{tags('mtriple', triples)}</modifiedtripleset>"
        f"{tags('lex', texts if enriched else TEXTS)}</entry></entries></benchmark>"
    )


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding)
    return Path(name)


def test_attributes_and_triples_mean_what_their_brackets_do():
    plan = parse_any_notation("name[The Mill, Bath], eatType[pub],customer rating[5 out of 5]")
    assert plan == parse_any_plan(
        "[name The Mill, Bath ] [eat_type pub ] [customer_rating 5 out of 5 ]"
    )
    plan = parse_any_notation('Ada_King|birthPlace|London && Ada_King | known for | "Note [G]"')
    assert plan.facts == (
        Fact("birth_place", "Ada King", "London"),
        Fact("known_for", "Ada King", "Note [G]"),
    )
    assert parse_any_plan(str(plan)).facts == plan.facts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name[Mill], area[]", "is not an attribute"),
        ("name[Mill], area riverside", "is not an attribute"),
        ("Ada | field", "is not a triple"),
        ("Ada | field | maths; Ada | born | 1815", "with && between triples"),
    ],
)
def test_a_malformed_line_says_what_is_wanted(text, cause):
    with pytest.raises(dn.UserError, match=cause):
        parse_any_notation(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_both_releases_give_the_same_rows_in_whatever_order_the_triples_stand(encoding):
    (enriched,) = read_items(written("a.xml", xml(), encoding), any_labels=True)
    (original,) = read_items(written("b.XML", xml((CITY, FIELD, BORN), False)), any_labels=True)
    assert enriched == original and list(original.texts) == TEXTS
    whole, partial = enriched.text_plans
    assert [len(some) for some in sentences_in(whole)] == [2, 1]
    assert partial is None and original.text_plans == (None, None)
    assert (enriched.with_human_plan.plan, enriched.with_human_plan.texts) == (whole, (TEXTS[1],))


def test_a_folders_entries_follow_their_numbers_and_not_their_files():
    written("test/a.xml", xml([BORN], eid=10))
    written("test/b/c.xml", xml([CITY], eid=9))
    predicates = [item.plan.facts[0].predicate for item in read_items(Path("test"), True)]
    assert predicates == ["country", "birth_place"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xml()[:-9], "not valid XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "not valid XML"),
        ("<html/>", "has no <entry>"),
        (xml(["Ada | field"]), "entry 1: 'Ada . field' is not a triple"),
        (xml([]), "entry 1: has 0 of <mtriple>"),
        (xml().replace("<lex>", '<lex lang="ru">', 1), "has texts in en and ru"),
    ],
)
def test_bad_xml_is_refused_with_its_cause(content, cause):
    with pytest.raises(dn.UserError, match=cause):
        dn.convert(written("bad.xml", content), "rstt2t")


def test_score_and_convert_need_no_corpus_for_either_notation():
    scores = dn.score(written("a.xml", xml()), written("out.txt", TEXTS[1]))
    assert (scores.bleu[0], scores.omitted_values[0]) == (100, 0)
    assert "ada | birth place | łódź." in dn.convert("a.xml", "rstt2t")[0]
    rows = written("e2e.csv", 'mr,ref\n"name[Mill], food[Thai]",Mill serves Thai food.\n')
    assert dn.score(rows, written("out.txt", "Mill serves food.")).omitted_values[0] == 1
    assert dn.convert(rows, "rstt2t") == [
        "name mill. food thai.\t[text] Mill serves Thai food. [/text]"
    ]


def test_a_folder_may_keep_the_names_that_either_benchmark_gives_its_files():
    for name in ("trainset", "devset", "testset_w_refs"):
        written(f"e2e/{name}.csv", f'mr,ref\n"name[{name}], food[Thai]",A text.\n')
    written("e2e/testset.csv", 'MR\n"name[Mill], food[Thai]"\n')
    e2e = load_corpus("e2e")
    assert list(e2e.tests) == ["test"] and "devset" in str(e2e.validation[0].plan)
    for name in ("train/3triples/a.xml", "dev/a.xml", "test.xml"):
        written(f"triples/{name}", xml())
    triples = load_corpus("triples")
    assert [item.text for item in triples.train] == TEXTS[:1]
    assert triples.planner.plan(triples.standard[0].plan.facts) == triples.train[0].plan


def test_a_triples_first_capital_may_be_dropped_but_not_an_inner_one():
    plan = parse_any_notation("Ada | instrument | Piano && Ada | birthPlace | New York")
    items = [Item(plan, None)] * 2
    texts = ["Ada, of New York, plays the piano.", "Ada, of new york, plays the piano."]
    checker = checker_for(Template(RealisationConfig(), TRIPLES), [plan])
    right, wrong = checker.check(items, texts)
    assert not right.faults
    assert wrong.faults == [("misspelt_name", 8, 16, "New York")]


def test_a_column_of_triples_places_each_text_whatever_their_order():
    written("test/a.xml", xml(eid=1))
    written("test/b.xml", xml([BORN], eid=2))
    rows = ["input\ttext", f"{BORN}\t{TEXTS[0]}", f"{FIELD} && {CITY} && {BORN}\t{TEXTS[1]}"]
    written("out.tsv", "\n".join(rows))
    placed = read_outputs(Path("out.tsv"), read_items(Path("test"), True), "test").texts
    assert placed == {1: TEXTS[1], 2: TEXTS[0]}
