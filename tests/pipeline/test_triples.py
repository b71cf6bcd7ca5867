from itertools import pairwise, product

from discourse_nlg.pipeline.triples import plan_scores, triples_document, triples_plan
from discourse_nlg.realisation.planning import plan_of
from discourse_nlg.realisation.plans import Fact
from discourse_nlg.structuring.documents import Structure, is_projective, read_out

FACTS = A, B, C, D, E = [Fact(name, "Ada", name.upper()) for name in "abcde"]


def test_every_grouping_has_a_tree_that_gives_it_back():
    for breaks in product((False, True), repeat=4):
        cuts = [0, *(place for place, cut in enumerate(breaks, 1) if cut), 5]
        plan = plan_of(FACTS[start:end] for start, end in pairwise(cuts))
        document = triples_document(plan)
        assert is_projective(document) and triples_plan(FACTS, read_out(document)) == plan
    assert triples_plan([A, B], Structure((2, 1))) == plan_of([[B], [A]])


def test_order_and_grouping_are_scored_apart_against_any_reference():
    references = [plan_of([[A, B], [C]]), plan_of([[A], [B], [C]]), plan_of([[C], [B, A]])]

    def scores(*sentences):
        return tuple(plan_scores(plan_of(sentences), references).values())

    assert scores([A, B], [C]) == (1, 2, 2)
    assert scores([B, A], [C]) == (0, 2, 2)
    assert scores([A], [B], [C]) == (1, 1, 2)
    assert scores([C, B, A]) == (1, 0, 2)


def test_two_values_of_one_predicate_may_stand_in_either_order():
    other = Fact("a", "Ada", "other")
    assert plan_scores(plan_of([[other, A]]), [plan_of([[A, other]])])["right_order"] == 1
