"""The system `sentences`: its inputs, its placeholders, and the test set of new values."""

from dataclasses import replace
from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.realisation import (
    TRIPLES,
    Item,
    load_corpus,
    load_system,
    parse_any_notation,
    parse_plan,
    score_outputs,
)
from discourse_nlg.realisation.checking.spelling import misspelt_names
from discourse_nlg.realisation.description import MUSEUM, Description
from discourse_nlg.realisation.english import article_for, noun_plural
from discourse_nlg.realisation.placeholders import filled, with_placeholders
from discourse_nlg.realisation.plans import values_of
from discourse_nlg.realisation.reading.brackets import parse_any_plan
from discourse_nlg.realisation.systems.sentences import system as module
from discourse_nlg.realisation.systems.sentences.inputs import sentences_of
from discourse_nlg.realisation.systems.sentences.system import Sentences
from discourse_nlg.realisation.systems.sentences.wording import Wording
from discourse_nlg.study import RealisationJob, Store, rescored
from discourse_nlg.study.grids import realisation_config

PLAN = parse_plan("""[__content_plan
  [__rst_elaboration
    [__fact_type [__arg1 entity0 ] [__arg2 urn ] ]
    [__fact_creation_time [__arg1 entity0 ] [__arg2 in 997 A.D. ] ] ]
  [__rst_contrast
    [__fact_original_location compare_additive [__arg1 entityplural ] [__arg2 Łódź ] ]
    [__fact_original_location [__arg1 entity0 ] [__arg2 St. Ives ] ] ]
  [__optional_type [__arg1 entityplural ] [__arg2 knife ] ] ]""")
TEXT = (
    "This is an urn and it was created in 997 A.D. "
    "Unlike the other knives, which are from Łódź, this urn is from St. Ives."
)


def system(description=MUSEUM, **settings):
    return Sentences(realisation_config("cpu", system="sentences", **settings), description)


def test_a_row_becomes_a_pair_for_each_sentence():
    assert system().pairs(Item(PLAN, TEXT)) == [
        (
            "after none: this X1 is a X1: this X1 was created X2.",
            "This is a X1 and it was created X2.",
        ),
        (
            "after this: the other X1s originate from X2, however this X3 originates from X4.",
            "Unlike the other X1s, which are from X2, this X3 is from X4.",
        ),
    ]


@pytest.mark.parametrize(
    ("predicate", "description", "wording"),
    [
        ("donated_by", MUSEUM, "is donated by"),
        ("was_on_loan_from", MUSEUM, "was on loan from"),
        ("dates_from", MUSEUM, "dates from"),
        ("weight", MUSEUM, "has the weight"),
        ("date_of_sale", MUSEUM, "has the date of sale"),
        ("painted_by", MUSEUM, "was painted by"),
        ("donated_by", Description(templates={"*": "{subject} {predicate} {value}"}), "donated by"),
    ],
)
def test_a_predicate_with_no_template_is_worded_by_its_form(predicate, description, wording):
    plan = parse_any_plan(f"[__fact_{predicate} [__arg1 Ada ] [__arg2 Bo ] ]")
    ((source, _),) = system(description).pairs(Item(plan, "Ada and Bo."))
    assert source == f"after none: X1 {wording} X2."


def test_each_control_takes_one_thing_away():
    item = Item(PLAN, TEXT)
    assert " ".join(text for _, text in system(placeholders=False).pairs(item)) == TEXT
    ((whole, _),) = system(by_sentence=False).pairs(item)
    assert whole.endswith(
        "X2. the other X3s originate from X4, however this X1 originates from X5."
    )
    assert "X2 and this X3" in system(variant="factt2t").pairs(item)[1][0]


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("A.D. Unlike", "A.D.; unlike"),
        "This is an urn from St. Ives, unlike the knives from Łódź. It was created in 997 A.D.",
    ],
)
def test_a_text_whose_sentences_are_not_the_plans_is_learned_whole(text):
    assert sentences_of(PLAN, text) is None
    assert len(system().pairs(Item(PLAN, text))) == 1


def test_a_reworded_value_gets_no_placeholder():
    rows = [
        Item(parse_any_plan(f"[pub [name {name} ] [children no ] ]"), f"{name} is for adults.")
        for name in ("Otter", "Finch", "Heron")
    ]
    assert system(Description()).pairs(rows[0]) == [
        ("after none: pub name X1, children no.", "X1 is for adults.")
    ]
    wording = Wording.learned(rows)
    assert wording.is_verbatim("name", "Wren") and not wording.is_verbatim("children", "yes")


