"""A user's own clauses: reading them, and printing the order and tree that a model gives them."""

from collections.abc import Sequence
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.structuring.config import MAX_UNITS_TO_STRUCTURE
from discourse_nlg.structuring.corpora.constituency import single_spaced
from discourse_nlg.structuring.corpora.readers import READERS, read_documents
from discourse_nlg.structuring.corpora.readers.limits import MAX_TREE_BYTES
from discourse_nlg.structuring.corpora.readers.masking import refuse_masked
from discourse_nlg.structuring.corpora.readers.plain import read_sentences
from discourse_nlg.structuring.documents import Structure, depths


def read_sets(path: Path, sentences: bool = False) -> dict[str, Sequence[str]]:
    """Return named sets of clauses: a treebank's documents, or a text's lines.

    A text is split into its `sentences` instead if that is set, or if it is all on one line.
    """
    sets: dict[str, Sequence[str]]
    if path.is_dir() or path.suffix.lower() in READERS:
        sets = {document.id: document.edus for document in read_documents(path)}
    else:
        lines = list(filter(None, map(single_spaced, read_lines(path, MAX_TREE_BYTES))))
        refuse_masked(path, path.stem, lines)
        sets = {path.stem: read_sentences(path) if sentences or len(lines) == 1 else lines}
    for name, clauses in sets.items():
        if not 1 <= len(clauses) <= MAX_UNITS_TO_STRUCTURE:
            raise UserError(
                f"{path}: {name!r} has {len(clauses):,} clauses, and a model takes from 1 to "
                f"{MAX_UNITS_TO_STRUCTURE:,}"
            )
    return sets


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
