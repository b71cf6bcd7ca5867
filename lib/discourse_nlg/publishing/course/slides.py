"""Each class's slides: Markdown in `book/slides`, with the chapters' own figures and numbers."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import vl_convert
from nbformat import NotebookNode

from discourse_nlg.common.errors import UserError
from discourse_nlg.plots.style import VEGA_LITE, VEGA_LITE_VERSION
from discourse_nlg.publishing.chapters import PAGES
from discourse_nlg.publishing.markup import glued_values, with_numbers

#: As in `![](audit: Faults by)`: a chapter, and the start of one of its charts' descriptions.
_FIGURE = re.compile(r"!\[\]\((\w+): (.+)\)")
_SETTINGS = {
    "extensions": ["myst_parser", "sphinx_revealjs"],
    "myst_enable_extensions": ["dollarmath"],
    "mathjax_path": "../../_static/mathjax/tex-chtml.js",  # The site's own copy.
    "project": "Slides",
    "revealjs_style_theme": "white",
    "revealjs_static_path": [str(PAGES / "slides" / "_static")],
    "root_doc": "class-1",
    "revealjs_css_files": ["slides.css"],
    "revealjs_script_conf": {"hash": True, "slideNumber": "c", "width": 1100},
    "revealjs_script_plugins": [{"name": "RevealNotes", "src": "revealjs/plugin/notes/notes.js"}],
    "suppress_warnings": ["toc.not_included"],
}


def write_slides(notebooks: Mapping[str, NotebookNode], folder: Path) -> None:
    """Build the slides in `folder`, from the executed chapters `notebooks`, by name."""
    glued = {name: text for each in notebooks.values() for name, text in glued_values(each).items()}
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch)

        def figure(match: re.Match[str]) -> str:
            spec = _chart(notebooks[match[1]], match[2])
            if spec is None:  # A page of results has no chart for runs that were not made.
                return f"*This build has no chart “{match[2]}”.*"
            picture = source / f"{match[1]}-{'-'.join(re.findall('[a-z]+', match[2].lower()))}.svg"
            svg = vl_convert.vegalite_to_svg(json.dumps(spec), vl_version=VEGA_LITE_VERSION)
            picture.write_text(svg, encoding="utf-8")
            return f"![{re.sub(r'[^A-Za-z0-9 ,.:τ-]', ' ', spec['description'])}]({picture.name})"

        for path in (PAGES / "slides").glob("*.md"):
            text = with_numbers(path.read_text("utf-8"), glued.__getitem__)
            (source / path.name).write_text(_FIGURE.sub(figure, text), encoding="utf-8")
        (source / "conf.py").write_text(f"globals().update({_SETTINGS!r})", encoding="utf-8")
        command = [sys.executable, "-m", "sphinx", "-b", "revealjs", "-q"]
        command += ["-d", str(source / "_trees"), str(source), str(folder)]
        if (built := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise UserError(f"the slides did not build:\n{built.stderr}")


def _chart(notebook: NotebookNode, description: str) -> NotebookNode | None:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    specs = filter(None, (output.get("data", {}).get(VEGA_LITE) for output in outputs))
    return next((spec for spec in specs if spec["description"].startswith(description)), None)
