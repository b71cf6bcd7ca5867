"""Rendering executed notebooks and Markdown pages to a static site."""

import copy
import html
import json
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import vl_convert
from nbformat import NotebookNode

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import is_disk_full
from discourse_nlg.common.interpreter import SPEED_UP
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments.storage import DEMO
from discourse_nlg.plots.style import VEGA_LITE, VEGA_LITE_VERSION
from discourse_nlg.publishing.chapters import CONTENTS, PAGES, read_committed
from discourse_nlg.publishing.course.handouts import answer_stub, for_jupyter, is_solution
from discourse_nlg.publishing.course.slides import write_slides
from discourse_nlg.publishing.installing import install_site
from discourse_nlg.publishing.interactive.explorer import write_explorer_data
from discourse_nlg.publishing.interactive.playground import write_playground
from discourse_nlg.publishing.repository import site_settings
from discourse_nlg.publishing.wheel import write_wheel
from discourse_nlg.study.store import Store


def render_site(
    executed: Mapping[str, NotebookNode],
    workspace: Path,
    site: Path,
    results: Sequence[Path] = (),
    with_test_sets: bool = False,
    pyodide: Path | None = None,
) -> Path:
    """Build `site` by way of the empty folder `workspace`, and return its front page.

    The `executed` notebooks take the place of their committed ones. The explorer shows the runs
    that ship with the book and those in the folders `results`. It has the test sets of corpora
    with no licence only if `with_test_sets`. The playgrounds take Pyodide from its
    CDN, or from the site if the folder `pyodide` has a copy.
    """
    source = shutil.copytree(PAGES, workspace / "source")
    notebooks = {path.stem: read_committed(path.stem) for path in source.glob("*.ipynb")}
    notebooks |= executed
    for name, notebook in notebooks.items():
        nbformat.write(_as_page(notebook), source / f"{name}.ipynb")
    (workspace / "_config.yml").write_text(json.dumps(site_settings()), encoding="utf-8")
    bundle = vl_convert.javascript_bundle(vl_version=VEGA_LITE_VERSION)  # type: ignore[call-arg]
    # In a function, or its one-letter names clash with those of Sphinx's scripts.
    (source / "_static" / "vega.js").write_text(f"(() => {{\n{bundle}\n}})();", encoding="utf-8")

    jupyter_book = f"{SPEED_UP}; from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", jupyter_book, "build"]
    command += [str(source), "--config", str(workspace / "_config.yml"), "--toc", str(CONTENTS)]
    command += ["--path-output", str(workspace), "--warningiserror", "--keep-going", "--quiet"]
    pages = workspace / "_build" / "html"
    pages.mkdir(parents=True)
    with ThreadPoolExecutor() as pool:  # Sphinx keeps only one core busy.
        sphinx = pool.submit(subprocess.run, command, capture_output=True, text=True)
        stores = [Store(folder) for folder in (STORED_RESULTS, DEMO.root, *results)]
        write_explorer_data(stores, pages / "explorer-data", with_test_sets)
        write_playground(pages / "playground", pyodide)
        write_slides(notebooks, pages / "slides")
        write_wheel(pages)
    built = sphinx.result()
    if built.returncode and is_disk_full(built.stderr):
        raise UserError(f"{workspace.parent}: the disk is full, so the site was not built")
    if built.returncode:
        problems = built.stderr.partition("Traceback")[0].strip() or built.stderr
        raise UserError(f"the site did not build cleanly:\n{problems}")

    for name, notebook in notebooks.items():
        nbformat.write(for_jupyter(notebook), pages / "_sources" / f"{name}.ipynb")
    install_site(pages, site)
    return site / "index.html"


def headline_picture(notebook: NotebookNode) -> str:
    """Return the chart tagged "headline" in `notebook` as SVG, for the README."""
    (cell,) = (cell for cell in notebook.cells if "headline" in cell.metadata.get("tags", ()))
    spec = json.dumps(cell.outputs[-1].data[VEGA_LITE])
    return vl_convert.vegalite_to_svg(spec, vl_version=VEGA_LITE_VERSION)


def _as_page(notebook: NotebookNode) -> NotebookNode:
    """With solutions and checks folded, and charts left for `_static/charts.js` to draw."""
    notebook = copy.deepcopy(notebook)
    _join_folded_code(notebook)
    _fold_parameters(notebook)
    for cell in filter(is_solution, notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = f":::{{dropdown}} Solution\n{cell.source}\n:::"
        else:
            stub, code = (
                f"```python\n{each}\n```" for each in (answer_stub(cell.source), cell.source)
            )
            cell.source = f"{stub}\n\n:::{{dropdown}} Solution\n{code}\n:::"
            cell.cell_type = "markdown"
            del cell["outputs"], cell["execution_count"]
    for cell in notebook.cells:
        if "check" in cell.metadata.get("tags", ()):  # Its hints give much of the answer away.
            cell.metadata["tags"].append("hide-cell")
            cell.metadata["mystnb"] = _prompts("the check")
        elif "scores" in cell.metadata.get("tags", ()):
            cell.metadata["mystnb"] = _prompts("the scores")
        elif "helpers" in cell.metadata.get("tags", ()):
            cell.metadata["mystnb"] = {"code_prompt_show": "Show how this chapter draws it"}
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        if spec := output.get("data", {}).get(VEGA_LITE):
            element = f'<div class="chart" data-spec="{html.escape(json.dumps(spec))}"></div>'
            output.data = {"text/html": element}
    return notebook


def _prompts(contents: str) -> dict[str, str]:
    return {"code_prompt_show": f"Show {contents}", "code_prompt_hide": f"Hide {contents}"}


def _join_folded_code(notebook: NotebookNode) -> None:
    """Folded code with no output joins the folded cell after it, so that one link opens both."""
    for index in reversed(range(1, len(notebook.cells))):
        first, second = notebook.cells[index - 1 : index + 1]
        if _is_folded(first) and not first.outputs and _is_folded(second):
            second.source = f"{first.source}\n\n\n{second.source}"
            del notebook.cells[index - 1]


def _is_folded(cell: NotebookNode) -> bool:
    return bool({"hide-input", "hide-cell"} & set(cell.metadata.get("tags", ())))


def _fold_parameters(notebook: NotebookNode) -> None:
    """The parameters that were declared, and then those that were set, become one folded cell."""
    for index, cell in reversed(list(enumerate(notebook.cells))):
        tags = cell.metadata.get("tags", [])
        if "injected-parameters" in tags:
            given = notebook.cells.pop(index).source.partition("\n")[2]
            notebook.cells[index - 1].source += f"\n\n# This page was built with:\n{given}"
        elif "parameters" in tags:
            tags.append("hide-input")
            cell.metadata["mystnb"] = {"code_prompt_show": "Show this chapter's parameters"}
