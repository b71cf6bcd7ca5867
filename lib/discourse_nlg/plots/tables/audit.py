"""The audit's figures as data frames."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import pandas as pd

from discourse_nlg.analysis.audit import PAPER_ALARMS, audit_figures, paper_flags, unpacked
from discourse_nlg.plots.tables.texts import METRIC_NAMES
from discourse_nlg.realisation.evaluation.facts.reader import Reading
from discourse_nlg.realisation.evaluation.scoring import METRICS, Scores
from discourse_nlg.scoring.significance import p_items, p_runs
from discourse_nlg.study.store import Record

#: The metrics that can flag a text, and what a reader calls them.
DETECTORS = {
    **{metric: METRIC_NAMES[metric] for metric in PAPER_ALARMS},
    "any_paper_metric": "any of the four",
    "faulty_items": "fact checker",
}
WITH, WITHOUT = "with relations", "without relations"

Systems = Mapping[str, Mapping[str, Scores]]  # Each system's runs, by name.


def claims_table(text: str, reading: Reading) -> pd.DataFrame:
    """Return a row for each claim in the fact checker's `reading` of `text`."""
    return pd.DataFrame(
        {
            "words": text[slice(*claim.span)],
            "subject": claim.subjects[0],
            "predicate": " or ".join(sorted(claim.predicates)) or "(a stock phrase)",
            "value": " ".join(claim.value),
            "part of": claim.comparison.kind if claim.comparison else "",
        }
        for claim in reading.claims
    )


def released_systems() -> Systems:
    """The stored scores of the authors' ten outputs."""
    systems: dict[str, dict[str, Scores]] = {WITH: {}, WITHOUT: {}}
    for record in audit_figures("outputs"):
        system = WITHOUT if record["file"].startswith("F") else WITH
        systems[system][record["file"]] = unpacked(record)
    return systems


def run_totals(systems: Systems) -> pd.DataFrame:
    """Return each metric's total for each run of `systems`."""
    totals = {
        (system, name): scores.totals
        for system, runs in systems.items()
        for name, scores in runs.items()
    }
    return pd.DataFrame(totals).T[list(METRICS)].rename_axis(["system", "run"])


def reference_table(references: Sequence[Record]) -> pd.DataFrame:
    """Return how many `references` of each split pass the fact checker."""
    rows = {
        split["split"]: {
            "references": split["items"],
            "pass": split["items"] - len(split["flagged"]),
            "pass in lower case": split["items"] - split["flagged_lower_cased"],
            "share that pass": f"{1 - len(split['flagged']) / split['items']:.1%}",
        }
        for split in references
    }
    return pd.DataFrame(rows).T


def verdicts(edits: Sequence[Record], detector: str) -> pd.DataFrame:
    """Return a row for each text of `edits`: if it has an error, and if `detector` flags it."""
    rows = [
        (edit["group"] != "harmless", index < edit[detector])
        for edit in edits
        for index in range(edit["texts"])
    ]
    return pd.DataFrame(rows, columns=["error", "flagged"])


def sample_verdicts(systems: Systems) -> pd.DataFrame:
    """Return the model-labelled sample, beside the fact checker's verdicts from `systems`."""
    runs = {name: scores for runs in systems.values() for name, scores in runs.items()}
    rows = []
    for label in audit_figures("sample")["labels"]:
        row = runs[label["file"]].per_item[label["line"] - 1]
        rows.append(label | {"flagged": bool(row["faulty_items"])})
    return pd.DataFrame(rows)


def real_verdicts(systems: Systems) -> pd.DataFrame:
    """Return a row for each output of `systems`, with whether each kind of metric flags it."""
    rows = [row for runs in systems.values() for run in runs.values() for row in run.per_item]
    return pd.DataFrame(
        {
            "fact checker": [bool(row["faulty_items"]) for row in rows],
            "paper's metrics": list(map(paper_flags, rows)),
        }
    )


def fault_kinds(systems: Systems) -> pd.DataFrame:
    """Return the texts per run of `systems` with each kind of fault.

    They are split by whether any of the paper's metrics flags them.
    """
    texts = Counter(
        (system, kind.replace("_", " "), paper_flags(row))
        for system, runs in systems.items()
        for scores in runs.values()
        for row in scores.per_item
        for kind in sorted({fault["kind"] for fault in row["faults"]})
    )
    rows = [(*key, count / len(systems[key[0]])) for key, count in sorted(texts.items())]
    return pd.DataFrame(rows, columns=["system", "kind", "seen", "texts"])


def comparison_frame(comparison: Mapping[str, Record | None]) -> pd.DataFrame:
    """Return a `comparison` of the released systems as a table, with a row for each metric."""
    rows = {
        DETECTORS[metric]: {
            WITH: f"{result['mean_a']:.1f}",
            WITHOUT: f"{result['mean_b']:.1f}",
            "difference, 95% interval": "{:z.0f} to {:z.0f}".format(*result["interval"]),
            "p items": f"{result['p_items']:.3f}",
            "p items, Holm": f"{result['p_items_holm']:.3f}",
            "p runs": f"{result['p_runs']:.3f}",
            "p runs, Holm": f"{result['p_runs_holm']:.3f}",
        }
        for metric, result in comparison.items()
        if result
    }
    return pd.DataFrame(rows).T


def split_tests(groups: Sequence[Sequence[Scores]], size: int) -> pd.DataFrame:
    """Return both tests' p-values for every two disjoint sets of `size` runs in one of `groups`."""
    rows = []
    for runs in groups:
        sets = combinations(range(len(runs)), size)
        splits = [(a, b) for a, b in combinations(sets, 2) if set(a).isdisjoint(b)]
        for metric in ("relation_errors", "rho", "faulty_items"):
            errors = pd.DataFrame([run.column(metric) for run in runs]).to_numpy()
            for a, b in splits:
                for name, test in (("over items", p_items), ("over runs", p_runs)):
                    rows.append((DETECTORS[metric], name, test(errors[[*a]], errors[[*b]])))
    return pd.DataFrame(rows, columns=["metric", "test", "p"])
