import pytest
import torch

from discourse_nlg.structuring.algorithms.matrix_tree import laplacian, log_partition, tree_loss

SIZES = [3, 6, 1, 5, 2, 4]


def mask_of(sizes):
    return torch.arange(max(sizes)) < torch.tensor(sizes)[:, None]


def random_scores(sizes, scale, dtype=torch.float64):
    generator = torch.Generator().manual_seed(0)
    shape = (len(sizes), max(sizes) + 1, max(sizes))
    scores = scale * torch.randn(shape, generator=generator, dtype=dtype)
    return scores[:, 1:].clone().requires_grad_(), scores[:, 0].clone().requires_grad_()


def enumerated(arcs, roots, trees):
    n = len(trees[0])
    table = torch.cat([roots[None, :n], arcs[:n, :n]])
    return table[torch.tensor(trees), torch.arange(n)].sum(dim=1).logsumexp(dim=0)


def test_the_enumeration_finds_cayleys_number_of_trees(all_trees):
    assert [len(all_trees(n)) for n in range(1, 7)] == [n ** (n - 1) for n in range(1, 7)]


@pytest.mark.parametrize("scale", [1, 100, 1000])
def test_value_and_gradient_equal_enumeration_in_a_mixed_batch(all_trees, scale):
    arcs, roots = random_scores(SIZES, scale)
    ours = log_partition(arcs, roots, mask_of(SIZES))
    theirs = torch.stack([enumerated(arcs[b], roots[b], all_trees(n)) for b, n in enumerate(SIZES)])
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        torch.autograd.grad(ours.sum(), (arcs, roots)),
        torch.autograd.grad(theirs.sum(), (arcs, roots)),
    )


def test_single_precision_survives_a_cycle_that_makes_the_determinant_vanish(all_trees):
    arcs, roots = torch.zeros(4, 4), torch.zeros(4)
    arcs[2, 3] = arcs[3, 2] = 60
    expected = enumerated(arcs, roots, all_trees(4))
    assert not torch.isclose(laplacian(arcs.double(), roots.double()).logdet().float(), expected)
    torch.testing.assert_close(log_partition(arcs[None], roots[None], mask_of([4]))[0], expected)


def test_it_is_the_determinant_of_the_papers_matrix():
    arcs, roots = random_scores([30], 1)
    expected = laplacian(arcs[0], roots[0]).logdet()
    torch.testing.assert_close(log_partition(arcs, roots, mask_of([30]))[0], expected)


def test_200_units_with_huge_scores_give_each_unit_one_head():
    sizes = [200, 7]
    arcs, roots = random_scores(sizes, 100, torch.float32)
    total = log_partition(arcs, roots, mask_of(sizes))
    arc_marginals, root_marginals = torch.autograd.grad(total.sum(), (arcs, roots))
    assert total.isfinite().all()
    close = {"atol": 5e-3, "rtol": 0}
    heads = arc_marginals.sum(dim=1) + root_marginals
    torch.testing.assert_close(heads, mask_of(sizes).float(), **close)
    torch.testing.assert_close(root_marginals.sum(dim=1), torch.ones(2), **close)


def test_padding_may_hold_anything():
    arcs, roots = (scores.detach() for scores in random_scores([2, 4], 1))
    expected = log_partition(arcs, roots, mask_of([2, 4]))
    arcs[0, 2:], arcs[0, :, 2:], roots[0, 2:] = torch.nan, torch.inf, -torch.inf
    torch.testing.assert_close(log_partition(arcs, roots, mask_of([2, 4])), expected)


def test_the_probabilities_of_all_labelled_trees_sum_to_one(all_trees):
    generator = torch.Generator().manual_seed(0)
    arcs, roots = torch.randn(4, 4, 2, generator=generator), torch.randn(4, generator=generator)
    labelled = [
        ([*heads, 0], [*sides, 0])
        for heads in all_trees(3)
        for sides in torch.cartesian_prod(*[torch.arange(2)] * 3).tolist()
        if sides[heads.index(0)] == 0  # The root has no label.
    ]
    heads, sides = map(torch.tensor, zip(*labelled, strict=True))
    count = len(labelled)
    mask = mask_of([3, 4])[0].expand(count, 4)
    losses = tree_loss(arcs.expand(count, 4, 4, 2), roots.expand(count, 4), heads, sides, mask)
    assert (-losses).exp().sum().item() == pytest.approx(1)
