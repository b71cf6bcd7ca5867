import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discourse_nlg.analysis import free_wording_verdicts
from discourse_nlg.realisation.checking.grammar.checker import Kind, check, judge
from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.realisation.corpora.published import lexicalised_split
from discourse_nlg.realisation.plans import Fact, OptionalType, Plan, Relation


def own(predicate, value):
    return Fact(predicate, "entity0", value)


def compared(relation, seen, seen_type, seen_value, additive=False):
    sides = (Fact("made_of", seen, seen_value, additive), own("made_of", "tin"))
    rest = (own("location_found", "oslo"), OptionalType(seen, seen_type))
    return Plan((own("type", "milk jug"), Relation(relation, sides), *rest))


PLAIN = Plan((own("type", "jug"), own("made_of", "tin"), own("location_found", "oslo")))
SIMILAR = compared("similarity", "entity1", "bowl", "tin")
CONTRAST = compared("contrast", "entityplural", "vessel", "oak", additive=True)
RICH = Plan(
    (
        own("painted_by", "ulla"),
        Fact("person_information", "ulla", "ran a school"),
        Fact("other_work", "ulla", "She also built boats"),
        own("creation_period", "iron age"),
        own("creation_time", "between 20 and 10 b.c."),
        Fact("historical_period_description", "iron age", "was long, cold and dark"),
        OptionalType("entity0", "jug"),
    )
)
PAINTED = "This jug was painted by Ulla, who ran a school. She also built boats."
DATED = "It was created between 20 and 10 B.C. during the Iron Age, which was long, cold and dark."
INTRO = "This is a milk jug. It was found in Oslo."


@pytest.mark.parametrize(
    ("plan", "text"),
    [
        (PLAIN, "This is a jug; it is made of tin and it was found in Oslo."),
        (PLAIN, "THIS IS A JUG . IT WAS FOUND IN OSLO . IT IS MADE OF TIN"),
        (PLAIN, "This jug was found in Oslo and is made of tin."),
        (PLAIN, "This is a jug made of tin and found in Oslo."),
        (PLAIN, "This is a jug which was found in Oslo, and it is made of tin."),
        (PLAIN, "This jug, which is made of tin, was found in Oslo."),
        (PLAIN, "It is made of tin. It is a jug. The jug was unearthed at Oslo."),
        (SIMILAR, f"{INTRO} Like the bowl you recently saw, this jug is made of tin."),
        (SIMILAR, f"{INTRO} It is made of tin, like the previous bowl."),
        (SIMILAR, f"{INTRO} It is made of tin like the bowl."),
        (SIMILAR, f"{INTRO} This milk jug, like the bowl you saw, is made of tin."),
        (SIMILAR, "Like the bowl, this milk jug is made of tin; it was found in Oslo."),
        (SIMILAR, f"{INTRO} The bowl you saw is made of tin. Likewise, this one is made of tin."),
        (CONTRAST, f"{INTRO} Unlike the other vessels, which are made of oak, it is made of tin."),
        (CONTRAST, f"{INTRO} It is made of tin, unlike the vessels, which are made of oak."),
        (CONTRAST, f"{INTRO} It is made of tin, whereas the other vessels are made of oak."),
        (
            CONTRAST,
            f"{INTRO} The vessels you saw are made of oak. However, this vessel is made of tin.",
        ),
        (RICH, f"{PAINTED} {DATED}"),
        (RICH, f"{DATED} It was painted by Ulla. Ulla ran a school and she also built boats."),
        (
            RICH,
            f"{PAINTED} It was created in the Iron Age between 20 and 10 BC. "
            "The Iron Age was long, cold and dark.",
        ),
        (Plan((own("type", "clogs"), own("made_of", "oak"))), "These are clogs made of oak."),
        (
            Plan((own("type", "clogs"), own("made_of", "oak"))),
            "These are some clogs and they are made of oak.",
        ),
        (Plan((own("exhibit_story", "a child found it"),)), "A child found it."),
        (Plan((own("exhibit_height", "2.5 metres"),)), "It is 2.5 metres high."),
        (Plan((own("owner", "belonged to a king"),)), "It belonged to a king."),
        (Plan((own("made_of", "tin"), own("made_of", "tin"))), "It is made of tin. " * 2),
    ],
)
def test_faithful_texts_pass(plan, text):
    assert check(plan, text) == []


