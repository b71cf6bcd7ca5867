"""Links each page's first use of a term to the glossary."""

import re
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref

from discourse_nlg.publishing.chapters import PAGES

_EVERYDAY_WORDS = ("Run", "Margin", "Profile", "Seed")  # Too often meant in their everyday sense.
_BEFORE_LINKS_ARE_COLLECTED = 400


def setup(app: Any) -> dict[str, bool]:
    """Register the extension with the Sphinx `app`."""
    app.connect("doctree-read", _link_terms, priority=_BEFORE_LINKS_ARE_COLLECTED)
    return {"parallel_read_safe": True}


def _link_terms(app: Any, page: Any) -> None:
    if app.env.docname == "glossary":
        return
    glossary = (PAGES / "glossary.md").read_text("utf-8")
    terms = set(re.findall(r"^(\w.*)\n(?=(?:\w.*\n)*  \S)", glossary, re.MULTILINE))
    for term in sorted(terms - set(_EVERYDAY_WORDS), key=lambda term: (-len(term), term)):
        # An abbreviation keeps its case. Any other term may open a sentence.
        first = term[0] if term.isupper() else f"[{term[0]}{term[0].lower()}]"
        rest = re.escape(term[1:]).replace("'", "['’]").replace(r"\ ", r"\s")
        _link_first(
            page, re.compile(rf"(?<![\w-]){first}{rest}s?(?![\w+-])"), term, app.env.docname
        )


def _link_first(page: Any, pattern: re.Pattern[str], term: str, name: str) -> None:
    for text in page.findall(nodes.Text):
        if isinstance(text.parent, nodes.paragraph) and (found := pattern.search(text)):
            words = nodes.inline("", found[0], classes=["glossary-term"])
            target = {"refdomain": "std", "reftype": "term", "reftarget": term, "refdoc": name}
            link = pending_xref("", words, refexplicit=True, refwarn=True, **target)
            before, after = text[: found.start()], text[found.end() :]
            text.parent.replace(text, [nodes.Text(before), link, nodes.Text(after)])
            return
