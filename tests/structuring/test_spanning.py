import ast

import networkx
import numpy as np
import pytest

from discourse_nlg.publishing.chapters import read_script
from discourse_nlg.structuring.algorithms.spanning import best_tree, best_tree_among_roots
from discourse_nlg.structuring.documents import all_trees, depths


def totals(arcs, roots, trees):
    return np.vstack([roots, arcs])[np.array(trees), np.arange(len(roots))].sum(axis=-1)


@pytest.mark.parametrize("n", range(1, 7))
def test_the_best_single_root_tree_equals_enumeration(all_trees, n):
    rng = np.random.default_rng(n)
    trees = np.array(all_trees(n))
    for scale, root_bonus in [(1, 0), (100, 0), (1, 1000), (1, -1000)] * 15:
        arcs, roots = scale * rng.normal(size=(n, n)), scale * rng.normal(size=n) + root_bonus
        assert best_tree(arcs, roots) == trees[totals(arcs, roots, trees).argmax()].tolist()


def test_ties_still_give_a_best_tree(all_trees):
    rng = np.random.default_rng(0)
    for levels in [1, 2, 3] * 30:
        arcs, roots = rng.integers(levels, size=(5, 5)), rng.integers(levels, size=5)
        heads = best_tree(arcs, roots)
        assert tuple(heads) in all_trees(5)
        assert totals(arcs, roots, heads) == totals(arcs, roots, all_trees(5)).max()


@pytest.mark.parametrize("seed", range(3))
def test_nested_cycles_agree_with_networkx(seed):
    arcs = np.random.default_rng(seed).normal(size=(25, 25))
    arcs += 5 * (arcs + arcs.T)  # Nearly symmetric, so almost every choice closes a cycle.
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(
        (h + 1, d + 1, arcs[h, d]) for h in range(25) for d in range(1, 25) if h != d
    )
    head_of = {d: h for h, d in networkx.maximum_spanning_arborescence(graph).edges}
    roots = np.array([1e4, *[0] * 24])
    assert best_tree(arcs, roots) == [head_of.get(unit, 0) for unit in range(1, 26)]


def test_200_units_with_huge_scores_give_one_tree():
    rng = np.random.default_rng(0)
    heads = best_tree(1000 * rng.normal(size=(200, 200)), 1000 * rng.normal(size=200) + 1e5)
    assert depths(heads).count(0) == 1


def test_the_papers_decoder_compares_only_the_arcs_under_the_best_roots(all_trees):
    rng = np.random.default_rng(0)
    for candidates in [1, 2, 5, 9] * 10:
        arcs, roots = rng.normal(size=(5, 5)), 3 * rng.normal(size=5)
        allowed = np.argsort(roots)[-candidates:]
        trees = [tree for tree in all_trees(5) if tree.index(0) in allowed]
        expected = trees[totals(arcs, np.zeros(5), trees).argmax()]
        assert tuple(best_tree_among_roots(arcs, roots, candidates)) == expected


def test_the_chapters_own_chu_liu_edmonds_finds_the_best_heads_there_are():
    source = next(c.source for c in read_script("structurer").cells if "def chu_liu" in c.source)
    exec(ast.unparse(ast.parse(source).body[0]), defined := {})
    rng = np.random.default_rng(0)
    for _ in range(50):
        scores = rng.normal(size=(5, 4))
        scores[0] -= 100  # So that one root is best.
        score = {(h, u): scores[h, u - 1] for h in range(5) for u in range(1, 5) if h != u}
        best = max(all_trees(4), key=lambda heads: scores[heads, range(4)].sum())
        assert defined["chu_liu_edmonds"](score) == dict(enumerate(best, 1))
