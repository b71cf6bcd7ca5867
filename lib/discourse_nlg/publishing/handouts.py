"""Chapters as notebooks to take away: whole, or without their solutions."""

import ast
import copy
import re
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from pybtex.database import parse_file
from pybtex.richtext import Text

from discourse_nlg.common.errors import UserError
from discourse_nlg.publishing.chapters import PAGES, chapter_names, read_committed
from discourse_nlg.publishing.repository import SET_UP_TAG, set_up_cell

_GLUED = "application/papermill.record/text/plain"


def is_solution(cell: NotebookNode) -> bool:
    """Return whether `cell` holds an exercise's answer."""
    return "solution" in cell.metadata.get("tags", ())


def for_jupyter(notebook: NotebookNode) -> NotebookNode:
    """Return a copy of `notebook` that stands alone, in plain Markdown and with a set-up cell."""
    notebook = copy.deepcopy(notebook)
    glued = {
        output.metadata["scrapbook"]["name"]: ast.literal_eval(output.data[_GLUED])
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if _GLUED in output.get("data", ())
    }
    for cell in notebook.cells:
        if SET_UP_TAG in cell.metadata.get("tags", ()):
            cell.source = set_up_cell(travelling=True).source
        elif cell.cell_type == "markdown":
            cell.source = _plain_markdown(cell.source, glued)
    return notebook


def for_students(notebook: NotebookNode) -> NotebookNode:
    """Return `notebook` with no outputs, room for each answer, and each function's heading only."""
    notebook = for_jupyter(notebook)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if "injected-parameters" not in cell.metadata.get("tags", ())
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if is_solution(cell):
            cell.source = _stub(cell.source) if cell.cell_type == "code" else "*Your answer:*"
            cell.metadata["tags"] = ["answer"]
    return notebook


def write_student_notebooks(folder: Path) -> list[Path]:
    """Write the chapters with exercises to `folder`, and return the files' paths."""
    chapters = {name: read_committed(name) for name in chapter_names()}
    taught = [name for name in chapters if any(map(is_solution, chapters[name].cells))]
    texts = {
        folder / f"{number:02}-{name}.ipynb": nbformat.writes(for_students(chapters[name])) + "\n"
        for number, name in enumerate(taught, 1)
    }
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise UserError(f"{path}: differs, and may hold somebody's work; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_bytes(text.encode())
    return list(texts)


def _stub(solution: str) -> str:
    """A solution is one function, of which the student gets the signature and the docstring."""
    (function,) = ast.parse(solution).body
    assert isinstance(function, ast.FunctionDef)
    heading = solution.splitlines()[: function.body[0].end_lineno]
    return "\n".join([*heading, '    raise NotImplementedError("write your solution here")'])


def _plain_markdown(text: str, glued: dict[str, object]) -> str:
    """Jupyter shows the book's glued numbers, citations, boxes and links as raw markup."""
    text = re.sub(r"\{glue:text\}`(\w+)`", lambda match: str(glued[match[1]]), text)
    text = re.sub(r"\{cite:t\}`(\w+)`", lambda match: "{} ({})".format(*_cited(match[1])), text)
    text = re.sub(r"\{cite:p\}`(\w+)`", lambda match: "({}, {})".format(*_cited(match[1])), text)
    text = re.sub(
        r"```\{(\w+)\}\n(.*?)\n```",
        lambda match: f"> **{match[1].title()}.** " + match[2].replace("\n", "\n> "),
        text,
        flags=re.DOTALL,
    )
    return re.sub(r"\[([^\[\]]+)\]\((?!https?:)[\w./#-]+\)", r"\1", text)


@cache
def _cited(key: str) -> tuple[str, str]:
    entry = parse_file(PAGES / "references.bib").entries[key]
    names = [str(Text.from_latex(" ".join(each.last_names))) for each in entry.persons["author"]]
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al.", entry.fields["year"]
