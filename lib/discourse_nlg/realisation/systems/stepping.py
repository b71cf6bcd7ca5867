"""T5's decoder a token at a time, arranged so that a beam's texts share what they have in common.

`generate` keeps a copy of the encoder's keys and values for each text of a beam, and copies its
whole cache at every step to follow the texts that survive. Here an item has one cache, to which
each step adds `beam` entries, and a mask lets each text attend to its own ancestors alone.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from discourse_nlg.common.devices import mixed_precision, precision

_STEPS_OF_ROOM = 16  # A cache grows by this many steps at a time.
_GROUP = 128  # Tokens of the vocabulary that `best_tokens` can rule out together.


def has_fast_path(device: torch.device) -> bool:
    """Return whether `device` is a CPU, and this torch has the private operations used here."""
    needed = ("_is_mkldnn_bf16_supported", "_reorder_linear_weight", "_linear_pointwise")
    on_mkldnn = device.type == "cpu" and torch.backends.mkldnn.is_available()
    return on_mkldnn and all(hasattr(torch.ops.mkldnn, name) for name in needed)


def linear_map(weight: Tensor, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    """x -> x @ weight.T, computed in `dtype`."""
    weight = weight.detach().to(dtype)
    if not has_fast_path(weight.device) or (
        dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported()
    ):
        return lambda inputs: functional.linear(inputs.to(dtype), weight)
    # What torch.compile would emit. In fp32 on recent AMD cores it is twice as fast as `linear`.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight)
    product = torch.ops.mkldnn._linear_pointwise
    return lambda inputs: product(inputs.to(dtype), packed, None, "none", [], "")


def best_tokens(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return the `count` highest `scores` [items, beam, vocabulary], and their tokens.

    `topk` is slow on a CPU, so it reads only the groups of tokens that have the highest maxima.
    """
    size = scores.shape[2]
    if size <= count * _GROUP:
        return scores.topk(min(count, size))
    tokens = torch.arange(size, device=scores.device)
    groups = scores.unfold(2, _GROUP, _GROUP).amax(dim=3).topk(count).indices
    in_groups = tokens.unfold(0, _GROUP, _GROUP)[groups].flatten(2)  # [items, beam, count * group]
    left_over = tokens[size - size % _GROUP :].expand(*scores.shape[:2], -1)
    candidates = torch.cat([in_groups, left_over], dim=2)
    best, positions = scores.gather(2, candidates).topk(count)
    return best, candidates.gather(2, positions)


class _Block:
    """The weights of one block of the decoder, with maps of the same input joined into one."""

    def __init__(self, block: nn.Module, dtype: torch.dtype) -> None:
        def joined(*layers: nn.Linear) -> Callable[[Tensor], Tensor]:
            return linear_map(torch.cat([layer.weight for layer in layers]), dtype)

        layers: Any = block.layer
        own, cross = layers[0].SelfAttention, layers[1].EncDecAttention
        feed = layers[2].DenseReluDense
        self.norms = [layer.layer_norm for layer in layers]
        self.own_in, self.own_out = joined(own.q, own.k, own.v), joined(own.o)
        self.cross_in, self.cross_out = joined(cross.q), joined(cross.o)
        self.from_encoder = joined(cross.k, cross.v)
        # T5 1.1 and Flan-T5 have a gate.
        self.gate = joined(feed.wi_1) if hasattr(feed, "wi_1") else None
        self.widen, self.narrow = joined(feed.wi_0 if self.gate else feed.wi), joined(feed.wo)
        self.activation = feed.act

    def feed_forward(self, states: Tensor) -> Tensor:
        wide = self.activation(self.widen(states))
        return self.narrow(wide * self.gate(states) if self.gate else wide)


