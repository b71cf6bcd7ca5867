"""Chapters as notebooks to take away: whole, or without their solutions."""

import ast
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files
from discourse_nlg.publishing.chapters import chapter_names, read_committed
from discourse_nlg.publishing.markup import (
    glued_values,
    plain_markdown,
    without_injected_parameters,
)
from discourse_nlg.publishing.repository import SET_UP_TAG, set_up_cell
from discourse_nlg.publishing.wheel import write_wheel

# The links to other pages are gone from such a copy, but the prose still names them.
_PART_OF_A_BOOK = (
    "\n\n*This is one chapter of the book Discourse Structure in Neural Text Generation. The "
    "scoreboard, the explorer, the glossary and the reference are other pages of that book.*"
)


def is_solution(cell: NotebookNode) -> bool:
    """Return whether `cell` holds an exercise's answer."""
    return "solution" in cell.metadata.get("tags", ())


def for_jupyter(notebook: NotebookNode) -> NotebookNode:
    """Return a copy of `notebook` that stands alone, in plain Markdown and with a set-up cell."""
    notebook = without_injected_parameters(notebook)
    glued = glued_values(notebook)
    for cell in notebook.cells:
        if SET_UP_TAG in cell.metadata.get("tags", ()):
            cell.source = set_up_cell(travelling=True).source
        elif cell.cell_type == "markdown":
            cell.source = plain_markdown(cell.source, glued.__getitem__)
    if title := next((cell for cell in notebook.cells if cell.cell_type == "markdown"), None):
        title.source += _PART_OF_A_BOOK
    return notebook


def for_students(notebook: NotebookNode) -> NotebookNode:
    """Return `notebook` with no outputs, room for each answer, and each function's heading only."""
    notebook = for_jupyter(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if is_solution(cell):
            cell.source = answer_stub(cell.source) if cell.cell_type == "code" else "*Your answer:*"
            cell.metadata["tags"] = ["answer"]
    return notebook


def write_student_notebooks(folder: Path) -> list[Path]:
    """Write the chapters with exercises beside the package's wheel, and return their paths."""
    chapters = {name: read_committed(name) for name in chapter_names()}
    taught = [name for name in chapters if any(map(is_solution, chapters[name].cells))]
    texts = {
        folder / f"{number:02}-{name}.ipynb": nbformat.writes(for_students(chapters[name])) + "\n"
        for number, name in enumerate(taught, 1)
    }
    write_new_files(texts)
    write_wheel(folder, with_chapters=False)
    return list(texts)


def write_new_files(texts: Mapping[Path, str]) -> None:
    """Write `texts`, unless one of their files exists and differs."""
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise UserError(f"{path}: differs, and may hold somebody's work; choose another folder")
    for path in texts:
        path.parent.mkdir(parents=True, exist_ok=True)
    write_files(texts)


def answer_stub(solution: str) -> str:
    """Return what a student is given of a `solution`: its function's signature and docstring."""
    (function,) = ast.parse(solution).body
    assert isinstance(function, ast.FunctionDef)
    heading = solution.splitlines()[: function.body[0].end_lineno]
    return "\n".join([*heading, '    raise NotImplementedError("write your solution here")'])
