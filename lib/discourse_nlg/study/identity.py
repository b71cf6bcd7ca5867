"""What identifies a run, so that adding a setting leaves every stored run in place.

A run's folder is named after a hash of its settings. The first format hashed them all, so those
are always recorded. A setting added since is recorded only where the run reads it and it is not at
its default. A new setting's default must therefore give the old behaviour, and never change.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, fields, replace
from typing import Any

from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.systems import registry as realisers
from discourse_nlg.structuring.systems import registry as structurers

OUTSIDE = "outside"  # In place of a profile, for a system that was run elsewhere.
#: In a key's `data`, the checksums of a local model's weights, and of its other files.
MODEL_CHECKSUMS = MODEL_WEIGHTS, MODEL_SETTINGS = "model", "model_settings"

#: Never extend this: it is part of the names of runs that users have stored.
_FIRST_SETTINGS = {
    "realisation": (
        *("variant", "portion", "shots", "seed", "erase", "train_file", "model", "learning_rate"),
        *("schedule", "batch_size", "dropout", "epochs", "patience", "row_budget", "beam"),
        *("max_input_tokens", "max_output_tokens", "max_facts", "max_train_rows"),
        *("max_validation_rows", "max_test_rows"),
    ),
    "structuring": (
        *("system", "seed", "treebank", "rule", "subtrees", "train_share", "train_documents"),
        *("dev_documents", "held_out", "short_documents", "long_documents", "encoder"),
        *("fine_tune", "unit_tokens", "width", "layers", "attention_heads", "dropout"),
        *("dropout_search", "tree_weight", "learning_rate", "encoder_learning_rate"),
        *("warmup_steps", "weight_decay", "gradient_clip", "batch_size", "epochs", "patience"),
        *("averaging", "beam", "roots", "lm_context", "lm_passes"),
    ),
}
#: Part I's settings that only some variants read.
_READ_BY = {"erase": ("factstruct",), "label_init": ("rststruct", "factstruct")}
#: The settings that play no part in training, and so in the identity of a run's weights.
DECODING = {
    "realisation": (
        *("beam", "max_input_tokens", "max_output_tokens"),
        *("max_test_rows", "new_values", "test_set", "human_plans", "choose_with"),
    ),
    "structuring": (
        *("beam", "roots", "precedence_weight", "lm_context", "lm_passes"),
        *("rescored_orders", "rescoring_weight", "held_out", "short_documents", "long_documents"),
    ),
}
_TRAINED_ON = ("train", "validation", "few_shot", "ten_shot", "description", "dev_short")
_REGISTRIES: dict[str, Mapping[str, Any]] = {
    "realisation": realisers.REGISTRY,
    "structuring": structurers.REGISTRY,
}


def digest(value: object) -> str:
    """Return the SHA-256 of `value`, which may be anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class RunKey:
    """All that decides a run's result. Hardware and precision are recorded, but are not here."""

    task: str  # "realisation" or "structuring"
    label: str  # For people who list the folder; letters, digits, dots and hyphens.
    profile: str
    corpus: str
    config: dict[str, Any]
    data: dict[str, str]  # Checksums of the data that the run reads.
    recipe: int  # Raised when templates, tokenisation or training change.

    @property
    def name(self) -> str:
        """The name of the run's folder: its label, and a hash of the whole key."""
        return f"{self.label}-{digest(asdict(self))[:12]}"

    @property
    def identity(self) -> str:
        """A hash that two keys share if they differ only in settings that the run never reads."""
        read = settings_read(self.task, self.config)
        unread = (
            MODEL_CHECKSUMS if {"model", "encoder"} & (self.config.keys() - read.keys()) else ()
        )
        data = {name: v for name, v in self.data.items() if name not in unread}
        return digest([self.task, self.profile, self.corpus, read, data, self.recipe])

    @property
    def training_identity(self) -> str:
        """A hash that two keys share if their runs train alike, however they then decode."""
        config = {k: v for k, v in self.config.items() if k not in DECODING[self.task]}
        data = {k: v for k, v in self.data.items() if k in (*_TRAINED_ON, *MODEL_CHECKSUMS)}
        if config.get("variant") in _READ_BY["label_init"]:  # It has the test sets' labels too.
            data = {k: v for k, v in self.data.items() if k != "new_values"}
        return replace(self, config=config, data=data).identity

    @property
    def first_name(self) -> str:
        """Its name before a local model's configuration and tokenizer were summed."""
        return replace(self, data={k: v for k, v in self.data.items() if k != MODEL_SETTINGS}).name


def recorded_settings(task: str, config: Any) -> dict[str, Any]:
    """Return the settings of `config` that go into the key of a run of `task`."""
    values = asdict(config)
    defaults = {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(config)
    }
    read = settings_read(task, values)
    return {
        name: value
        for name, value in values.items()
        if name in _FIRST_SETTINGS[task] or (name in read and value != defaults[name])
    }


def settings_read(task: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return those `settings` of a run of `task` that its system or variant reads."""
    # Part I's default system is not recorded.
    spec = _REGISTRIES.get(task, {}).get(settings.get("system", RealisationConfig.system))
    return {
        name: value
        for name, value in settings.items()
        if spec is None or spec.depends_on(name)
        if name not in _READ_BY or settings.get("variant") in _READ_BY[name]
    }
