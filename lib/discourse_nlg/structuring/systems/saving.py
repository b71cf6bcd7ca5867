"""A trained model on disk: its settings as JSON, and its weights as safetensors."""

import dataclasses
import shutil
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.pretrained import hub_revision
from discourse_nlg.common.saving import read_settings, saved_folder, write_settings
from discourse_nlg.common.settings import override
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.systems.embeddings import encoder_files
from discourse_nlg.structuring.systems.models import Model, new_model
from discourse_nlg.structuring.systems.registry import REGISTRY

FORMAT_VERSION = 2
SETTINGS_FILE = "structurer.json"
WEIGHTS_FILE = "weights.safetensors"


def save_model(model: Model, folder: Path) -> None:
    """Write `model` to `folder`, with a copy of a local encoder or the revision of a hub one."""
    folder.mkdir(parents=True, exist_ok=True)
    config = model.config
    local_files = encoder_files(config.encoder)
    for file in local_files:
        if file.parent.resolve() != folder.resolve():
            shutil.copyfile(file, folder / file.name)
    weights = {name: tensor.cpu().clone() for name, tensor in model.state_dict().items()}
    save_file(weights, folder / WEIGHTS_FILE)
    settings = {
        **dataclasses.asdict(config),
        "encoder_revision": config.encoder_revision or hub_revision(config.encoder),
        "holds_encoder": bool(local_files),
    }
    write_settings(folder / SETTINGS_FILE, FORMAT_VERSION, settings)


def load_model(folder: str | Path, **overrides: object) -> Model:
    """Return the model saved in a `folder`, or under that name on Hugging Face.

    `overrides` are settings in place of its own, such as `beam`.
    """
    folder = saved_folder(folder, SETTINGS_FILE, "saved Part II model")
    settings = _settings(folder)
    try:
        if settings.pop("holds_encoder", False):
            settings["encoder"] = str(folder.resolve())
        # To `override`, None means "leave as it is", and the word clears a setting.
        given = settings | overrides
        values = {name: "none" if value is None else value for name, value in given.items()}
        config = override(StructuringConfig(), values)
        if not REGISTRY[config.system].trained:
            raise ValueError(f"{config.system} is not a trained system")
        model = new_model(config)
        model.load_state_dict(load_file(folder / WEIGHTS_FILE))
    except (
        UserError,
        OSError,
        ValueError,
        AttributeError,
        RuntimeError,
        SafetensorError,
    ) as error:
        reason = str(error).splitlines()[0]
        raise UserError(f"{folder}: cannot load this model: {reason}") from error
    return model


def _settings(folder: Path) -> dict[str, Any]:
    """The settings saved in `folder`, as today's format has them."""
    version, settings = read_settings(folder / SETTINGS_FILE, FORMAT_VERSION)
    if version == 1:
        notice(
            f"{folder}: this older model has only the name of its encoder, "
            f"{settings.get('encoder')!r}, so it cannot tell if that has moved or changed; "
            "save_model(load_model(OLD), NEW) from discourse_nlg.structuring fixes it as it is now"
        )
    return settings
