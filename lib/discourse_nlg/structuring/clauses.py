"""A user's own clauses: reading them, and printing the order and tree that a model gives them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.records import as_cell
from discourse_nlg.common.tables import TABLE_SUFFIXES, Source, path_of
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.structuring.config import MAX_UNITS_TO_STRUCTURE
from discourse_nlg.structuring.corpora.constituency import single_spaced
from discourse_nlg.structuring.corpora.readers import READERS, read_documents
from discourse_nlg.structuring.corpora.readers.limits import MAX_TREE_BYTES
from discourse_nlg.structuring.corpora.readers.masking import refuse_masked
from discourse_nlg.structuring.corpora.readers.plain import sentences_in
from discourse_nlg.structuring.documents import Structure, depths

_IN_MEMORY = "clauses"  # What a list or a data frame is called, in place of a file's name.


def read_sets(source: Source, sentences: bool = False) -> dict[str, Sequence[str]]:
    """Return named sets of clauses: a treebank's documents, or the lines of a text or a list.

    The lines of `source` are split into `sentences` instead if that is set, or if there is one.
    """
    path = path_of(source)
    where = str(path or _IN_MEMORY)
    sets: dict[str, Sequence[str]]
    if path and (path.is_dir() or path.suffix.lower() in READERS):
        sets = {document.id: document.edus for document in read_documents(path)}
    else:
        name = path.stem if path else _IN_MEMORY
        lines = _lines_at(path) if path else _lines_in(source, may_be_blank=sentences)
        units = list(filter(None, map(single_spaced, lines)))
        sets = {name: sentences_in(lines) if sentences or len(units) == 1 else units}
        refuse_masked(where, name, sets[name])
    for name, clauses in sets.items():
        if not 1 <= len(clauses) <= MAX_UNITS_TO_STRUCTURE:
            raise UserError(
                f"{where}: {name!r} has {len(clauses):,} clauses, and a model takes from 1 to "
                f"{MAX_UNITS_TO_STRUCTURE:,}"
            )
    return sets


def _lines_at(path: Path) -> list[str]:
    if path.suffix.lower() in TABLE_SUFFIXES:  # Its header and its quotes would become clauses.
        raise UserError(f"{path}: is a table; put the clauses in a .txt file, one on each line")
    return read_lines(path, MAX_TREE_BYTES)


def _lines_in(data: Any, may_be_blank: bool) -> list[str]:
    """The texts of a list, or of a data frame's one column."""
    if hasattr(data, "columns"):
        if len(data.columns) != 1:
            raise UserError(
                f"{_IN_MEMORY}: the data frame has {len(data.columns)} columns; give only the one "
                'with the clauses, as in frame["text"]'
            )
        data = data[data.columns[0]]
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise UserError(f"{_IN_MEMORY}: expected a path, a list of texts or a data frame")
    lines = []
    for row, text in enumerate(data, 1):
        # To skip a blank one would shift the numbers by which the answer names the others.
        if not (isinstance(text, str) and (text.strip() or may_be_blank)):
            raise UserError(f"{_IN_MEMORY}, row {row}: expected a clause, but found {text!r:.40}")
        lines.append(as_cell(text, f"{_IN_MEMORY}, row {row}"))
    return lines


def outline(clauses: Sequence[str], answer: Structure) -> str:
    """Return `clauses` in the order of `answer`, numbered as given and indented by their depth."""
    if answer.heads is None:
        rows = [f"{unit:>4}  {clauses[unit - 1]}" for unit in answer.order]
        return "\n".join(["unit  text", *rows])
    depth = depths(answer.heads)
    rows = [
        f"{unit:>4}  {answer.heads[unit - 1] or 'root':>4}  {'  ' * depth[unit - 1]}"
        + clauses[unit - 1]
        for unit in answer.order
    ]
    return "\n".join(["unit  head  text", *rows])
