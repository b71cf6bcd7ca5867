"""Chapters: jupytext scripts, executed by papermill into notebooks."""

import logging
import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import jupytext
import nbformat
import papermill
from nbformat import NotebookNode

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import is_disk_full, write_files
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.publishing.kernels import kernel_manager
from discourse_nlg.publishing.markup import book_form
from discourse_nlg.publishing.parameters import assigned_names
from discourse_nlg.publishing.repository import set_up_cell

SCRIPTS = PROJECT_ROOT / "notebooks"
PAGES = PROJECT_ROOT / "book"
CONTENTS = PROJECT_ROOT / "_toc.yml"

# papermill needs both.
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3", "file_extension": ".py"},
}
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def chapter_names(wanted: Sequence[str] = ()) -> list[str]:
    """Return the `wanted` chapters, or all of them, in the book's order."""
    listed = re.findall(r"(?:root|file): (\S+)", CONTENTS.read_text(encoding="utf-8"))
    known = [name for name in listed if (SCRIPTS / f"{name}.py").exists()]
    stems = [Path(name).stem for name in wanted]
    for stem in stems:
        if stem not in known:
            raise UserError(f"unknown chapter {stem!r}. Known: {', '.join(known)}")
    return [name for name in known if name in stems or not stems]


def read_script(name: str) -> NotebookNode:
    """Return the script of the chapter `name` as a notebook, with its set-up cell."""
    notebook = jupytext.read(SCRIPTS / f"{name}.py", fmt="py:percent")
    notebook.metadata = nbformat.from_dict(_METADATA)
    notebook.cells.insert(1, set_up_cell())
    return notebook


def read_committed(name: str) -> NotebookNode:
    """Return the executed notebook of the chapter `name`, from its committed file."""
    return book_form(nbformat.read(PAGES / f"{name}.ipynb", 4))


def declared_parameters(notebook: NotebookNode) -> list[str]:
    """Return the names that the parameters cell of `notebook` assigns."""
    cells = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    return [name for cell in cells for name in assigned_names(cell.source)]


def trains_models(notebook: NotebookNode) -> bool:
    """Return whether the chapter `notebook` makes runs from a corpus, and not only reads them."""
    return {"corpus", "results"} <= set(declared_parameters(notebook))


def execute(
    name: str,
    notebook: NotebookNode,
    parameters: Mapping[str, object],
    failures: Path,
    threads: int | None = None,
) -> NotebookNode:
    """Run a chapter with those `parameters` that it declares. A crash is saved in `failures`."""
    declared = declared_parameters(notebook)
    logging.getLogger("papermill").setLevel(logging.ERROR)  # It would echo standard error again.
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder) / "source.ipynb", Path(folder) / "output.ipynb"
        nbformat.write(notebook, source)
        try:
            executed = papermill.execute_notebook(
                source,
                output,
                {key: value for key, value in parameters.items() if key in declared},
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=sys.stderr,
                kernel_manager_class=kernel_manager(name, Path(folder), threads),
                shutdown_kernel="immediate",
            )
        except papermill.PapermillExecutionError as error:
            mistake = error.ename in (UserError.__name__, *_subclass_names(UserError))
            if mistake or is_disk_full(error.evalue):
                raise UserError(f"chapter {name}: {error.evalue}") from None
            failures.mkdir(parents=True, exist_ok=True)
            write_files({failures / f"{name}.ipynb": output.read_bytes()})
            raise UserError(
                f"chapter {name} failed in cell {error.exec_count}: {error.ename}: "
                f"{_TERMINAL_COLOUR.sub('', error.evalue)}\n"
                f"The traceback is in {failures / name}.ipynb"
            ) from None
    return _tidied(executed)


def _subclass_names(kind: type[Exception]) -> list[str]:
    return [name for sub in kind.__subclasses__() for name in (sub.__name__, *_subclass_names(sub))]


def _tidied(notebook: NotebookNode) -> NotebookNode:
    """Without what differs from one execution to the next: times, paths and ids."""
    notebook.metadata = nbformat.from_dict(_METADATA)
    for number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{number}"
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
    return notebook
