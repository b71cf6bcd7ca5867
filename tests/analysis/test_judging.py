import pytest

from discourse_nlg.experiments import judging
from discourse_nlg.experiments.judging import Case, are_faulty, plain_case
from discourse_nlg.experiments.webnlg_faults import known_verdicts
from discourse_nlg.realisation import Item, parse_any_notation
from discourse_nlg.study.identity import digest


def test_a_text_is_faulty_if_it_omits_a_fact_or_adds_one(monkeypatch):
    def has_all_its_words(_judge, pairs):
        return [set(hypothesis.split()) <= set(premise.split()) for premise, hypothesis in pairs]

    monkeypatch.setattr(judging, "_entails", has_all_its_words)
    texts = {"a b": False, "b a": False, "a": True, "a b c": True}
    # Enough to fill several batches, in which the pairs are in another order.
    cases = [Case(f"{text} {n}", ("a", f"b {n}")) for n in range(1000, 0, -97) for text in texts]
    assert are_faulty("any", cases) == [*texts.values()] * 11
    assert are_faulty("any", []) == []


@pytest.mark.parametrize(
    "text",
    [
        "São Paulo's Train (band) sold 1,500.5 X-1 discs (in all).",
        "são paulo ' s train ( band ) sold 1 , 500 . 5 x - 1 discs ( in all ) .",
        "Sao Paulo's Train sold 1,500.5 X-1 discs (in all).",
    ],
)
def test_the_judge_cannot_tell_a_tokenised_text_from_an_ordinary_one(text):
    item = Item(parse_any_notation("Train (band) | homeTown | São_Paulo"), None)
    assert plain_case(item, text) == Case(
        "sao paulo's train sold 1,500.5 x-1 discs (in all).",
        ("the home town of train is sao paulo.",),
    )


def test_a_stored_verdict_is_reused_only_for_the_texts_that_it_was_given_to():
    first, second, changed = (Case(text, ("fact",)) for text in ("one", "two", "three"))
    stored = {"ours": {"digest": digest([first, second]), "flagged": [2]}}
    assert known_verdicts({"ours": [first, second]}, stored) == {first: False, second: True}
    assert known_verdicts({"ours": [first, changed], "new": [first]}, stored) == {}
