"""The paper's trained systems: the pointer network, TI+LMD and DepStructurer."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from discourse_nlg.common.devices import find_device
from discourse_nlg.common.resuming.decoded_batches import KEEP_NOTHING, DecodedBatches
from discourse_nlg.structuring.algorithms.matrix_tree import tree_loss
from discourse_nlg.structuring.algorithms.spanning import best_tree, best_tree_among_roots
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import (
    Document,
    Structure,
    as_chain,
    dependents,
    with_one_root,
)
from discourse_nlg.structuring.systems.embeddings import Embedder, FrozenEmbedder, notice_cut_units
from discourse_nlg.structuring.systems.interface import (
    Groups,
    System,
    Units,
    arrange_trees,
    sibling_groups,
)
from discourse_nlg.structuring.systems.language_model import LanguageModel
from discourse_nlg.structuring.systems.layers import Pointer, SetEncoder, TreeScorer
from discourse_nlg.structuring.systems.registry import REGISTRY

_STANDARDISING_DOCUMENTS = 2_000


class Model(System, nn.Module):
    """The encoder of section 3.1, which every trained system starts from."""

    fine_tuned_embedder: type[Embedder] = Embedder

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config.seed)
        self.config = config
        embedder = self.fine_tuned_embedder if config.fine_tune else FrozenEmbedder
        self.embedder = embedder(config.encoder, config.unit_tokens, config.encoder_revision)
        self.encoder = SetEncoder(
            self.embedder.width, config.width, config.layers, config.attention_heads, config.dropout
        )

    def forward(self, batch: Sequence[Units]) -> tuple[Tensor, Tensor]:
        """Units in the context of their sets [batch, n, width], and their mask [batch, n]."""
        embeddings = self.embedder([text for units in batch for text in units])
        embeddings = embeddings.to(self.encoder.mean.device)
        padded, mask = _pad(embeddings.split([len(units) for units in batch]))
        return self.encoder(padded, mask), mask

    @abstractmethod
    def loss(self, documents: Sequence[Document]) -> Tensor:
        """Negative log-likelihood, summed over the documents.

        The units need no shuffling here: no layer sees positions, and a loss breaks no ties.
        """

    def structure(
        self, sets: Sequence[Units], kept: DecodedBatches = KEEP_NOTHING
    ) -> list[Structure]:
        """As `System.structure`, and say if any unit is too long for the encoder."""
        notice_cut_units(self.config, [text for units in sets for text in units], "units")
        return super().structure(sets, kept)

    def prepare(self, texts: Sequence[str]) -> None:
        """Embed all of `texts` at once, if the encoder is frozen."""
        if isinstance(self.embedder, FrozenEmbedder):
            self.embedder.fill(texts)

    @torch.no_grad()
    def take_statistics(self, documents: Sequence[Document]) -> None:
        """Before training, standardise a frozen encoder's vectors over the training `documents`."""
        if not self.config.fine_tune or self.config.frozen_epochs:
            sample = documents[:_STANDARDISING_DOCUMENTS]
            self.encoder.standardise_like(self.embedder([edu for d in sample for edu in d.edus]))
            if self.config.fine_tune:
                # An input that is nearly constant now would swamp the rest once it began to move.
                self.encoder.spread.clamp_(min=self.encoder.spread.median())


class PointerNetwork(Model):
    """Order alone, with no tree (section 3.2)."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config)
        self.pointer = Pointer(config.width)

    def loss(self, documents: Sequence[Document]) -> Tensor:
        """Return the negative log-likelihood of the orders of `documents`, summed."""
        return -self.pointer(*self([document.edus for document in documents])).sum()

    @torch.no_grad()
    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return the order that beam search finds for each set of `batch`."""
        units, mask = self(batch)
        orders = self.pointer.search(units, mask, self.config.beam)
        return [Structure(tuple(index + 1 for index in order)) for order in orders]