def test_capitals_are_learned_inside_sentences_and_a_plans_own_stand():
    plan = parse_any_plan("[from bergen ] [made_of clay ] [story it honours odin ]")
    wording = Wording.learned([Item(plan, "Clay is dug in Bergen. It honours Odin.")])
    assert wording.spelt("it honours odin") == "it honours Odin"
    assert list(map(wording.spelt, ["bergen", "clay", "BERGEN"])) == ["Bergen", "clay", "BERGEN"]


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("This is a X1.", "étui", "This is an étui."),
        ("An X1 is here.", "ewer", "A ewer is here."),
        ("It was made X1.", "in 997 A.D.", "It was made in 997 A.D."),
        ("X1 is old. X1 too.", "the V&A", "The V&A is old. The V&A too."),
        ("X1 is hers.", "ada@example.org", "ada@example.org is hers."),
        ("X1 is new.", "iPhone 3", "iPhone 3 is new."),
        ("商店出售X1。", "茶叶", "商店出售茶叶。"),
        ("It is X1, X12.", r"X2 \1", r"It is X2 \1, X12."),
    ],
)
def test_a_value_goes_in_as_it_is_given(text, value, expected):
    assert filled(text, {"X1": value, "X2": "other"}) == expected


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (["Ana", "Oviedo"], "Ana va a Oviedo."),
        (["Anna", "Berlin"], "Anna denkt an Berlin."),
        (["Ada", "MBA"], "Ada has an MBA."),
        (["Orange", "orange"], "Orange sells orange juice."),
        (["Ada", "US"], "Ada joins us from the US."),
        (["Ada", "BMW X1"], "Ada drives a BMW X1."),
    ],
)
def test_a_perfect_model_gives_back_its_training_text(values, text, monkeypatch):
    item = Item(parse_any_plan("[say [a {} ] [b {} ] ]".format(*values)), text)
    writer = system(Description())
    writer.wording, writer.realiser = Wording.learned([item]), None
    monkeypatch.setattr(
        module, "decode", lambda _, some, _kept: [dict(writer.pairs(item))[some[0]]]
    )
    assert writer.write([item.plan]) == [text]


@pytest.mark.parametrize("placeholders_for", ["values", "unwritable"])
@pytest.mark.parametrize("value", ["X1B", "4X1 relay", "x86", "X1", "ada_l@example.org", "[0, 9]"])
def test_a_model_that_copies_its_input_gives_each_value_as_it_was(
    value, placeholders_for, monkeypatch
):
    writer = system(TRIPLES, placeholders_for=placeholders_for)
    writer.wording, writer.realiser = Wording(verbatim={"has": False}), None
    monkeypatch.setattr(writer, "_is_unwritable", lambda word: not word.isascii())
    monkeypatch.setattr(module, "decode", lambda _, inputs, _kept: inputs)
    plan = parse_any_notation(f"Łódź | has | {value}")
    assert writer.write([plan]) == [f"after none: Łódź | has | {value}."]


@pytest.mark.parametrize(
    ("noun", "output", "expected"),
    [
        ("urn", "This X1 is a X1.", "This is an urn."),
        ("greaves", "These X1s are X1s.", "These are greaves."),
        ("wine jug", "This wine jug is a wine jug.", "This is a wine jug."),
        ("urn", "This X1 is a X1 stand.", "This urn is an urn stand."),
        ("urn", "This vessel is a X1.", "This vessel is an urn."),
    ],
)
def test_a_sentence_that_gives_only_a_type_names_it_once(noun, output, expected, monkeypatch):
    writer = system()
    writer.realiser = None
    monkeypatch.setattr(module, "decode", lambda *_: [output])
    plan = parse_any_plan(f"[__fact_type [__arg1 entity0 ] [__arg2 {noun} ] ]")
    assert writer.write([plan]) == [expected]


def test_a_value_is_not_found_inside_a_word_or_a_number():
    assert with_placeholders("5 tins, 2.5 or 15 of tin.", {"X1": "5", "X2": "tin"}) == (
        "X1 tins, 2.5 or 15 of X2."
    )


