"""What all of Part I's systems share: plans go in, and texts come out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from discourse_nlg.common.curves import Curve
from discourse_nlg.common.resuming.decoded_batches import KEEP_NOTHING
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.description import Description
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.planning import CountingPlanner
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.systems.settings_file import SETTINGS_FILE, save_settings
from discourse_nlg.realisation.words import FUNCTION_WORDS, value_words

if TYPE_CHECKING:
    from discourse_nlg.common.resuming.checkpoints import Checkpoint


class System(ABC):
    """Writes texts from the plans of a corpus with this `description`.

    A subclass needs only `write`. One that learns also has `fit`, `save` and `load`.
    """

    #: Patterns of the files that `save` writes, without which a folder is damaged.
    saved_files: tuple[str, ...] = (SETTINGS_FILE,)
    #: Where `write` may keep what it has written so far. A run gives it a folder.
    #:
    #: :meta hide-value:
    kept = KEEP_NOTHING
    #: What arranges bare triples for it, if one was saved with it.
    planner: CountingPlanner | None = None

    def __init__(self, config: RealisationConfig, description: Description) -> None:
        self.config, self.description = config, description

    @abstractmethod
    def write(self, plans: Sequence[Plan]) -> list[str]:
        """Return a text for each of `plans`."""

    def choices(self, plan: Plan) -> list[list[str]]:
        """Return, for each part of a text for `plan`, its own wording and then any others."""
        return [self.write([plan])]

    def is_verbatim(self, label: str, value: str) -> bool:
        """Return whether a true text has this `value` of this `label` word for word."""
        return not FUNCTION_WORDS.issuperset(value_words(value))  # "No" is often said by "not".

    def prepare(self, labels: Iterable[str], plans: Sequence[Plan]) -> None:  # noqa: B027
        """A chance, before `fit`, to take in the corpus's `labels` and refuse its test `plans`."""

    def fit(
        self,
        train: Sequence[Item],
        validation: Sequence[Item],
        checkpoint: "Checkpoint | None" = None,
    ) -> Curve:
        """Learn from `train`, and return a record of each epoch, with its `seconds`."""
        return []

    @classmethod
    def provenance(cls, config: RealisationConfig, train: Sequence[Item]) -> dict[str, object]:
        """Return what a run of `config` on the rows `train` should record beside its settings."""
        return {}

    def save(self, folder: Path) -> None:
        """Write to `folder` all that `load` needs."""
        save_settings(folder, self.config, self.description)

    @classmethod
    def load(cls, folder: Path, config: RealisationConfig, description: Description) -> Self:
        """Return the system that `save` wrote to `folder`, whose settings have been read."""
        return cls(config, description)
