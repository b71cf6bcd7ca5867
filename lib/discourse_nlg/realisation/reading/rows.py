"""A file, list or data frame of inputs, with or without their references."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.records import Cell
from discourse_nlg.common.tables import Source, Table, path_of, read_table
from discourse_nlg.realisation.description import MUSEUM, TRIPLES, Description
from discourse_nlg.realisation.items import MARKERS, Item, with_references
from discourse_nlg.realisation.plans import BareFacts, Fact, Plan
from discourse_nlg.realisation.reading.brackets import PlanError, parse_plan, parse_plan_or_facts
from discourse_nlg.realisation.reading.columns import REFERENCE_COLUMN, InputRow, Layout, input_rows
from discourse_nlg.realisation.reading.notations import check_size, is_other_notation, plan_in
from discourse_nlg.realisation.reading.webnlg import entries_in, xml_files

AS_IT_IS = Layout()
_FIRST_LINE = (
    ". Only a header, such as input, may come first. To score against references alone, give "
    "`none` as the corpus and the files with --references"
)
_SWALLOWED_ROW = re.compile(r"\n[\d,; ]*\[.*\] *[,;]")  # A plan and a separator inside a CSV cell.


@dataclass(frozen=True)
class Inputs:
    """The rows of a source."""

    table: Table  # For messages.
    by_line: dict[int, Item]
    description: Description
    has_triples: bool  # As triples, and not as facts in brackets.

    @property
    def items(self) -> list[Item]:
        """Its rows, in order."""
        return list(self.by_line.values())


def read_items(path: Path, any_labels: bool = False) -> list[Item]:
    """Return the rows of the corpus, or plans alone, at `path`, without blank lines or a header.

    The plans must be in Methodius's form, unless `any_labels`.
    """
    return read_inputs(path, Description() if any_labels else MUSEUM).items


def read_inputs(
    source: Source,
    description: Description | None = None,
    layout: Layout = AS_IT_IS,
    to_write: bool = False,
) -> Inputs:
    """Return the rows of `source`, which is from a corpus with this `description`.

    With none, brackets are taken for a museum's plans. Rows that a system is `to_write` need no
    references, and may be bare facts in brackets.
    """
    path = path_of(source)
    if path and (files := xml_files(path)):
        if description and description.about_exhibits:
            raise UserError(f"{path}: holds triples, where a museum's plans are expected")
        items = entries_in(files, layout.language, with_texts=not to_write)
        table = Table(str(path), [], unit="entry")
        return Inputs(table, dict(enumerate(items, 1)), description or TRIPLES, has_triples=True)
    table = read_table(source, "the inputs")
    if layout.language:
        raise UserError(f"{table.name}: is not WebNLG's XML, so a language cannot be chosen in it")
    if not (rows := list(input_rows(table, layout, with_references=not to_write))):
        raise UserError(f"{table.name}: holds no plans")
    is_museum = description.about_exhibits if description else not is_other_notation(rows[0].input)
    by_line = dict(_items(rows, _parser(is_museum, to_write), table, to_write))
    has_triples = is_other_notation(rows[0].input) and isinstance(
        by_line[rows[0].line].plan, BareFacts
    )
    usual = MUSEUM if is_museum else TRIPLES if has_triples else Description()
    return Inputs(table, by_line, description or usual, has_triples)


def _parser(is_museum: bool, may_be_bare: bool) -> Callable[[Cell], Plan]:
    def parsed(cell: Cell) -> Plan:
        if (
            is_museum
            and isinstance(cell, str)
            and cell.startswith("[")
            and not is_other_notation(cell)
        ):
            plan = parse_plan_or_facts(cell) if may_be_bare else parse_plan(cell)
        else:
            plan = plan_in(cell)
            if is_museum:
                raise PlanError("has triples or attributes, where a museum's plan is expected")
            is_bare = all(isinstance(node, Fact) for node in plan.children)
            if may_be_bare and is_bare and "[__content_plan" not in str(cell).lower():
                plan = BareFacts(plan.children)
        if isinstance(plan, BareFacts):
            check_size(len(plan.facts))
        return plan

    parsed_once = cache(parsed)  # Plans repeat, and parsing is most of the cost.
    return lambda cell: parsed_once(cell) if isinstance(cell, str) else parsed(cell)


def _items(
    rows: list[InputRow], parse: Callable[[Cell], Plan], table: Table, to_write: bool
) -> Iterator[tuple[int, Item]]:
    # Where a row can hold several references, it has all of its own, and shares none.
    are_entries = any(row.references[1:] or list in map(type, row.references) for row in rows)
    first = None
    for number, (line, given, cells, category) in enumerate(rows, 1):
        where = table.where(line)
        texts = [text for cell in cells for text in _references(cell, where)]
        if table.separator and any(map(_SWALLOWED_ROW.search, texts)):
            raise UserError(f"{where}: a quote opens here, and takes in the rows below; close it")
        if isinstance(given, str) and MARKERS.search(given):
            raise UserError(f"{where}: the plan must come first, and a tab before its text")
        try:
            plan = parse(given)
        except PlanError as error:
            is_first = number == 1 and not re.search(r"[\[|]", str(given))
            raise PlanError(f"{where}: {error}{_FIRST_LINE if is_first else ''}") from None
        item = with_references(Item(plan, None, category=category), texts)
        first = first or item
        if not to_write and (item.text is None) != (first.text is None):
            this, other = ("no text", "one") if item.text is None else ("a text", "none")
            raise UserError(f"{where}: this row has {this}, but the first row has {other}")
        yield line, replace(item, entry=number) if are_entries else item


def _references(cell: Cell, where: str) -> Iterator[str]:
    """A cell's text, those of its list, or those that its object has under a name such as text."""
    if isinstance(cell, str):
        yield cell
        return
    if isinstance(cell, dict):
        cell = [value for key, value in cell.items() if REFERENCE_COLUMN.fullmatch(key)]
        if len(cell) != 1:
            raise UserError(f"{where}: a reference must be a text, or an object with one text")
    for each in cell:
        yield from _references(each, where)
