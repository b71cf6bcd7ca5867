"""The entailment checker's verdicts on a few texts of our own, which the book shows."""

import tomllib
from pathlib import Path

from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.checking.entailment.checker import EntailmentChecker
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.reading.notations import parse_any_notation


def run() -> None:
    """Run the entailment checker on a few true and false texts, each with one difficulty."""
    records = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["records"]
    rows = [
        {"name": name, "true": label == "true", "facts": record["facts"], "text": text}
        for record in records
        for label in ("true", "false")
        for name, text in record[label].items()
    ]
    checker = EntailmentChecker(Context())
    items = [Item(parse_any_notation(row["facts"]), None) for row in rows]
    for row, checked in zip(rows, checker.check(items, [r["text"] for r in rows]), strict=True):
        row["faults"] = [fault.as_record() for fault in checked.faults]
        row["stated"] = [round(each.probability or 0, 3) for each in checked.facts]
        row["supported"] = [round(each.probability or 0, 3) for each in checked.sentences]
    store_figures("checker/probes", {"checker": checker.version, "texts": rows}, indent=None)
