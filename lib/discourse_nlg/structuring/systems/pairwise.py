"""A structurer that scores each pair of units, and then searches for an order and a tree.

In every matrix of pairs, index 0 stands for the start, the end and the root, and the units follow.
"""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from discourse_nlg.structuring.algorithms.pair_search import best_order
from discourse_nlg.structuring.algorithms.spanning import Scores, best_tree
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import Document, Structure, with_one_root
from discourse_nlg.structuring.systems.embeddings import EdgeEmbedder
from discourse_nlg.structuring.systems.interface import Units
from discourse_nlg.structuring.systems.models import Model

_PRECEDENCE_LOSS_WEIGHT = 2.0
_FLOATS_AT_ONCE = 2**22  # Bounds the memory of the pairs' hidden layer.
_WORD_BUCKETS = 2**16  # Words are hashed, so that a saved model needs no list of them.


class PairScores(NamedTuple):
    """Log probabilities for each pair (i, j), all [batch, 1 + n, 1 + n]."""

    successor: Tensor  # That j is the next after i; normalised over j.
    predecessor: Tensor  # That i is the last before j; normalised over i.
    precedes: Tensor  # That i comes anywhere before j, and not after it.
    head: Tensor  # That j is the head of i; normalised over j.


class PairScorer(nn.Module):
    """One hidden layer over two units, their product and two measures of their likeness."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(width, width)
        self.second = nn.Linear(width, width, bias=False)
        self.product = nn.Linear(width, width, bias=False)
        self.likeness = nn.Linear(2, width, bias=False)
        self.output = nn.Linear(width, 3)

    def forward(self, units: Tensor, likeness: Tensor, mask: Tensor) -> PairScores:
        """Return the scores of all pairs of `units` [batch, 1 + n, width].

        `likeness` is [batch, 1 + n, 1 + n, 2], and `mask` is [batch, 1 + n].
        """
        rows, second = max(1, _FLOATS_AT_ONCE // units.numel()), self.second(units)[:, None]
        scores = []
        for some, alike in zip(units.split(rows, 1), likeness.split(rows, 1), strict=True):
            hidden = self.product(some[:, :, None] * units[:, None]) + self.likeness(alike)
            hidden = hidden + self.first(some)[:, :, None] + second  # [batch, rows, 1 + n, width]
            scores.append(self.output(functional.gelu(hidden)))
        follows, before, head = torch.cat(scores, dim=1).unbind(dim=3)

        itself = torch.eye(mask.shape[1], dtype=torch.bool, device=mask.device)
        barred = itself | ~(mask[:, :, None] & mask[:, None, :])
        # Finite, so that a row of padding, in which all is barred, gives no NaN.
        follows, head = (each.masked_fill(barred, -1e4) for each in (follows, head))
        return PairScores(
            successor=follows.log_softmax(dim=2),
            predecessor=follows.log_softmax(dim=1),
            precedes=functional.logsigmoid(before - before.mT),
            head=head.log_softmax(dim=2),
        )


def order_loss(scores: PairScores, size: int, row: int) -> Tensor:
    """Return the loss of the text in this `row` of `scores`, whose `size` units are in order."""
    units = torch.arange(size + 1, device=scores.successor.device)
    neighbours = (scores.successor + scores.predecessor)[row, units, units.roll(-1)]
    pairs = scores.precedes[row, 1 : size + 1, 1 : size + 1].triu(diagonal=1)
    # Per unit and not per pair, or a long document's pairs would outweigh all else.
    return -neighbours.sum() - _PRECEDENCE_LOSS_WEIGHT * 2 * pairs.sum() / max(1, size - 1)


class SharedWords(nn.Module):
    """The cosine of two units' sets of words, in which a rare word weighs more."""

    rarity: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("rarity", torch.ones(_WORD_BUCKETS))

    def count(self, texts: Sequence[str]) -> None:
        """Take each word's inverse document frequency from `texts`."""
        words = torch.tensor([word for text in texts for word in _hashed(text)], dtype=torch.long)
        self.rarity.copy_(((1 + len(texts)) / (1 + words.bincount(None, _WORD_BUCKETS))).log())

    def forward(self, texts: Units) -> Tensor:
        """Return the cosine for each pair of `texts`, [n, n]."""
        sets = list(map(_hashed, texts))
        columns = {word: column for column, word in enumerate(sorted(set().union(*sets)))}
        present = torch.zeros(len(texts), len(columns))
        for row, words in enumerate(sets):
            present[row, [columns[word] for word in words]] = 1
        bags = functional.normalize(present.to(self.rarity.device) * self.rarity[list(columns)])
        return bags @ bags.T


