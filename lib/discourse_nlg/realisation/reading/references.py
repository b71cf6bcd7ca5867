"""References in parallel files, each with a line for every input."""

from collections.abc import Sequence
from dataclasses import replace

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.records import as_cell, records_in
from discourse_nlg.common.tables import TABLE_SUFFIXES, Source, path_of
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.items import Item, with_references
from discourse_nlg.realisation.plans import Plan


def with_parallel_references(items: Sequence[Item] | None, sources: Sequence[Source]) -> list[Item]:
    """Return `items` with a further reference from each of `sources`. A blank line is none.

    Without `items`, the rows have references and an empty plan.
    """
    streams = [_lines(source, number) for number, source in enumerate(sources, 1)]
    written = [
        max((n for n, line in enumerate(lines, 1) if line), default=0) for _, lines in streams
    ]
    if not any(written):
        raise UserError(f"{streams[0][0]}: holds no references")
    items = items or [Item(Plan(()), None)] * max(written)
    for (name, lines), last in zip(streams, written, strict=True):
        if not last <= len(items) <= len(lines):
            raise UserError(
                f"{name}: has {len(lines)} lines for {len(items)} inputs. Each file of references "
                "needs a line for every input, which is blank where it has none"
            )
    return [
        with_references(replace(item, entry=n + 1), [*item.texts, *(s[n] for _, s in streams)])
        for n, item in enumerate(items)
    ]


def _lines(source: Source, number: int) -> tuple[str, list[str]]:
    path = path_of(source)
    name = str(path or f"references {number}")
    if path and path.suffix.lower() in TABLE_SUFFIXES:
        raise UserError(f"{name}: parallel references are plain lines. Give a table as the corpus")
    lines = [
        as_cell(line, name) for line in (read_lines(path) if path else records_in(source, name))
    ]
    for place, line in enumerate(lines, 1):
        if not isinstance(line, str) or "\t" in line:
            raise UserError(f"{name}, line {place}: expected one reference, and found several")
    return name, lines
