"""Reading Excel's workbooks as they are shown, and writing tables that are safe to open."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError, first_line, notice
from discourse_nlg.common.files import replacing
from discourse_nlg.common.tables import Row
from discourse_nlg.common.textfiles import MAX_BYTES

WRITTEN_SUFFIXES = (".csv", ".tsv", ".xlsx")

_FORMULA = re.compile(r"\s*[=+@-](?!\d+(\.\d+)?$)")
#: A number's format: what stands before its digits, the digits, and what stands after them.
_FORMAT = re.compile(
    r'((?:"[^"]*"|\[[^]]*]|[\\_*].|[^0#"])*)([#,0]+)(\.[0#]+)?([^E/]*|.*"[^"]*".*)'
)
_LITERAL = re.compile(r'"([^"]*)"|\[\$([^]-]*)[^]]*]|\\(.)|\[[^]]*]|[_*].')


def never_a_formula(value: object) -> object:
    """Return `value`, after an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


@contextmanager
def table_writer(path: Path | None) -> Iterator[Callable[[Sequence[str]], object]]:
    """Yield what writes a row of text to `path`, if there is one, in the format of its suffix.

    The file appears only if the block ends without an error.
    """
    if path is None:
        yield lambda row: None
        return
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            from openpyxl import Workbook

            book = Workbook(write_only=True)
            yield partial(_append, book.create_sheet())
            book.save(draft)
            return
        # Excel takes a file for UTF-8 only if it has a byte-order mark.
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
            yield lambda row: writer.writerow(map(never_a_formula, row))


def workbook_rows(path: Path) -> Iterator[Row]:
    """Yield the rows of the first sheet at `path`, with each cell as the text that it shows."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
                raise UserError(f"{path}: unpacks to more than {MAX_BYTES // 2**20} MB")
        books = [load_workbook(path, read_only=True, data_only=flag) for flag in (True, False)]
    except (OSError, KeyError, ValueError, SyntaxError, zipfile.BadZipFile) as error:
        raise UserError(f"{path}: cannot be read as a workbook ({first_line(error)})") from None
    try:
        values, formulas = (book.worksheets[0] for book in books)
        if books[0].worksheets[1:]:
            notice(f"{path}: reading only its first sheet, {values.title!r}")
        values.reset_dimensions()  # Some programs record a size that is too small.
        formulas.reset_dimensions()
        for number, (row, written) in enumerate(zip(values, formulas, strict=True), 1):
            for cell, formula in zip(row, written, strict=True):
                if cell.data_type == "e" or (cell.value is None and formula.data_type == "f"):
                    raise UserError(
                        f"{path}, cell {formula.coordinate}: has an error, or a formula with no "
                        "result. Open the file in a spreadsheet, correct it and save it"
                    )
            cells = [_shown(cell) for cell in row]
            yield Row(number, cells if any(cells) else [])
    finally:
        for book in books:
            book.close()


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    if not (parts := _FORMAT.fullmatch(cell.number_format.partition(";")[0])):
        return f"{value:.15g}"
    # The format may hold a part of the value: a currency, a unit, or the zeros of 007.
    before, after = (_LITERAL.sub(lambda m: "".join(m.groups("")), parts[n]) for n in (1, 4))
    size = abs(value) * (100 if "%" in re.sub(r'"[^"]*"', "", parts[4]) else 1)
    whole, _, decimals = f"{size:.15g}".partition(".")
    if not whole.isdigit() or not (decimals or "0").isdigit():  # It has an exponent.
        return f"{'-' * (value < 0)}{before}{size:.15g}{after}".strip()
    whole = f"{int(whole):,}" if "," in parts[2] else whole.zfill(parts[2].count("0"))
    decimals = decimals.ljust((parts[3] or "").count("0"), "0")  # Never rounded.
    return f"{'-' * (value < 0)}{before}{whole}{'.' * bool(decimals)}{decimals}{after}".strip()


def _append(sheet: Any, row: Sequence[str]) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    for text in row:
        if len(text) > 32_767 or ILLEGAL_CHARACTERS_RE.search(
            text
        ):  # openpyxl would cut the first.
            raise UserError(f"a workbook cannot hold the text {text[:40]!r}; write a .csv file")
    cells = [WriteOnlyCell(sheet, text or None) for text in row]
    for cell in cells:
        cell.data_type = "s"  # Or one that opens with "=" would be a formula.
    sheet.append(cells)
