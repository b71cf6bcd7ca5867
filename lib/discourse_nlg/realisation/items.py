"""Corpus rows: a plan, a tab, and the text written from it."""

import re
from dataclasses import dataclass
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.plans import Plan, PlanError, parse_plan, parse_plan_or_facts

_MARKERS = re.compile(r"\[/?text\]", re.IGNORECASE)
_HEADER = re.compile(r"(content.?)?(plan|mr|input|source)s?", re.IGNORECASE)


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


def read_items(path: Path) -> list[Item]:
    """Return the rows of the corpus, or plans alone, at `path`, without blank lines or a header."""
    return list(read_numbered_items(path).values())


def read_numbered_items(path: Path, bare: bool = False) -> dict[int, Item]:
    """As `read_items(path)`, by line number. With `bare`, a line may hold facts with no plan."""
    parse = parse_plan_or_facts if bare else parse_plan
    items: dict[int, Item] = {}
    plans: dict[str, Plan] = {}  # Plans repeat, and parsing is most of the cost.
    for number, line in enumerate(read_lines(path), 1):
        cells = _cells(line)
        if not cells or (not items and _HEADER.fullmatch(cells[0])):
            continue
        where = f"{path}, line {number}"
        if len(cells) > 2:
            raise UserError(f"{where}: {len(cells)} columns; expected a plan, a tab and a text")
        if _MARKERS.search(cells[0]):
            raise UserError(f"{where}: the plan must come first, and a tab before its text")
        if cells[0] not in plans:
            try:
                plans[cells[0]] = parse(cells[0])
            except PlanError as error:
                raise PlanError(f"{where}: {error}") from None
        text = bare_text(cells[1]) if len(cells) == 2 else None
        if items and (text is None) != (next(iter(items.values())).text is None):
            this, first = ("no text", "one") if text is None else ("a text", "none")
            raise UserError(f"{where}: this row has {this}, but the first row has {first}")
        items[number] = Item(plans[cells[0]], text)
    if not items:
        raise UserError(f"{path}: holds no plans")
    return items


def _cells(line: str) -> list[str]:
    cells = [_unquoted(cell.strip()) for cell in line.split("\t")]
    return [cell for cell in cells if cell]


def _unquoted(cell: str) -> str:
    """A cell without the quotes in which a spreadsheet wraps it."""
    wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"'
    if wrapped and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"').strip()
    return cell
