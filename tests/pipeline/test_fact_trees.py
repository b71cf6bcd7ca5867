import itertools
import random
from collections import Counter

import pytest

from discourse_nlg.pipeline.fact_trees import as_document, as_plan, plan_treebank, random_structure
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.plans import Fact, OptionalType, Plan, Relation
from discourse_nlg.realisation.reading.brackets import parse_plan
from discourse_nlg.realisation.variants import model_input
from discourse_nlg.structuring.documents import Structure, all_trees, read_out

TYPE, TIN = Fact("type", "entity0", "jug"), Fact("made_of", "entity0", "tin")
FOUND, CITY = Fact("location_found", "entity0", "bergen"), Fact("city", "bergen", "norway")
MASK = OptionalType("entity1", "mask")


def in_order(*nodes):
    source = Plan(nodes)
    return as_plan(source, Structure(tuple(range(1, len(source.facts) + 1)))).children


def test_a_tree_records_the_sentences():
    plan = Plan(
        (Relation("elaboration", (TYPE, TIN)), Relation("elaboration", (FOUND, CITY)), MASK)
    )
    document = as_document(plan)
    assert document.heads == (0, 1, 1, 3)
    assert document.edus[:2] == ("this jug is a jug.", "this jug is made of tin.")
    assert as_plan(plan, read_out(document)) == plan


@pytest.mark.parametrize(("value", "name"), [("Tin", "similarity"), ("oak", "contrast")])
def test_a_comparison_follows_from_the_values_and_stands_where_it_starts(value, name):
    seen = Fact("made_of", "entity1", value)
    assert in_order(TYPE, TIN, FOUND, seen, MASK) == (
        TYPE,
        Relation(name, (seen, TIN)),
        FOUND,
        MASK,
    )


def test_a_fact_with_no_partner_is_not_compared():
    seen = Fact("made_of", "entity1", "oak")
    assert in_order(seen, FOUND) == (seen, FOUND)


def test_units_betray_neither_order_nor_relations(museum):
    for item in museum.challenge[:30]:
        shuffled = as_plan(item.plan, random_structure(len(item.plan.facts), random.Random(0)))
        assert sorted(as_document(shuffled).edus) == sorted(as_document(item.plan).edus)


def test_every_order_and_tree_gives_a_plan_of_the_same_facts():
    seen = Fact("location_found", "entity1", "ghent")
    source = Plan((TYPE, FOUND, CITY, seen, MASK))
    for order, heads in itertools.product(itertools.permutations(range(1, 5)), all_trees(4)):
        plan = as_plan(source, Structure(order, heads))
        assert Counter(plan.facts) == Counter(source.facts)
        assert [relation.name for relation in plan.comparisons] == ["contrast"]
        assert parse_plan(str(plan)) == plan


@pytest.mark.parametrize(
    "name", ["builtin", pytest.param("published", marks=pytest.mark.published)]
)
def test_true_trees_give_back_every_order_and_comparison_and_most_brackets(name):
    plans = [item.plan for item in load_corpus(name).validation]
    pairs = [(plan, as_plan(plan, read_out(as_document(plan)))) for plan in plans]
    assert all(model_input(a, "rstt2t") == model_input(b, "rstt2t") for a, b in pairs)
    assert sum(a == b for a, b in pairs) > 0.9 * len(plans)


def test_the_treebank_keeps_the_corpus_splits(museum):
    sets = plan_treebank(museum).sets
    assert len(sets["train"]) == len({item.plan for item in museum.train})
    assert len(sets["test_short"]) == len({item.plan for item in museum.standard})