FAULTY = [
    (PLAIN, "This is a jug. It is made of tin.", [("omitted", "")]),
    (PLAIN, "It is made of tin and it was found in Oslo.", [("omitted", "")]),
    (PLAIN, "", [("omitted", "")] * 3),
    (
        PLAIN,
        "This jug is made of tin and was found in Oslo. It was made from tin.",
        [("repeated", "was made from tin")],
    ),
    (
        PLAIN,
        "This jug is made of tin and was found in Oslo. It shows a swan.",
        [("unsupported", "shows a swan")],
    ),
    (
        PLAIN,
        "This is another jug made of tin and found in Oslo.",
        [("unsupported", "another")],
    ),
    (
        PLAIN,
        "This jug is made of tin foil and was found in Oslo.",
        [("wrong_value", "is made of tin foil")],
    ),
    (
        PLAIN,
        "This jug is made of tin and comes from Oslo.",
        [("wrong_predicate", "comes from Oslo")],
    ),
    (
        PLAIN,
        "This jug was found in Oslo, which is made of tin.",
        [("wrong_entity", "is made of tin")],
    ),
    (
        PLAIN,
        "This jug was found in Oslo. They are made of tin.",
        [("wrong_entity", "are made of tin")],
    ),
    (PLAIN, "This is a mug made of tin and found in Oslo.", [("wrong_type", "is a mug")]),
    (
        PLAIN,
        "This is a jug made of tin. This jug lid was found in Oslo.",
        [("wrong_type", "This jug lid")],
    ),
    (
        PLAIN,
        "This jug is made of tin. It was never found in Oslo.",
        [("unsupported", "was never found in Oslo")],
    ),
    (
        PLAIN,
        "This jug is made of tin. It was perhaps found in Oslo.",
        [("unaccounted", "It was perhaps found in Oslo"), ("omitted", "")],
    ),
    (
        PLAIN,
        "This jug is made of tin. Like the bowl, it was found in Oslo.",
        [("comparison_added", "Like the bowl")],
    ),
    (SIMILAR, f"{INTRO} It is made of tin.", [("comparison_dropped", "is made of tin")]),
    (
        SIMILAR,
        f"{INTRO} Unlike the bowl, it is made of tin.",
        [("comparison_flipped", "Unlike the bowl")],
    ),
    (SIMILAR, f"{INTRO} Like the bowls, it is made of tin.", [("wrong_entity", "the bowls")]),
    (
        SIMILAR,
        f"{INTRO} Like the other bowl, it is made of tin.",
        [("unsupported", "the other bowl")],
    ),
    (
        SIMILAR,
        "Like the bowl, this milk jug is made of tin and it was found in Oslo.",
        [("comparison_added", "was found in Oslo")],
    ),
    (
        SIMILAR,
        f"{INTRO} Like the milk jug, this bowl is made of tin.",
        [("wrong_type", "the milk jug"), ("wrong_type", "this bowl")],
    ),
    (CONTRAST, f"{INTRO} Unlike the vessels, it is made of tin.", [("omitted", "")]),
    (
        CONTRAST,
        f"{INTRO} Unlike the vessels, which are made of tin, it is made of oak.",
        [("wrong_value", "are made of tin"), ("wrong_value", "is made of oak")],
    ),
    (
        RICH,
        f"{PAINTED.replace('She', 'He')} {DATED}",
        [("wrong_entity", "also built boats")],
    ),
    (
        RICH,
        f"{PAINTED} {DATED.replace(', which', ' and it')}",
        [("wrong_entity", "was long, cold and dark")],
    ),
    (
        RICH,
        f"This jug was painted by Ulla. She also built boats. {DATED[:-1]}, who ran a school.",
        [("wrong_entity", "ran a school")],
    ),
    (
        RICH,
        f"{PAINTED} {DATED.replace('10', '15')}",
        [("wrong_value", "was created between 20 and 15 B.C.")],
    ),
    (
        RICH,
        f"{PAINTED.replace('boats', 'ships')} {DATED}",
        [("wrong_value", "She also built ships")],
    ),
    (
        Plan((own("made_of", "tin"),)),
        "entity0 is made of tin.",
        [("wrong_entity", "is made of tin")],
    ),
    (Plan((own("made_of", "tin"),)), "It is made of tin. The", [("unaccounted", "The")]),
]


@pytest.mark.parametrize(("plan", "text", "expected"), FAULTY)
def test_each_fault_has_its_kind_and_span(plan, text, expected):
    assert [(f.kind, text[f.start : f.end]) for f in check(plan, text)] == expected


def test_every_kind_of_fault_is_exercised():
    assert {kind for *_, faults in FAULTY for kind, _ in faults} == set(Kind)


