"""Rendering executed notebooks and Markdown pages to a static site."""

import html
import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import altair as alt
import nbformat
import vl_convert
from nbformat import NotebookNode

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.publishing.chapters import CONTENTS, PAGES
from discourse_nlg.publishing.charts import VEGA_LITE

# Sphinx leaves this in every site, so a folder that has it is ours to replace.
_SITE_MARK = ".buildinfo"


def check_replaceable(site: Path) -> None:
    if site.exists() and any(site.iterdir()) and not (site / _SITE_MARK).exists():
        raise UserError(f"{site}: holds files that are not a built book; choose another --out")


def render_site(executed: Mapping[str, NotebookNode], workspace: Path, site: Path) -> Path:
    """Build ``site``, with these notebooks in place of their committed ones."""
    source = shutil.copytree(PAGES, workspace / "source")
    committed = {path.stem: nbformat.read(path, 4) for path in source.glob("*.ipynb")}
    for name, notebook in (committed | dict(executed)).items():
        nbformat.write(_with_local_charts(notebook), source / f"{name}.ipynb")
    version = ".".join(alt.VEGALITE_VERSION.split(".")[:2])
    bundle = vl_convert.javascript_bundle(vl_version=version)  # type: ignore[call-arg]
    # In a function, or its one-letter names clash with those of Sphinx's scripts.
    (source / "_static" / "vega.js").write_text(f"(() => {{\n{bundle}\n}})();", encoding="utf-8")

    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [str(source), "--config", str(PROJECT_ROOT / "_config.yml"), "--toc", str(CONTENTS)]
    command += ["--path-output", str(workspace), "--warningiserror", "--keep-going", "--quiet"]
    built = subprocess.run(command, capture_output=True, text=True)
    if built.returncode:
        problems = built.stderr.partition("Traceback")[0].strip() or built.stderr
        raise UserError(f"the site did not build cleanly:\n{problems}")

    pages = workspace / "_build" / "html"
    # The notebooks on offer for download should draw their charts in Jupyter.
    for name, notebook in (committed | dict(executed)).items():
        nbformat.write(notebook, pages / "_sources" / f"{name}.ipynb")
    shutil.rmtree(site, ignore_errors=True)
    pages.rename(site)
    return site / "index.html"


def _with_local_charts(notebook: NotebookNode) -> NotebookNode:
    """Each chart as an element for ``_static/charts.js`` to draw, with no script from a CDN."""
    notebook = nbformat.from_dict(json.loads(json.dumps(notebook)))
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        if spec := output.get("data", {}).get(VEGA_LITE):
            element = f'<div class="chart" data-spec="{html.escape(json.dumps(spec))}"></div>'
            output.data = {"text/html": element}
    return notebook
