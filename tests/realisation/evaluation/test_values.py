import pytest

from discourse_nlg.realisation import Item
from discourse_nlg.realisation.evaluation.values import ValueChecker
from discourse_nlg.realisation.reading.brackets import parse_any_plan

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


def errors_of(value, text, others=()):
    items = [Item(parse_any_plan(f"[say [it {each} ] ]"), None) for each in (value, *others)]
    return ValueChecker(items).check(items[0], text)


@pytest.mark.parametrize(
    ("value", "other"),
    [
        ("-5", "5"),
        ("£20", "$20"),
        ("£20", "-£20"),
        ("5", "2.5"),
        ("2", "2.5"),
        ("5", ".5"),
        ("5", "2,5"),
        ("30", "10:30"),
        ("5", "1/5"),
        ("<5", ">5"),
        ("5", "\u20115"),
        ("500", "1,500"),
        ("राम", "रोमा"),
        ("茶叶", "大米"),
        ("서울", "부산"),
        ("C++", "C#"),
        ("Łódź", "Lodz"),
    ],
)
def test_values_that_differ_are_told_apart_in_both_directions(value, other):
    for meant, said in ((value, other), (other, value)):
        assert errors_of(meant, f"It was {meant}.", [said]) == ([], [], [])
        found = errors_of(meant, f"It was {said}.", [said])
        assert found == ([meant.lower()], [], [said.lower()])


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("-5", "It falls to −5 (or so)."),
        ("25", "Expect 20-25 today."),
        ("25", "Expect 20°–25° today."),
        ("£20-25", "It costs £ 20–25."),
        ("1500", "It holds 1,500 seats."),
        ("52", "It is a B-52."),
        ("5", "It rose to 5. Then it fell."),
        ("茶叶", "商店出售茶叶。"),
        ("25", "今天25度"),
        ("서울", "서울은 맑다."),
        ("Straße", "ON THE STRASSE"),
    ],
)
def test_a_value_is_found_however_it_is_set(value, text):
    assert errors_of(value, text) == ([], [], [])


@pytest.mark.parametrize("word", ["there", "no"])
def test_a_function_word_is_never_another_plans_value(word):
    assert errors_of("Oslo", "There is no rain in Oslo.", [word]) == ([], [], [])
    assert errors_of(word, "Rain.").omitted == [word]


def test_nor_is_a_word_that_references_use_freely_in_any_language():
    rows = [
        ("dort", "Es regnet dort."),
        ("Bonn", "Bonn: dort ist Eis."),
        ("Ulm", "Ulm: dort auch."),
    ]
    items = [Item(parse_any_plan(f"[ort {value} ]"), text) for value, text in rows]
    kiel = Item(parse_any_plan("[ort Kiel ]"), "Kiel.")
    assert ValueChecker([*items, kiel]).check(kiel, "Kiel ist dort, wie Ulm.").foreign == ["ulm"]


def test_a_text_is_held_to_the_kindest_reference_of_its_row():
    item = Item(PLAN, ITEM.text, ("Rain in New York.",))
    assert ValueChecker([item]).check(item, "Rain in New York.") == ([], [], [])