class Pairwise(Model):
    """Learns what comes next, what comes before and, unless `tree_weight` is 0, each head."""

    fine_tuned_embedder = EdgeEmbedder

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config)
        self.boundary = nn.Parameter(0.1 * torch.randn(1, self.embedder.width))
        self.shared_words = SharedWords()
        self.scorer = PairScorer(config.width)

    def take_statistics(self, documents: Sequence[Document]) -> None:
        """Also count the words of `documents`."""
        super().take_statistics(documents)
        self.shared_words.count([text for document in documents for text in document.edus])

    def pair_scores(self, batch: Sequence[Units]) -> PairScores:
        """Return the scores of every pair within each set of `batch`."""
        device, sizes = self.boundary.device, [len(units) for units in batch]
        vectors = self.embedder([text for units in batch for text in units]).to(device).split(sizes)
        padded = pad_sequence([torch.cat([self.boundary, each]) for each in vectors], True)
        mask = (torch.arange(padded.shape[1]) <= torch.tensor(sizes)[:, None]).to(device)
        likeness = []
        for texts, each in zip(batch, vectors, strict=True):
            means = functional.normalize(each[:, : self.embedder.token_width])
            both = torch.stack([means @ means.T, self.shared_words(texts)], dim=2)  # [n, n, 2]
            margins = (1, max(sizes) - len(texts))
            likeness.append(functional.pad(both, (0, 0, *margins, *margins)))
        return self.scorer(self.encoder(padded, mask), torch.stack(likeness), mask)

    def loss(self, documents: Sequence[Document]) -> Tensor:
        """Return the loss of the orders of `documents` and of their heads, summed."""
        scores, losses = self.pair_scores([document.edus for document in documents]), []
        for row, document in enumerate(documents):
            heads = scores.head[row, range(1, len(document) + 1), with_one_root(document.heads)]
            tree_loss = -self.config.tree_weight * heads.sum()
            losses.append(order_loss(scores, len(document), row) + tree_loss)
        return torch.stack(losses).sum()

    @torch.no_grad()
    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return the best order for each set of `batch`, and its best tree if it learned trees."""
        return self.structures(batch, self.pair_scores(batch))

    def structures(self, batch: Sequence[Units], scores: PairScores) -> list[Structure]:
        """Return what the searches make of the `scores` of the pairs in `batch`."""
        config, tables, answers = self.config, [each.cpu().numpy() for each in scores], []
        for row, units in enumerate(batch):
            size = len(units)
            successor, predecessor, precedes, head = (
                each[row, : size + 1, : size + 1] for each in tables
            )
            follows, weight = (successor + predecessor) / 2, config.precedence_weight / size
            order = self.order(units, follows, weight * precedes)
            heads = tuple(best_tree(head[1:, 1:].T, head[1:, 0])) if config.tree_weight else None
            answers.append(Structure(order, heads))
        return answers

    def order(self, units: Units, follows: Scores, precedes: Scores) -> tuple[int, ...]:
        """Return the order of `units` that fits `follows` and `precedes`, both [1 + n, 1 + n]."""
        return tuple(best_order(follows, precedes, self.config.beam))


def _hashed(text: str) -> set[int]:
    return {zlib.crc32(word.encode()) % _WORD_BUCKETS for word in re.findall(r"\w+", text.lower())}
