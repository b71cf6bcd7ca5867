"""Beam search, by the rules of transformers' `generate`, for any model of the next token."""

from typing import Protocol

import torch
from torch import Tensor


class Stepper(Protocol):
    """A model part-way through `beam` texts for each of a batch of items."""

    device: torch.device

    def likeliest(self, count: int) -> tuple[Tensor, Tensor]:
        """Each text's best next tokens: log probabilities and tokens, both [items, beam, count]."""

    def extend(self, parents: Tensor, tokens: Tensor) -> None:
        """Each text becomes one of `parents` followed by one of `tokens`.

        Both are [items, beam].
        """

    def keep(self, items: Tensor) -> None:
        """Forget all items but these, which are given by their positions."""


def beam_search(model: Stepper, items: int, beam: int, limit: int, end: int) -> list[list[int]]:
    """Return, for each of the `items` of `model`, the finished text of best mean log probability.

    A text finishes with `end`, or at `limit` tokens. An item is done when `beam` texts have
    finished and none in progress has a better mean than the worst of those. It then leaves the
    batch, where `generate` would go on computing it.
    """
    device = model.device
    unfinished = torch.arange(items, device=device)
    texts = unfinished.new_zeros(items, beam, 0)  # [items, beam, tokens]
    totals = torch.full((items, beam), -torch.inf, device=device)
    finished = totals.clone()  # The best means so far, in descending order.
    totals[:, 0] = 0  # The texts start alike, so only one of them counts.
    best: list[list[int]] = [[] for _ in range(items)]

    for length in range(1, limit + 1):
        rows = torch.arange(len(unfinished), device=device)[:, None]
        # One more than the beam, so that enough go on even if every text can end here.
        steps, tokens = model.likeliest(beam + 1)
        ranked, choices = (totals[:, :, None] + steps).flatten(1).topk(2 * beam)
        parents, tokens = choices // steps.shape[2], tokens.flatten(1)[rows, choices]
        texts = torch.cat([texts[rows, parents], tokens[:, :, None]], dim=2)  # [items, 2 beam, …]

        ends = (tokens == end) | (length == limit)
        means = (ranked / length).masked_fill(~ends, -torch.inf)[:, :beam]
        top, position = means.max(dim=1)
        for row in (top > finished[:, 0]).nonzero().flatten().tolist():
            best[int(unfinished[row])] = texts[row, position[row]].tolist()
        finished = torch.cat([finished, means], dim=1).topk(beam).values

        totals, going_on = ranked.masked_fill(ends, -torch.inf).topk(beam)
        texts, parents = texts[rows, going_on], parents[rows, going_on]
        hopeful = (totals[:, 0] / length > finished[:, -1]).nonzero().flatten()
        if not len(hopeful):
            break
        if len(hopeful) < len(unfinished):
            model.keep(hopeful)
            unfinished, texts, parents = unfinished[hopeful], texts[hopeful], parents[hopeful]
            totals, finished = totals[hopeful], finished[hopeful]
        model.extend(parents, texts[:, :, -1])
    return best
