import pytest

from discourse_nlg.realisation import Context, Item, new_checker, parse_any_notation
from discourse_nlg.realisation.checking.values import ValueErrors
from discourse_nlg.realisation.reading.brackets import parse_any_plan

PLAN = parse_any_plan("[tell [task get_forecast ] [sky rain ] [city New York ] [high 7 ] ]")
OTHER = parse_any_plan("[tell [sky light rain ] [city York ] [day today ] [high 17 ] ]")
ITEM = Item(PLAN, "Expect rain today in New York, and a high of 7.")


def values_in(items, item, text, **context):
    checker = new_checker("values", Context(items, **context))
    return checker.scores(*checker.check([item], [text]))["values"]


def errors_in(*arguments, **context):
    found = values_in(*arguments, **context)
    return ValueErrors(found["omitted"], found["repeated"], found["foreign"])


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("NEW YORK gets light rain, at 7 degrees today.", ([], [], [])),
        ("Rain in New York. It will be 7, with rain.", ([], ["rain"], [])),
        ("Rain in York, and a high of 17.", (["new york", "7"], [], ["york", "17"])),
        ("", (["get forecast", "rain", "new york", "7"], [], [])),
    ],
)
def test_values_are_matched_as_whole_words_and_held_to_the_reference(text, errors):
    assert errors_in([ITEM, Item(OTHER, None)], ITEM, text) == errors


def test_without_a_reference_the_plan_alone_decides():
    found = errors_in([ITEM, Item(OTHER, None)], Item(PLAN, None), ITEM.text)
    assert found == (["get forecast"], [], ["today"])


def errors_of(value, text, others=()):
    items = [Item(parse_any_plan(f"[say [it {each} ] ]"), None) for each in (value, *others)]
    return errors_in(items, items[0], text)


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
    assert errors_in([*items, kiel], kiel, "Kiel ist dort, wie Ulm.").foreign == ["ulm"]


def test_a_text_is_held_to_the_kindest_reference_of_its_row():
    item = Item(PLAN, ITEM.text, ("Wet in New York, at 7.",))
    assert errors_in([item], item, "Wet in New York, at 7.") == ([], [], [])


def triple(line, *references):
    return Item(parse_any_notation(line), *references[:1] or [None], references[1:])


RUNWAY = triple("Orvale | runwayLength | 877.0", "Orvale's runway is 877 m.", "Orvale's is short.")
BORN = triple("Ada | birthDate | 1815-12-10", "Ada was born on 10 December 1815.")


@pytest.mark.parametrize(
    ("item", "text", "omitted"),
    [
        (RUNWAY, "Orvale has 877 meters of runway.", []),
        (RUNWAY, "Orvale has 500 meters of runway.", ["877.0"]),
        (BORN, "Ada was born on December 10th, 1815.", []),
        (BORN, "Ada was born on October 10, 1815.", ["1815-12-10"]),
    ],
)
def test_dates_and_numbers_are_held_to_their_meaning(item, text, omitted):
    others = [triple("Holt | floors | 10"), triple("Holt | opened | 1815")]
    assert errors_in([item], item, text).omitted == omitted
    assert omitted or errors_in([item, *others], item, text) == ([], [], [])
    # So too in `realise`, with a model whose training texts reworded every value.
    bare = Item(item.plan, None)
    assert errors_in([bare], bare, text, is_verbatim=lambda *_: False).omitted == omitted


def test_a_value_that_a_reference_rewords_is_unchecked_but_an_empty_text_lacks_it():
    item = triple("Ada | nationality | Denmark", "She is Danish.")
    assert values_in([item], item, "It rains.")["unchecked"] == ["denmark", "ada"]
    assert values_in([item], item, "Ada is from Denmark.")["unchecked"] == []
    for empty in ("", " . "):
        assert errors_in([item], item, empty).omitted == ["denmark", "ada"]


def test_e2es_attributes_get_a_verdict_each():
    item, text = triple("name[Mill], food[Thai], area[riverside]"), "Mill serves Thai food."
    (checked,) = new_checker("values", Context([item])).check([item], [text])
    found = [(v.fact.subject, v.fact.predicate, v.stated, v.span) for v in checked.facts]
    assert found == [
        ("Mill", "name", True, (0, 4)),
        ("Mill", "food", True, (12, 16)),
        ("Mill", "area", False, None),
    ]


def test_a_part_of_the_references_date_is_not_another_plans_value():
    items = [BORN, triple("Holt | opened | 1815")]
    assert errors_in(items, BORN, "Ada was born in 1815.") == (["1815-12-10"], [], [])


def test_a_tokenised_text_keeps_its_minus_sign():
    item = triple("Hask | low | -71.0 (degrees)", "Hask falls to -71.")
    assert errors_in([item], item, "hask falls to - 71 . 0", tokenize="webnlg") == ([], [], [])
