import pytest

from discourse_nlg.realisation import Item
from discourse_nlg.realisation.evaluation.general import ValueChecker
from discourse_nlg.realisation.plans import parse_any_plan

PLAN = parse_any_plan("[tell [task get_forecast ] [sky rain ] [city New York ] [high 7 ] ]")
OTHER = parse_any_plan("[tell [sky light rain ] [city York ] [day today ] [high 17 ] ]")
ITEM = Item(PLAN, "Expect rain today in New York, and a high of 7.")


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("NEW YORK gets light rain, at 7 degrees today.", ([], [], [])),
        ("Rain in New York. It will be 7, with rain.", ([], ["rain"], [])),
        ("Rain in York, and a high of 17.", (["new york", "7"], [], ["york", "17"])),
        ("", (["rain", "new york", "7"], [], [])),
    ],
)
def test_values_are_matched_as_whole_words_and_held_to_the_reference(text, errors):
    assert ValueChecker([ITEM, Item(OTHER, None)]).check(ITEM, text) == errors


def test_without_a_reference_the_plan_alone_decides():
    found = ValueChecker([ITEM, Item(OTHER, None)]).check(Item(PLAN, None), ITEM.text)
    assert found == (["get forecast"], [], ["today"])
