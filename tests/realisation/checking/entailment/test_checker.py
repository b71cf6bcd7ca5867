"""The entailment checker with its real model and adapter."""

import json
from pathlib import Path

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.checking.registry import new_checker
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.reading.notations import parse_any_notation

pytestmark = pytest.mark.slow

CASES = Path(__file__).with_name("cases")
#: A small model's texts, model-labelled. A garbled one has no right verdict.
WRITTEN = [
    row
    for row in map(json.loads, (CASES / "writer-texts.jsonl").read_text("utf-8").splitlines())
    if row["label"] != "garbled"
]
HOLM = "Karen Holm | nationality | Denmark && Karen Holm | birthDate | 1931-04-09"
TOWNS = ["Bergen", "Porto", "Lyon", "Graz", "Leiden", "Osaka", "Tartu", "Cork", "Turin", "Ghent"]


@pytest.fixture(scope="module")
def checker():
    return new_checker("entailment", Context())


@pytest.fixture(scope="module")
def check(checker):
    def one_plan(notation, *texts):
        return checker.check([Item(parse_any_notation(notation), None)] * len(texts), texts)

    return one_plan


def marked(text, checked):
    return [text[fault.start : fault.end] for fault in checked.faults if fault.end]


@pytest.mark.parametrize("row", WRITTEN, ids=lambda row: row["input"].partition(" |")[0])
def test_a_writers_text_is_flagged_unless_it_is_true(check, row):
    (checked,) = check(row["input"], row["output"])
    assert checked.verdict == ("passed" if row["label"] == "true" else "flagged")


def test_true_texts_in_other_words_pass(cli):
    folder = CASES / "true-texts"
    result = cli(
        "score", folder / "triples.txt", folder / "out.txt", "--checker", "entailment", "--json"
    )
    assert '"faulty_items": 0' in result.stdout and "adapter:" in result.stdout


def test_it_names_the_missing_fact_and_marks_the_invented_words(check, checker):
    text = "Karen Holm is Danish. She lives in Odense."
    (checked,) = check(HOLM, text)
    assert [each.stated for each in checked.facts] == [True, False]
    assert [each.supported for each in checked.sentences] == [True, False]
    assert "Odense" in " ".join(marked(text, checked))
    assert all(fault.start > text.index(".") for fault in checked.faults if fault.end)
    assert "birth date: 1931-04-09" in checked.faults[-1].detail
    scores = checker.scores(checked)
    assert (scores["omitted_facts"], scores["unsupported_sentences"]) == (1, 1)
    assert 40 < scores["faithfulness"] < 60


@pytest.mark.parametrize(
    ("notation", "true", "false"),
    [
        (
            HOLM,
            "Karen Holm is a Dane, born on April 9th, 1931.",
            "Karen Holm is a Swede, born on April 9th, 1931.",
        ),
        (
            "Ida Roos | employer | Vento && Vento | city | Turin && Ida Roos | residence | Lyon",
            "Ida Roos lives in Lyon and works for Vento, which is in Turin.",
            "Ida Roos lives in Turin and works for Vento, which is in Lyon.",
        ),
        (
            "name[The Heron], eatType[pub], familyFriendly[no]",
            "The Heron is a pub that does not welcome children.",
            "The Heron is a pub that welcomes children.",
        ),
        (
            "Lamp | inStock | no && Lamp | colour | red",
            "The Lamp is red. In stock: no.",
            "The Lamp is red. In stock: yes.",
        ),
        (
            "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] "
            "[__fact_made_of [__arg1 entity0 ] [__arg2 clay ] ] ]",
            "Here is a jug made of clay.",
            "Here is a jug made of silver.",
        ),
    ],
)
def test_it_tells_a_true_text_from_its_false_twin(check, notation, true, false):
    assert [each.verdict for each in check(notation, true, false)] == ["passed", "flagged"]


def test_a_text_without_words_is_flagged(check, checker):
    for checked in check(HOLM, "", " ...", "\u200b"):
        assert (checked.verdict, checked.faults[0].kind) == ("flagged", "empty")
        assert checker.scores(checked)["faithfulness"] == 0


def test_a_verdict_does_not_depend_on_the_other_texts(check):
    text = "Karen Holm is Danish."
    (alone,), (together, _) = check(HOLM, text), check(HOLM, text, f"{text} {text} She is [SEP].")
    assert [f.probability for f in alone.facts] == pytest.approx(
        [f.probability for f in together.facts], abs=1e-4
    )


def test_a_long_text_is_judged_to_its_end(check):
    people = [
        f"{given} {family}"
        for given in ("Ada", "Bo", "Eli")
        for family in ("Falk", "Sand", "Eide", "Holm", "Roos", "Vik", "Dahl", "Moe", "Lund", "Aas")
    ]
    homes = list(zip(people, TOWNS * 3, strict=True))
    facts = " && ".join(f"{name} | residence | {town}" for name, town in homes)
    true = " ".join(f"{name} lives in {town}." for name, town in homes)
    false = true.removesuffix("Ghent.") + "Lima."
    passed, flagged = check(facts, true, false)
    assert passed.verdict == "passed"
    assert [each.stated for each in flagged.facts] == [True] * 29 + [False]
    assert [each.supported for each in flagged.sentences] == [True] * 29 + [False]
    assert "Lima" in marked(false, flagged)[-1]


def test_a_late_pronoun_keeps_its_subject(check):
    people = (
        "Ida Roos,Jon Eide,Mira Sand,Ola Vik,Lena Falk,Tor Moe,Eva Dahl,Bo Lund,Kai Aas,Siv Berg"
    )
    fields = [("shop in", "has a shop in", TOWNS), ("employee", "employs", people.split(","))]
    facts = [f"Vento Foods | {name} | {value}" for name, _, values in fields for value in values]
    text = " ".join(f"It {verb} {value}." for _, verb, values in fields for value in values)
    text = text.replace("It", "Vento Foods", 1)
    (checked,) = check(" && ".join([*facts, "Vento Foods | owner | Nordvik"]), text)
    assert [fault.detail for fault in checked.faults] == [
        "does not state “Vento Foods, owner: Nordvik”"
    ]


def test_another_language_gets_no_number(check, checker):
    german = "Karen Holm ist Dänin und wurde am 9. April 1931 geboren."
    with pytest.raises(UserError, match=r"reads only English.*\(de\)"):
        check(HOLM, german)
    english = "Karen Holm is a citizen of Denmark, and she was born on the ninth of April, 1931."
    *_, checked = check(HOLM, *[english] * 5, german)
    assert [fault.kind for fault in checked.faults] == ["not_english"]
    assert checker.scores(checked)["faithfulness"] is None


def test_a_fact_past_the_limit_is_refused(check):
    with pytest.raises(UserError, match="item 1: has a fact of more than 512 tokens"):
        check(f"Lamp | notes | {'very old ' * 300}", "The lamp is old.")
