"""An estimate of the memory that a training row takes between the forward and backward passes."""

from typing import Any

from torch import nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

# By item size. Dropout's masks, and the layer norms, which stay in fp32, add a little to it.
_BYTES_PER_VALUE = {2: 3, 4: 4.5}


def activation_bytes(network: Any, source: int, text: int, itemsize: int) -> int:
    """Return about how many bytes `network` keeps for a row with these numbers of tokens.

    The row has `source` tokens of input and `text` tokens of text. An activation takes `itemsize`
    bytes: 2 in bf16, and 4 in fp32.
    """
    settings, output = network.config.get_text_config(decoder=True), network.get_output_embeddings()
    layers = settings.num_hidden_layers
    if network.config.is_encoder_decoder:
        values = source * _widths(network.get_encoder()) + text * _widths(network.get_decoder())
        values += 3 * layers * source * settings.hidden_size  # Each decoder layer reads the input.
        scored, pairs = text, source**2 + text**2 + source * text
    else:
        scored, pairs = source + text, (source + text) ** 2
        values = scored * _widths(network.base_model)
    total = round(values * _BYTES_PER_VALUE[itemsize])
    total += 3 * 4 * scored * len(output.weight)  # The log-probabilities, and two gradients.
    if network.config._attn_implementation != "sdpa":  # Fused attention keeps no weights.
        # For each pair of tokens: the softmax in fp32, dropout's mask, and what dropout leaves.
        total += layers * settings.num_attention_heads * pairs * (4 + 1 + itemsize)
    return total


def _widths(stack: nn.Module) -> int:
    """The values kept for each token: about the input and the output of each linear layer."""
    total = 0
    for module in stack.modules():
        parts = list(module.children())
        shapes = [part.weight.shape for part in parts if isinstance(part, nn.Linear | Conv1D)]
        total += sum(map(sum, shapes))
        if any(isinstance(part, NewGELUActivation) for part in parts):
            total += 3 * max(shapes[0])  # It is written as several operations, which each keep one.
    return total
