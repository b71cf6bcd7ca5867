"""T5's layers made quicker: fewer operations for a GPU to wait on, and cheap dropout on a CPU."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask
from transformers.models.t5.modeling_t5 import T5LayerNorm

#: The name under which transformers finds `unscaled_attention`.
UNSCALED_ATTENTION = "t5_unscaled"


def dropped(values: Tensor, rate: float) -> Tensor:
    """Return `values` with a share `rate` of them at zero, and the rest scaled to make up for it.

    On a CPU, torch draws a number for each value, which takes a third of a training step. Here
    one draw of 64 bits decides four values.
    """
    if not rate or values.device.type != "cpu":
        return nn.functional.dropout(values, rate)
    draws = torch.empty(math.ceil(values.numel() / 4), dtype=torch.int64).random_(-(2**63), None)
    levels = draws.view(torch.int16)[: values.numel()].view(values.shape)  # From -2**15, uniform.
    is_kept = levels >= int(rate * 2**16) - 2**15
    return values * is_kept.to(values.dtype).div_(1 - rate)


class QuickDropout(nn.Dropout):
    """Dropout by `dropped`."""

    def forward(self, values: Tensor) -> Tensor:
        """Return `values` of any shape, with some dropped in training."""
        return dropped(values, self.p) if self.training else values


def unscaled_attention(
    module: nn.Module,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: Tensor | None,
    dropout: float,
    position_bias: Tensor,
    **_: Any,
) -> tuple[Tensor, Tensor]:
    """Return the mixed values [batch, n, heads, head width] and the weights [batch, heads, n, m].

    `queries` is [batch, heads, n, head width], and `keys` and `values` have m for n. T5's learned
    position bias keeps torch's fused attention from its fast kernels on a CPU, and transformers'
    plain attention spends two passes on scaling by 1.
    """
    scores = queries @ keys.mT + position_bias
    weights = (scores if mask is None else scores + mask).softmax(dim=3)
    weights = dropped(weights, dropout) if module.training else weights
    return (weights @ values).transpose(1, 2), weights


AttentionInterface.register(UNSCALED_ATTENTION, unscaled_attention)
AttentionMaskInterface.register(UNSCALED_ATTENTION, eager_mask)


def streamlined(network: Any) -> Any:
    """Return `network`, with that attention and dropout, and torch's own norm, if it is a T5."""
    if network.config.model_type != "t5":
        return network
    for module in list(network.modules()):
        if hasattr(module, "config"):  # The encoder and the decoder each have a copy.
            module.config._attn_implementation = UNSCALED_ATTENTION
        for name, child in module.named_children():
            if isinstance(child, T5LayerNorm):
                # One kernel each way on a GPU, where T5's own takes twenty operations.
                norm = torch.nn.RMSNorm(len(child.weight), child.variance_epsilon)
                norm.weight = child.weight
                setattr(module, name, norm)
            elif isinstance(child, nn.Dropout):
                setattr(module, name, QuickDropout(child.p).train(child.training))
    return network
