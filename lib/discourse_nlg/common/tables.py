"""Users' tables: CSV, TSV and JSON Lines, all read as rows of text."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import MAX_BYTES, read_lines

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl")


class Row(NamedTuple):
    """A table's row, with the line of the file on which it starts. A blank one has no cells."""

    line: int
    cells: list[str]


def read_rows(
    path: Path, max_bytes: int = MAX_BYTES, list_keys: re.Pattern[str] | None = None
) -> list[Row]:
    """Return the rows at `path`, or refuse a file over `max_bytes`.

    The suffix gives the format. JSON Lines get their keys as a header, on line 0, and a list under
    one of `list_keys` gets a numbered column for each of its texts. A file of any other suffix has
    a row on each line, with tabs between its cells.
    """
    lines, suffix = read_lines(path, max_bytes), path.suffix.lower()
    if suffix == ".jsonl":
        rows = _json_rows(lines, path, list_keys)
    else:
        delimiter = _delimiter(lines) if suffix == ".csv" else "\t"
        rows = list(_delimited_rows(lines, delimiter, suffix in TABLE_SUFFIXES, path))
    stripped = (Row(line, [cell.strip() for cell in cells]) for line, cells in rows)
    return [row if any(row.cells) else Row(row.line, []) for row in stripped]


def _delimiter(lines: Sequence[str]) -> str:
    header = re.sub(r'"[^"]*("|$)', "", next(filter(str.strip, lines), ""))
    # A table of one column is not split at all: some spreadsheets leave its commas unquoted.
    return next((mark for mark in ";," if mark in header), "\t")


def _delimited_rows(
    lines: Sequence[str], delimiter: str, cells_span_lines: bool, path: Path
) -> Iterator[Row]:
    start = 0
    while start < len(lines):
        ahead = range(start, len(lines) if cells_span_lines else start + 1)
        source = (lines[index].rstrip(" ") + "\n" for index in ahead)
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error as error:
            if delimiter != "\t":
                raise UserError(f"{path}, line {start + 1}: not valid CSV ({error})") from None
            cells = None
        # Tab-separated text is often not quoted at all. A quote that never closes, or that would
        # take in the rows below, belongs to the text.
        if cells is None or (delimiter == "\t" and used > 1 and "\t" in "".join(cells)):
            cells, used = lines[start].split("\t"), 1
        yield Row(start + 1, cells)
        start += used


def _json_rows(lines: Sequence[str], path: Path, list_keys: re.Pattern[str] | None) -> list[Row]:
    records: dict[int, dict[str, Any]] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            json.dumps(record, ensure_ascii=False).encode()  # Refuses half a surrogate pair.
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep, or not text")
            raise UserError(f"{path}, line {number}: not valid JSON ({cause})") from None
        if not isinstance(record, dict | str):
            raise UserError(f"{path}, line {number}: expected a JSON object or string")
        records[number] = record if isinstance(record, dict) else {"text": record}
    keys = next(iter(records.values()), {}).keys()
    for number, record in records.items():
        if record.keys() != keys:
            raise UserError(f"{path}, line {number}: its keys are not those of the first line")
    for key in [key for key in keys if list_keys and list_keys.fullmatch(key)]:
        _spread(key, records, path)
    # Any other list or object is no cell of a table.
    header = [k for k in keys if not any(isinstance(r[k], list | dict) for r in records.values())]
    return [Row(0, header)] + [
        Row(number, ["" if record[key] is None else str(record[key]) for key in header])
        for number, record in records.items()
    ]


def _spread(key: str, records: dict[int, dict[str, Any]], path: Path) -> None:
    """If any record has a list under `key`, give all of them "key 1", "key 2" and so on."""
    width = max((len(r[key]) for r in records.values() if isinstance(r[key], list)), default=0)
    if not width:
        return
    for number, record in records.items():
        value = record.pop(key)
        texts = value if isinstance(value, list) else [value]
        if any(isinstance(text, list | dict) for text in texts):
            raise UserError(f"{path}, line {number}: {key!r} must be a text or a list of texts")
        record.update(zip_longest((f"{key} {n}" for n in range(1, width + 1)), texts))
