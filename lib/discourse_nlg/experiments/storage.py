"""Where the side experiments keep what they find."""

import json

from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.study.store import Store

#: Apart from the study's runs, so that development scores are never pooled with test scores.
DEVELOPMENT, TUNING = Store(STORED_RESULTS / "development"), Store(STORED_RESULTS / "tuning")
#: The demo's structurers on the built-in treebank, whose words the explorer may show.
DEMO = Store(STORED_RESULTS / "demo")


def store_figures(name: str, figures: object, indent: int | None = 1) -> None:
    """Write `figures` to `results/NAME.json`."""
    write_files({STORED_RESULTS / f"{name}.json": json.dumps(figures, indent=indent) + "\n"})
