"""Gives the search page the text of every section, which `_static/search.js` searches.

Sphinx's own index has whole pages and stemmed words, so it finds neither a phrase nor a place.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from html import unescape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes

_CHART = re.compile(r'data-spec="([^"]*)"')
_NOT_TEXT = re.compile(r"<style.*?</style>|<[^>]*>", re.DOTALL)
_PLACES = nodes.section | addnodes.desc | nodes.definition_list_item


def setup(app: Any) -> dict[str, bool]:
    """Register the extension with the Sphinx `app`."""
    entries: list[dict[str, str]] = []
    app.connect("html-page-context", partial(_collect, entries))
    app.connect("build-finished", partial(_write, entries))
    return {"parallel_read_safe": True, "parallel_write_safe": False}


def _collect(entries: list[Any], _app: Any, name: str, _: str, context: Any, page: Any) -> None:
    for place in page.findall(_is_place) if page else ():
        heading = place[0]
        title, anchor = heading.astext(), (place["ids"] or heading["ids"])[0]
        if isinstance(place, addnodes.desc):
            title = re.sub(r"^discourse_nlg(?=\.\w+$)", "dn", anchor)  # As the examples call it.
        entries.append(
            {
                "page": unescape(_NOT_TEXT.sub("", context["title"])),
                "title": title,
                "address": f"{name}.html#{anchor}",
                "text": " ".join("".join(map("".join, map(_texts, place[1:]))).split()),
            }
        )


def _is_place(node: Any) -> bool:
    """A section, an entry of the API or a term of the glossary."""
    return isinstance(node, _PLACES) and bool(node["ids"] or node[0]["ids"])


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, nodes.raw):
        source = node.astext()
        for spec in _CHART.findall(source):
            title = json.loads(unescape(spec)).get("title", "")
            parts = map(title.get, ("text", "subtitle")) if isinstance(title, dict) else [title]
            yield from (f"{' '.join(p) if isinstance(p, list) else p} " for p in parts if p)
        yield unescape(_NOT_TEXT.sub(" ", source))
    elif isinstance(node, nodes.Text):
        yield node.astext()
    elif not (_is_place(node) or "cell_input" in node["classes"]):  # Not a chapter's code.
        for child in node.children:
            yield from _texts(child)
        yield "" if isinstance(node, nodes.Inline) else " "


def _write(entries: list[Any], app: Any, failure: Exception | None) -> None:
    if not failure:
        script = f"document.currentScript.value = {json.dumps(entries)};"
        Path(app.outdir, "sections.js").write_text(script, encoding="utf-8")
