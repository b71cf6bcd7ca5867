"""Records from a table, a workbook, JSON, RDF, triples, a list or a data frame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.records import (
    Cell,
    as_cell,
    json_lines,
    parsed_json,
    records_in,
    with_list_read,
)
from discourse_nlg.common.spreadsheets import workbook_rows
from discourse_nlg.common.tables import Row, Source, path_of, read_table, split_rows
from discourse_nlg.common.textfiles import each_line, read_text
from discourse_nlg.realisation.description import Description
from discourse_nlg.realisation.plans import facts_of
from discourse_nlg.realisation.reading.notations import triple_text
from discourse_nlg.realisation.reading.rows import read_inputs
from discourse_nlg.realisation.records import Field, Record, Topic, topics_of

MAX_FIELDS, MAX_SUBJECT_CHARACTERS = 1000, 300
_SUBJECTS, _IDS = ("name", "title"), ("id", "@id")
_FORMATS = ".csv, .tsv, .xlsx, .json, .jsonl, .ttl or .nt, or else .txt or .xml for triples"

_Given = tuple[str, dict[str, Cell]]  # Where a record stands, and its cells by column.


@dataclass(frozen=True)
class Roles:
    """The columns that are not facts about the subject, by name."""

    subject: str | None = None  # By default `name`, or else `title`.
    id: str | None = None  # By default `id`, if there is one.
    skip: Sequence[str] = ()


def read_records(source: Source, roles: Roles) -> Iterator[Record]:
    """Yield the records of `source`. A table's are read one at a time."""
    path = path_of(source)
    if path and (path.is_dir() or path.suffix.lower() in (".txt", ".xml")):
        yield from _of_triples(source, roles)
        return
    unused, number = {name.strip().lower() for name in (roles.id or "", *roles.skip)} - {""}, 0
    for number, (where, cells) in enumerate(_given(source), 1):
        unused -= {name.lower() for name in cells}
        yield _record(cells, roles, number, where)
    if not number:
        raise UserError(f"{path or 'the records'}: holds no records")
    if unused:
        raise UserError(f"{path or 'the records'}: has no column named {min(unused)!r}")


def _of_triples(source: Source, roles: Roles) -> Iterator[Record]:
    inputs = read_inputs(source, Description(), to_write=True)
    if roles.subject or roles.id or roles.skip:
        raise UserError(f"{inputs.table.name}: holds triples, and so has no columns to name")
    for number, (line, item) in enumerate(inputs.by_line.items(), 1):
        facts = facts_of(item.plan)
        if not facts or not all(fact.subject for fact in facts):
            raise UserError(f"{inputs.table.where(line)}: has no subject to describe")
        topics = topics_of(f for f in facts if (f.predicate, f.value) != ("name", f.subject))
        cells = {"input": " && ".join(map(triple_text, facts))}
        yield Record(str(number), topics or (Topic(facts[0].subject, ()),), cells)


def _given(source: Source) -> Iterator[_Given]:
    path = path_of(source)
    if not path and hasattr(source, "columns"):
        return _under_header(read_table(source, "the records").rows, "the records, row")
    if not path:
        return _objects(enumerate(_listed(source, "the records"), 1), "the records, row")
    match path.suffix.lower():
        case ".csv" | ".tsv":
            return _under_header(split_rows(path)[1], f"{path}, line")
        case ".xlsx":
            return _under_header(workbook_rows(path), f"{path}, row")
        case ".jsonl":
            return _objects(json_lines(each_line(path), str(path)), f"{path}, line")
        case ".json":
            data = parsed_json(read_text(path), str(path))
            return _objects(enumerate(_listed(data, str(path)), 1), f"{path}, entry")
        case ".ttl" | ".nt":
            from discourse_nlg.realisation.reading.rdf import rdf_records  # Slow to import.

            return _objects(enumerate(rdf_records(path), 1), f"{path}, subject")
    raise UserError(f"{path}: its suffix must give its format, which may be {_FORMATS}")


