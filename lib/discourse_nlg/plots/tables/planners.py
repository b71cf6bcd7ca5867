"""Tables that compare Part III's planners.

A run's texts are set against those that the same realiser wrote from the gold plans, in that run.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean

import pandas as pd

from discourse_nlg.plots.tables.texts import texts_by_fault_kind
from discourse_nlg.structuring.registry import SYSTEMS
from discourse_nlg.study.store import Record, Run

ByPlanner = Mapping[str, Sequence[Run]]
SAME_PLAN, SAME_ORDER, OTHER_ORDER = "gold plan", "same order, other sentences", "other order"


def planner_table(by_planner: ByPlanner) -> pd.DataFrame:
    """Return a row for each planner's runs in `by_planner`: means, and faults seed by seed."""
    table = {}
    for system, runs in by_planner.items():
        row = {"Seeds": str(len(runs) or "not\N{NO-BREAK SPACE}run")}
        if runs:
            scores = [run.scores["predicted"] for run in runs]
            row["Plans equal to gold"] = f"{fmean(each['same_plan'] for each in scores):.0f}"
            row["τ of the plan"] = f"{fmean(each['plan_tau'] for each in scores):.1f}"
            row["More faulty texts"] = " ".join(f"{_extra_faulty(run):+}" for run in runs)
            row["More texts that omit"] = " ".join(f"{_extra_omitting(run):+}" for run in runs)
        table[SYSTEMS[system]] = row
    return pd.DataFrame(list(table.values()), list(table)).fillna("")


def extra_faulty_range(runs: Sequence[Run], source: str = "predicted") -> str:
    """Return how many more texts are faulty from `source` than from gold plans, over `runs`.

    It is their range in words, such as "3 to 9".
    """
    counts = [_extra_faulty(run, source) for run in runs]
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def departure_table(by_planner: ByPlanner) -> pd.DataFrame:
    """Return each planner's items in `by_planner` by how their plans differ from the gold ones.

    The columns count the items and their faulty texts, as means over seeds.
    """
    table = {}
    for system, runs in by_planner.items():
        pairs = [
            pair
            for run in runs
            for pair in zip(run.items["gold"], run.items["predicted"], strict=True)
        ]
        for departure in (SAME_PLAN, SAME_ORDER, OTHER_ORDER) if runs else ():
            some = [pair for pair in pairs if _departure(pair[1]) == departure]
            table[SYSTEMS[system], departure] = {
                "Items": len(some) / len(runs),
                "Faulty from gold": sum(gold["faulty_items"] for gold, _ in some) / len(runs),
                "Faulty from predicted": sum(own["faulty_items"] for _, own in some) / len(runs),
            }
    return pd.DataFrame.from_dict(table, orient="index")


def _extra_faulty(run: Run, source: str = "predicted") -> int:
    return run.scores[source]["faulty_items"] - run.scores["gold"]["faulty_items"]


def _extra_omitting(run: Run) -> int:
    own, gold = (texts_by_fault_kind(run.items[source]) for source in ("predicted", "gold"))
    return own["omitted"] - gold["omitted"]


def _departure(row: Record) -> str:
    if row["same_plan"]:
        return SAME_PLAN
    return SAME_ORDER if row["order"] == sorted(row["order"]) else OTHER_ORDER
