"""Scores as a data frame, as a table for the terminal or for LaTeX, and as a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files
from discourse_nlg.realisation.checking.grammar.adapter import UNJUDGED
from discourse_nlg.realisation.checking.interface import FACT_METRICS, FAITHFULNESS
from discourse_nlg.realisation.checking.values import (
    CHECKED_VALUES,
    UNCHECKED_VALUES,
    VALUE_COUNTS,
    VALUE_METRICS,
)
from discourse_nlg.realisation.evaluation.findings import findings
from discourse_nlg.realisation.evaluation.overlap import ON_REQUEST, OVERLAP_METRICS, SIGNATURES
from discourse_nlg.realisation.evaluation.scoring import CHECKER, METRICS, verdict_of
from discourse_nlg.realisation.plans import facts_of
from discourse_nlg.scoring.files import ScoredFile, Scoring

if TYPE_CHECKING:
    import pandas as pd

Totals = dict[str, Any]

_COUNTS = (*METRICS, UNJUDGED, *FACT_METRICS, *VALUE_METRICS, *VALUE_COUNTS)
_REAL = (FAITHFULNESS, *OVERLAP_METRICS, *ON_REQUEST.values())
_SHOWN = ("items", *_COUNTS, *OVERLAP_METRICS, *ON_REQUEST.values())
_SETTINGS = (*SIGNATURES, *(f"{key}_signature" for key in ON_REQUEST.values()), CHECKER)
#: A script finds these only if it has asked for them, and every other key always.
_OPTIONAL = {*FACT_METRICS, *ON_REQUEST.values(), *_SETTINGS} - {*SIGNATURES, CHECKER}
_NOT_CHECKED = "nothing here tests whether a text is true; to test that, give --checker entailment"
_NO_RESOURCES = "lexicon: none; vocabulary: none"


def file_totals(scoring: Scoring) -> list[Totals]:
    """Return the totals of each file in `scoring`."""
    return [{"file": file.outputs.name, **file.scores.totals} for file in scoring.files]


def totals_frame(scoring: Scoring, by: str | None = None) -> "pd.DataFrame":
    """Return the totals of `scoring`, with its signature in `attrs`.

    `by` adds a row for each "category", or each number of "facts", after that of the whole file.
    """
    import pandas as pd  # Slow to import, and a mistake in the input should not wait for it.

    totals = [row for file in scoring.files for row in _rows(scoring, file, by)]
    keys = [key for key in (*_SHOWN, *_SETTINGS) if key in totals[0] or key not in _OPTIONAL]
    frame = pd.DataFrame(totals, columns=["file", *([by] if by else []), *keys])
    types = dict.fromkeys(_COUNTS, "Int64") | dict.fromkeys(_REAL, "Float64")
    frame = frame.astype({key: types[key] for key in keys if key in types})
    frame[CHECKER] = pd.Series([row.get(CHECKER) for row in totals], dtype=object)
    frame.attrs["signature"] = scoring.signature
    return frame


def _rows(scoring: Scoring, file: ScoredFile, by: str | None) -> Iterator[Totals]:
    yield {"file": file.outputs.name, by or "": "all", **file.scores.totals}
    groups: dict[Any, list[int]] = {}
    for line, item in zip(file.outputs.texts, file.items, strict=True) if by else ():
        if not (group := item.category if by == "category" else len(facts_of(item.plan))):
            raise UserError(
                f"row {line} of the corpus has no {by}, so scores cannot be given by it"
            )
        groups.setdefault(group, []).append(line)
    for group, lines in sorted(groups.items()):
        totals = scoring.part(file, lines, with_overlap=True).totals
        yield {"file": file.outputs.name, by or "": str(group), **totals}


def shown_keys(totals: Sequence[Totals]) -> list[str]:
    """Return the scores that apply to any of `totals`."""
    return [key for key in _SHOWN if any(row.get(key) is not None for row in totals)]


def format_totals(totals: list[Totals], signature: str, by: str | None = None) -> str:
    """Return each file's `totals` as a column of text, above the `signature`.

    If they are given `by` a group too, each is a row.
    """
    names, keys = [Path(row["file"]).name for row in totals], shown_keys(totals)
    if len(set(names)) < len({row["file"] for row in totals}):
        names = [row["file"] for row in totals]
    rows = [["", *names], *([key, *(row[key] for row in totals)] for key in keys)]
    if by:
        rows.insert(1, [by, *(row[by] for row in totals)])
        rows, totals = [[*row] for row in zip(*rows, strict=True)], totals[:1]
    notes = signatures(totals)
    if any(row[UNCHECKED_VALUES] for row in totals):
        notes.append("a value is unchecked if the text lacks it, and so does a reference")
    if totals[0]["faulty_items"] is None and totals[0][CHECKER]:
        notes.append(_NOT_CHECKED)
    return "\n".join(
        [_table(rows), "", *notes, *([] if signature == _NO_RESOURCES else [signature])]
    )


def signatures(totals: list[Totals]) -> list[str]:
    """Return the settings of the scores in the files' `totals`, by file if they differ."""
    notes = []
    for key in _SETTINGS:
        if len({row.get(key) for row in totals}) > 1:
            notes += [f"{key} of {row['file']}: {row[key]}" for row in totals]
        elif totals[0].get(key):
            notes.append(f"{key}: {totals[0][key]}")
    return notes


