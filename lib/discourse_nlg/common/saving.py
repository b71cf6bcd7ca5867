"""What both parts' saved models share: a folder, here or on Hugging Face, with a settings file."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError, first_line
from discourse_nlg.common.textfiles import read_text

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
#: Of a model on the hub: settings, weights and vocabularies, and so no pickle or code.
MODEL_FILES = [
    "*.json",
    "model*.safetensors",
    "weights.safetensors",
    "*.model",
    "merges.txt",
    "vocab.txt",
]


def saved_folder(name: str | Path, settings_file: str, kind: str) -> Path:
    """Return the folder `name`, or else a copy of the Hugging Face model of that name.

    Either must have the `settings_file` that marks a model of ours, which errors call `kind`.
    """
    folder = Path(name)
    # A mistyped path under a folder that exists is not sent to the hub.
    if _HUB_NAME.fullmatch(folder.as_posix()) and not folder.parent.exists():
        from huggingface_hub import hf_hub_download, snapshot_download

        try:
            hf_hub_download(folder.as_posix(), settings_file)  # Before any large file.
            return Path(snapshot_download(folder.as_posix(), allow_patterns=MODEL_FILES))
        except Exception as error:  # The hub's client raises many kinds.
            raise UserError(
                f"{name}: no such folder, and no model of that name with a {settings_file} could "
                f"be had from Hugging Face ({first_line(error)})"
            ) from error
    if not (folder / settings_file).is_file():
        raise UserError(
            f"{name}: not a {kind}, for it has no {settings_file}; `discourse-nlg train` saves one"
        )
    return folder


def write_settings(path: Path, version: int, settings: Mapping[str, Any]) -> None:
    """Write a model's `settings` to `path`, in the format of this `version`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": version, **settings}, indent=1) + "\n", encoding="utf-8")


def read_settings(path: Path, newest: int) -> tuple[int, dict[str, Any]]:
    """Return the format's version and the settings at `path`, or refuse one after `newest`."""
    try:
        settings = dict(json.loads(read_text(path)))
    except (ValueError, TypeError, RecursionError) as error:
        raise UserError(f"{path}: damaged ({first_line(error)})") from error
    version = settings.pop("format", 1)  # The first structurers had no number.
    if version not in range(1, newest + 1):
        raise UserError(
            f"{path.parent}: saved in format {version}, but this version of the package reads "
            f"formats up to {newest}; upgrade it"
        )
    return version, settings
