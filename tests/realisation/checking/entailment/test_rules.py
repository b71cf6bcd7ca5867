"""The exact parts of the entailment checker, which need no model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discourse_nlg.realisation.checking.entailment import rules
from discourse_nlg.realisation.checking.entailment.language import other_language, own_words
from discourse_nlg.realisation.checking.entailment.parts import FACTS, PASSAGE, WHOLE, parts_of
from discourse_nlg.realisation.checking.entailment.wording import statement
from discourse_nlg.realisation.plans import BareFacts, Fact
from discourse_nlg.realisation.reading.notations import parse_any_notation
from discourse_nlg.realisation.words import sentence_spans


def facts_in(triples):
    return parse_any_notation(triples).facts


@pytest.mark.parametrize(
    ("value", "text", "is_lacking"),
    [
        ("1815-12-10", "born on the tenth of December, 1815", False),
        ("1815-12-10", "born on October 10, 1815", True),
        ("42.0", "a height of 42.", False),
        ("42.0", "a height of 42.5", True),
        ("64319", "has 64,319 staff", False),
        ("3 years", "a three-year warranty", False),
        ("-12 °C", "down to 12 °C", True),
        ("12 °C", "down to -12 °C", True),
        ("£13.0 billion", "earns £13 billion", False),
        ("£13.0 billion", "earns £13 million", True),
        ("c. 625 AD", "made around 625 AD", False),
        ("c. 625 AD", "made in 625 AD", True),
        ("1", "won the race", False),  # Left to the model, like the next.
        ("3 Mills Studios", "filmed in London", False),
    ],
)
def test_a_quantity_is_compared_by_its_meaning(value, text, is_lacking):
    assert rules.lacks_quantity(Fact("p", "S", value), text) == is_lacking


@pytest.mark.parametrize(
    ("triples", "text", "stray"),
    [
        ("Ada | born | 1815-12-10", "Ada was born on October 10, 1815.", ["October 10, 1815"]),
        ("Ada | born | 1815-12-10", "Born in 1815, on 10 Dec 1815, Ada had 3 sons.", ["3"]),
        ("Mill 2 | area | 1200000", "Mill 2 covers 1.2 million m2.", []),
        ("Rovers | season | 2014–15", "Rovers played in 2014-2015.", []),
        ("Lamp | price | 39.95", "The lamp costs 39.59.", ["39.59"]),
    ],
)
def test_a_number_that_no_fact_has_is_marked(triples, text, stray):
    assert [text[a:b] for a, b in rules.stray_quantities(facts_in(triples), text)] == stray


@pytest.mark.parametrize(
    ("predicate", "text", "says"),
    [
        ("containsNuts", "Bar contains nuts.", True),
        ("containsNuts", "Bar contains no nuts.", False),
        ("containsNuts", "Bar doesn't contain any nuts.", False),
        ("containsNuts", "Bar is not cheap, and contains nuts.", True),
        ("glutenFree", "Bar is gluten-free.", True),
        ("inStock", "Bar is out of stock.", False),
        ("inStock", "In stock: no.", False),
        ("isReplica", "Bar is not a replica.", False),
        ("familyFriendly", "Bar is a non-family-friendly pub.", False),
        # These are left to the model.
        ("familyFriendly", "Bar is a family friendly pub not far away.", None),
        ("familyFriendly", "Bar welcomes children.", None),
        ("hasGluten", "Bar is gluten free.", None),
        ("noSmoking", "Bar is a no smoking pub.", None),
    ],
)
def test_only_a_clear_opposite_answer_is_a_fault(predicate, text, says):
    for value, answer in (("yes", True), ("false", False)):
        facts = facts_in(f"Bar | {predicate} | {value}")
        assert bool(rules.reversed_answer(facts[0], facts, text)) == (says is (not answer))


def test_an_answer_that_two_subjects_have_is_left_to_the_model():
    facts = facts_in("Tent | waterproof | yes && Coat | waterproof | no")
    assert not any(rules.reversed_answer(fact, facts, "Tent is waterproof.") for fact in facts)


def test_a_repeated_sentence_is_found():
    text = "Oslo is in Norway. It is cold. Oslo is in Norway."
    assert list(rules.repeated_sentences(text, sentence_spans(text))) == [(31, 49)]


def test_a_date_is_worded_as_the_text_has_it():
    plan = parse_any_notation("Ada | birthDate | 1815-12-10")
    right, wrong = (statement(plan.facts[0], plan, f"Born {d} Dec 1815.") for d in (10, 11))
    assert (right, wrong) == ("Ada, birth date: 10 Dec 1815.", "Ada, birth date: 1815-12-10.")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Estádio da Mata Fonseca is in São João.", None),
        ("Estádio da Mata Fonseca, São João", None),
        ("Das Estádio da Mata Fonseca befindet sich in der Stadt São João.", "de"),
        ("Стадион находится в городе Сан-Жуан.", "ru"),
    ],
)
def test_names_do_not_decide_the_language(text, language):
    facts = facts_in("Estádio da Mata Fonseca | location | São João")
    assert other_language(own_words(text, facts)) == language


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 300), min_size=1, max_size=12), st.integers(1, 100))
def test_parts_leave_out_no_word_and_no_fact(sizes, count):
    text = " ".join(f"Mill has {'old ' * size}v{n}." for n, size in enumerate(sizes))
    facts = [Fact(f"p{n}", "Mill", f"v{n}") for n in range(count)]
    statements = [statement(fact, BareFacts(tuple(facts)), text) for fact in facts]
    parts = parts_of(text, facts, statements, lambda words: len(words.split()))
    passages = sorted({part.span for part in parts})
    assert " ".join(text[a:b] for a, b in passages).split() == text.split()
    assert {n for part in parts for n in part.facts} == set(range(count))
    for part in parts:
        assert part.reading.text.endswith(text[slice(*part.span)])
        assert len(str(part.reading).split()) <= max(WHOLE, 4 * PASSAGE + FACTS)
    for n in range(min(count, len(sizes))):
        assert any(n in part.facts and f"v{n}." in part.reading.text for part in parts)
