import pytest

from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.evaluation.openings import opening_outcome
from discourse_nlg.realisation.reading.brackets import parse_plan


def plan(relation, earlier, value):
    return parse_plan(
        f"[__content_plan [__rst_{relation} "
        f"[__fact_made_of [__arg1 {earlier} ] [__arg2 {value} ] ] "
        "[__fact_made_of [__arg1 entity0 ] [__arg2 tin ] ] ] "
        "[__fact_original_location [__arg1 entity0 ] [__arg2 norvik ] ] "
        "[__optional_type [__arg1 entity0 ] [__arg2 bowl ] ] "
        f"[__optional_type [__arg1 {earlier} ] [__arg2 jug ] ] ]"
    )


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Like the jug you recently saw, this bowl is made of tin.", "realised"),
        ("like the jug you recently saw, this bowl is made of tin. it is blue.", "realised"),
        ("This is a bowl. Like the jug you recently saw, it is made of tin.", "reworded"),
        ("This bowl is made of tin. Like the jug, this bowl is made of tin.", "reworded"),
        ("This bowl is made of tin.", "skipped"),
        ("", "skipped"),
        ("Like the bowl you recently saw, this jug is made of tin.", "roles swapped"),
        ("Unlike the jug you recently saw, this bowl is made of tin.", "garbled"),
        ("Like the jug you recently saw, this jug is made of tin.", "garbled"),
        ("Like the jug you recently saw, this bowl is made of oak.", "garbled"),
        ("Like the jug, this bowl is made of tin. It originates from Norvik.", "realised"),
        ("Like the jug, this bowl is made of tin and it originates from Norvik.", "garbled"),
        ("Like like like", "garbled"),
    ],
)
def test_a_similarity(text, outcome):
    assert opening_outcome(plan("similarity", "entity1", "tin"), text) == outcome


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        (("jugs", "oak", "bowl", "tin"), "realised"),
        (("bowls", "oak", "jug", "tin"), "roles swapped"),
        (("jugs", "tin", "bowl", "oak"), "garbled"),
        (("jugs", "ash", "bowl", "tin"), "garbled"),
    ],
)
def test_a_contrast(words, outcome):
    text = "Unlike the {} you recently saw, which are made of {}, this {} is made of {}."
    assert opening_outcome(plan("contrast", "entityplural", "oak"), text.format(*words)) == outcome


@pytest.mark.parametrize(
    "name", ["builtin", pytest.param("published", marks=pytest.mark.published)]
)
def test_just_the_references_that_open_with_a_comparison_realise_one(name):
    for item in load_corpus(name).challenge:
        expected = "realised" if item.text.startswith(("Like", "Unlike")) else None
        assert opening_outcome(item.plan, item.text) == expected
