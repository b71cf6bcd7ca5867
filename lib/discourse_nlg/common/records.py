"""Records from JSON or from Python, as text, lists and dicts, with nothing left out."""

import ast
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from discourse_nlg.common.errors import UserError

MAX_DEPTH = 20
#: Text, or a list or a dict of cells. Only JSON and Python can give the last two.
Cell = Any

_OPENS_A_LIST = re.compile(r"""\[[\s\[(]*['"{]|\[\]$""")
# NumPy prints no comma between the texts of an array, and Python would read them as one.
_QUOTED = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(\s+(?=['"]))?""")


def json_lines(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    """Yield the number and the value of each of the `lines` of the file `name` that has one."""
    return ((n, parsed_json(line, name, n)) for n, line in enumerate(lines, 1) if line.strip())


def records_in(data: object, name: str) -> list[Any]:
    """Return the records of a list, of a dict that holds one list, or of a dict of columns."""
    if isinstance(data, Mapping):
        lists = {key: list(value) for key, value in data.items() if _is_list(value)}
        if len(lists) == 1:
            return lists.popitem()[1]
        if len({len(each) for each in lists.values()}) == 1:
            rows = zip(*lists.values(), strict=True)
            return [dict(zip(lists, row, strict=True)) for row in rows]
    elif isinstance(data, Iterable) and _is_list(data):
        return list(data)
    raise UserError(
        f"{name}: expected a list of texts or records, or an object that holds one such list"
    )


def as_cell(value: Any, where: str, depth: int = 0) -> Cell:
    """Return `value` with all that it holds as text. A missing value is empty."""
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise UserError(f"{where}: has half of a surrogate pair, which is not text")
        return unicodedata.normalize("NFC", value).strip()
    if depth == MAX_DEPTH:
        raise UserError(f"{where}: nests deeper than the limit of {MAX_DEPTH} levels")
    if isinstance(value, Mapping):
        return {str(key): as_cell(each, where, depth + 1) for key, each in value.items()}
    if _is_list(value):
        return [as_cell(each, where, depth + 1) for each in value]
    if isinstance(value, bytes):
        raise UserError(f"{where}: holds bytes; decode them into text")
    return "" if str(value) in ("None", "nan", "<NA>", "NaT") else str(value)


def with_list_read(cell: Cell, where: str) -> Cell:
    """Return `cell`, or the list that it spells out, as pandas writes one into a CSV file."""
    if not (isinstance(cell, str) and _OPENS_A_LIST.match(cell) and cell.endswith("]")):
        return cell
    try:
        value = json.loads(cell, parse_int=str, parse_float=str) if cell[1] == '"' else None
    except (ValueError, RecursionError):
        value = None  # Python, too, opens with a double quote where a text has an apostrophe.
    try:
        with_commas = _QUOTED.sub(lambda match: match[1] + "," * bool(match[2]), cell)
        return as_cell(value or ast.literal_eval(with_commas), where)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise UserError(f"{where}: {cell[:40]!r} opens as a list does, but is not one") from None


def texts_in(cell: Cell) -> Iterator[str]:
    """Yield every text that `cell` holds, at any depth."""
    if isinstance(cell, str):
        yield cell
    else:
        for each in cell.values() if isinstance(cell, dict) else cell:
            yield from texts_in(each)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def parsed_json(text: str, name: str, first_line: int = 1) -> Any:
    """Return the value in the JSON `text` of the file `name`. Numbers stay as they are written."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_with_own_keys)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = "too deep" if isinstance(error, RecursionError) else getattr(error, "msg", error)
        hint = "; with a record on each line, name it .jsonl" if cause == "Extra data" else ""
        raise UserError(f"{name}, line {line}: not valid JSON ({cause}){hint}") from None


def _with_own_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} is there twice")
    return record
