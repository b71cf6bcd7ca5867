"""Corpus rows: a plan, a tab, and the text written from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.tables import Row, read_rows
from discourse_nlg.realisation.plans import (
    Plan,
    PlanError,
    parse_any_plan,
    parse_plan,
    parse_plan_or_facts,
)

_MARKERS = re.compile(r"\[/?text\]", re.IGNORECASE)
# A header that names both of these picks its columns. Under any other, the plan comes first.
_COLUMNS = (
    re.compile(r"(content.?)?(plan|mr|input|source)s?", re.IGNORECASE),
    re.compile(r"(text|ref|reference|target|output)s?", re.IGNORECASE),
)


@dataclass(frozen=True)
class Item:
    """A plan and the text written from it."""

    plan: Plan
    text: str | None  # Without [text] markers. None in a file of plans alone.

    def __str__(self) -> str:
        return corpus_row(str(self.plan), self.text)


def corpus_row(source: str, text: str | None) -> str:
    """Return a line of a corpus file with this `source` and, if there is one, `text`."""
    return source if text is None else f"{source}\t[text] {text} [/text]"


def bare_text(text: str) -> str:
    """A text without its [text] markers, and with single spaces."""
    return " ".join(_MARKERS.sub(" ", text).split())


def read_items(path: Path, any_labels: bool = False) -> list[Item]:
    """Return the rows of the corpus, or plans alone, at `path`, without blank lines or a header.

    The plans must be in Methodius's form, unless `any_labels`.
    """
    return list(read_numbered_items(path, any_labels=any_labels).values())


def read_numbered_items(
    path: Path, bare: bool = False, any_labels: bool = False
) -> dict[int, Item]:
    """As `read_items(path, any_labels)`, by line. With `bare`, a line may hold facts alone."""
    parse = parse_any_plan if any_labels else parse_plan_or_facts if bare else parse_plan
    items: dict[int, Item] = {}
    plans: dict[str, Plan] = {}  # Plans repeat, and parsing is most of the cost.
    for number, cells in _data_rows(path):
        where = f"{path}, line {number}"
        if len(cells) > 2:
            raise UserError(f"{where}: {len(cells)} columns; expected a plan and a text")
        if _MARKERS.search(cells[0]):
            raise UserError(f"{where}: the plan must come first, and a tab before its text")
        if cells[0] not in plans:
            try:
                plans[cells[0]] = parse(cells[0])
            except PlanError as error:
                titled = not items and "[" not in cells[0]
                hint = "; only one line, the header, may come before the plans" * titled
                raise PlanError(f"{where}: {error}{hint}") from None
        text = bare_text(cells[1]) if len(cells) == 2 else None
        if items and (text is None) != (next(iter(items.values())).text is None):
            this, first = ("no text", "one") if text is None else ("a text", "none")
            raise UserError(f"{where}: this row has {this}, but the first row has {first}")
        items[number] = Item(plans[cells[0]], text)
    if not items:
        raise UserError(f"{path}: holds no plans")
    return items


def _data_rows(path: Path) -> Iterator[Row]:
    """Each row's plan and text, without a header, an index or any other named column."""
    rows = [row for row in read_rows(path) if row.cells]
    columns: list[int] = []
    if rows and _is_header(rows[0]):
        names = rows.pop(0).cells
        named = [[i for i, n in enumerate(names) if kind.fullmatch(n)] for kind in _COLUMNS]
        columns = [found[0] for found in named] if all(len(f) == 1 for f in named) else []
    for line, cells in rows:
        if columns and not any(cells[len(names) :]):
            cells = [cells[index] for index in columns if index < len(cells)]
        filled = list(filter(None, cells))
        yield Row(line, list(dropwhile(str.isdecimal, filled)) or filled or [""])


def _is_header(row: Row) -> bool:
    short = all(len(cell.split()) <= 4 and not re.search(r"[\[\]]", cell) for cell in row.cells)
    return short or row.line == 0
