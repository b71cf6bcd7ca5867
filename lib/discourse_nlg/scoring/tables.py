"""Scores as a table for the terminal, and as a spreadsheet."""

import csv
import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from discourse_nlg.common.files import write_files
from discourse_nlg.realisation.evaluation.overlap import OVERLAP_METRICS, SIGNATURES
from discourse_nlg.realisation.evaluation.scoring import METRICS, UNJUDGED, verdict_of
from discourse_nlg.realisation.evaluation.values import VALUE_METRICS
from discourse_nlg.scoring.files import Scoring

if TYPE_CHECKING:
    import pandas as pd

SHOWN = ("items", *METRICS, UNJUDGED, *VALUE_METRICS, *OVERLAP_METRICS)


def totals_frame(scoring: Scoring) -> "pd.DataFrame":
    """Return the totals of `scoring` as a data frame, with its signature in `attrs`."""
    import pandas as pd  # Slow to import, and a mistake in the input should not wait for it.

    totals = [{"file": str(file.outputs.path), **file.scores.totals} for file in scoring.files]
    frame = pd.DataFrame(totals, columns=["file", *SHOWN, *SIGNATURES])
    frame = frame.astype(
        dict.fromkeys((*METRICS, UNJUDGED, *VALUE_METRICS), "Int64")
        | dict.fromkeys(OVERLAP_METRICS, "Float64")
    )
    frame.attrs["signature"] = scoring.signature
    return frame


def format_totals(totals: list[dict[str, Any]], signature: str) -> str:
    """Return each file's `totals` as a column of text, above the `signature`."""
    names = [Path(row["file"]).name for row in totals]
    if len(set(names)) < len(names):
        names = [row["file"] for row in totals]
    rows = [[key, *(row[key] for row in totals)] for key in SHOWN]
    notes = signatures(totals)
    if totals[0]["faulty_items"] is None:
        notes.append("values are matched word for word; nothing here tests whether a text is true")
    return "\n".join([_table([["", *names], *rows]), "", *notes, signature])


def signatures(totals: list[dict[str, Any]]) -> list[str]:
    """Return the settings of BLEU and chrF in the files' `totals`, by file if they differ."""
    notes = []
    for key in SIGNATURES:
        if len({row[key] for row in totals}) > 1:
            notes += [f"{key} of {row['file']}: {row[key]}" for row in totals]
        elif totals[0][key]:
            notes.append(f"{key}: {totals[0][key]}")
    return notes


def comparison_table(
    comparison: dict[str, dict[str, Any] | None], unit: str = "errors per run"
) -> str:
    """Return a `comparison` in this `unit` as text, with a row for each metric."""
    rows: list[list[Any]] = [
        ["", "mean_a", "mean_b", "a - b, 95% interval", "p_items", "Holm", "p_runs", "Holm"]
    ]
    tests = ("p_items", "p_items_holm", "p_runs", "p_runs_holm")
    for metric, result in comparison.items():
        cells: list[Any] = [None] * 7
        if result:
            cells = [f"{result[mean]:.1f}" for mean in ("mean_a", "mean_b")]
            cells.append("{:.1f} to {:.1f}".format(*result["interval"]))
            cells += [f"{result[test]:.3g}" for test in tests]
        rows.append([metric, *cells])
    paired = any(result and result["paired"] for result in comparison.values())
    unit += ", and points of BLEU and chrF" if "chrf" in comparison else ""
    return f"{_table(rows)}\n\n{unit}; runs {'paired' if paired else 'not paired'}"


def _table(rows: list[list[Any]]) -> str:
    cells = [["n/a" if cell is None else str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells
    )


def write_per_item(scoring: Scoring, path: Path) -> None:
    """Write each item's scores and faults in `scoring` to `path`, as CSV."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["file", "line", *METRICS, "faults", *VALUE_METRICS, "values", "verdict"])
    for file in scoring.files:
        name = str(file.outputs.path)
        # A spreadsheet would take such a name for a formula. Faults open with their kind.
        name = f"./{name}" if name.lstrip().startswith(tuple("=+-@")) else name
        rows = zip(file.outputs.texts.items(), file.scores.per_item, strict=True)
        for (line, text), row in rows:
            faults = " | ".join(_describe(fault, text) for fault in row["faults"])
            values = (f"{kind}: {v}" for kind, some in row["values"].items() for v in some)
            counts = [[row[metric] for metric in some] for some in (METRICS, VALUE_METRICS)]
            cells = [*counts[0], faults, *counts[1], " | ".join(values), verdict_of(row)]
            writer.writerow([name, line, *cells])
    write_files({path: table.getvalue()})


def _describe(fault: dict[str, Any], text: str) -> str:
    start, end = fault["start"], fault["end"]
    place = f' {start}-{end} "{text[start:end]}"' if end > start else ""
    return f"{fault['kind']}{place}: {fault['detail']}"
