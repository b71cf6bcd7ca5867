"""Where the project's own files and its cache are."""

import json
import os
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]
#: The checkout, or the copy of its chapters and results that a wheel carries.
PROJECT_ROOT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
#: The figures that ship with the book, which render without the published corpora.
STORED_RESULTS = PROJECT_ROOT / "results"


def cache_folder() -> Path:
    """DISCOURSE_NLG_CACHE, or a folder in the user's cache."""
    if chosen := os.environ.get("DISCOURSE_NLG_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "discourse-nlg"


def stored_figures(name: str) -> Any:
    """Return what `results/NAME.json` holds."""
    return json.loads((STORED_RESULTS / f"{name}.json").read_bytes())
