"""Reading the audit's stored figures."""

import json

from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.experiments.audit import AUDIT_FOLDER
from discourse_nlg.experiments.audit import PAPER_ALARMS as PAPER_ALARMS
from discourse_nlg.experiments.audit import audit_figures as audit_figures
from discourse_nlg.experiments.audit import paper_flags as paper_flags
from discourse_nlg.realisation.evaluation.facts.checker import judge
from discourse_nlg.realisation.evaluation.scoring import METRICS, Scores
from discourse_nlg.realisation.plans import parse_plan
from discourse_nlg.study.store import Record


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
