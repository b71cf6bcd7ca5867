"""Auditing the metrics on the published corpus and its authors' ten T5-large outputs.

The figures in `results/audit` hold counts, line numbers and labels, and no text of either.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.common.progress import progress
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.checking.grammar.checker import check
from discourse_nlg.realisation.corpora.published import published_corpus, released_outputs
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.evaluation import planted
from discourse_nlg.realisation.evaluation.scoring import METRICS, Scores, score_outputs
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.study.store import Record

AUDIT_FOLDER = STORED_RESULTS / "audit"
#: The paper's four metrics. RHO is the sum of the three other counts in METRICS.
PAPER_ALARMS = ("relation_errors", "rho", "lexical_hallucinations", "mistaken_identity")
EDITS = {
    "foreseen": planted.FORESEEN_ERRORS,
    "later": planted.LATER_ERRORS,
    "harmless": planted.HARMLESS_EDITS,
}


def paper_flags(row: Record) -> bool:
    """Return whether any of the paper's metrics objects to an item, given its `row` of scores."""
    return any(row[metric] for metric in PAPER_ALARMS)


def audit_references(items: Sequence[Item]) -> Record:
    """Return the references of `items` that the fact checker flags, as they are and lower-cased."""
    flagged = [
        {"line": line, "kinds": sorted({str(fault.kind) for fault in faults})}
        for line, item in enumerate(items, 1)
        if (faults := check(item.plan, item.text or ""))
    ]
    lower_cased = sum(bool(check(item.plan, (item.text or "").lower())) for item in items)
    return {"items": len(items), "flagged_lower_cased": lower_cased, "flagged": flagged}


def audit_edits(items: Sequence[Item], corpus: Corpus) -> list[Record]:
    """Return, for each kind of edit, how many texts it changed and how many each metric flags."""
    # A reference that is flagged already would make any planted error look caught.
    items = [item for item in items if not check(item.plan, item.text or "")]
    counts = []
    for group, edits in EDITS.items():
        for kind, edit in edits.items():
            if edited := planted.apply_edit(edit, items):
                changed, texts = zip(*edited, strict=True)
                rows = score_outputs(changed, texts, corpus.lexicon, corpus.vocabulary).per_item
                flags = {m: sum(bool(r[m]) for r in rows) for m in (*PAPER_ALARMS, "faulty_items")}
                flags["any_paper_metric"] = sum(map(paper_flags, rows))
                counts.append({"kind": kind, "group": group, "texts": len(rows), **flags})
    return counts


def released_texts() -> dict[str, list[str]]:
    """The ten outputs, by their short names: "1hyp" to "5hyp" and "F1hyp" to "F5hyp"."""
    return {
        path.name.partition(".")[0]: [bare_text(line) for line in read_lines(path)]
        for path in released_outputs()
    }


def packed(scores: Scores) -> Record:
    """Return only the nonzero counts in `scores`, by line, and the kinds of the faults."""
    rows = dict(enumerate(scores.per_item, 1))
    counts = {m: {line: row[m] for line, row in rows.items() if row[m]} for m in METRICS}
    kinds = {line: [fault["kind"] for fault in row["faults"]] for line, row in rows.items()}
    return {"items": len(rows), **counts, "faults": {n: each for n, each in kinds.items() if each}}


def audit_figures(name: str, folder: Path = AUDIT_FOLDER) -> Any:
    """Return the audit's stored figures of this `name`, such as "edits", from `folder`."""
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))


def _write_figures(name: str, figures: list[Record], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines = ",\n".join(map(json.dumps, figures))  # One record per line, for readable diffs.
    write_files({folder / f"{name}.json": f"[\n{lines}\n]\n"})


def write_audit(folder: Path) -> None:
    """Compute the audit's figures from the published data, and store them in `folder`."""
    corpus = published_corpus()
    references = [
        {"split": name, **audit_references(corpus.splits[name])}
        for name in ("standard", "challenge", "validation", "train")
    ]
    _write_figures("references", references, folder)

    edits = audit_edits(corpus.standard, corpus)
    _write_figures("edits", edits, folder)
    # A kind's first result is never replaced, so mending the checker cannot flatter it.
    first = audit_figures("first_try", folder) if (folder / "first_try.json").exists() else []
    tried = {row["kind"] for row in first}
    first += [
        {key: row[key] for key in ("kind", "texts", "faulty_items")}
        for row in edits
        if row["group"] == "later" and row["kind"] not in tried
    ]
    _write_figures("first_try", first, folder)

    outputs = []
    for name, texts in progress(sorted(released_texts().items()), "Scoring"):
        scores = score_outputs(corpus.standard, texts, corpus.lexicon, corpus.vocabulary)
        outputs.append({"file": name, **packed(scores)})
    _write_figures("outputs", outputs, folder)


def run() -> None:
    """Audit the metrics and the fact checker on the published data."""
    write_audit(AUDIT_FOLDER)
