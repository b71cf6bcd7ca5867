import itertools

import pytest

from discourse_nlg.structuring.documents import (
    Document,
    Structure,
    depths,
    is_projective,
    read_out,
    shuffle,
    with_one_root,
)


def document(heads):
    return Document("d", ("text",) * len(heads), tuple(heads))


def test_algorithm_1_gives_the_text_back_exactly_when_no_arcs_cross(all_trees):
    for heads in all_trees(5):
        arcs = [sorted(arc) for arc in enumerate(heads, 1)]
        crossing = any(a < c < b < d for (a, b), (c, d) in itertools.permutations(arcs, 2))
        assert is_projective(document(heads)) != crossing


def test_a_subtree_is_read_out_whole():
    assert read_out(document([0, 1, 1, 2])).order == (1, 2, 4, 3)


@pytest.mark.parametrize(
    ("heads", "cause"),
    [([], "no units"), ([1], "cycle"), ([0, 3, 2], "cycle"), ([0, 3], "not a unit")],
)
def test_heads_that_are_no_tree_are_refused(heads, cause):
    with pytest.raises(ValueError, match=cause):
        document(heads)


def test_a_forest_is_read_out_in_order_and_trained_on_as_one_tree():
    assert read_out(document([2, 0, 0, 3])).order == (1, 2, 3, 4)
    assert with_one_root([2, 0, 0, 3]) == (2, 0, 2, 3)


def test_a_chain_deeper_than_the_stack():
    assert depths(range(5000))[-1] == 4999
    assert is_projective(document(range(5000)))


def test_renumbering_moves_both_ends_of_an_arc():
    assert Structure((2, 1, 3), (2, 0, 1)).renumbered([3, 1, 2]) == Structure((1, 3, 2), (0, 3, 1))


def test_shuffling_ignores_the_order_given_but_not_the_seed():
    results = {
        (seed, tuple(texts[unit - 1] for unit in shuffle(texts, seed)))
        for texts in itertools.permutations("abcde")
        for seed in (1, 2)
    }
    assert len(results) == len({order for _, order in results}) == 2


def test_identical_texts_do_not_keep_their_true_order():
    assert shuffle(["yes"] * 8, seed=1) != list(range(1, 9))
