"""The pairwise model, with a second encoder that reads neighbours together to choose an order."""

import random
from collections.abc import Mapping, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from discourse_nlg.structuring.algorithms.pair_search import scored_orders
from discourse_nlg.structuring.algorithms.spanning import Scores
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import Document
from discourse_nlg.structuring.systems.embeddings import Embedder
from discourse_nlg.structuring.systems.interface import Units
from discourse_nlg.structuring.systems.pairwise import Pairwise

#: Where the second unit of a pair stands in the text, seen from the first.
PLACES = NEXT, PREVIOUS, LATER, EARLIER = range(4)
_DISTANT_SHARE = 0.3  # Of the training pairs. Most pairs in the best orders are true neighbours.


class PairEmbedder(Embedder):
    """Reads two units as one input, so that each word of one can attend to the other."""

    def __init__(self, name: str, unit_tokens: int, revision: str | None = None) -> None:
        super().__init__(name, 2 * unit_tokens, revision)
        self.width = 3 * self.token_width
        self.network.get_input_embeddings().requires_grad_(False)

    def read(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Return each unit's mean and the product of the two, [pairs, 3 * token_width].

        The first token's vector would be usual, but it starts out nearly the same for a pair and
        its reverse, and a short training never gets beyond that.
        """
        real = batch["attention_mask"]  # [pairs, tokens]
        is_mark = (batch["input_ids"] == self.tokenizer.sep_token_id).long()
        in_second = (is_mark.cumsum(dim=1) > is_mark) * real  # After the first separator.
        if "token_type_ids" in self.tokenizer.model_input_names:
            batch = {**batch, "token_type_ids": in_second}
        states = self.states(batch)
        first, second = self.pool(states, real - in_second), self.pool(states, in_second)
        return torch.cat([first, second, first * second], dim=1)


def drawn_pairs(units: Units, rng: random.Random) -> list[tuple[tuple[str, str], int]]:
    """Return a pair for every second one of the ordered `units`, each with one of `PLACES`."""
    pairs = []
    for first in rng.sample(range(len(units) - 1), len(units) // 2):
        distant = [other for other in range(len(units)) if abs(other - first) > 1]
        is_distant = distant and rng.random() < _DISTANT_SHARE
        i, j = rng.sample([first, rng.choice(distant) if is_distant else first + 1], 2)
        place = {1: NEXT, -1: PREVIOUS}.get(j - i, LATER if j > i else EARLIER)
        pairs.append(((units[i], units[j]), place))
    return pairs


class RescoredPairwise(Pairwise):
    """Searches as `Pairwise` does, and then reads the neighbours in its best orders."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config)
        self.reader = PairEmbedder(config.encoder, config.unit_tokens, config.encoder_revision)
        self.place = nn.Linear(self.reader.width, len(PLACES))

    def places(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """Return the log probability of each of `PLACES` for `pairs` of units, [pairs, 4]."""
        return self.place(self.reader(pairs)).log_softmax(dim=1)

    def loss(self, documents: Sequence[Document]) -> Tensor:
        """Return the pairwise loss of `documents`, plus the reader's on some of their pairs."""
        # From torch's generator, which a checkpoint restores. Validation always has the same pairs.
        rng = random.Random(int(torch.randint(2**31, ()))) if self.training else None
        drawn = [pair for d in documents for pair in drawn_pairs(d.edus, rng or random.Random(0))]
        loss = super().loss(documents)
        if not drawn:
            return loss
        scores = self.places([pair for pair, _ in drawn])
        true = torch.tensor([place for _, place in drawn], device=scores.device)
        return loss + functional.nll_loss(scores, true, reduction="sum")

    def order(self, units: Units, follows: Scores, precedes: Scores) -> tuple[int, ...]:
        """Return the one of the search's best orders that the two models together prefer."""
        config = self.config
        if not config.rescoring_weight or len(units) < 2:
            return super().order(units, follows, precedes)
        found = scored_orders(follows, precedes, config.beam, merge=False)
        best = sorted(found, key=found.__getitem__, reverse=True)[: config.rescored_orders]
        # One reading of a pair scores it both ways round.
        pairs = sorted({(min(pair), max(pair)) for order in best for pair in pairwise(order)})
        scores = self.places([(units[i - 1], units[j - 1]) for i, j in pairs]).tolist()
        is_next = {}
        for (i, j), places in zip(pairs, scores, strict=True):
            is_next[i, j], is_next[j, i] = places[NEXT], places[PREVIOUS]

        def total(order: tuple[int, ...]) -> float:
            read = sum(is_next[pair] for pair in pairwise(order))
            return found[order] + config.rescoring_weight * read

        return max(best, key=total)
