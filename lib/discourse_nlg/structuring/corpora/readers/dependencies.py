"""Files that already hold dependency trees: `.rsd`, SciDTB's JSON, and our JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_lines, read_text
from discourse_nlg.structuring.corpora.constituency import clean_text, single_spaced
from discourse_nlg.structuring.corpora.readers.limits import MAX_TREE_BYTES, MAX_UNITS
from discourse_nlg.structuring.documents import Document

_RSD_HEAD_COLUMN = 6
_RSD_COLUMNS = 8  # Up to the relation. GUM has two more, which we do not use.
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")++"')


def read_rsd(path: Path) -> list[Document]:
    """Return the one document in the `.rsd` file at `path`."""
    texts: list[str] = []
    heads = []
    for number, line in enumerate(read_lines(path, MAX_TREE_BYTES), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        is_header = not texts and cells[0].lower() == "id"
        # A unit's row may start with # too, where a spreadsheet has left an error such as #N/A.
        is_comment = line.startswith("#") and (not texts or len(cells) < _RSD_COLUMNS)
        if not any(cells) or is_comment or is_header:
            continue
        with errors_located(path, number):
            if len(cells) < _RSD_COLUMNS:
                raise ValueError(
                    f"needs at least {_RSD_COLUMNS} columns with tabs between, but has "
                    f"{len(cells)}; is it cut off?"
                )
            if cells[0] != str(len(texts) + 1):
                raise ValueError(f"expected unit {len(texts) + 1}, but found {cells[0][:30]!r}")
            if not cells[_RSD_HEAD_COLUMN].isdecimal():
                raise ValueError(f"the head {cells[_RSD_HEAD_COLUMN][:30]!r} is not a number")
            if not cells[1]:
                raise ValueError(f"unit {cells[0]} has no text")
            texts.append(cells[1])
            heads.append(int(cells[_RSD_HEAD_COLUMN]))
    with errors_located(path):
        return [_document(path.stem, _unquoted(texts), heads)]


def _unquoted(texts: list[str]) -> list[str]:
    """Without a spreadsheet's quotes, which show in its doubling every one that a text has."""
    quoted = [text for text in texts if '"' in text]
    if all(map(_QUOTED_CELL.fullmatch, quoted)) and any('""' in text for text in quoted):
        return [text[1:-1].replace('""', '"') if '"' in text else text for text in texts]
    return texts


def read_scidtb(path: Path) -> list[Document]:
    """Return the one document in the SciDTB file at `path`."""
    record = _parse(read_text(path, MAX_TREE_BYTES), path, first_line=1)
    with errors_located(path):
        entries = typed_list(record, "root", dict)
        units = [entry for entry in entries if entry.get("id") != 0]
        for number, unit in enumerate(units, 1):
            if unit.get("id") != number:
                raise ValueError(f"expected the id {number}, but found {unit.get('id')!r:.30}")
            if type(unit.get("parent")) is not int or not isinstance(unit.get("text"), str):
                raise ValueError(f"unit {number} needs a 'text', and a whole number as 'parent'")
        # A few of SciDTB's units were never attached, and have -1: they are further roots.
        heads = [0 if unit["parent"] == -1 else unit["parent"] for unit in units]
        return [_document(path.stem, [clean_text(unit["text"]) for unit in units], heads)]


def read_jsonl(path: Path) -> list[Document]:
    """Return the documents in the JSON Lines file at `path`."""
    documents = []
    for number, name, record in json_records(path):
        with errors_located(path, number):
            texts, is_plain = typed_list(record, "edus", str), record.get("heads", []) is None
            heads = range(len(texts)) if is_plain else typed_list(record, "heads", int)
            documents.append(replace(_document(name, texts, heads), has_tree=not is_plain))
    return documents


def to_json_line(document: Document) -> str:
    """Return `document` as a line that `read_jsonl` reads."""
    heads = document.heads if document.has_tree else None
    record = {"id": document.id, "edus": document.edus, "heads": heads}
    return json.dumps(record, ensure_ascii=False)


def json_records(path: Path) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Yield the line number, id and object of each line at `path`. No id may come twice."""
    first_seen: dict[str, int] = {}
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        record = _parse(line, path, number)
        with errors_located(path, number):
            if type(record.get("id")) not in (str, int):
                raise ValueError("needs an 'id', as text or a whole number")
            name = str(record["id"]).encode().decode()  # Refuses half a surrogate pair.
            if first_seen.setdefault(name, number) != number:
                raise ValueError(f"the id {name!r} is also on line {first_seen[name]}")
        yield number, name, record
    if not first_seen:
        raise UserError(f"{path}: holds no documents")


def typed_list(record: dict[str, Any], key: str, kind: type) -> list[Any]:
    """Return `record[key]`, or raise ValueError unless it is a list of values of this `kind`."""
    values = record.get(key)
    if not isinstance(values, list) or any(type(value) is not kind for value in values):
        noun = {int: "whole numbers", str: "texts", dict: "objects"}[kind]
        raise ValueError(f"needs {key!r}, as a list of {noun}")
    return values


@contextmanager
def errors_located(path: Path, line: int | None = None) -> Iterator[None]:
    """Turn a ValueError into a message that names the file `path` and its `line`."""
    try:
        yield
    except ValueError as error:
        raise UserError(f"{path}{f', line {line}' if line else ''}: {error}") from None


def _parse(text: str, path: Path, first_line: int) -> dict[str, Any]:
    try:
        record = json.loads(text, strict=False, parse_float=_whole_if_possible)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{path}, line {first_line + error.lineno - 1}: not valid JSON ({error.msg}); a .jsonl "
            "file has one whole object per line, and any other has one in all"
        ) from None
    except (RecursionError, ValueError):
        raise UserError(f"{path}, line {first_line}: JSON too deep, or a number too long") from None
    if not isinstance(record, dict):
        raise UserError(f"{path}, line {first_line}: expected a JSON object, in braces")
    return record


def _whole_if_possible(digits: str) -> float:
    """Arrays and data frames often write a position as 2.0."""
    return int(value) if (value := float(digits)).is_integer() else value


def _document(name: str, texts: Sequence[str], heads: Sequence[int]) -> Document:
    if len(texts) > MAX_UNITS:
        raise ValueError(f"more than the limit of {MAX_UNITS:,} units")
    "".join(texts).encode()  # Refuses half a surrogate pair, which nothing could print.
    return Document(name, tuple(map(single_spaced, texts)), tuple(heads))
