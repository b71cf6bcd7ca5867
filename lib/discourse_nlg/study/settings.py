"""All that sets one stored run apart from another, as plain named values."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.identity import OUTSIDE, RunKey

_DEFAULTS = {"realisation": asdict(RealisationConfig()), "structuring": asdict(StructuringConfig())}
_PIPELINE = {"realiser": "realisation", "planner": "structuring"}


def settings_of(key: RunKey) -> dict[str, Any]:
    """Return the settings of `key`, with those that it leaves out for being at their defaults.

    A pipeline's are named as in "realiser.variant".
    """
    if key.profile == OUTSIDE:
        return dict(key.config)
    if key.task in _DEFAULTS:
        return _DEFAULTS[key.task] | key.config
    models = {model: _DEFAULTS[task] | key.config[model] for model, task in _PIPELINE.items()}
    if "encoder" not in key.config["planner"]:  # The rule has none of a structurer's settings.
        models["planner"] = key.config["planner"]
    return {f"{model}.{name}": value for model in models for name, value in models[model].items()}


def differing(records: Iterable[Mapping[str, Any]]) -> list[str]:
    """Return the names that have several values among those `records` which have them."""
    values: dict[str, set[str]] = {}
    for record in records:
        for name, value in record.items():
            # As text, since a tuple comes back from JSON as a list.
            values.setdefault(name, set()).add(str(list(value) if type(value) is tuple else value))
    return [name for name, found in values.items() if len(found) > 1]
