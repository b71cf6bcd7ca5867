"""Our two layers against transformers' own."""

import copy

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from discourse_nlg.realisation.systems import t5_layers
from discourse_nlg.realisation.systems.training import t5_loss

BATCH = [([5, 6, 7, 1], [8, 9, 1]), ([5, 1], [9, 8, 7, 6, 1])]


@pytest.fixture
def networks(tiny_t5):
    theirs = AutoModelForSeq2SeqLM.from_pretrained(tiny_t5, attn_implementation="eager")
    return theirs, t5_layers.streamlined(copy.deepcopy(theirs))


def test_the_loss_and_every_gradient_are_the_same_with_dropout_and_padding(networks, monkeypatch):
    monkeypatch.setattr(t5_layers, "dropped", torch.nn.functional.dropout)  # For the same draws.
    found = []
    for network in networks:
        torch.manual_seed(0)
        (loss := t5_loss(network.train(), BATCH)).backward()
        found.append({"loss": loss} | {n: p.grad for n, p in network.named_parameters()})
    assert list(found[0]) == list(found[1])  # A checkpoint knows Adam's moments by their order.
    torch.testing.assert_close(*found)


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_quick_dropout_drops_its_share_independently_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    layer, values = t5_layers.QuickDropout(rate), torch.ones(100_001, 4)
    found = layer(values)
    assert found.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    # Each column takes another part of one draw.
    assert (found == 0).float().mean(dim=0).tolist() == pytest.approx([rate] * 4, abs=0.005)
    torch.testing.assert_close(found.T.corrcoef(), torch.eye(4), atol=0.01, rtol=0)
    assert layer(torch.ones(3)).shape == (3,) and layer.eval()(values) is values


def test_it_takes_fewer_operators(networks):
    counts = []
    for network in networks:
        with torch.profiler.profile() as profile:
            t5_loss(network.eval(), BATCH)
        counts.append({event.key: event.count for event in profile.key_averages()})
    theirs, ours = counts
    assert ours["aten::rms_norm"] == 7 and "aten::rms_norm" not in theirs
    assert ours["aten::mul"] == theirs["aten::mul"] - 3  # One for each attention.


def test_plain_transformers_loads_what_it_saves(networks, tmp_path):
    theirs, ours = networks
    ours.save_pretrained(tmp_path)
    loaded = AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded.state_dict(), theirs.state_dict())
    assert t5_layers.UNSCALED_ATTENTION not in (tmp_path / "config.json").read_text()
