"""The trainable layers. A mask is true for real units and false for the padding after them."""

import torch
from torch import Tensor, nn

# The pointer compares every unit with every hypothesis; this many floats at once bounds its memory.
_FLOATS_AT_ONCE = 2**22


class SetEncoder(nn.Module):
    """A Transformer without positions (equation 2): permuting its input permutes its output."""

    mean: Tensor
    spread: Tensor

    def __init__(self, inputs: int, width: int, layers: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self.project = nn.Linear(inputs, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, heads, 2 * width, dropout=0.0, batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)

    def standardise_like(self, embeddings: Tensor) -> None:
        """Give each input zero mean and unit variance over `embeddings` [units, inputs]."""
        self.mean.copy_(embeddings.mean(dim=0))
        self.spread.copy_(embeddings.std(dim=0, correction=0).clamp(min=1e-3))

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        """`embeddings` [batch, n, inputs] and `mask` [batch, n] -> units [batch, n, width]."""
        units = self.project(self.dropout((embeddings - self.mean) / self.spread))
        for layer in self.layers:
            units = layer(units, src_key_padding_mask=~mask)
        return self.dropout(self.norm(units))


class TreeScorer(nn.Module):
    """Biaffine scores for L and R arcs (equation 8), and root scores (equation 12)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.bilinear = nn.Parameter(torch.zeros(2, width, width))
        self.as_head = nn.Linear(width, 2)
        self.as_dependent = nn.Linear(width, 2, bias=False)
        self.root = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        # As in attention: unscaled, a sum of width² products takes too large a step under Adam.
        self.scale = width**-0.5

    def forward(self, units: Tensor) -> tuple[Tensor, Tensor]:
        """`units` [batch, n, width] -> arcs [batch, head, dependent, 2], roots [batch, n]."""
        pairs = torch.einsum("bhx,lxy,bdy->bhdl", units, self.bilinear, units) * self.scale
        arcs = pairs + self.as_head(units)[:, :, None] + self.as_dependent(units)[:, None]
        return arcs, self.root(units).squeeze(-1)


class Pointer(nn.Module):
    """A pointer network (equations 3 to 6): an LSTM that picks, in turn, a unit not yet picked."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.key = nn.Linear(width, width, bias=False)
        self.query = nn.Linear(width, width)
        self.energy = nn.Linear(width, 1, bias=False)

    def forward(self, ordered: Tensor, mask: Tensor) -> Tensor:
        """log P(the order given): ordered [batch, n, width], mask [batch, n] -> [batch]."""
        right_choices = self.choices(ordered, mask).diagonal(dim1=1, dim2=2)
        return right_choices.masked_fill(~mask, 0).sum(dim=1)

    def choices(self, ordered: Tensor, mask: Tensor) -> Tensor:
        """Return each unit's log probability at each step, if all earlier steps chose rightly.

        ordered [batch, n, width], mask [batch, n] -> [batch, step, unit].
        """
        previous = nn.functional.pad(ordered[:, :-1], (0, 0, 1, 0))
        states, _ = self.lstm(previous, self._first_state(ordered, mask))
        steps = torch.arange(mask.shape[1], device=mask.device)
        unpicked = (steps[None, :] >= steps[:, None]) & mask[:, None, :]  # [batch, step, unit]
        return self._point(self.key(ordered), states, unpicked)

    @torch.no_grad()
    def search(self, units: Tensor, mask: Tensor, beam: int) -> list[list[int]]:
        """Return each set's likeliest order that a `beam` finds, as indices from 0.

        `units` is [batch, n, width], and `mask` is [batch, n].
        """
        batch, size, width = units.shape
        sets = torch.arange(batch, device=units.device)[:, None]
        keys = self.key(units)
        hidden, cell = self._first_state(units, mask)  # each [1, batch * hypotheses, width]
        previous = units.new_zeros(batch, 1, width)  # [batch, hypotheses, width]
        scores = units.new_zeros(batch, 1)
        unpicked = mask[:, None, :]  # [batch, hypotheses, n]
        orders = sets.new_zeros(batch, 1, 0)
        for step in range(size):
            states, (hidden, cell) = self.lstm(previous.reshape(-1, 1, width), (hidden, cell))
            choices = self._point(keys, states.view(batch, -1, width), unpicked)
            choices = choices.masked_fill(~unpicked, -torch.inf)
            # A set that is already in order takes its next padding slot, at no cost.
            choices[~mask[:, step], :, step] = 0
            totals = (scores[:, :, None] + choices).flatten(1)
            scores, best = totals.topk(min(beam, scores.shape[1] * (size - step)))
            parent, picked = best // size, best % size
            orders = torch.cat([orders[sets, parent], picked[:, :, None]], dim=2)
            unpicked = unpicked[sets, parent].scatter(2, picked[:, :, None], False)
            previous = units[sets, picked]
            hidden, cell = (
                state.view(batch, -1, width)[sets, parent].view(1, -1, width)
                for state in (hidden, cell)
            )
        lengths = mask.sum(dim=1).tolist()
        return [order[:n] for order, n in zip(orders[:, 0].tolist(), lengths, strict=True)]

    def _first_state(self, units: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        mean = units.masked_fill(~mask[:, :, None], 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)
        return mean[None], torch.zeros_like(mean)[None]

    def _point(self, keys: Tensor, states: Tensor, allowed: Tensor) -> Tensor:
        """keys [batch, n, width], states [batch, k, width] -> log probabilities [batch, k, n]."""
        chunks = self.query(states).split(max(1, _FLOATS_AT_ONCE // keys.numel()), dim=1)
        energies = torch.cat(
            [self.energy((keys[:, None] + chunk[:, :, None]).tanh_()) for chunk in chunks], dim=1
        ).squeeze(-1)
        # Finite, so that a padding step, at which nothing is allowed, gives no NaN.
        return energies.masked_fill(~allowed, torch.finfo(energies.dtype).min).log_softmax(dim=-1)
