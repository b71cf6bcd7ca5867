"""A trained model on disk: its settings as JSON, and its weights as safetensors."""

import dataclasses
import json
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import override
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.models import Model, new_model
from discourse_nlg.structuring.registry import REGISTRY

FORMAT_VERSION = 1
SETTINGS_FILE = "structurer.json"
WEIGHTS_FILE = "weights.safetensors"


def save_model(model: Model, folder: Path) -> None:
    """Write `model` to `folder`. A frozen encoder is left out, and loaded again by its name."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: tensor.cpu().clone() for name, tensor in model.state_dict().items()}
    save_file(weights, folder / WEIGHTS_FILE)
    settings = json.dumps({"format": FORMAT_VERSION, **dataclasses.asdict(model.config)}, indent=1)
    (folder / SETTINGS_FILE).write_text(settings + "\n", encoding="utf-8")


def load_model(folder: Path) -> Model:
    """Return the structurer saved in `folder`, whose `structure` method orders sets of clauses."""
    if not (folder / SETTINGS_FILE).is_file():
        raise UserError(f"{folder}: not a saved Part II model, for it has no {SETTINGS_FILE}")
    try:
        settings = json.loads(read_text(folder / SETTINGS_FILE))
        version = settings.get("format", 1)  # The first folders had no number.
        if version != FORMAT_VERSION:
            raise ValueError(
                f"it was saved in format {version}, but this version of the package reads format "
                f"{FORMAT_VERSION}; upgrade it"
            )
        # To `override`, None means "leave as it is", and the word clears a setting.
        values = {name: "none" if value is None else value for name, value in settings.items()}
        values.pop("format", None)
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