class TreeModel(Model):
    """Step 1 (section 3.3.1): a tree with L and R arcs. Subclasses order the siblings."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config)
        self.scorer = TreeScorer(config.width)

    @abstractmethod
    def order_groups(
        self, batch: Sequence[Units], units: Tensor, groups: Groups
    ) -> list[list[int]]:
        """Order each group of siblings, as indices into it. `units` is [batch, n, width]."""

    def tree_loss(self, units: Tensor, mask: Tensor, documents: Sequence[Document]) -> Tensor:
        """Return the negative log-likelihood of the trees of `documents`, summed.

        `units` is [batch, n, width], and `mask` is [batch, n].
        """
        trees = [torch.tensor(with_one_root(document.heads)) for document in documents]
        heads = pad_sequence(trees, batch_first=True).to(units.device)
        on_right = torch.arange(1, heads.shape[1] + 1, device=units.device) > heads
        arcs, roots = self.scorer(units)
        return tree_loss(arcs, roots, heads, on_right.long(), mask).sum()

    @torch.no_grad()
    def decode(self, batch: Sequence[Units]) -> list[Structure]:
        """Return the best tree for each set of `batch`, and the order that is read from it."""
        units, _ = self(batch)
        trees = []
        on_cpu = [scores.cpu() for scores in self.scorer(units)]
        for texts, labelled, roots in zip(batch, *on_cpu, strict=True):
            size = len(texts)
            arcs, sides = labelled[:size, :size].max(dim=-1)
            scores = arcs.numpy(), roots[:size].numpy()
            if self.config.roots is None:
                heads = best_tree(*scores)
            else:
                heads = best_tree_among_roots(*scores, self.config.roots)
            on_right = sides[torch.tensor(heads) - 1, torch.arange(size)].bool().tolist()
            trees.append((heads, dependents(heads, on_right)))
        return arrange_trees(trees, lambda groups: self.order_groups(batch, units, groups))


class TreeInduction(TreeModel):
    """TI+LMD (section 3.4): a learned tree, whose siblings the language model orders."""

    @cached_property
    def language_model(self) -> LanguageModel:
        """The model that orders siblings, loaded when it is first needed."""
        return LanguageModel(self.config)

    def loss(self, documents: Sequence[Document]) -> Tensor:
        """Return the tree loss of `documents`, summed."""
        units, mask = self([document.edus for document in documents])
        return self.tree_loss(units, mask, documents)

    def order_groups(
        self, batch: Sequence[Units], units: Tensor, groups: Groups
    ) -> list[list[int]]:
        """Return the language model's order for each group."""
        return self.language_model.order_groups(batch, groups)


class DepStructurer(TreeModel):
    """A learned tree, whose siblings a pointer network orders (section 3.3.2)."""

    def __init__(self, config: StructuringConfig) -> None:
        super().__init__(config)
        self.pointer = Pointer(config.width)

    def loss(self, documents: Sequence[Document]) -> Tensor:
        """Return the weighted sum of the tree loss and the siblings' loss over `documents`."""
        units, mask = self([document.edus for document in documents])
        loss = self.config.tree_weight * self.tree_loss(units, mask, documents)
        groups = sibling_groups([dependents(with_one_root(doc.heads)) for doc in documents])
        if groups:
            loss -= (1 - self.config.tree_weight) * self.pointer(*_gather(units, groups)).sum()
        return loss

    def order_groups(
        self, batch: Sequence[Units], units: Tensor, groups: Groups
    ) -> list[list[int]]:
        """Return the pointer's order for each group. `units` is [batch, n, width]."""
        orders: dict[int, list[int]] = {}
        # By size, or one large family would pad hundreds of pairs, each with a beam of its own.
        for size in {len(siblings) for _, siblings in groups}:
            alike = [index for index, (_, siblings) in enumerate(groups) if len(siblings) == size]
            members, mask = _gather(units, [groups[index] for index in alike])
            found = self.pointer.search(members, mask, self.config.beam)
            orders.update(zip(alike, found, strict=True))
        return [orders[index] for index in range(len(groups))]


class ChainStructurer(DepStructurer):
    """A control for what the true tree gives: it learns that each unit hangs from the last."""

    def loss(self, documents: Sequence[Document]) -> Tensor:
        """Return DepStructurer's loss on `documents` with chains for trees."""
        return super().loss([as_chain(document.id, document.edus) for document in documents])


def new_model(config: StructuringConfig) -> Model:
    """Return the untrained model that `config` names, seeded by it."""
    torch.manual_seed(config.seed)
    return REGISTRY[config.system].build(config).to(find_device()).eval()


def _pad(rows: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    padded = pad_sequence(list(rows), batch_first=True)
    lengths = torch.tensor([len(row) for row in rows])
    return padded, (torch.arange(padded.shape[1]) < lengths[:, None]).to(padded.device)


def _gather(units: Tensor, groups: Groups) -> tuple[Tensor, Tensor]:
    """units [batch, n, width] -> each group's members [groups, largest, width], and their mask."""
    size = units.shape[1]
    rows, mask = _pad([torch.tensor(members) - 1 + index * size for index, members in groups])
    return units.flatten(0, 1)[rows], mask.to(units.device)
