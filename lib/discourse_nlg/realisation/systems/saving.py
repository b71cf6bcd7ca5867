"""Loading whichever system a folder's settings name."""

from pathlib import Path

from discourse_nlg.common.settings import override
from discourse_nlg.realisation.planning import PLANNER_FILE, CountingPlanner
from discourse_nlg.realisation.systems.interface import System
from discourse_nlg.realisation.systems.registry import REGISTRY
from discourse_nlg.realisation.systems.settings_file import load_settings


def load_system(name: str | Path, **overrides: object) -> System:
    """Return the system saved in the folder `name`, or under that name on Hugging Face.

    `overrides` are settings in place of its own, such as `beam`.
    """
    folder, config, description = load_settings(name)
    system = REGISTRY[config.system].kind.load(folder, override(config, overrides), description)
    if (folder / PLANNER_FILE).exists():
        system.planner = CountingPlanner.load(folder)
    return system
