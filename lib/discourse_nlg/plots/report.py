"""The page that `score --html` writes: what was checked, and every text with a finding."""

from collections import Counter
from html import escape
from typing import Any

from discourse_nlg.plots.faults import highlighted
from discourse_nlg.realisation.checking.interface import Fault
from discourse_nlg.realisation.evaluation.findings import Row, checks_made, findable, findings
from discourse_nlg.realisation.evaluation.scoring import verdict_of
from discourse_nlg.realisation.items import Item
from discourse_nlg.scoring.files import ScoredFile, Scoring
from discourse_nlg.scoring.tables import SHOWN, signatures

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


def fault_report(scoring: Scoring) -> str:
    """Return a page that needs no other file: the checks, the totals, then every flagged text."""
    files = scoring.files
    sample = files[0].scores.per_item[0]  # Every text has had the same checks.
    totals = [{"file": str(file.outputs.path), **file.scores.totals} for file in files]
    scored = {key: [row[key] for row in totals] for key in SHOWN if totals[0][key] is not None}
    counts = [
        Counter(kind for row in file.scores.per_item for kind in {f["kind"] for f in findings(row)})
        for file in files
    ]
    by_kind = {kind: [count[kind] for count in counts] for kind in findable(sample)}
    links = [
        f'<a href="#file-{number}">{escape(file.outputs.path.name)}</a>'
        for number, file in enumerate(files, 1)
    ]
    notes = [*signatures(totals), scoring.signature]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Checks of generated text</title><style>{_STYLE}</style></head><body>
<h1>Checks of generated text</h1>
<h2>What was checked</h2>{"".join(f"<p>{escape(check)}</p>" for check in checks_made(sample))}
<h2>Totals</h2>{_table(links, scored)}
<h2>Texts with each kind of finding</h2>{_table(links, by_kind)}
{"".join(_section(number, file) for number, file in enumerate(files, 1))}
<footer>{"".join(f"<p>{escape(note)}</p>" for note in notes)}</footer></body></html>
"""


def _table(headings: list[str], rows: dict[str, list[Any]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in ["", *headings])
    body = "".join(
        f"<tr><th>{name.replace('_', ' ')}</th>"
        + "".join(f"<td>{'n/a' if cell is None else cell}</td>" for cell in cells)
        + "</tr>"
        for name, cells in rows.items()
    )
    return f'<div class="wide"><table><tr>{head}</tr>{body}</table></div>'


def _section(number: int, file: ScoredFile) -> str:
    rows = zip(file.outputs.texts.items(), file.items, file.scores.per_item, strict=True)
    articles = [_article(*numbered, item, row) for numbered, item, row in rows if findings(row)]
    summary = f"Texts flagged by these checks: {len(articles)} of {len(file.items)}."
    if (faulty := file.scores.totals["faulty_items"]) is not None:
        summary += f" The fact checker flags {faulty}, and other checks alone flag the rest."
    heading = f'<h2 id="file-{number}">{escape(str(file.outputs.path))}</h2>'
    return f"{heading}<p>{summary}</p>{''.join(articles)}"


def _article(line: int, text: str, item: Item, row: Row) -> str:
    verdict = verdict_of(row) if row["faults"] else "flagged"
    if verdict_of(row) == "clean":
        verdict += ", though the fact checker finds no fault"
    meanings = findable(row)
    found = [Fault(**f)._replace(detail=f["detail"] or meanings[f["kind"]]) for f in findings(row)]
    references = "".join(f"<p><i>Reference:</i> {escape(each)}</p>" for each in item.texts)
    return (
        f"<article><h3>Line {line}: {verdict}</h3>{highlighted(text, found)}<details>"
        f"<summary>Plan{' and reference' if references else ''}</summary>"
        f"<p><code>{escape(str(item.plan))}</code></p>{references}</details></article>\n"
    )
