"""Users' data as rows of cells: a file of lines, a table or JSON, a list, or a data frame."""

import csv
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.records import Cell, as_cell, json_lines, parsed_json, records_in
from discourse_nlg.common.textfiles import MAX_BYTES, each_line, read_text

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json")
#: A path, a list of lines or of records, or a data frame.
Source = str | os.PathLike[str] | Iterable[Any]


class Row(NamedTuple):
    """A row, with the line on which it starts. A blank one has no cells."""

    line: int  # 0 for the names that records or a data frame give their columns.
    cells: list[Cell]


@dataclass(frozen=True)
class Table:
    """The rows of a source, of which the first may be a header."""

    name: str  # What messages call it.
    rows: list[Row]
    separator: str = ""  # What its lines were split at, if it had to be split.
    is_plain: bool = False  # Whether it is lines of text, with no suffix that says it is a table.
    unit: str = "line"

    def where(self, line: int) -> str:
        """Return how a message names the row at this `line`."""
        return f"{self.name}, {self.unit} {line}"


def path_of(source: object) -> Path | None:
    """Return `source` as a path, or None if it is the data itself."""
    return Path(source) if isinstance(source, str | os.PathLike) else None


def read_table(source: Source, name: str, max_bytes: int = MAX_BYTES) -> Table:
    """Return the rows of `source`, which messages call `name` unless it is a file.

    A file's suffix gives its format, and one of any other suffix has tabs between its cells. A
    file over `max_bytes` is refused.
    """
    if not (path := path_of(source)):
        return _table_in_memory(source, name)
    name, suffix = str(path), path.suffix.lower()
    if suffix == ".json":
        records = records_in(parsed_json(read_text(path, max_bytes), name), name)
        return _table_of_records(dict(enumerate(records, 1)), name, "entry")
    if suffix == ".jsonl":
        return _table_of_records(dict(json_lines(each_line(path, max_bytes), name)), name, "line")
    separator, rows = split_rows(path, max_bytes)
    return Table(name, list(rows), separator, is_plain=suffix not in TABLE_SUFFIXES)


def split_rows(path: Path, max_bytes: int = MAX_BYTES) -> tuple[str, Iterator[Row]]:
    """Return the separator of the file at `path`, and its rows, which are read one at a time."""
    (lines, ahead), suffix = tee(each_line(path, max_bytes)), path.suffix.lower()
    separator = _separator(ahead) if suffix == ".csv" else "\t"
    return separator, _split_rows(lines, separator, suffix in TABLE_SUFFIXES, str(path))


def _table_in_memory(source: Any, name: str) -> Table:
    if hasattr(source, "columns"):  # A data frame, whose columns may share a name.
        # pandas holds whole numbers as floats if their column has a gap.
        given = [list(source.columns), *source.convert_dtypes().itertuples(index=False)]
        return Table(name, [_row(n, cells, name) for n, cells in enumerate(given)], unit="row")
    records = dict(enumerate(records_in(source, name), 1))
    if not all(isinstance(record, str) for record in records.values()):
        return _table_of_records(records, name, "row")
    rows = [_row(number, line.split("\t"), name) for number, line in records.items()]
    return Table(name, rows, "\t", is_plain=True)


def _table_of_records(records: dict[int, Any], name: str, unit: str) -> Table:
    first = next(iter(records.values()), None)
    keys = list(first) if isinstance(first, dict) else None
    table = Table(name, [] if keys is None else [_row(0, keys, name)], unit=unit)
    for number, record in records.items():
        if (set(record) if isinstance(record, dict) else None) != (keys and set(keys)):
            raise UserError(f"{table.where(number)}: its keys are not those of the first {unit}")
        cells = as_cell([record[key] for key in keys] if keys else record, table.where(number))
        table.rows.append(_row(number, cells if isinstance(cells, list) else [cells], name))
    return table


def _row(line: int, values: Iterable[Any], name: str) -> Row:
    cells = [as_cell(value, f"{name}, row {line}") for value in values]
    return Row(line, cells if any(cells) else [])


def _separator(lines: Iterable[str]) -> str:
    """That of the first line. Below a header of one column, a comma belongs to its text."""
    sniffer = csv.Sniffer()
    sniffer.preferred = [";", ",", "\t"]
    try:
        return sniffer.sniff(next(filter(str.strip, lines), "")[:10_000], ";,\t").delimiter
    except csv.Error:  # It has none.
        return "\t"


def _split_rows(
    lines: Iterator[str], separator: str, cells_span_lines: bool, name: str
) -> Iterator[Row]:
    number = 1
    while True:
        lines, ahead = tee(lines)
        if (line := next(lines, None)) is None:
            return
        source = (each.rstrip(" ") + "\n" for each in (ahead if cells_span_lines else [line]))
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error as error:
            if separator != "\t":
                raise UserError(f"{name}, line {number}: not valid CSV ({error})") from None
            cells = None
        # Tab-separated text is often not quoted at all. A quote that never closes, or that would
        # take in the rows below, belongs to the text.
        if cells is None or (separator == "\t" and used > 1 and "\t" in "".join(cells)):
            cells, used = line.split("\t"), 1
        yield _row(number, cells, name)
        number += used
        for _ in range(used - 1):
            next(lines)