class T5Stepper:
    """Made once for a network. `start` then readies it for a batch of inputs."""

    def __init__(self, network: Any, beam: int, limit: int) -> None:
        self.network, self.beam, self.device = network.eval(), beam, network.device
        self.dtype = precision(self.device)
        self.blocks = [_Block(block, self.dtype) for block in network.decoder.block]
        self.to_scores = linear_map(network.lm_head.weight, self.dtype)
        first = network.decoder.block[0].layer[0].SelfAttention
        # What the last of `limit` positions adds to its attention to each one, [heads, limit].
        self.by_distance = first.compute_bias(limit, limit)[0, :, -1].to(self.dtype)

    def start(self, inputs: Tensor, mask: Tensor) -> None:
        """inputs and mask are [items, input], and the mask is true at real tokens."""
        with mixed_precision(self.device):
            encoded = self.network.encoder(inputs, mask).last_hidden_state
        # Keys and values, each [2, items, heads, positions, head width].
        self.read = [self._by_head(block.from_encoder(encoded), 2) for block in self.blocks]
        self.read = [cache.contiguous() for cache in self.read]
        self.written = [cache[:, :, :, :0] for cache in self.read]
        self.padding = self._as_bias(mask)[:, None, None]  # [items, 1, 1, input]
        self.itself = self._as_bias(torch.eye(self.beam, device=self.device).bool())
        # [items, beam, steps * beam]: 0 at a text's own entries in the cache, and -inf elsewhere.
        self.ancestors = self.itself.expand(len(inputs), -1, -1)
        start = self.network.config.decoder_start_token_id
        self.tokens = inputs.new_full((len(inputs), self.beam), start)

    def likeliest(self, count: int) -> tuple[Tensor, Tensor]:
        """Return each text's `count` best log probabilities and tokens, [items, beam, count]."""
        decoder, settings, used = self.network.decoder, self.network.config, self.ancestors.shape[2]
        if used > self.written[0].shape[3]:
            room = (0, 0, 0, _STEPS_OF_ROOM * self.beam)
            self.written = [functional.pad(cache, room) for cache in self.written]
        distances = self.by_distance[:, -used // self.beam :].repeat_interleave(self.beam, dim=1)
        bias = self.ancestors[:, None] + distances[:, None]  # [items, heads, beam, used]
        bias = functional.pad(bias, (0, self.written[0].shape[3] - used), value=-torch.inf)

        states = decoder.embed_tokens(self.tokens)  # [items, beam, width], in fp32 throughout
        for block, written, read in zip(self.blocks, self.written, self.read, strict=True):
            mapped = self._by_head(block.own_in(block.norms[0](states)), 3)
            written[:, :, :, used - self.beam : used] = mapped[1:]
            states += block.own_out(_attend(mapped[0], written, bias))
            queries = self._by_head(block.cross_in(block.norms[1](states)), 1)[0]
            states += block.cross_out(_attend(queries, read, self.padding))
            states += block.feed_forward(block.norms[2](states))
        states = decoder.final_layer_norm(states)
        if settings.scale_decoder_outputs:
            states *= settings.d_model**-0.5
        scores = self.to_scores(states).log_softmax(dim=2, dtype=torch.float32)
        return best_tokens(scores, count)

    def extend(self, parents: Tensor, tokens: Tensor) -> None:
        """Each text becomes one of `parents` followed by one of `tokens`.

        Both are [items, beam].
        """
        inherited = self.ancestors.take_along_dim(parents[:, :, None], dim=1)
        self.ancestors = torch.cat([inherited, self.itself.expand(len(parents), -1, -1)], dim=2)
        self.tokens = tokens

    def keep(self, items: Tensor) -> None:
        """Forget all but the `items` [kept] at these positions."""
        self.read = [cache.index_select(1, items) for cache in self.read]
        self.written = [cache.index_select(1, items) for cache in self.written]
        self.padding, self.ancestors = self.padding[items], self.ancestors[items]

    def _by_head(self, mapped: Tensor, parts: int) -> Tensor:
        """[items, n, parts * heads * head width] -> [parts, items, heads, n, head width]."""
        return mapped.unflatten(2, (parts, self.network.config.num_heads, -1)).permute(
            2, 0, 3, 1, 4
        )

    def _as_bias(self, allowed: Tensor) -> Tensor:
        return torch.where(allowed, 0.0, -torch.inf).to(self.dtype)


def _attend(queries: Tensor, cache: Tensor, bias: Tensor) -> Tensor:
    """queries [items, heads, beam, head width] -> [items, beam, width]. T5 scales no scores."""
    keys, values = cache
    weights = (queries @ keys.mT + bias).softmax(dim=3)  # [items, heads, beam, positions]
    return (weights @ values).transpose(1, 2).flatten(2)
