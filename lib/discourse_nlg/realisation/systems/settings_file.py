"""The file in a saved system's folder that says what it is."""

from dataclasses import asdict
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.saving import read_settings, saved_folder, write_settings
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.description import MUSEUM, Description, described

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
