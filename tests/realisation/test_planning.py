from itertools import permutations

from discourse_nlg.realisation.placeholders import filled, hiding_words, with_placeholders
from discourse_nlg.realisation.planning import CountingPlanner, plan_of, shuffled
from discourse_nlg.realisation.plans import Fact


def facts(name, first="born_in", second="country", third="job"):
    return Fact(first, name, "Town"), Fact(second, "Town", "Land"), Fact(third, name, "cook")


def test_the_planner_follows_the_majority_for_any_order_given(tmp_path):
    a, b, c = facts("Ada")
    CountingPlanner.learned([plan_of([[c, a], [b]])] * 3 + [plan_of([[a], [b, c]])]).save(tmp_path)
    planner = CountingPlanner.load(tmp_path)
    a, b, c = facts("Bo")
    assert {planner.plan(given) for given in permutations((a, b, c))} == {plan_of([[c, a], [b]])}


def test_new_predicates_are_placed_by_the_arguments_that_they_share():
    a, b, c = facts("Ada")
    planner = CountingPlanner.learned([plan_of([[c, a], [b]])] * 3)
    new = facts("Bo", "built_in", "region", "use")
    assert planner.order(new)[-1] == new[1]


def test_many_facts_are_planned_without_trying_every_order():
    many = [Fact(f"p{number}", "Ada", str(number)) for number in range(60)]
    assert sorted(CountingPlanner({}).plan(many).facts, key=many.index) == many


def test_a_shuffle_keeps_no_trace_of_the_order_given():
    assert len({shuffled(given, 1) for given in permutations(facts("Ada"))}) == 1
    assert len({shuffled(facts("Ada"), seed) for seed in range(50)}) == 6


def test_only_the_words_that_cannot_be_written_are_hidden():
    source, slots = hiding_words("Łódź–Kraków | model | X2 東京.", lambda word: not word.isascii())
    assert source == "X1–X2 | model | X3 X4."
    text = "The X2 runs from Łódź to Kraków and 東京."
    assert with_placeholders(text, slots) == "The X3 runs from X1 to X2 and X4."
    assert filled(with_placeholders(text, slots), slots) == text


def test_the_likeliest_orders_come_first_and_none_comes_twice():
    a, b, c = facts("Ada")
    planner = CountingPlanner.learned([plan_of([[c, a, b]])] * 5 + [plan_of([[c, b, a]])])
    assert planner.orders([a, b, c], 2) == [[c, a, b], [c, b, a]]
    assert sorted(map(str, planner.orders([a, b], 4))) == sorted(map(str, [[a, b], [b, a]]))
