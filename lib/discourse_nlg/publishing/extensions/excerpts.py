"""Gives the search page every page's prose, from which `_static/search.js` takes excerpts.

Sphinx's own excerpts fetch each page, which a browser forbids when the book is opened from disk.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

from docutils import nodes

_FILE = "page-texts.js"


def setup(app: Any) -> dict[str, bool]:
    """Register the extension with the Sphinx `app`."""
    texts: dict[str, str] = {}
    app.connect("html-page-context", partial(_collect, texts))
    app.connect("build-finished", partial(_write, texts))
    return {"parallel_read_safe": True, "parallel_write_safe": False}


def _collect(texts: dict[str, str], app: Any, name: str, _: str, __: Any, page: Any) -> None:
    if name == "search":
        app.add_js_file(_FILE)
    elif page:
        prose = page.findall(lambda node: isinstance(node, nodes.paragraph | nodes.term))
        texts[f"{name}.html"] = " ".join(word for node in prose for word in node.astext().split())


def _write(texts: dict[str, str], app: Any, failure: Exception | None) -> None:
    if not failure:
        Path(app.outdir, "_static", _FILE).write_text(f"const PAGE_TEXTS = {json.dumps(texts)};")
