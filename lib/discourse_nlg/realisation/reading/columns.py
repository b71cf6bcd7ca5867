"""Which column of a table holds the inputs, and which hold the references.

A column's role comes from its name or from the user. One that may hold inputs or references, and
has no plain role, gets the table refused.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.records import Cell, texts_in, with_list_read
from discourse_nlg.common.tables import Row, Table
from discourse_nlg.realisation.items import MARKERS
from discourse_nlg.realisation.reading.notations import NOTATIONS, is_other_notation, plan_if_any
from discourse_nlg.realisation.words import UNSPACED

INPUT_COLUMN = re.compile(
    r"(content.?)?(plan|mr|input|source|src|meaning.representation|triple(.?set)?|fact)s?", re.I
)
REFERENCE_COLUMN = re.compile(
    r"(?P<kind>text|output|target|gold|annotation"
    r"|((human|gold|alt|other|first|second|third)[ _-])?ref(erence)?)"
    r"s?[ _.-]?(?P<number>\d*|[a-z]|one|two|three)",
    re.IGNORECASE,
)
#: A column of such a name may hold a system's outputs.
LIKE_OUTPUTS = re.compile(
    r"(.*[ _-])?(output|pred|hyp|generat|candidate|system)\w*([ -]text)?", re.IGNORECASE
)
TITLE_ROWS = 10  # How far down a header may stand and still be noticed.
_ABOUT_THE_ROW = re.compile(r"(.*[ _-])?(id|category|split|domain|note|comment)s?", re.IGNORECASE)
_NAME = re.compile(r"[\w:./()-]*( [\w:./()-]+){0,3}(?<!\.)")
_WORDS = regex.compile(rf"\S \S|\p{{L}}[.!?]$|[{UNSPACED}]")
_JOINED_SENTENCE = regex.compile(r'[,;] ?"?(\p{L}\S*+( \S++){2,}|\p{Lo}.*)(?<=[.!?。]"?)$')
_HOW_TO_NAME = "with --{0}-column, or as {0}_column in corpus.toml"


@dataclass(frozen=True)
class Layout:
    """What a user has said about a file of inputs, where the file leaves it open."""

    input_column: str | None = None
    reference_columns: Sequence[str] = ()
    language: str | None = None  # Of the texts to take from WebNLG's XML.
    has_outputs: bool = False  # Whether it is also given as a system's outputs.


class InputRow(NamedTuple):
    """A table's row, with each cell in its role."""

    line: int
    input: Cell
    references: list[Cell]
    category: str | None = None


def input_rows(table: Table, layout: Layout, with_references: bool) -> Iterator[InputRow]:
    """Yield the rows of `table` that are not blank or a header.

    Unless `with_references`, only the role of the inputs need be plain.
    """
    rows = [row for row in table.rows if row.cells]
    if table.separator:
        _refuse_title(rows, table)
    if not rows or not _is_header(rows, layout):
        if named := layout.input_column or next(iter(layout.reference_columns), None):
            raise UserError(f"{table.name}: has no header, and so no column named {named!r}")
        _refuse_other_separator(rows, table)
        yield from (_unnamed(row, table) for row in rows)
        return
    names, body = rows[0].cells, [_padded(row, len(rows[0].cells), table) for row in rows[1:]]
    if not body:
        return
    columns = _Columns(table, names, body)
    source = columns.of_inputs(layout.input_column)
    references = columns.of_references(layout, source) if with_references else []
    if rows[0].line and not (layout.input_column or any(map(INPUT_COLUMN.fullmatch, names))):
        notice(f"{table.where(rows[0].line)}: taken for a header")
    category = next((n for n, name in enumerate(names) if name.lower() == "category"), None)
    for line, cells in body:
        given, *texts = (with_list_read(cells[n], table.where(line)) for n in (source, *references))
        yield InputRow(line, given, texts, None if category is None else str(cells[category]))


def _refuse_title(rows: list[Row], table: Table) -> None:
    for line, cells in rows[1:TITLE_ROWS]:
        names = [name.strip(' "') for cell in cells for name in re.split("[,;]", cell)]
        if any(map(INPUT_COLUMN.fullmatch, names)) and all(map(_NAME.fullmatch, names)):
            raise UserError(f"{table.where(line)}: the header must be the first line, and only one")


def _refuse_other_separator(rows: list[Row], table: Table) -> None:
    """A reference after a comma, where a tab is expected, would pass for part of a value."""
    lone = [row for row in rows if table.separator == "\t" and not any(row.cells[1:])]
    joined = [
        row for row in lone if _JOINED_SENTENCE.search(row.cells[0].rpartition("|")[2][:2000])
    ]
    if 2 * len(joined) > len(rows) and is_other_notation(rows[0].cells[0]):
        raise UserError(
            f"{table.where(joined[0].line)}: a sentence follows a comma or a semicolon. If it is a "
            "reference, put a tab before it. If it is part of the value, add the header input"
        )


def _is_header(rows: list[Row], layout: Layout) -> bool:
    line, names = rows[0]
    if line == 0 or not all(isinstance(name, str) for name in names):
        return line == 0
    asked = {
        name.strip().lower() for name in (layout.input_column or "", *layout.reference_columns)
    }
    if any(INPUT_COLUMN.fullmatch(name) or (name and name.lower() in asked) for name in names):
        return not any(map(plan_if_any, names))
    # Other names make a header only above as many cells. A line alone may be a mistyped input.
    is_as_wide = len(rows) > 1 and 1 < len(names) == len(rows[1].cells)
    return is_as_wide and all(map(_NAME.fullmatch, names))


