"""Fitting a model to a treebank and testing it, as both `train` and a study do.

torch is imported late, since a study lists and rescores its runs without it.
"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from discourse_nlg.common.curves import Curve
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.resuming.decoded_batches import DecodedBatches
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.corpora.treebanks import Treebank
from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.systems.interface import System
from discourse_nlg.structuring.systems.registry import REGISTRY, TREE_OPTIONAL

if TYPE_CHECKING:
    from discourse_nlg.common.resuming.checkpoints import Checkpoint


def held_out_sets(treebank: Treebank, config: StructuringConfig) -> dict[str, list[Document]]:
    """Return the sets of `treebank` that `config` is scored on, or refuse one that cannot serve."""
    if REGISTRY[config.system].needs_trees and not treebank.has_trees:
        raise UserError(
            f"{config.treebank}: holds plain texts, and {config.system} needs trees; "
            "use the system pairwise or pointer"
        )
    if sets := treebank.held_out(config):
        return sets
    raise UserError(f"{config.treebank}: has no test split; set 'held_out' to dev")


def fit_and_save(
    treebank: Treebank, config: StructuringConfig, folder: Path, checkpoint: "Checkpoint"
) -> Curve:
    """Train the model of `config` on `treebank`, save it in `folder`, and return its curve."""
    from discourse_nlg.structuring.systems.models import new_model
    from discourse_nlg.structuring.systems.saving import save_model
    from discourse_nlg.structuring.systems.training import search_dropout, train

    held_out_sets(treebank, config)  # A missing test split should fail early.
    documents = treebank.training(config), treebank.development(config)
    _notice_cut_units(treebank, config, "training and development units", *documents)
    if not treebank.has_trees and config.system in TREE_OPTIONAL:
        config = replace(config, tree_weight=0.0)
    if config.dropout_search:
        losses = search_dropout(config, *documents, checkpoint.path.with_name("dropout_search"))
        config = replace(config, dropout=min(losses, key=losses.__getitem__))
    model = new_model(config)
    # These settings are recorded because a search or the treebank may have changed them.
    facts = {"documents": len(documents[0]), "dropout": config.dropout}
    if config.system in TREE_OPTIONAL:
        facts["tree_weight"] = config.tree_weight
    curve = [epoch | facts for epoch in train(model, *documents, checkpoint)]
    save_model(model, folder)
    return curve


def predict_tests(
    system: System, treebank: Treebank, config: StructuringConfig, kept: DecodedBatches
) -> dict[str, list[Structure]]:
    """Return the answers of `system` for each set of `treebank` that `config` is scored on."""
    sets = held_out_sets(treebank, config)
    _notice_cut_units(treebank, config, f"{config.held_out} units", *sets.values())
    return {name: system.predict(documents, kept) for name, documents in sets.items()}


def _notice_cut_units(
    treebank: Treebank, config: StructuringConfig, kind: str, *sets: list[Document]
) -> None:
    if treebank.is_own and REGISTRY[config.system].depends_on("encoder"):
        from discourse_nlg.structuring.systems.embeddings import notice_cut_units

        texts = [text for documents in sets for each in documents for text in each.edus]
        notice_cut_units(config, texts, kind)
