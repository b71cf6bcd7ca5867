"""Reading a stored run's key as today's code would have made it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from discourse_nlg.common.errors import notice
from discourse_nlg.study.identity import MODEL_SETTINGS, MODEL_WEIGHTS, RunKey, digest
from discourse_nlg.study.provenance import settings_checksum


def read_key(record: Mapping[str, Any]) -> RunKey:
    """Return the key that a run stored as `record`."""
    return _with_model_settings(_with_used_tree_weight(RunKey(**record)))


def _with_used_tree_weight(key: RunKey) -> RunKey:
    """The pairwise model learns no tree from NeurIPS abstracts, whatever a key asked for."""
    if (key.corpus, key.config.get("system")) != ("NeurIPS", "pairwise"):
        return key
    return replace(key, config=key.config | {"tree_weight": 0.0})


def _with_model_settings(key: RunKey) -> RunKey:
    """The first runs summed a local model's weights, and not its configuration or tokenizer. Such
    a key gets the checksum of those files as they are now."""
    if MODEL_SETTINGS in key.data:
        return key
    if key.task == "pipeline":
        models = key.config["realiser"]["model"], key.config["planner"].get("encoder")
        sums = [found for name in models if name and (found := settings_checksum(name))]
        checksum = digest(sums) if sums else ""
    elif MODEL_WEIGHTS in key.data:
        checksum = settings_checksum(key.config.get("model") or key.config["encoder"])
    else:
        return key
    if not checksum:
        return key
    _notice_unchecked(key.name)
    return replace(key, data=key.data | {MODEL_SETTINGS: checksum})


@cache
def _notice_unchecked(name: str) -> None:
    notice(
        f"the run {name} recorded only its local model's weights; remove it if you have since "
        "edited that model's configuration or tokenizer"
    )
