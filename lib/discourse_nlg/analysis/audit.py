"""Reading the audit's stored figures."""

import json
from collections.abc import Mapping

import pandas as pd

from discourse_nlg.analysis.results import METRIC_NAMES
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.experiments.audit import AUDIT_FOLDER
from discourse_nlg.experiments.audit import PAPER_ALARMS as PAPER_ALARMS
from discourse_nlg.experiments.audit import audit_figures as audit_figures
from discourse_nlg.experiments.audit import paper_flags as paper_flags
from discourse_nlg.realisation.checking.grammar.checker import judge
from discourse_nlg.realisation.evaluation.scoring import METRICS, Scores
from discourse_nlg.realisation.reading.brackets import parse_plan
from discourse_nlg.study.store import Record

#: The metrics that can flag a text, and what a reader calls them.
DETECTORS = {
    **{metric: METRIC_NAMES[metric] for metric in PAPER_ALARMS},
    "any_paper_metric": "any of the four",
    "faulty_items": "fact checker",
}
WITH, WITHOUT = "with relations", "without relations"
Systems = Mapping[str, Mapping[str, Scores]]  # Each system's runs, by name.


def unpacked(record: Record) -> Scores:
    """Return the scores that `packed` stored in `record`, once that has been through JSON."""
    return Scores(
        [
            {metric: record[metric].get(line, 0) for metric in METRICS}
            | {"faults": [{"kind": kind} for kind in record["faults"].get(line, [])]}
            for line in map(str, range(1, record["items"] + 1))
        ]
    )


def free_wording_verdicts(half: str) -> list[Record]:
    """Return the freely worded texts of one `half`, each with the fact checker's verdict.

    The halves are "development" and "held_out". Their labels, under `true`, are model-labelled.
    """
    rows = map(json.loads, read_lines(AUDIT_FOLDER / "free_wording" / f"{half}.jsonl"))
    return [row | {"verdict": judge(parse_plan(row["plan"]), row["text"]).verdict} for row in rows]


def released_systems() -> Systems:
    """The stored scores of the authors' ten outputs."""
    systems: dict[str, dict[str, Scores]] = {WITH: {}, WITHOUT: {}}
    for record in audit_figures("outputs"):
        system = WITHOUT if record["file"].startswith("F") else WITH
        systems[system][record["file"]] = unpacked(record)
    return systems


def run_totals(systems: Systems) -> pd.DataFrame:
    """Each metric's total in each run."""
    totals = {
        (system, name): scores.totals
        for system, runs in systems.items()
        for name, scores in runs.items()
    }
    return pd.DataFrame(totals).T[list(METRICS)].rename_axis(["system", "run"])


def real_verdicts(systems: Systems) -> pd.DataFrame:
    """A row for each output, with whether each kind of metric flags it."""
    rows = [row for runs in systems.values() for run in runs.values() for row in run.per_item]
    return pd.DataFrame(
        {
            "fact checker": [bool(row["faulty_items"]) for row in rows],
            "paper's metrics": list(map(paper_flags, rows)),
        }
    )
