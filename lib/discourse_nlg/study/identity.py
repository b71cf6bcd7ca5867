"""Which settings identify a run, so that adding a setting leaves every stored run in place.

A run's folder is named after a hash of its settings. The first format hashed them all, so those
are always recorded. A setting added since is recorded only where the run reads it and it is not at
its default. A new setting's default must therefore give the old behaviour, and never change.
"""

from collections.abc import Mapping
from dataclasses import MISSING, asdict, fields
from typing import Any

from discourse_nlg.structuring.registry import REGISTRY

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
    if task == "structuring" and (spec := REGISTRY.get(settings.get("system", ""))):
        return {name: value for name, value in settings.items() if spec.depends_on(name)}
    return {
        name: value
        for name, value in settings.items()
        if name not in _READ_BY or settings.get("variant") in _READ_BY[name]
    }
