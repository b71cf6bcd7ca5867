"""Training the adapter, and that the stored adapter and figures belong together."""

import hashlib
from random import Random

import pytest
import torch
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from discourse_nlg.common.locations import stored_figures
from discourse_nlg.common.resuming.checkpoints import copy_of_weights
from discourse_nlg.experiments.checker.training import checksum_of, training_examples
from discourse_nlg.realisation.checking.entailment import network
from discourse_nlg.realisation.checking.entailment.checker import EntailmentChecker
from discourse_nlg.realisation.checking.entailment.network import ADAPTER, Network, Reading
from discourse_nlg.realisation.checking.entailment.training import loop
from discourse_nlg.realisation.checking.entailment.training.examples import (
    drafts_of,
    examples_from,
    invented_drafts,
)
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.reading.notations import parse_any_notation


@pytest.fixture(scope="module")
def tiny_base(tmp_path_factory):
    """The base model's design and tokenizer, with a few random weights."""
    folder, name = tmp_path_factory.mktemp("deberta"), network.BASE_MODEL
    sizes = {"hidden_size": 16, "pooler_hidden_size": 16, "intermediate_size": 16}
    sizes |= {"num_hidden_layers": 6, "num_attention_heads": 2, "initializer_range": 0.3}
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(name, revision=network.REVISION, **sizes)
    AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(name, revision=network.REVISION).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def new_network(tiny_base, monkeypatch):
    monkeypatch.setattr(network, "BASE_MODEL", tiny_base)

    def seeded():
        torch.manual_seed(0)
        return Network().eval()

    return seeded


@pytest.mark.slow
def test_leaving_out_far_positions_changes_nothing(new_network):
    ours, plain = new_network(), new_network().base
    for length in (7, 150, 300):
        tokens = torch.randint(5, 999, (2, length))
        mask = (torch.arange(length) < torch.tensor([[length], [5]])).long()
        expected = plain(tokens, mask).last_hidden_state
        torch.testing.assert_close(ours.encode(tokens, mask), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.slow
def test_training_resumes_and_its_adapter_loads(new_network, tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
    whole, resumed = new_network(), new_network()
    examples = examples_from(invented_drafts(50, Random(0)), 8, Random(0))
    batches = [examples] * 6
    losses = loop.train(whole, batches, tmp_path / "whole")
    assert losses[-1] < losses[0]

    with monkeypatch.context() as patch:
        patch.setattr(loop, "progress", lambda steps, _: steps[:3])
        loop.train(new_network(), batches, tmp_path / "stopped")
    assert loop.train(resumed, batches, tmp_path / "stopped") == losses

    save_file(copy_of_weights(resumed), tmp_path / "adapter")
    readings = [Reading("Oslo is in Norway.", ["Oslo, country: Norway."])]
    (loaded,), (trained,) = Network.trained(tmp_path / "adapter")(readings), whole(readings)
    torch.testing.assert_close(loaded[1:], trained[1:], atol=1e-4, rtol=1e-4)


def test_a_held_out_entry_makes_no_draft():
    plans = list(map(parse_any_notation, ["A | p | B && A | q | C", "A | p | B"]))
    held_out = {frozenset(reversed(plans[0].facts))}
    assert [d.plan for d in drafts_of([Item(p, "A text.") for p in plans], held_out)] == plans[1:]


@pytest.mark.published
def test_the_examples_are_those_that_the_adapter_learned_from():
    advice = "run `discourse-nlg experiment checker_training`, and then the checker's other ones"
    stored = stored_figures("checker/training")["examples_checksum"]
    assert checksum_of(training_examples()) == stored, advice


def test_the_stored_figures_are_this_adapters():
    assert ADAPTER.stat().st_size <= 5_000_000
    checksum = hashlib.sha256(ADAPTER.read_bytes()).hexdigest()
    assert stored_figures("checker/training")["adapter"] == checksum
    names = [f"checker/{name}" for name in ("development", "test", "museum", "webnlg", "probes")]
    versions = {stored_figures(name)["checker"] for name in [*names, "benchmarks/checker"]}
    assert versions == {EntailmentChecker(Context()).version}


def test_the_report_gives_the_measured_share_of_misses():
    bad = stored_figures("checker/test")["flags"]["bad"]
    missed = f"missed {bad['texts'] - bad['flagged']} of the {bad['texts']}"
    assert missed in EntailmentChecker(Context()).explanation
