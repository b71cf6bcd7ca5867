"""The page that `score --html` writes: what was checked, and every text with a finding."""

from collections import Counter
from html import escape
from pathlib import Path
from typing import Any

from discourse_nlg.plots.faults import highlighted
from discourse_nlg.realisation.checking.interface import Fault
from discourse_nlg.realisation.checking.values import (
    CHECKED_VALUES,
    UNCHECKED_VALUES,
    VALUE_METRICS,
)
from discourse_nlg.realisation.evaluation.findings import Row, checks_made, findable, findings
from discourse_nlg.realisation.evaluation.scoring import verdict_of
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import BareFacts
from discourse_nlg.realisation.reading.notations import triple_text
from discourse_nlg.scoring.files import ScoredFile, Scoring
from discourse_nlg.scoring.tables import file_totals, shown_keys, signatures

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
    # Every text has had the same checks.
    sample, checkers = files[0].scores.per_item[0], files[0].scores.checkers
    totals, meanings = file_totals(scoring), findable(sample, checkers)
    scored = {key: [row[key] for row in totals] for key in shown_keys(totals)}
    found = [list(map(findings, f.scores.per_item, f.outputs.texts.values())) for f in files]
    counts = [Counter(kind for some in each for kind in {f.kind for f in some}) for each in found]
    kinds = [*meanings, *sorted({kind for count in counts for kind in count} - meanings.keys())]
    # Where no value could be checked, a count of 0 would say that they were looked for.
    kinds = [kind for kind in kinds if kind not in VALUE_METRICS or kind in scored]
    by_kind = {kind: [count[kind] for count in counts] for kind in kinds}
    checks = "".join(f"<p>{escape(check)}</p>" for check in checks_made(sample, checkers))
    links = [
        f'<a href="#file-{number}">{escape(Path(file.outputs.name).name)}</a>'
        for number, file in enumerate(files, 1)
    ]
    notes = [*signatures(totals), scoring.signature]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Checks of generated text</title><style>{_STYLE}</style></head><body>
<h1>Checks of generated text</h1>
<h2>What was checked</h2>{checks}
<h2>Totals</h2>{_table(links, scored)}
<h2>Texts with each kind of finding</h2>{_table(links, by_kind)}
{"".join(_section(n + 1, file, found[n], meanings) for n, file in enumerate(files))}
<footer>{"".join(f"<p>{escape(note)}</p>" for note in notes)}</footer></body></html>
"""


def _table(headings: list[str], rows: dict[str, list[Any]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in ["", *headings])
    body = "".join(
        f"<tr><th>{escape(name.replace('_', ' '))}</th>"
        + "".join(f"<td>{'n/a' if cell is None else cell}</td>" for cell in cells)
        + "</tr>"
        for name, cells in rows.items()
    )
    return f'<div class="wide"><table><tr>{head}</tr>{body}</table></div>'


def _section(
    number: int, file: ScoredFile, found: list[list[Fault]], meanings: dict[str, str]
) -> str:
    rows = zip(file.outputs.texts.items(), file.items, file.scores.per_item, found, strict=True)
    articles = [
        _article(*numbered, item, row, [_explained(each, meanings) for each in faults])
        for numbered, item, row, faults in rows
        if faults
    ]
    summary = f"Texts flagged by these checks: {len(articles)} of {len(file.items)}."
    if (faulty := file.scores.totals["faulty_items"]) is not None:
        summary += f" The fact checker flags {faulty}, and other checks alone flag the rest."
    if unchecked := file.scores.totals.get(UNCHECKED_VALUES):
        values = unchecked + file.scores.totals[CHECKED_VALUES]
        summary += f" The check of values could not check {unchecked} of the {values} values."
    heading = f'<h2 id="file-{number}">{escape(file.outputs.name)}</h2>'
    return f"{heading}<p>{summary}</p>{''.join(articles)}"


def _explained(fault: Fault, meanings: dict[str, str]) -> Fault:
    return fault._replace(detail=fault.detail or meanings.get(fault.kind, ""))


def _article(line: int, text: str, item: Item, row: Row, found: list[Fault]) -> str:
    verdict = escape(verdict_of(row)) if row["faults"] else "flagged"
    if verdict_of(row) and not row["faults"]:
        verdict += ", though the fact checker finds no fault"
    is_bare = isinstance(item.plan, BareFacts)
    plan = " && ".join(map(triple_text, item.plan.facts)) if is_bare else str(item.plan)
    references = "".join(f"<p><i>Reference:</i> {escape(each)}</p>" for each in item.texts)
    return (
        f"<article><h3>Line {line}: {verdict}</h3>{highlighted(text, found)}<details>"
        f"<summary>Plan{' and reference' if references else ''}</summary>"
        f"<p><code>{escape(plan)}</code></p>{references}</details></article>\n"
    )
