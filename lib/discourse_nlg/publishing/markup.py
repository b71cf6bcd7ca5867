"""The book's markup as plain Jupyter shows it, which is the form that is committed."""

import ast
import copy
import re
from collections.abc import Callable
from functools import cache

import nbformat
from IPython.display import Markdown
from nbformat import NotebookNode
from pybtex.database import parse_file
from pybtex.richtext import Text

from discourse_nlg.common.locations import PROJECT_ROOT

_GLUED = "application/papermill.record/text/plain"
_BOOK_SOURCE = "book_source"  # In a cell's metadata: its text as the site takes it.
_INJECTED = "injected-parameters"
_PROSE = 'from discourse_nlg.publishing import prose\n\nprose(r"""\n{}\n""")'


def glued_values(notebook: NotebookNode) -> dict[str, str]:
    """Return, by name, the values that the executed `notebook` glued for its prose."""
    return {
        output.metadata["scrapbook"]["name"]: str(ast.literal_eval(output.data[_GLUED]))
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if _GLUED in output.get("data", ())
    }


def with_numbers(text: str, glued: Callable[[str], str]) -> str:
    """Return `text` with each number that it cites written out by `glued`, from its name."""
    return re.sub(r"\{glue:text\}`(\w+)`", lambda match: glued(match[1]), text)


def plain_markdown(text: str, glued: Callable[[str], str]) -> str:
    """Return `text` without the roles, citations, boxes and links that only the site knows."""
    text = with_numbers(text, glued)
    text = re.sub(r"\{cite:t\}`(\w+)`", lambda match: "{} ({})".format(*_cited(match[1])), text)
    text = re.sub(r"\{cite:p\}`(\w+)`", lambda match: "({}, {})".format(*_cited(match[1])), text)
    text = re.sub(
        r"```\{(\w+)\}\n(.*?)\n```",
        lambda match: f"> **{match[1].title()}.** " + match[2].replace("\n", "\n> "),
        text,
        flags=re.DOTALL,
    )
    return re.sub(r"\[([^\[\]]+)\]\((?!https?:)[\w./#-]+\)", r"\1", text)


def without_injected_parameters(notebook: NotebookNode) -> NotebookNode:
    """Return a copy of `notebook` without papermill's cell, which would undo a reader's changes.

    The cell before keeps it in its metadata, since the site says what a page was built with.
    """
    notebook = copy.deepcopy(notebook)
    for index, cell in reversed(list(enumerate(notebook.cells))):
        if _INJECTED in cell.metadata.get("tags", ()):
            notebook.cells[index - 1].metadata[_INJECTED] = notebook.cells.pop(index)
    return notebook


def runnable_form(notebook: NotebookNode) -> NotebookNode:
    """Return the executed `notebook` as Colab, Binder and plain papermill should open it.

    Prose that cites a computed number becomes a folded code cell, so that it follows a new run.
    """
    notebook, glued = without_injected_parameters(notebook), glued_values(notebook)
    count = 1
    for cell in notebook.cells:
        source, count = cell.source, cell.get("execution_count") or count
        if cell.cell_type != "markdown":
            continue
        cell.source = plain_markdown(source, glued.__getitem__)
        if cell.source != source:
            cell.metadata[_BOOK_SOURCE] = source
        if "{glue:text}" in source:
            forms = {"text/markdown": cell.source, "text/plain": repr(Markdown(""))}
            shown = nbformat.v4.new_output("display_data", forms)
            # nbval refuses an output in a cell that has no count.
            cell.update(cell_type="code", execution_count=count, outputs=[shown])
            cell.source = _PROSE.format(plain_markdown(source, "<<{}>>".format))
            cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    return notebook


def book_form(notebook: NotebookNode) -> NotebookNode:
    """Return `notebook` as it was before `runnable_form`."""
    for index, cell in reversed(list(enumerate(notebook.cells))):
        if injected := cell.metadata.pop(_INJECTED, None):
            notebook.cells.insert(index + 1, injected)
        if source := cell.metadata.get(_BOOK_SOURCE):
            tags = {"tags": cell.metadata["tags"]} if "tags" in cell.metadata else {}
            notebook.cells[index] = nbformat.v4.new_markdown_cell(source, id=cell.id, metadata=tags)
    return notebook


@cache
def _cited(key: str) -> tuple[str, str]:
    entry = parse_file(PROJECT_ROOT / "book" / "references.bib").entries[key]
    names = [str(Text.from_latex(" ".join(each.last_names))) for each in entry.persons["author"]]
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al.", entry.fields["year"]