PIECES = (
    f"{PAINTED} {DATED} {INTRO} , . ; and and like unlike however which they these another the "
    "is made of tin oak vessels you saw other bowl high now İ ß <unk> - ' 10 B.C."
).split()


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.sampled_from([PLAIN, SIMILAR, CONTRAST, RICH]), st.lists(st.sampled_from(PIECES)))
def test_any_jumble_gets_spans_inside_it_whatever_its_case(plan, pieces):
    text = " ".join(pieces)
    faults = check(plan, text)
    assert all(0 <= fault.start <= fault.end <= len(text) for fault in faults)
    if text.isascii():
        assert check(plan, text.upper()) == faults


def test_a_text_caught_in_a_loop_is_judged_like_any_other():
    faults = check(
        PLAIN, "This jug is made of tin. It was found in Oslo" + ", which is in Oslo" * 900
    )
    assert {fault.kind for fault in faults} == {Kind.UNSUPPORTED, Kind.UNACCOUNTED}


def test_a_foreign_word_is_noticed_wherever_it_stands():
    for item in museum_corpus().standard[:15]:
        words = item.text.split()
        for place in range(len(words) + 1):
            text = " ".join([*words[:place], "allegedly", *words[place:]])
            assert check(item.plan, text), text


def test_the_builtin_references_pass():
    corpus = museum_corpus()
    rows = corpus.standard + corpus.challenge + corpus.ten_shot
    assert [item.text for item in rows if check(item.plan, item.text)] == []


@pytest.mark.published
@pytest.mark.parametrize("split", ["standard", "challenge", "validation"])
def test_published_references_pass_unless_they_say_jewels_for_one_jewel(split):
    for item in lexicalised_split(split):
        expected = [Kind.WRONG_ENTITY] if item.plan.types.get("entity1") == "jewel" else []
        assert [fault.kind for fault in check(item.plan, item.text)] == expected


@pytest.mark.parametrize(
    ("plan", "text", "verdict"),
    [
        (PLAIN, "Found in Oslo, this jug is made of tin.", "clean"),
        (PLAIN, "This tin jug came to light in Oslo.", "clean"),
        (PLAIN, "This silver jug came to light in Oslo.", "wrong"),
        (PLAIN, "This tin jug is not from Oslo.", "wrong"),
        (PLAIN, "Here is a tin jug.", "wrong"),
        (PLAIN, "Tin is the stuff of this jug, which Oslo gave up to diggers.", "unjudged"),
        (PLAIN, "This jug is made of oak. Diggers got it out of Oslo.", "wrong"),
        (PLAIN, "This jug is made of tin. Diggers got it out of Rome.", "unjudged"),
        (SIMILAR, "Both this milk jug from Oslo and the bowl you saw are made of tin.", "wrong"),
        (SIMILAR, f"{INTRO} Both it and the bowl you saw are made of tin.", "clean"),
        (SIMILAR, "Found in Oslo, this milk jug is made of tin, as is the last bowl.", "clean"),
        (CONTRAST, f"{INTRO} It is made of tin, unlike the oak vessels you saw.", "clean"),
        (CONTRAST, f"{INTRO} While the other vessels are oak, this one is tin.", "clean"),
        (CONTRAST, f"{INTRO} While the other vessels are tin, this one is oak.", "wrong"),
        (CONTRAST, f"{INTRO} The other vessels are oak. This one is tin.", "wrong"),
        (RICH, f"Ulla, who ran a school, painted this jug. She also built boats. {DATED}", "clean"),
        (RICH, f"Anna, who ran a school, painted this jug. She also built boats. {DATED}", "wrong"),
        (
            RICH,
            "This jug was made between 20 and 10 B.C. Ulla, who ran a school, painted it. She also "
            "built boats. The jug dates from the Iron Age, which was long, cold and dark.",
            "clean",
        ),
    ],
)
def test_everyday_wording_gets_one_of_three_verdicts(plan, text, verdict):
    assert judge(plan, text).verdict == verdict


def test_freely_worded_texts_that_the_grammar_was_not_written_from():
    rows = free_wording_verdicts("held_out")
    true, false = ([r["verdict"] for r in rows if r["true"] == label] for label in (True, False))
    assert len(rows) + len(free_wording_verdicts("development")) >= 200
    assert true.count("clean") >= 2 / 3 * len(true) and true.count("wrong") <= len(true) / 10
    assert "clean" not in false and false.count("wrong") >= len(false) / 2
