"""The metrics' names, and tables of long texts, which a data frame would cut."""

import html
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from IPython.display import HTML

METRIC_NAMES = {
    "relation_errors": "relation errors",
    "rho": "RHO",
    "lexical_hallucinations": "lexical hallucinations",
    "mistaken_identity": "mistaken identity",
    "faulty_items": "faulty texts",
}


def labelled_texts(texts: Mapping[str, object]) -> HTML:
    """Return a table with a row for each of the named `texts`, which are escaped."""
    return html_rows({name: html.escape(str(text)) for name, text in texts.items()})


def html_rows(cells: Mapping[str, str]) -> HTML:
    """Return a table with a row for each of the named `cells`, whose HTML is already escaped."""
    rows = "".join(
        f'<tr><th>{html.escape(name)}</th><td style="text-align: left">{cell}</td></tr>'
        for name, cell in cells.items()
    )
    return HTML(f'<table class="texts">{rows}</table>')


def texts_by_fault_kind(rows: Iterable[Mapping[str, Any]]) -> Counter[str]:
    """Return how many of the scored `rows` have each kind of fault, once or more."""
    return Counter(kind for row in rows for kind in {fault["kind"] for fault in row["faults"]})