def _listed(data: Any, name: str) -> list[Any]:
    """An object is one record, unless it holds a list of them or is a table of columns."""
    if isinstance(data, Mapping):
        lists = [value for value in data.values() if isinstance(value, list)]
        is_named = any(str(key).lower() in _SUBJECTS and isinstance(data[key], str) for key in data)
        holds_records = len(lists) == 1 and all(isinstance(each, Mapping) for each in lists[0])
        if is_named or not (holds_records or len(lists) == len(data)):
            return [data]
    return records_in(data, name)


def _objects(numbered: Iterable[tuple[int, Any]], place: str) -> Iterator[_Given]:
    for number, given in numbered:
        if not isinstance(given, Mapping):
            raise UserError(f"{place} {number}: expected an object, with a name for each value")
        yield f"{place} {number}", as_cell(given, f"{place} {number}")


def _under_header(rows: Iterable[Row], place: str) -> Iterator[_Given]:
    filled = (row for row in rows if row.cells)
    first, names = next(filled, Row(1, []))
    names = list(map(str, names))
    if twice := [name for n, name in enumerate(names) if name and name in names[:n]]:
        raise UserError(f"{place} {first}: has two columns named {twice[0]!r}; rename one")
    for count, (line, cells) in enumerate(filled):
        where = f"{place} {line}"
        if cells[: len(names)] == names:
            raise UserError(f"{where}: repeats the header; remove it")
        named = dict(zip(names, cells, strict=False))
        unnamed = [cell for n, cell in enumerate(cells) if n >= len(names) or not names[n]]
        is_index = not names[0] and cells[0] in (str(count), str(count + 1))  # As pandas writes.
        if any(unnamed[is_index:]):
            raise UserError(
                f"{where}: has a value in a column with no name. The header must be the first "
                "line, and a value that holds the separator needs quotes"
            )
        yield where, {n: with_list_read(named.get(n, ""), where) for n in filter(None, names)}


def _record(cells: dict[str, Cell], roles: Roles, number: int, where: str) -> Record:
    def column(*names: str) -> str | None:
        return next((c for name in names for c in cells if c.lower() == name.strip().lower()), None)

    subject = column(roles.subject) if roles.subject else column(*_SUBJECTS)
    if subject is None:
        problem = f"no column named {roles.subject!r}" if roles.subject else "no name or title"
        listed = ", ".join(repr(name[:30]) for name in list(cells)[:12])
        raise UserError(
            f"{where}: has {problem}. Say which column names the subject with --subject: {listed}. "
            "In a table, the header must be the first line"
        )
    name = cells[subject]
    if not (isinstance(name, str) and 0 < len(name) <= MAX_SUBJECT_CHARACTERS):
        raise UserError(
            f"{where}: its {subject!r} must be a name of 1 to {MAX_SUBJECT_CHARACTERS} characters"
        )
    key = column(roles.id) if roles.id else column(*_IDS)
    unsaid = {subject, key, *map(column, roles.skip)}
    fields = [each for c in cells if c not in unsaid for each in _fields(c, cells[c])]
    if len(fields) > MAX_FIELDS:
        raise UserError(f"{where}: has {len(fields):,} fields, and the limit is {MAX_FIELDS:,}")
    if len({field.name for field in fields}) < len(fields):
        raise UserError(f"{where}: a nested field has the same name as a column; rename one")
    topic = Topic(" ".join(name.split()), tuple(fields))
    given = {c: cell if isinstance(cell, str) else _flat(cell) for c, cell in cells.items()}
    return Record((key and given[key]) or str(number), (topic,), given)


def _fields(name: str, cell: Cell) -> Iterator[Field]:
    """An object gives a field for each of its keys, as in `address.city`."""
    if isinstance(cell, list) and len(cell) == 1:
        cell = cell[0]
    if isinstance(cell, dict):
        for key, inner in cell.items():
            yield from _fields(f"{name}.{key}", inner)
    elif values := [v for v in map(_flat, cell if isinstance(cell, list) else [cell]) if v]:
        yield Field(name, tuple(values))


def _flat(cell: Cell) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    if isinstance(cell, list):
        return ", ".join(filter(None, map(_flat, cell)))
    parts = [f"{key}: {text}" for key, inner in cell.items() if (text := _flat(inner))]
    return f"({', '.join(parts)})" if parts else ""
