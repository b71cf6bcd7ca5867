"""The figures that the two papers print, which the book cites beside its own."""

import json

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.study.store import Record


def paper_figures(paper: str) -> Record:
    """`paper` is a key of `results/paper_figures.json`."""
    return json.loads((STORED_RESULTS / "paper_figures.json").read_text(encoding="utf-8"))[paper]
