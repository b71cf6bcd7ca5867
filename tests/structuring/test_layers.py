import itertools

import pytest
import torch

from discourse_nlg.structuring.systems import layers
from discourse_nlg.structuring.systems.layers import Pointer, SetEncoder, TreeScorer

SIZES = [3, 5, 1, 4, 2]
MASK = torch.arange(5) < torch.tensor(SIZES)[:, None]


@pytest.fixture
def pointer():
    torch.manual_seed(0)
    pointer = Pointer(8)
    with torch.no_grad():
        for weights in pointer.parameters():
            weights.normal_()  # Large, so that the greedy order is seldom the best.
    return pointer


def every_order(pointer, units):
    orders = torch.tensor(list(itertools.permutations(range(len(units)))))
    return orders, pointer(units[orders], torch.ones_like(orders, dtype=torch.bool))


def test_a_wide_beam_equals_exhaustive_search_and_greedy_search_does_not(pointer):
    greedy_misses = 0
    for _ in range(10):
        units = torch.randn(5, 5, 8)
        best = []
        for row, size in zip(units, SIZES, strict=True):
            orders, scores = every_order(pointer, row[:size])
            best.append(orders[scores.argmax()].tolist())
        assert pointer.search(units, MASK, beam=120) == best
        greedy_misses += pointer.search(units, MASK, beam=1) != best
    assert greedy_misses


@pytest.mark.parametrize("beam", [1, 3, 1000])
def test_a_set_is_searched_alike_alone_and_in_a_batch(pointer, beam, monkeypatch):
    units = torch.randn(5, 5, 8)
    alone = [
        pointer.search(row[None, :size], MASK[1:2, :size], beam)[0]
        for row, size in zip(units, SIZES, strict=True)
    ]
    monkeypatch.setattr(layers, "_FLOATS_AT_ONCE", 400)
    assert pointer.search(units, MASK, beam) == alone
    assert [sorted(order) for order in alone] == [list(range(size)) for size in SIZES]


def test_the_probabilities_of_all_orders_sum_to_one(pointer):
    _, scores = every_order(pointer, torch.randn(5, 8))
    assert scores.exp().sum().item() == pytest.approx(1, abs=1e-5)


def test_the_encoder_sees_neither_positions_nor_padding():
    torch.manual_seed(0)
    encoder = SetEncoder(6, 8, layers=2, heads=2, dropout=0).eval()
    inputs = torch.randn(5, 5, 6)
    order = torch.tensor([2, 0, 1])
    alone = encoder(inputs[:1, order], MASK[:1, :3])
    torch.testing.assert_close(encoder(inputs, MASK)[:1, order], alone)


def test_the_einsum_is_a_bilinear_layer_over_every_pair():
    torch.manual_seed(0)
    scorer = TreeScorer(8)
    torch.nn.init.normal_(scorer.bilinear)
    units = torch.randn(4, 8)
    heads, dependents = units.repeat_interleave(4, dim=0), units.repeat(4, 1)
    plain = torch.nn.functional.bilinear(heads, dependents, scorer.bilinear * scorer.scale)
    plain = plain + scorer.as_head(heads) + scorer.as_dependent(dependents)
    torch.testing.assert_close(scorer(units[None])[0].reshape(16, 2), plain)
