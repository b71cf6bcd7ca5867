"""The entailment checker on the museum's audit, beside the grammar and the paper's metrics."""

import json
from collections.abc import Sequence
from random import Random

from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.experiments.audit import (
    AUDIT_FOLDER,
    EDITS,
    audit_figures,
    paper_flags,
    released_texts,
)
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.checking.entailment.checker import EntailmentChecker
from discourse_nlg.realisation.checking.grammar.checker import check
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.corpora.published import published_corpus
from discourse_nlg.realisation.evaluation.planted import apply_edit
from discourse_nlg.realisation.evaluation.scoring import score_outputs
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.reading.brackets import parse_plan
from discourse_nlg.study.store import Record

TEXTS_FOR_EACH_ERROR, TEXTS_FOR_EACH_REWRITE = 4, 12
#: A text with its item, whether it has a fault, and the kind of fault or rewrite if that is known.
Case = tuple[Item, str, bool, str]


def real_outputs() -> list[Case]:
    """Return the audit's model-labelled sample of T5-large's outputs."""
    items, texts = published_corpus().standard, released_texts()
    return [
        (items[row["line"] - 1], texts[row["file"]][row["line"] - 1], row["faulty"], row["note"])
        for row in audit_figures("sample")["labels"]
    ]


def planted_edits() -> list[Case]:
    """Return a few references with each of the audit's errors, and with each harmless rewrite."""
    items = [item for item in published_corpus().standard if not check(item.plan, item.text or "")]
    cases = []
    for group, edits in EDITS.items():
        is_error = group != "harmless"
        for kind, edit in edits.items():
            edited = apply_edit(edit, items)
            Random(kind).shuffle(edited)
            some = edited[: TEXTS_FOR_EACH_ERROR if is_error else TEXTS_FOR_EACH_REWRITE]
            cases += [(item, text, is_error, kind) for item, text in some]
    return cases


def free_wording() -> list[Case]:
    """Return the held-out half of the texts that a model wrote in its own words."""
    rows = map(json.loads, read_lines(AUDIT_FOLDER / "free_wording" / "held_out.jsonl"))
    return [
        (Item(parse_plan(row["plan"]), None), row["text"], not row["true"], row["error"] or "")
        for row in rows
    ]


def verdicts(cases: Sequence[Case], checker: EntailmentChecker) -> list[Record]:
    """Return which of the judges flag each of `cases`. The paper's metrics need a reference."""
    items, texts, corpus = [c[0] for c in cases], [c[1] for c in cases], published_corpus()
    rows = [
        {
            "faulty": is_faulty,
            "kind": kind,
            "grammar": bool(check(item.plan, text)),
            "entailment": bool(checked.faults),
        }
        for (item, text, is_faulty, kind), checked in zip(
            cases, checker.check(items, texts), strict=True
        )
    ]
    if items[0].text is None:
        return rows
    scores = score_outputs(items, texts, corpus.lexicon, corpus.vocabulary).per_item
    return [row | {"paper": paper_flags(each)} for row, each in zip(rows, scores, strict=True)]


def run() -> None:
    """Run the entailment checker on the texts of the museum's audit."""
    checker = EntailmentChecker(Context())
    sets = {each.__name__: each() for each in (real_outputs, planted_edits, free_wording)}
    figures = {name: verdicts(cases, checker) for name, cases in sets.items()}
    store_figures("checker/museum", {"checker": checker.version, "sets": figures}, indent=None)
