"""The paper's system: fine-tune a pre-trained model on whole texts, and write by beam search."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from discourse_nlg.common.curves import Curve
from discourse_nlg.common.resuming.checkpoints import Checkpoint
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.sampling import as_pairs
from discourse_nlg.realisation.description import Description
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Plan, labels_of
from discourse_nlg.realisation.systems.decoding import best_texts, realise
from discourse_nlg.realisation.systems.interface import System
from discourse_nlg.realisation.systems.model import Realiser
from discourse_nlg.realisation.systems.training import fine_tune


class FineTuned(System):
    """Reads a plan in one of the four variants."""

    saved_files = (*System.saved_files, "*.safetensors", "config.json", "tokenizer_config.json")
    realiser: Realiser  # Once it has been prepared or loaded.

    def prepare(self, labels: Iterable[str], plans: Sequence[Plan]) -> None:
        """Load the pre-trained model with tokens for `labels`, and refuse overlong `plans`."""
        self.realiser = Realiser.pretrained(self.config, labels, self.description)
        if pairs := as_pairs([Item(plan, None) for plan in plans], self.config, self.description):
            self.realiser.encode_inputs([source for source, _ in pairs])

    def fit(
        self,
        train: Sequence[Item],
        validation: Sequence[Item],
        checkpoint: Checkpoint | None = None,
    ) -> Curve:
        """Fine-tune on `train`, and keep the weights with the least loss on `validation`."""
        if not hasattr(self, "realiser"):
            self.prepare(labels_of(item.plan for item in train), [])
        pairs, held_out = (as_pairs(x, self.config, self.description) for x in (train, validation))
        return fine_tune(self.realiser, pairs, held_out, checkpoint)

    def write(self, plans: Sequence[Plan]) -> list[str]:
        """Return the text that beam search finds for each of `plans`."""
        return realise(self.realiser, plans, self.kept)

    def choices(self, plan: Plan) -> list[list[str]]:
        """Return its text for `plan`, and then the beam's best texts."""
        ((source, _),) = as_pairs([Item(plan, None)], self.config, self.description)
        return [[*self.write([plan]), *best_texts(self.realiser, source)]]

    def save(self, folder: Path) -> None:
        """Write a `folder` that plain transformers can load too."""
        self.realiser.save(folder)

    @classmethod
    def load(cls, folder: Path, config: RealisationConfig, description: Description) -> Self:
        """Return the system that `save` wrote to `folder`."""
        system = cls(config, description)
        system.realiser = Realiser.load(folder)
        system.realiser.config = config
        return system
