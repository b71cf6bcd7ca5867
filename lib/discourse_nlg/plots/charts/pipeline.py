"""Tables and charts of a Part III run."""

import altair as alt
import pandas as pd

from discourse_nlg.plots.charts.style import INK, PALETTE
from discourse_nlg.plots.tables.texts import texts_by_fault_kind
from discourse_nlg.scoring.significance import difference_interval, mean_interval
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.registry import SYSTEMS
from discourse_nlg.study.store import Run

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


def extra_faulty(run: Run, source: str) -> tuple[float, float, float]:
    """Return how many more texts of `run` are faulty from `source` than from gold plans.

    The two ends of its 95% interval over items follow.
    """
    a, b = ([_faulty(run, name)] for name in (source, "gold"))
    return sum(a[0]) - sum(b[0]), *difference_interval(a, b)


def faulty_chart(run: Run) -> alt.LayerChart:
    """Return a bar chart of the share of faulty texts in `run`, by the source of the plan."""
    rows = []
    for source, scores in run.scores.items():
        counts = (scores["faulty_items"], *mean_interval([_faulty(run, source)]))
        rows.append((source, *(round(count / scores["items"], 3) for count in counts)))
    columns = ["plans", "share", "low", "high"]
    base = alt.Chart(pd.DataFrame(rows, columns=columns), height=alt.Step(32)).encode(
        alt.Y("plans:N", title=None, sort=list(run.scores)), tooltip=columns
    )
    share = alt.X("share:Q", title="Faulty texts, with a 95% interval over items").axis(format="%")
    bars = base.mark_bar(color=PALETTE[1], size=18).encode(share)
    return (bars + base.mark_rule(color=INK).encode(x="low:Q", x2="high:Q")).properties(
        title=alt.Title(
            "Faults by the source of the plan", subtitle=pipeline_caption(run).split("; ")
        ),
        description="Bars for the share of faulty texts from gold, rebuilt, predicted and random "
        "plans.",
    )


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


def _faulty(run: Run, source: str) -> list[int]:
    return [row["faulty_items"] for row in run.items[source]]
