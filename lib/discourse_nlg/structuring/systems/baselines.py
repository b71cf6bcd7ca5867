"""The systems that need no training, and the floor and ceiling that every table needs."""

import random
from collections.abc import Sequence

import torch

from discourse_nlg.common.resuming.decoded_batches import KEEP_NOTHING, DecodedBatches
from discourse_nlg.structuring.algorithms.spanning import best_tree
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import Document, Structure, dependents, read_out
from discourse_nlg.structuring.systems.embeddings import FrozenEmbedder
from discourse_nlg.structuring.systems.interface import System, Units, arrange_trees
from discourse_nlg.structuring.systems.language_model import LanguageModel
from discourse_nlg.structuring.systems.registry import REGISTRY


class Chance(System):
    """Every system is given its units shuffled. This one leaves them so."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config.seed)

    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return each set of `batch` in the order given."""
        return [Structure(tuple(range(1, len(units) + 1))) for units in batch]


class LanguageModelDecoding(System):
    """LMD (section 3.4)."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config.seed)
        self.language_model = LanguageModel(config)

    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return each set of `batch` in the order that the language model finds likeliest."""
        orders = map(self.language_model.order, batch)
        return [Structure(tuple(index + 1 for index in order)) for order in orders]


class UnsupervisedTrees(System):
    """UTI (section 3.4): arcs join similar units, sides are random, and LMD orders the siblings."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config.seed)
        self.embedder = FrozenEmbedder(config.encoder, config.unit_tokens, config.encoder_revision)
        self.language_model = LanguageModel(config)

    def prepare(self, texts: Sequence[str]) -> None:
        """Embed all of `texts` at once."""
        self.embedder.fill(texts)

    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return an order and a tree for each set of `batch`."""
        trees = []
        for units in batch:
            directions = torch.nn.functional.normalize(self.embedder(units).double())
            cosines = (directions @ directions.T).numpy()
            # Cosines are symmetric and so favour no root. We take the unit most like the others.
            heads = best_tree(cosines, cosines.mean(axis=0))
            coin = random.Random(repr((self.seed, list(units))))
            trees.append((heads, dependents(heads, [coin.random() < 0.5 for _ in units])))
        return arrange_trees(trees, lambda groups: self.language_model.order_groups(batch, groups))


class GoldTree:
    """Not a system, since it reads the answer: what Algorithm 1 makes of the true tree."""

    def __init__(self, config: StructuringConfig | None = None) -> None:
        """It is made like any system, but has no settings."""

    def predict(
        self, documents: Sequence[Document], kept: DecodedBatches = KEEP_NOTHING
    ) -> list[Structure]:
        """Return each document as read out from its true tree."""
        return [read_out(document) for document in documents]


def new_baseline(config: StructuringConfig) -> System | GoldTree:
    """Return the untrained system that `config` names."""
    return REGISTRY[config.system].build(config)