def test_articles_and_plurals():
    an = ["urn", "hourglass", "18th-century jug", "8-day clock", "Étui", "MP3 player", "X-ray"]
    a = ["ewer", "ukulele", "uniform", "180 cm rod", "UK coin", "NATO badge", "one-off", "Łódź jug"]
    assert [article_for(word) for word in an + a] == ["an"] * len(an) + ["a"] * len(a)
    nouns = ["knife", "shelf", "chessman", "talisman", "relief", "suit of armour", "earrings"]
    plurals = [
        "knives",
        "shelves",
        "chessmen",
        "talismans",
        "reliefs",
        "suits of armour",
        "earrings",
    ]
    assert list(map(noun_plural, nouns)) == plurals


def test_a_model_that_recalls_its_pairs_is_right_on_new_values(museum, monkeypatch):
    """Everything but the network, which is here a table of the test set's own pairs."""
    writer = system()
    writer.wording, writer.realiser = Wording.learned(museum.train[:200]), None
    known = {
        s.partition(": ")[2]: t for item in museum.standard[:60] for s, t in writer.pairs(item)
    }
    monkeypatch.setattr(
        module, "decode", lambda _, some, _kept: [known[s.partition(": ")[2]] for s in some]
    )
    items = museum.new_values[:60]
    texts = writer.write([item.plan for item in items])
    faults = score_outputs(items, texts, None, None).column("faults")
    # A sentence that was learned after another may open with the wrong pronoun, and no more.
    assert {fault["kind"] for some in faults for fault in some} <= {"wrong_entity", "omitted"}
    assert sum(map(bool, faults)) <= 6
    assert not any(map(misspelt_names, (item.plan for item in items), texts))


@pytest.mark.parametrize(
    "name", ["builtin", pytest.param("published", marks=pytest.mark.published)]
)
def test_the_new_references_are_as_true_as_the_old_and_their_values_are_new(name):
    corpus = load_corpus(name)
    old, new = (
        score_outputs(items, [item.text for item in items], None, None).column("faulty_items")
        for items in (corpus.standard, corpus.new_values)
    )
    assert new == old
    before, after = (
        {v for i in rows for v in values_of(i.plan)}
        for rows in (corpus.standard, corpus.new_values)
    )
    trained = {value.lower() for item in corpus.items for value in values_of(item.plan)}
    assert len(after - before) > 40 and trained.isdisjoint(map(str.lower, after - before))
    assert not any(misspelt_names(item.plan, item.text) for item in corpus.new_values)


def test_a_name_must_be_spelt_as_given():
    assert misspelt_names(PLAN, TEXT) == []
    assert misspelt_names(PLAN, TEXT.replace("Łódź", "ód").replace("Ives", "ives")) == [
        "Łódź",
        "St. Ives",
    ]


def test_a_run_is_trained_saved_and_scored_on_new_values(museum, tiny_settings, tmp_path):
    config = realisation_config("cpu", system="sentences", new_values=True, **tiny_settings)
    store = Store(tmp_path)
    run = RealisationJob("cpu", museum, config).run(store)
    lines = {name: [row["line"] for row in rows] for name, rows in run.items.items()}
    assert lines["new_values"] == lines["standard"] and rescored(run) == run
    assert run.scores["new_values"]["rho"] is None and "misspelt_names" in run.scores["new_values"]

    plans = [museum.standard[line - 1].plan for line in lines["standard"]]
    saved = load_system(store.model_folder(run.key))
    assert saved.write(plans) == [row["output"] for row in run.items["standard"]]
    assert [len(part) for part in saved.choices(PLAN)] == [1 + config.beam] * 2
    without = RealisationJob("cpu", museum, replace(config, new_values=False))
    assert store.model_folder(without.key) == store.model_folder(run.key)


def test_an_outside_system_can_be_scored_on_new_values(museum, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dn.export("data", "builtin")
    texts = "\n".join(item.text for item in museum.new_values)
    Path("out.txt").write_text(texts.replace("Kyoto", "kyoto"), encoding="utf-8")
    run = dn.add("Mine", {"new_values": "out.txt"}, "builtin")
    wrong = sum("Kyoto" in item.text for item in museum.new_values)
    assert dn.results("results").misspelt_names.item() == wrong > 0
    assert dn.score("data/plans/new_values.tsv", run).faulty_items.item() == 0
