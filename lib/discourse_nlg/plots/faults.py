"""Texts with their faults highlighted: one for a notebook, or all in a page of their own."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import Any

from discourse_nlg.realisation.evaluation.facts.checker import Fault, Kind
from discourse_nlg.realisation.evaluation.scoring import METRICS, UNJUDGED, verdict_of
from discourse_nlg.realisation.items import Item
from discourse_nlg.scoring.files import ScoredFile, Scoring

# Inline and translucent, so that it needs no style sheet and reads on light and on dark.
_MARK = "background:#e69f0055;color:inherit;border-bottom:2px solid #d55e00;padding:0"
_TOTALS = ("items", *METRICS, UNJUDGED)
_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2, article, footer { overflow-wrap: anywhere }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .1rem .7rem; text-align: right; border-bottom: 1px solid #8884 }
th:first-child { text-align: left; font-weight: normal }
article { border-top: 1px solid #8886; padding: .5rem 0 }
article h3, article p, article ol { margin: .3rem 0 }
summary { cursor: pointer; opacity: .75 }
"""


def _label(name: str) -> str:
    return name.replace("_", " ")


def highlighted(text: str, faults: Sequence[Fault]) -> str:
    """HTML: the text with its faulty spans marked and numbered, then the faults as a list."""
    cuts = sorted({0, len(text), *(edge for fault in faults for edge in (fault.start, fault.end))})
    waiting = sorted(enumerate(faults, 1), key=lambda pair: -pair[1].start)
    covering: dict[int, Fault] = {}
    pieces = []
    for start, end in pairwise(cuts):  # Spans may overlap, so each stretch is marked by itself.
        while waiting and waiting[-1][1].start <= start:
            covering.update([waiting.pop()])
        covering = {n: covering[n] for n in sorted(covering) if start < covering[n].end}
        piece = escape(text[start:end])
        if covering:
            title = ", ".join(_label(fault.kind) for fault in covering.values())
            piece = f'<mark style="{_MARK}" title="{title}">{piece}</mark>'
        if ending := [str(number) for number, fault in covering.items() if fault.end == end]:
            piece += f"<sup>{','.join(ending)}</sup>"
        pieces.append(piece)
    entries = "".join(f"<li><b>{_label(f.kind)}</b>: {escape(f.detail)}</li>" for f in faults)
    verdict = f"<ol>{entries}</ol>" if faults else "<ul><li>no fault found</li></ul>"
    return f"<p>{''.join(pieces) or '<i>(empty)</i>'}</p>{verdict}"


def fault_report(scoring: Scoring) -> str:
    """Return a page that needs no other file: the totals of `scoring`, then every faulty text."""
    files = scoring.files
    kinds = [
        Counter(fault["kind"] for row in file.scores.per_item for fault in row["faults"])
        for file in files
    ]
    totals = [file.scores.totals for file in files]
    links = [
        f'<a href="#file-{number}">{escape(file.outputs.path.name)}</a>'
        for number, file in enumerate(files, 1)
    ]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Faults in generated text</title><style>{_STYLE}</style></head><body>
<h1>Faults in generated text</h1>
<p>Each text was read back into facts and compared with its plan. “Unaccounted” marks wording that
the checker does not know, which may be a faithful paraphrase. A text with no other
trouble is “unjudged”.</p>
<h2>Totals</h2>{_table(links, {key: [row[key] for row in totals] for key in _TOTALS})}
<h2>Faults by kind</h2>{_table(links, {kind: [count[kind] for count in kinds] for kind in Kind})}
{"".join(_section(number, file) for number, file in enumerate(files, 1))}
<footer><p>{escape(scoring.signature)}</p></footer></body></html>
"""


def _table(headings: list[str], rows: dict[str, list[Any]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in ["", *headings])
    body = "".join(
        f"<tr><th>{_label(name)}</th>"
        + "".join(f"<td>{'n/a' if cell is None else cell}</td>" for cell in cells)
        + "</tr>"
        for name, cells in rows.items()
    )
    return f'<div class="wide"><table><tr>{head}</tr>{body}</table></div>'


def _section(number: int, file: ScoredFile) -> str:
    rows = zip(file.outputs.texts.items(), file.items, file.scores.per_item, strict=True)
    articles = [
        _article(
            f"Line {line}: {verdict_of(row)}",
            text,
            item,
            [Fault(**fault) for fault in row["faults"]],
        )
        for (line, text), item, row in rows
        if row["faults"]
    ]
    return (
        f'<h2 id="file-{number}">{escape(str(file.outputs.path))}</h2>'
        f"<p>Texts with a fault: {len(articles)} of {len(file.items)}.</p>{''.join(articles)}"
    )


def _article(heading: str, text: str, item: Item, faults: list[Fault]) -> str:
    reference = "" if item.text is None else f"<p><i>Reference:</i> {escape(item.text)}</p>"
    return (
        f"<article><h3>{heading}</h3>{highlighted(text, faults)}<details>"
        f"<summary>Plan{' and reference' if reference else ''}</summary>"
        f"<p><code>{escape(str(item.plan))}</code></p>{reference}</details></article>\n"
    )
