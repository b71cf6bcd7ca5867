"""Finding the texts in an output file, whether it is a table or plain lines."""

import re
from pathlib import Path
from typing import NamedTuple

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.tables import TABLE_SUFFIXES, Row

_TEXT_COLUMN = re.compile(r"(text|output|prediction|hyp)s?|hypothes[ie]s", re.IGNORECASE)
# What pandas calls the index that it wrote, and the same after reading and writing it again.
_INDEX_COLUMN = re.compile(r"|unnamed: \d+", re.IGNORECASE)
_TITLE_ROWS = 10  # How far down a header may stand and still be noticed.


class Entry(NamedTuple):
    """One row of an output file."""

    line: int  # In the file.
    text: str | None  # None for a blank row, which may or may not be an empty text.
    position: int | None = None  # Of its item, if the file has a `line` column.


def entries_of(rows: list[Row], path: Path, count: int, column: str | None) -> list[Entry]:
    """Return the texts in the `rows` of `path`, a file for `count` items, without its header.

    They are in the `column` of that name, or else in the one with a usual name, or the only one.
    """
    start = next((index for index, row in enumerate(rows) if row.cells), None)
    if start is None:
        return [Entry(row.line, None) for row in rows if row.line]
    names, body = [name.lower() for name in rows[start].cells], rows[start + 1 :]
    is_table = path.suffix.lower() in TABLE_SUFFIXES
    column = column if is_table else None  # One command may score tables and plain files.
    if column is not None:
        chosen = [index for index, name in enumerate(names) if name == column.strip().lower()]
    else:
        chosen = [index for index, name in enumerate(names) if _TEXT_COLUMN.fullmatch(name)]
    if not chosen:
        _refuse_misplaced_header(rows[start : start + _TITLE_ROWS], path)
    if not chosen and column is None:
        # A header of another name shows in a row to spare, or in an index or `line` beside it.
        spare = len(body) >= count or rows[start].line == 0
        chosen = [i for i, n in enumerate(names) if n != "line" and not _INDEX_COLUMN.fullmatch(n)]
        is_name = all(len(name.split()) <= 3 and not name.endswith(".") for name in names)
        if not (is_table and is_name and (spare or len(names) > 1)):
            return [Entry(row.line, _only_cell(row, path)) for row in rows]
    if len(chosen) != 1:
        listed = ", ".join(repr(name[:30]) for name in rows[start].cells[:10])
        problem = f"no one column is named {column!r}." if column else "which column has the texts?"
        raise UserError(f"{path}: {problem} Its columns are {listed}; name one with --column")
    numbers = names.index("line") if "line" in names else None
    entries = [_entry(row, len(names), chosen[0], numbers, path) for row in body]
    if "".join(entry.text or "" for entry in entries).replace(".", "").isdecimal():
        raise UserError(f"{path}: its column {names[chosen[0]]!r} holds numbers and no texts")
    return entries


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


def _entry(row: Row, width: int, texts: int, numbers: int | None, path: Path) -> Entry:
    if not row.cells:
        return Entry(row.line, None)
    where = f"{path}, line {row.line}"
    if any(row.cells[width:]):
        raise UserError(f"{where}: more columns than the header's {width}; is a text unquoted?")
    cells = row.cells + [""] * width
    if numbers is None:
        return Entry(row.line, cells[texts])
    if not (number := re.fullmatch(r"([0-9]{1,9})(\.0)?", cells[numbers])):
        raise UserError(f"{where}: its 'line' is {cells[numbers][:30]!r}, not a whole number")
    return Entry(row.line, cells[texts], int(number[1]))
