import pytest

from discourse_nlg.realisation.evaluation.paper_metrics import (
    content_errors,
    mistaken_identity,
    normalise,
    relation_error,
)
from discourse_nlg.realisation.reading.brackets import parse_plan
from discourse_nlg.realisation.words import unseen_words


def test_phrases_are_replaced_in_order_in_their_case_and_inside_words():
    lexicon = (("note0", "Bergen (old)"), ("town0", "Bergen"), ("metal0", "tin"), ("t0", "9 A.D."))
    texts = ["Bergen (old), Bergen; bergen.", "", "Tinted, tinted in 9 A-D!"]
    assert normalise(texts, lexicon) == [
        ["note0", ",", "town0", ";", "bergen", "."],
        [],
        ["tinted", ",", "metal0ted", "in", "t0"],
    ]


def test_content_errors_count_tokens_not_items():
    reference = ["a0", "b0", "b0", "c0", "plain", "850"]
    output = ["a0", "a0", "a0", "b0", "d0", "d0", "d0", "d0", "d0", "other", "920"]
    assert content_errors(reference, output)._asdict() == {
        "repetitions": 2,
        "omissions": 2,
        "hallucinations": 5,
    }


@pytest.mark.parametrize(
    ("reference", "output", "wrong"),
    [
        ("like", "like", False),
        ("like", "likewise", False),
        ("like", "unlike", True),
        ("like", "like like", True),
        ("like", "like however", True),
        ("like", "jug", True),
        ("unlike", "unlike however", False),
        ("unlike", "however", True),
        ("unlike", "unlike like", True),
        ("jug", "however", False),
        ("jug", "birdlike", True),
    ],
)
def test_relation_errors(reference, output, wrong):
    assert relation_error(reference.split(), output.split()) is wrong


def comparison(own, other):
    return parse_plan(
        f"[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 {own} ] ] [__rst_similarity "
        "[__fact_made_of [__arg1 entity1 ] [__arg2 tin ] ] "
        "[__fact_made_of [__arg1 entity0 ] [__arg2 tin ] ] ] "
        f"[__optional_type [__arg1 entity1 ] [__arg2 {other} ] ] ]"
    )


@pytest.mark.parametrize(
    ("own", "other", "output", "wrong"),
    [
        ("jug", "bowl", "a jug, like the bowl", False),
        ("jug", "bowl", "a bowl, like the jug", True),
        ("jug", "bowl", "a bowl, like the Jug", False),
        ("jug", "bowl", "a drum, like the bowl", False),
        ("jug", "jug", "a jug, like the jug", False),
        ("chess piece", "chess", "a chess piece, like the chess", True),
        ("relief tomb stele", "relief", "a relief tomb stele, like the relief", False),
    ],
)
def test_mistaken_identity(own, other, output, wrong):
    assert mistaken_identity(comparison(own, other), output) is wrong


def test_unseen_words_count_every_occurrence_in_any_case():
    assert unseen_words("A blue, BLUE jug.", frozenset({"a", "jug"})) == ["blue", "blue"]
