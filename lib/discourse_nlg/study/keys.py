"""The key of a run of each part. `train` names its checkpoints by it too."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.new_values import NEW_VALUES
from discourse_nlg.realisation.corpora.splits import Corpus, checksum
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.systems import registry as realisers
from discourse_nlg.structuring.systems import registry as structurers
from discourse_nlg.study.identity import RunKey, recorded_settings
from discourse_nlg.study.provenance import model_checksums

if TYPE_CHECKING:
    from discourse_nlg.structuring.config import StructuringConfig
    from discourse_nlg.structuring.corpora.treebanks import Treebank

REALISATION_RECIPE = 1  # Raise it when templates, tokenisation, sampling or training change.
STRUCTURING_RECIPE = 1  # Raise it when conversion, sampling, the models or training change.


def realisation_key(
    profile: str, corpus: Corpus, config: RealisationConfig, train: Sequence[Item]
) -> RunKey:
    """Return the key of a run of `config` under `profile`, on the rows `train` of `corpus`."""
    data = corpus.checksums_for([NEW_VALUES] if config.new_values else [])
    data |= model_checksums(config.model)
    if config.train_file:
        data["train"] = checksum(train)
    label, settings = realisation_label(config), recorded_settings("realisation", config)
    return RunKey("realisation", label, profile, corpus.name, settings, data, REALISATION_RECIPE)


def realisation_label(config: RealisationConfig) -> str:
    """Return how the name of a run of `config` starts."""
    label: str = config.variant
    if realisers.REGISTRY[config.system].trained:
        label += f"-{config.shots}-{config.portion:g}-seed{config.seed}"
    return label if config.system == RealisationConfig.system else f"{config.system}-{label}"


def structuring_key(profile: str, treebank: "Treebank", config: "StructuringConfig") -> RunKey:
    """Return the key of a run of `config` under `profile`, on `treebank`."""
    label = structuring_label(config, "own" if treebank.is_own else treebank.name)
    data = treebank.checksums | model_checksums(config.encoder)
    settings = recorded_settings("structuring", config)
    return RunKey("structuring", label, profile, treebank.name, settings, data, STRUCTURING_RECIPE)


def structuring_label(config: "StructuringConfig", treebank: str) -> str:
    """Return how the name of a run of `config` starts, on the `treebank` of this name."""
    label = f"{treebank.lower()}-{config.system.replace('_', '-')}"
    if structurers.REGISTRY[config.system].trained:
        label += f"-{100 * config.train_share:.0f}"
    return f"{label}-seed{config.seed}"
