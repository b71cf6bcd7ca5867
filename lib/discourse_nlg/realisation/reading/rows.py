"""Corpus rows: a plan, a tab, and the text or texts written from it."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import Row, read_rows
from discourse_nlg.realisation.items import MARKERS, Item, bare_text
from discourse_nlg.realisation.plans import BareFacts, Fact, Plan
from discourse_nlg.realisation.reading.brackets import PlanError, parse_plan, parse_plan_or_facts
from discourse_nlg.realisation.reading.notations import is_other_notation, parse_any_notation
from discourse_nlg.realisation.reading.webnlg import Entry, is_xml, read_entries

# A header that names a plan and references picks its columns. Under any other, the plan is first.
PLAN_COLUMN = re.compile(
    r"(content.?)?(plan|mr|input|source|meaning.representation)s?", re.IGNORECASE
)
REFERENCE_COLUMN = re.compile(
    r"(?P<kind>text|output|target|((human|gold|alt|other|first|second|third)[ _-])?ref(erence)?)"
    r"s?[ _.-]?(?P<number>\d*|[a-z]|one|two|three)"
    r"( \d+)?",  # Which text it is, of a list in JSON Lines.
    re.IGNORECASE,
)
_SWALLOWED_ROW = re.compile(r"\n[\d,; ]*\[.*\] *[,;]")  # A plan and a separator inside a CSV cell.


def entry_item(entry: Entry) -> Item:
    """Return a WebNLG `entry` as a row."""
    return Item(entry.facts, next(iter(entry.texts), None), entry.texts[1:], entry.plans)


def has_other_notation(path: Path) -> bool:
    """Return whether the rows at `path` are in E2E's notation or WebNLG's, and not in brackets."""
    if is_xml(path):
        return True
    # Past the first row, so that a title is reported as such.
    return any(is_other_notation(cells[0]) for _, cells in islice(_data_rows(path), 5))


def read_items(path: Path, any_labels: bool = False) -> list[Item]:
    """Return the rows of the corpus, or plans alone, at `path`, without blank lines or a header.

    The plans must be in Methodius's form, unless `any_labels`.
    """
    return list(read_numbered_items(path, any_labels=any_labels).values())


def read_numbered_items(
    path: Path, bare: bool = False, any_labels: bool = False
) -> dict[int, Item]:
    """As `read_items(path, any_labels)`, by line. With `bare`, a line may hold facts alone."""
    if any_labels and is_xml(path):
        return _xml_items(path, needs_texts=not bare)
    parse = parse_plan_or_facts if bare else parse_plan
    if any_labels:
        parse = _any_plan_or_facts if bare else parse_any_notation
    items: dict[int, Item] = {}
    plans: dict[str, Plan] = {}  # Plans repeat, and parsing is most of the cost.
    for number, cells in _data_rows(path):
        where = f"{path}, line {number}"
        if any(map(_SWALLOWED_ROW.search, cells[1:])):
            raise UserError(f"{where}: a quote opens here, and takes in the rows below; close it")
        if MARKERS.search(cells[0]):
            raise UserError(f"{where}: the plan must come first, and a tab before its text")
        if cells[0] not in plans:
            try:
                plans[cells[0]] = parse(cells[0])
            except PlanError as error:
                titled = not items and "[" not in cells[0]
                hint = "; only one line, the header, may come before the plans" if titled else ""
                raise PlanError(f"{where}: {error}{hint}") from None
        text, *others = dict.fromkeys(map(bare_text, cells[1:])) or [None]
        if items and (text is None) != (next(iter(items.values())).text is None):
            this, first = ("no text", "one") if text is None else ("a text", "none")
            raise UserError(f"{where}: this row has {this}, but the first row has {first}")
        items[number] = Item(plans[cells[0]], text, tuple(filter(None, others)))
    if not items:
        raise UserError(f"{path}: holds no plans")
    return items


def _any_plan_or_facts(text: str) -> Plan:
    plan = parse_any_notation(text)
    is_bare = all(isinstance(node, Fact) for node in plan.children)
    return BareFacts(plan.children) if is_bare and "[__content_plan" not in text.lower() else plan


def _xml_items(path: Path, needs_texts: bool) -> dict[int, Item]:
    items = dict(enumerate(map(entry_item, read_entries(path)), 1))
    empty = [number for number, item in items.items() if item.text is None]
    if not needs_texts or len(empty) in (0, len(items)):
        return items
    notice(
        f"{path}: leaving out {len(empty)} entries with no text, the first being number {empty[0]}"
    )
    return {number: item for number, item in items.items() if item.text is not None}


def _data_rows(path: Path) -> Iterator[Row]:
    """Each row's plan and texts, without a header, an index or any other named column."""
    rows = [row for row in read_rows(path, list_keys=REFERENCE_COLUMN) if row.cells]
    names = rows.pop(0).cells if rows and _is_header(rows[0]) else []
    columns = _named_columns(names, path)
    for line, cells in rows:
        is_named = bool(columns) and not any(cells[len(names) :])
        if is_named:
            cells = [cells[index] for index in columns if index < len(cells)]
        filled = list(filter(None, cells))
        kept = list(dropwhile(str.isdecimal, filled)) or filled or [""]
        if not (is_named or all(map(MARKERS.match, kept[2:]))):
            raise UserError(
                f"{path}, line {line}: {len(kept)} columns; expected a plan and a text, or a "
                "header that names the columns, as in plan, ref1, ref2"
            )
        yield Row(line, kept)


def _named_columns(names: list[str], path: Path) -> list[int]:
    """The column of plans and those of references, or nothing if `names` does not give both."""
    plans = [index for index, name in enumerate(names) if PLAN_COLUMN.fullmatch(name)]
    found = {
        i: match for i, name in enumerate(names) if (match := REFERENCE_COLUMN.fullmatch(name))
    }
    firsts = {m["kind"].lower(): m[0] for m in found.values() if m["number"] in ("", "0", "1", "a")}
    # Taking a system's texts for references would give it a perfect score.
    if len(firsts) > 1 and (doubtful := firsts.get("output") or firsts.get("text")):
        raise UserError(
            f"{path}: its column {doubtful!r} stands beside the references, and may hold a "
            "system's outputs; remove it, or name it as another reference, such as ref2"
        )
    references = sorted(found, key=lambda index: _rank(found[index]))
    return [*plans, *references] if len(plans) == 1 and found else []


def _rank(column: re.Match[str]) -> tuple[bool, str]:
    """`ref` comes before `ref2`, and that before `alt_ref`."""
    return not column["kind"].isalpha(), column["number"].lower().zfill(9)


def _is_header(row: Row) -> bool:
    short = all(len(cell.split()) <= 4 and not re.search(r"[\[\]|]", cell) for cell in row.cells)
    return short or row.line == 0
