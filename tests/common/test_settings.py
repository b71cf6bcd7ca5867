from types import SimpleNamespace

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import check_range, override
from discourse_nlg.realisation.config import RealisationConfig


def test_text_is_converted_to_each_fields_type():
    values = {"seed": "3", "portion": "5", "variant": "FactT2T", "max_facts": "none", "beam": None}
    assert override(RealisationConfig(max_facts=4), values) == RealisationConfig(
        seed=3, portion=5.0, variant="factt2t"
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"portoin": 5}, "unknown parameter 'portoin'. Did you mean 'portion'"),
        ({"seed": "one"}, "'seed' must be a whole number, not 'one'"),
        ({"seed": 1.5}, "'seed' must be a whole number"),
        ({"seed": True}, "'seed' must be a whole number"),
        ({"portion": "nan"}, "'portion' must be a number"),
        ({"portion": 101}, "'portion' must be above 0 and at most 100"),
        ({"shots": "many"}, "'shots' must be one of zero, few, ten"),
        ({"model": 5}, "'model' must be text"),
        ({"epochs": 0}, "'epochs' must be above 0"),
        ({"max_facts": "[1, 2]"}, "'max_facts' must be a whole number or none"),
    ],
)
def test_a_bad_parameter_is_named(values, message):
    with pytest.raises(UserError, match=message):
        override(RealisationConfig(), values)


@pytest.mark.parametrize(
    ("bounds", "allowed", "refused", "words"),
    [
        ({"at_least": 0, "below": 1}, [0, 0.5, None], [-0.1, 1], "at least 0 and below 1"),
        (
            {"above": 0, "at_most": 100},
            [0.1, 100],
            [0, 101, float("nan")],
            "above 0 and at most 100",
        ),
    ],
)
def test_a_range_is_open_or_closed_as_its_words_say(bounds, allowed, refused, words):
    for value in allowed:
        check_range(SimpleNamespace(share=value), "share", **bounds)
    for value in refused:
        with pytest.raises(UserError, match=f"^parameter 'last' must be {words}, not {value}$"):
            check_range(SimpleNamespace(first=None, last=value), "first", "last", **bounds)