def _padded(row: Row, width: int, table: Table) -> Row:
    if any(row.cells[width:]):
        raise UserError(
            f"{table.where(row.line)}: more columns than the header's {width}; is a cell unquoted?"
        )
    return Row(row.line, [*row.cells, *[""] * width][:width])


def _unnamed(row: Row, table: Table) -> InputRow:
    """With no header, a row is an input and a reference. An index may come first."""
    where, cells = table.where(row.line), list(filter(None, row.cells))
    while cells[1:] and str(cells[0]).isdecimal():
        del cells[0]
    if not table.separator and cells[1:] and plan_if_any(cells):  # A list of triples.
        return InputRow(row.line, cells, [])
    if not table.separator and len(cells) == 1 and isinstance(cells[0], list):
        return InputRow(row.line, cells if plan_if_any(cells) else cells[0], [])
    given, *texts = (with_list_read(cell, where) for cell in cells)
    unmarked = [text for text in texts if not (isinstance(text, str) and MARKERS.match(text))]
    if unmarked and (
        any(map(plan_if_any, unmarked))
        # A value does not end as a bracket does, so its rest may pass for a reference.
        or (is_other_notation(given) and table.separator in (",", ";"))
        or (is_other_notation(given) and table.separator and not _has_words(unmarked))
    ):
        mark = {",": "comma", ";": "semicolon"}.get(table.separator, "tab")
        raise UserError(
            f"{where}: cannot tell whether what follows the {mark} is a reference or more of the "
            "input. Add a header that names the columns, such as input and reference. For inputs "
            "alone, use a .txt file with && between triples"
        )
    if len(texts) > 1 and unmarked:
        raise UserError(
            f"{where}: {len(cells)} columns; expected a plan and a text, or a header that names "
            "the columns, as in plan, ref1, ref2"
        )
    return InputRow(row.line, given, texts)


def _has_words(cells: Sequence[Cell]) -> bool:
    """Whether any is a phrase or a sentence, as an identifier or a number is not."""
    return any(_WORDS.search(text) for cell in cells for text in texts_in(cell))


def _rank(column: re.Match[str]) -> tuple[bool, str]:
    """`ref` comes before `ref2`, and that before `alt_ref`."""
    return not column["kind"].isalpha(), column["number"].lower().zfill(9)


@dataclass(frozen=True)
class _Columns:
    table: Table
    names: list[str]
    body: list[Row]

    def of_inputs(self, name: str | None) -> int:
        """Return the column of this `name`, or else the only one that holds inputs."""
        if name:
            return self._named(name)
        named = [n for n, each in enumerate(self.names) if INPUT_COLUMN.fullmatch(each)]
        found = [n for n in range(len(self.names)) if self._holds_inputs(n)] or named
        if len(found) != 1:
            listed = ", ".join(repr(self.names[n][:30]) for n in (found or range(len(self.names))))
            raise UserError(
                f"{self.table.name}: which column has the inputs? Name one of {listed[:300]} "
                f"{_HOW_TO_NAME.format('input')}{'' if found else f'. {NOTATIONS}'}"
            )
        return found[0]

    def of_references(self, layout: Layout, source: int) -> list[int]:
        """Return the columns that `layout` names, or else all that plainly hold references."""
        if layout.reference_columns:
            return [self._named(name) for name in layout.reference_columns]
        others = {
            n: name
            for n, name in enumerate(self.names)
            if n != source and not (layout.has_outputs and LIKE_OUTPUTS.fullmatch(name))
        }
        found = {n: m for n, name in others.items() if (m := REFERENCE_COLUMN.fullmatch(name))}
        unknown = [n for n in others if n not in found and self._may_hold_references(n)]
        if not found and len(unknown) == 1 and not LIKE_OUTPUTS.fullmatch(others[unknown[0]]):
            return unknown
        # Taking a system's texts for references would give it a perfect score.
        firsts = {m["kind"].lower(): n for n, m in found.items() if m["number"] in ("", *"01a")}
        doubtful = [firsts[k] for k in ("output", "text") if k in firsts and len(firsts) > 1]
        if unsure := doubtful + unknown:
            beside = "stands beside the references, and " if found else ""
            raise UserError(
                f"{self.table.name}: its column {others[unsure[0]]!r} {beside}may hold references "
                "or a system's outputs. Name each column of references "
                f"{_HOW_TO_NAME.format('reference')}"
            )
        return sorted(found, key=lambda n: _rank(found[n]))

    def _may_hold_references(self, column: int) -> bool:
        name, cells = self.names[column], [row.cells[column] for row in self.body]
        is_known = _ABOUT_THE_ROW.fullmatch(name) or INPUT_COLUMN.fullmatch(name)
        return not is_known and _has_words(cells) and not self._holds_inputs(column)

    def _holds_inputs(self, column: int) -> bool:
        line, cells = next((row for row in self.body if row.cells[column]), self.body[0])
        cell = cells[column]
        if INPUT_COLUMN.fullmatch(self.names[column]):
            return bool(plan_if_any(with_list_read(cell, self.table.where(line))))
        # Under another name, a list of numbers or a reference in brackets is no plan.
        is_bracketed = isinstance(cell, str) and not is_other_notation(cell)
        if REFERENCE_COLUMN.fullmatch(self.names[column]) or (is_bracketed and " ]" not in cell):
            return False
        return bool(plan_if_any(cell))

    def _named(self, name: str) -> int:
        found = [n for n, each in enumerate(self.names) if each.lower() == name.strip().lower()]
        if len(found) != 1:
            listed = ", ".join(repr(each[:30]) for each in self.names[:10])
            raise UserError(
                f"{self.table.name}: no one column is named {name!r}. Its columns are {listed}"
            )
        return found[0]
