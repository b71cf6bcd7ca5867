"""A saved system's settings, and loading whichever system they name."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.saving import read_settings, saved_folder, write_settings
from discourse_nlg.common.settings import override
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.description import MUSEUM, Description, described
from discourse_nlg.realisation.systems.registry import REGISTRY

if TYPE_CHECKING:
    from discourse_nlg.realisation.systems.interface import System

FORMAT_VERSION = 3
SETTINGS_FILE = "realiser.json"


def save_settings(folder: Path, config: RealisationConfig, description: Description) -> None:
    """Write to `folder` a system's `config`, and the `description` of its corpus."""
    corpus = None if description.about_exhibits else description.as_table()
    settings = {"config": asdict(config), "corpus": corpus}
    write_settings(folder / SETTINGS_FILE, FORMAT_VERSION, settings)


def load_settings(name: str | Path) -> tuple[Path, RealisationConfig, Description]:
    """Return the folder of the saved system `name`, and what `save_settings` wrote there."""
    folder = saved_folder(name, SETTINGS_FILE, "fine-tuned model")
    # Format 1 lacks the corpus, and formats 1 and 2 the system. The defaults are what they meant.
    _, settings = read_settings(folder / SETTINGS_FILE, FORMAT_VERSION)
    try:
        corpus = settings.get("corpus")
        return (
            folder,
            RealisationConfig(**settings["config"]),
            described(corpus) if corpus else MUSEUM,
        )
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder / SETTINGS_FILE}: damaged ({error!r})") from error


def load_system(name: str | Path, **overrides: object) -> "System":
    """Return the system saved in the folder `name`, or under that name on Hugging Face.

    `overrides` are settings in place of its own, such as `beam`.
    """
    folder, config, description = load_settings(name)
    return REGISTRY[config.system].kind.load(folder, override(config, overrides), description)