def comparison_table(
    comparison: dict[str, Any],
    unit: str,
    has_runs: bool,
    notes: Sequence[str] = (),
    latex: bool = False,
) -> str:
    """Return a `comparison` in this `unit` as text or `latex`, above its `notes`.

    Unless a side `has_runs`, more than one, there is no test over runs to show.
    """
    tests = ["p_items", "p_items_holm", *(["p_runs", "p_runs_holm"] if has_runs else [])]
    headings = ["Holm" if test.endswith("holm") else test for test in tests]
    rows: list[list[Any]] = [["", "mean_a", "mean_b", "a - b, 95% interval", *headings]]
    for metric, result in comparison.items():
        means = [f"{result[mean]:.1f}" for mean in ("mean_a", "mean_b")]
        interval = "{:.1f} to {:.1f}".format(*result["interval"])
        rows.append([metric, *means, interval, *(f"{result[test]:.3g}" for test in tests)])
    if points := [metric for metric in comparison if metric in _REAL]:
        unit += f", and points of {', '.join(points)}"
    if has_runs:
        is_paired = any(result["paired"] for result in comparison.values())
        unit += f"; runs {'paired' if is_paired else 'not paired'}"
    if latex:
        return "\n".join([_latex(rows), *(f"% {note}" for note in (unit, *notes))])
    return "\n".join([_table(rows), "", unit, *notes])


def _latex(rows: list[list[str]]) -> str:
    import pandas as pd

    headings = ["", "A", "B", "95% interval of A minus B", *rows[0][4:]]
    head, *body = ([cell.replace("_", " ") for cell in row] for row in (headings, *rows[1:]))
    alignment = "l" + "r" * (len(head) - 1)
    table = pd.DataFrame(body).to_latex(index=False, header=False, column_format=alignment)
    heading = " & ".join(head).replace("%", r"\%")
    return table.replace("\\toprule\n", f"\\toprule\n{heading} \\\\\n").replace("-", "$-$").rstrip()


def _table(rows: list[list[Any]]) -> str:
    cells = [["n/a" if cell is None else str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells
    )


def write_per_item(scoring: Scoring, path: Path) -> None:
    """Write each item's scores and faults in `scoring` to `path`, as CSV."""
    further = [
        key for key in (*VALUE_COUNTS, *FACT_METRICS) if key in scoring.files[0].scores.totals
    ]
    columns = ["file", "line", *METRICS, "faults", *VALUE_METRICS, "values", "verdict", *further]
    table = io.StringIO()
    writer = csv.DictWriter(table, columns, extrasaction="ignore")
    writer.writeheader()
    for file in scoring.files:
        name = file.outputs.name
        # A spreadsheet would take such a name for a formula. Faults open with their kind.
        name = f"./{name}" if name.lstrip().startswith(tuple("=+-@")) else name
        rows = zip(file.outputs.texts.items(), file.scores.per_item, strict=True)
        for (line, text), row in rows:
            values = (f"{kind}: {v}" for kind, some in row.get("values", {}).items() for v in some)
            counts = {key: row.get(key) for key in VALUE_METRICS}
            cells: Totals = {
                "faults": " | ".join(_describe(fault, text) for fault in row["faults"]),
                "values": " | ".join(values),
                "verdict": verdict_of(row) or ("flagged" if findings(row, text) else ""),
            }
            if not row.get(CHECKED_VALUES):  # A count of 0 would say that they were looked for.
                cells |= {key: count or None for key, count in counts.items()}
            writer.writerow({"file": name, "line": line, **row, **cells})
    write_files({path: table.getvalue()})


def _describe(fault: dict[str, Any], text: str) -> str:
    start, end = fault["start"], fault["end"]
    place = f' {start}-{end} "{text[start:end]}"' if end > start else ""
    return f"{fault['kind']}{place}: {fault['detail']}"
