"""The chart of a Part III run."""

import altair as alt
import pandas as pd

from discourse_nlg.plots.charts.style import INK, PALETTE
from discourse_nlg.plots.tables.pipeline import faulty_flags, pipeline_caption
from discourse_nlg.scoring.significance import mean_interval
from discourse_nlg.study.store import Run


def faulty_chart(run: Run) -> alt.LayerChart:
    """Return a bar chart of the share of faulty texts in `run`, by the source of the plan."""
    rows = []
    for source, scores in run.scores.items():
        counts = (scores["faulty_items"], *mean_interval([faulty_flags(run, source)]))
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
