"""The estimate of training memory, against the bytes that autograd keeps."""

import pytest
import torch
import transformers

from discourse_nlg.analysis import benchmark
from discourse_nlg.realisation import training_bytes
from discourse_nlg.realisation.systems import training
from discourse_nlg.realisation.systems.activations import activation_bytes

T5 = {"d_model": 128, "num_heads": 2, "num_layers": 3, "decoder_start_token_id": 0}
T5 |= {"attn_implementation": "eager", "vocab_size": 100}
BART = {"layers": 3, "attention_heads": 2, "ffn_dim": 512}
BART = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in BART.items()}
CAUSAL = {"hidden_size": 128, "num_hidden_layers": 3, "num_attention_heads": 2, "vocab_size": 100}
SETTINGS = {
    "t5": transformers.T5Config(d_ff=512, **T5),
    "flan": transformers.T5Config(d_ff=352, feed_forward_proj="gated-gelu", **T5),
    "bart": transformers.BartConfig(d_model=128, vocab_size=100, **BART),
    # Only a GPU's fused attention can do dropout.
    "gpt2": transformers.GPT2Config(attn_pdrop=0, bos_token_id=0, eos_token_id=0, **CAUSAL),
    "llama": transformers.LlamaConfig(intermediate_size=352, **CAUSAL),
}


def kept_bytes(network, batch):
    kept = {}

    def keep(tensor):
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage()
        return tensor.detach()

    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        training.mean_loss(network, batch)
    return sum(storage.nbytes() for storage in kept.values())


def dropout_as_on_cuda(values, p=0.5, training=True, inplace=False):
    """Its mask takes one byte for each value."""
    return torch.native_dropout(values, p, True)[0] if p and training else values


@pytest.mark.parametrize("family", SETTINGS)
@pytest.mark.parametrize(("precision", "itemsize"), [("fp32", 4), ("bf16", 2)])
def test_the_estimate_is_near_what_a_row_adds(family, precision, itemsize, monkeypatch):
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", precision)
    monkeypatch.setattr("discourse_nlg.common.devices.has_bf16", lambda _: True)
    monkeypatch.setattr("torch.nn.functional.dropout", dropout_as_on_cuda)
    settings = SETTINGS[family]
    kinds = transformers.AutoModelForCausalLM, transformers.AutoModelForSeq2SeqLM
    network = kinds[settings.is_encoder_decoder].from_config(settings).train()
    for source, text in [(20, 20), (200, 150), (500, 30), (30, 300)]:
        row = [5] * source, [6] * text
        added = kept_bytes(network, [row] * 3) - kept_bytes(network, [row] * 2)
        most = 1.2 if family == "t5" else 1.5
        assert 0.9 < activation_bytes(network, source, text, itemsize) / added < most


def test_the_default_row_is_t5_larges_on_the_longest_published_rows():
    sizes = {"d_model": 1024, "d_ff": 4096, "num_layers": 24, "num_heads": 16, "vocab_size": 32143}
    with torch.device("meta"):
        large = transformers.T5ForConditionalGeneration(transformers.T5Config(**T5 | sizes))
    weights, row = large.num_parameters(), activation_bytes(large, 204, 155, 2)
    assert training_bytes(weights, 8) == pytest.approx(training_bytes(weights, 8, row), rel=0.01)
    for precision, itemsize in {"bf16": 2, "fp32": 4}.items():
        needed = training_bytes(weights, 8, activation_bytes(large, 204, 155, itemsize), itemsize)
        measured = benchmark("gpu")["training"][precision]["gpu_mb"] * 2**20
        assert 0.95 < needed / measured < 1.1
