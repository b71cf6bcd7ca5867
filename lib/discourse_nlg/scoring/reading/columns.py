"""Finding the texts in an output file, whether it is a table or plain lines."""

import re
from collections.abc import Collection
from typing import NamedTuple

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.records import Cell, with_list_read
from discourse_nlg.common.tables import Row, Table
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.reading.columns import (
    INPUT_COLUMN,
    LIKE_OUTPUTS,
    REFERENCE_COLUMN,
    TITLE_ROWS,
)
from discourse_nlg.realisation.reading.notations import is_other_notation, plan_if_any

_TEXT_COLUMN = re.compile(r"(text|output|prediction|hyp)s?|hypothes[ie]s", re.IGNORECASE)
_GENERATED = ("generated", "generated_text")  # As GEM and transformers call it.
# What pandas calls the index that it wrote, and the same after reading and writing it again.
_INDEX_COLUMN = re.compile(r"|unnamed: \d+", re.IGNORECASE)


class Entry(NamedTuple):
    """One row of an output file."""

    line: int  # In the file.
    text: str | None  # None for a blank row, which may or may not be an empty text.
    position: int | None = None  # Of its item, if the file has a `line` column.
    plan: Plan | None = None  # If the file has a column of plans.
    is_bracketed: bool = True  # Whether that column is in our own notation.


def entries_of(table: Table, counts: Collection[int], column: str | None) -> list[Entry]:
    """Return the texts in `table`, which should be one of `counts` in number.

    They are in the `column` of that name, or else in the one with a usual name, or the only one.
    """
    rows = table.rows
    start = next((index for index, row in enumerate(rows) if row.cells), None)
    if start is None:
        return [Entry(row.line, None) for row in rows if row.line]
    names, body = [str(name).lower() for name in rows[start].cells], rows[start + 1 :]
    if len(names) == 2 and plan_if_any(rows[start].cells[0]):  # Plans and texts, with no header.
        return _entries(["plan", "text"], 1, rows, table)
    if not table.separator and rows[start].line:  # A list of texts in JSON has no header.
        return [Entry(row.line, _only_cell(row, table)) for row in rows]
    column = None if table.is_plain else column  # One command may score tables and plain files.
    if column is not None:
        chosen = [index for index, name in enumerate(names) if name == column.strip().lower()]
    else:
        chosen = [index for index, name in enumerate(names) if _TEXT_COLUMN.fullmatch(name)]
        # Beside a column that may hold the outputs, one named "text" may hold the references.
        if any(names[index] in ("text", "texts") for index in chosen):
            chosen += [i for i, name in enumerate(names) if LIKE_OUTPUTS.fullmatch(name)]
        elif not (chosen or table.is_plain):
            chosen = [index for index, name in enumerate(names) if name in _GENERATED]
    if not chosen and table.separator:
        _refuse_misplaced_header(rows[start : start + TITLE_ROWS], table)
    if not chosen and column is None:
        # A header of another name shows in a row to spare, or in an index or `line` beside it.
        spare = len(body) >= min(counts) and len(rows) not in counts
        chosen = [index for index, name in enumerate(names) if not _is_key(name)]
        is_name = all(len(name.split()) <= 3 and not name.endswith(".") for name in names)
        is_header = not table.is_plain and is_name and (spare or len(names) > 1)
        if not (is_header or rows[start].line == 0):
            return [Entry(row.line, _only_cell(row, table)) for row in rows]
    if len(chosen) != 1:
        listed = ", ".join(repr(name[:30]) for name in rows[start].cells[:10])
        problem = f"no one column is named {column!r}." if column else "which column has the texts?"
        raise UserError(f"{table.name}: {problem} Its columns are {listed}; name one with --column")
    entries = _entries(names, chosen[0], body, table)
    if "".join(entry.text or "" for entry in entries).replace(".", "").isdecimal():
        raise UserError(f"{table.name}: its column {names[chosen[0]]!r} holds numbers and no texts")
    return entries


def _is_key(name: str) -> bool:
    """Whether a column says which item a row is for, or holds that item's reference."""
    kinds = _INDEX_COLUMN, INPUT_COLUMN, REFERENCE_COLUMN
    return name == "line" or any(kind.fullmatch(name) for kind in kinds)


def _refuse_misplaced_header(rows: list[Row], table: Table) -> None:
    """Otherwise such a table would be read as plain lines, with every column in each text."""
    for row in rows:
        names = [name.strip(' "') for cell in row.cells for name in re.split("[,;]", cell)]
        if len(names) < 2 or any(len(name.split()) > 3 for name in names):
            continue
        if any(map(_TEXT_COLUMN.fullmatch, names)) and row is not rows[0]:
            raise UserError(f"{table.where(row.line)}: the header must be the first line")
        if any(map(_TEXT_COLUMN.fullmatch, names)) and len(names) > len(row.cells):
            raise UserError(
                f"{table.where(row.line)}: a header with commas or semicolons between its columns; "
                "name the file .csv, and use only one of the two"
            )


def _only_cell(row: Row, table: Table) -> str | None:
    cells = list(filter(None, row.cells))  # A spreadsheet may leave empty columns beside it.
    if len(cells) > 1:
        kind = "tab-separated columns" if table.separator == "\t" else "columns"
        raise UserError(
            f"{table.where(row.line)}: {len(cells)} {kind}; expected one text per line, or a "
            "header on the first line with a column named text"
        )
    return _one_text(cells[0], table.where(row.line)) if cells else None


def _one_text(cell: Cell, where: str) -> str:
    """A pipeline of transformers gives each text in a list, and in an object."""
    cell = with_list_read(cell, where)
    while not isinstance(cell, str):
        if len(cell) > 1:
            raise UserError(f"{where}: has {len(cell)} values in place of a text; keep only one")
        cell = next(iter(cell.values() if isinstance(cell, dict) else cell), "")
    return cell


def _entries(names: list[str], texts: int, body: list[Row], table: Table) -> list[Entry]:
    """The rows under the header `names`, whose texts are in the column numbered `texts`."""
    first = next((row.cells for row in body if row.cells), [])
    # A column in another notation, such as a model's flat input, says nothing that we can use.
    named = (i for i, name in enumerate(names[: len(first)]) if INPUT_COLUMN.fullmatch(name))
    readable = [index for index in named if index != texts and plan_if_any(first[index])]
    # Whatever is not called a plan may be a variant's tree, so it is tried last.
    plans = min(readable, key=lambda index: "plan" not in names[index], default=None)
    is_bracketed = plans is None or not is_other_notation(first[plans])
    entries = []
    for line, given in body:
        if not given:
            entries.append(Entry(line, None))
            continue
        where, cells = table.where(line), given + [""] * len(names)
        if any(given[len(names) :]):
            raise UserError(
                f"{where}: more columns than the header's {len(names)}; is a text unquoted?"
            )
        position = _whole_number(cells[names.index("line")], where) if "line" in names else None
        plan = None if plans is None else plan_if_any(cells[plans])
        if plans is not None and plan is None:
            raise UserError(f"{where}: its {names[plans]!r} is not a plan, as the first row's is")
        entries.append(Entry(line, _one_text(cells[texts], where), position, plan, is_bracketed))
    return entries


def _whole_number(cell: Cell, where: str) -> int:
    if not (number := re.fullmatch(r"([0-9]{1,9})(\.0)?", str(cell))):
        raise UserError(f"{where}: its 'line' is {str(cell)[:30]!r}, not a whole number")
    return int(number[1])
