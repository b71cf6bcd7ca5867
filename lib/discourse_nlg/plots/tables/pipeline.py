"""Tables of Part III: one run by the source of its plans, and the planners side by side.

A run's texts are set against those that the same realiser wrote from the gold plans, in that run.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean

import pandas as pd

from discourse_nlg.plots.tables.texts import texts_by_fault_kind
from discourse_nlg.scoring.significance import difference_interval
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.store import Record, Run

ByPlanner = Mapping[str, Sequence[Run]]
SAME_PLAN, SAME_ORDER, OTHER_ORDER = "gold plan", "same order, other sentences", "other order"
_COLUMNS = {
    "items": "Items",
    "same_plan": "Plans equal to gold",
    "uas": "UAS",
    "plan_tau": "τ of the plan",
    "tau": "τ of the text",
    "blocked_tau": "Blocked τ of the text",
    "faulty_items": "Faulty texts",
}


def pipeline_caption(run: Run) -> str:
    """Return the models and the corpus of a Part III `run`, in a line."""
    realiser, planner = run.key.config["realiser"], run.key.config["planner"]
    encoder = StructuringConfig(**planner).encoder_name
    return (
        f"{realiser['model']} ({realiser['variant']}, {realiser['portion']:g}%); "
        f"{SYSTEMS[planner['system']]} on {encoder}; "
        f"{run.key.corpus} corpus, Standard test, one seed"
    )


def source_table(run: Run) -> pd.DataFrame:
    """Return the totals of a Part III `run`, with a row for each source of plans."""
    table = pd.DataFrame.from_dict(run.scores, orient="index")[list(_COLUMNS)]
    return table.round(1).rename(columns=_COLUMNS)


def faulty_flags(run: Run, source: str) -> list[int]:
    """Return 1 for each faulty text that `run` wrote from the plans of `source`, and else 0."""
    return [row["faulty_items"] for row in run.items[source]]


def extra_faulty(run: Run, source: str) -> tuple[float, float, float]:
    """Return how many more texts of `run` are faulty from `source` than from gold plans.

    The two ends of its 95% interval over items follow.
    """
    own, gold = ([faulty_flags(run, name)] for name in (source, "gold"))
    return _extra_faulty(run, source), *difference_interval(own, gold)


def fault_table(run: Run) -> pd.DataFrame:
    """Return how many texts of `run` have each kind of fault, by the source of the plan."""
    counts = {source: texts_by_fault_kind(rows) for source, rows in run.items.items()}
    table = pd.DataFrame(counts).fillna(0).astype(int).sort_index()
    table = table.sort_values("random", ascending=False, kind="stable")
    return table.rename(index=lambda kind: kind.replace("_", " "))


def changed_plans_table(run: Run, source: str = "predicted") -> pd.DataFrame:
    """Return faults from gold plans and from `source`, on the items of `run` where those differ.

    Each row has the p-value of an exact sign test over these items.
    """
    from scipy.stats import binomtest  # Slow to import.

    pairs = zip(run.items["gold"], run.items[source], strict=True)
    kinds = [
        [{fault["kind"] for fault in row["faults"]} for row in pair]
        for pair in pairs
        if not pair[1]["same_plan"]
    ]
    table = {}
    for kind in ("any fault", *sorted({k for pair in kinds for each in pair for k in each})):
        flags = [[bool(each) if kind == "any fault" else kind in each for each in p] for p in kinds]
        better, worse = flags.count([True, False]), flags.count([False, True])
        table[kind.replace("_", " ")] = {
            "gold": sum(gold for gold, _ in flags),
            source: sum(other for _, other in flags),
            "p": binomtest(worse, better + worse).pvalue if better + worse else 1.0,
        }
    return pd.DataFrame.from_dict(table, orient="index")


def planner_table(by_planner: ByPlanner) -> pd.DataFrame:
    """Return a row for each planner's runs in `by_planner`: means, and faults seed by seed."""
    table = {}
    for system, runs in by_planner.items():
        row = {"Seeds": str(len(runs) or "not\N{NO-BREAK SPACE}run")}
        if runs:
            scores = [run.scores["predicted"] for run in runs]
            for score, digits in (("same_plan", 0), ("plan_tau", 1)):
                row[_COLUMNS[score]] = f"{fmean(each[score] for each in scores):.{digits}f}"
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
