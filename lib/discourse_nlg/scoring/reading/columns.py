"""Finding the texts in an output file, whether it is a table or plain lines."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.tables import TABLE_SUFFIXES, Row
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.reading.brackets import PlanError
from discourse_nlg.realisation.reading.notations import is_other_notation, parse_any_notation
from discourse_nlg.realisation.reading.rows import PLAN_COLUMN, REFERENCE_COLUMN

_TEXT_COLUMN = re.compile(r"(text|output|prediction|hyp)s?|hypothes[ie]s", re.IGNORECASE)
# A column of such a name may hold the outputs, and then one named "text" may hold the references.
_LIKE_OUTPUTS = re.compile(
    r"(.*[ _-])?(output|pred|hyp|generat|candidate|system)\w*([ -]text)?", re.IGNORECASE
)
# What pandas calls the index that it wrote, and the same after reading and writing it again.
_INDEX_COLUMN = re.compile(r"|unnamed: \d+", re.IGNORECASE)
_TITLE_ROWS = 10  # How far down a header may stand and still be noticed.


class Entry(NamedTuple):
    """One row of an output file."""

    line: int  # In the file.
    text: str | None  # None for a blank row, which may or may not be an empty text.
    position: int | None = None  # Of its item, if the file has a `line` column.
    plan: Plan | None = None  # If the file has a column of plans.
    is_bracketed: bool = True  # Whether that column is in our own notation.


def entries_of(
    rows: list[Row], path: Path, counts: Collection[int], column: str | None
) -> list[Entry]:
    """Return the texts in the `rows` of `path`, which should be one of `counts` in number.

    They are in the `column` of that name, or else in the one with a usual name, or the only one.
    """
    start = next((index for index, row in enumerate(rows) if row.cells), None)
    if start is None:
        return [Entry(row.line, None) for row in rows if row.line]
    names, body = [name.lower() for name in rows[start].cells], rows[start + 1 :]
    if len(names) == 2 and _plan(names[0]):  # Plans and texts, with no header.
        return _entries(["plan", "text"], 1, rows, path)
    is_table = path.suffix.lower() in TABLE_SUFFIXES
    column = column if is_table else None  # One command may score tables and plain files.
    if column is not None:
        chosen = [index for index, name in enumerate(names) if name == column.strip().lower()]
    else:
        chosen = [index for index, name in enumerate(names) if _TEXT_COLUMN.fullmatch(name)]
        if any(names[index] in ("text", "texts") for index in chosen):
            chosen += [i for i, name in enumerate(names) if _LIKE_OUTPUTS.fullmatch(name)]
    if not chosen:
        _refuse_misplaced_header(rows[start : start + _TITLE_ROWS], path)
    if not chosen and column is None:
        # A header of another name shows in a row to spare, or in an index or `line` beside it.
        spare = len(body) >= min(counts) and len(rows) not in counts
        chosen = [index for index, name in enumerate(names) if not _is_key(name)]
        is_name = all(len(name.split()) <= 3 and not name.endswith(".") for name in names)
        if not (is_table and is_name and (spare or rows[start].line == 0 or len(names) > 1)):
            return [Entry(row.line, _only_cell(row, path)) for row in rows]
    if len(chosen) != 1:
        listed = ", ".join(repr(name[:30]) for name in rows[start].cells[:10])
        problem = f"no one column is named {column!r}." if column else "which column has the texts?"
        raise UserError(f"{path}: {problem} Its columns are {listed}; name one with --column")
    entries = _entries(names, chosen[0], body, path)
    if "".join(entry.text or "" for entry in entries).replace(".", "").isdecimal():
        raise UserError(f"{path}: its column {names[chosen[0]]!r} holds numbers and no texts")
    return entries


def _is_key(name: str) -> bool:
    """Whether a column says which item a row is for, or holds that item's reference."""
    kinds = _INDEX_COLUMN, PLAN_COLUMN, REFERENCE_COLUMN
    return name == "line" or any(kind.fullmatch(name) for kind in kinds)


def _refuse_misplaced_header(rows: list[Row], path: Path) -> None:
    """Otherwise such a table would be read as plain lines, with every column in each text."""
    for row in rows:
        names = [name.strip(' "') for cell in row.cells for name in re.split("[,;]", cell)]
        if len(names) < 2 or any(len(name.split()) > 3 for name in names):
            continue
        if any(map(_TEXT_COLUMN.fullmatch, names)) and row is not rows[0]:
            raise UserError(f"{path}, line {row.line}: the header must be the first line")
        if any(map(_TEXT_COLUMN.fullmatch, names)) and len(names) > len(row.cells):
            raise UserError(
                f"{path}, line {row.line}: a header with commas or semicolons between its columns; "
                "name the file .csv, and use only one of the two"
            )


def _only_cell(row: Row, path: Path) -> str | None:
    cells = list(filter(None, row.cells))  # A spreadsheet may leave empty columns beside it.
    if len(cells) > 1:
        kind = "columns" if path.suffix.lower() == ".csv" else "tab-separated columns"
        raise UserError(
            f"{path}, line {row.line}: {len(cells)} {kind}; expected one text per line, or a "
            "header on the first line with a column named text"
        )
    return cells[0] if cells else None


def _entries(names: list[str], texts: int, body: list[Row], path: Path) -> list[Entry]:
    """The rows under the header `names`, whose texts are in the column numbered `texts`."""
    first = next((row.cells for row in body if row.cells), [])
    # A column in another notation, such as a model's flat input, says nothing that we can use.
    named = (i for i, name in enumerate(names[: len(first)]) if PLAN_COLUMN.fullmatch(name))
    bracketed = [index for index in named if index != texts and _plan(first[index])]
    # Whatever is not called a plan may be a variant's tree, so it is tried last.
    plans = min(bracketed, key=lambda index: "plan" not in names[index], default=None)
    is_bracketed = plans is None or not is_other_notation(first[plans])
    entries = []
    for line, given in body:
        if not given:
            entries.append(Entry(line, None))
            continue
        where, cells = f"{path}, line {line}", given + [""] * len(names)
        if any(given[len(names) :]):
            raise UserError(
                f"{where}: more columns than the header's {len(names)}; is a text unquoted?"
            )
        position = _whole_number(cells[names.index("line")], where) if "line" in names else None
        plan = None if plans is None else _plan(cells[plans])
        if plans is not None and plan is None:
            raise UserError(f"{where}: its {names[plans]!r} is not a plan, as the first row's is")
        entries.append(Entry(line, cells[texts], position, plan, is_bracketed))
    return entries


def _whole_number(cell: str, where: str) -> int:
    if not (number := re.fullmatch(r"([0-9]{1,9})(\.0)?", cell)):
        raise UserError(f"{where}: its 'line' is {cell[:30]!r}, not a whole number")
    return int(number[1])


def _plan(cell: str) -> Plan | None:
    try:
        return parse_any_notation(cell)
    except PlanError:
        return None
