"""Charts of what the metrics catch, and of how the tests of significance behave."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from discourse_nlg.plots.charts.style import INK, PALETTE
from discourse_nlg.plots.tables.audit import DETECTORS, WITH, WITHOUT
from discourse_nlg.study.store import Record

_BLUE, _ORANGE, _GREEN, _GREY = PALETTE[0], PALETTE[2], PALETTE[4], PALETTE[6]


def runs_chart(totals: pd.DataFrame, metrics: Sequence[str]) -> alt.FacetChart:
    """Return a chart of each run's total for these `metrics`. `totals` is from `run_totals`."""
    frame = totals[list(metrics)].rename(columns=DETECTORS).reset_index()
    frame = frame.melt(["system", "run"], var_name="metric", value_name="errors")
    colours = alt.Scale(domain=[WITH, WITHOUT], range=[_GREEN, _GREY])
    return (
        alt.Chart(frame, width=440, height=50)
        .mark_point(size=90, strokeWidth=2)
        .encode(
            alt.X("errors:Q", title=None, axis=alt.Axis(tickMinStep=1, format="d")),
            alt.Y("system:N", title=None),
            alt.Color("system:N", scale=colours, legend=None),
            tooltip=["run", "metric", "errors"],
        )
        .facet(
            row=alt.Row(
                "metric:N",
                sort=[DETECTORS[metric] for metric in metrics],
                title=None,
                header=alt.Header(labelOrient="top", labelAnchor="start"),
            ),
            title="Errors in each of ten runs of T5-large, published Standard test",
            description="Each run's total of errors as a point, with and without relations.",
        )
        .resolve_scale(x="independent")
    )


def null_chart(differences: ArrayLike, observed: float, title: str) -> alt.LayerChart:
    """Return a histogram of shuffled `differences` beside the `observed` one, under `title`."""
    reach = int(np.ceil(1.3 * abs(observed)))
    # Means of five runs differ in steps of 0.4. Bins of 1 would hold two and three steps in turn.
    nearest_even = 2 * (np.asarray(differences) / 2).round().astype(int)
    bins, counts = np.unique(nearest_even, return_counts=True)
    frame = pd.DataFrame({"difference": bins, "share": (counts / counts.sum()).round(4)})
    x = alt.X(
        "difference:Q",
        title="Difference in errors per run",
        scale=alt.Scale(domain=[min(-reach, bins[0]), max(reach, bins[-1])]),
    )
    share = alt.Y("share:Q", title="Share of shuffles", axis=alt.Axis(format="%"))
    tooltip = ["difference", alt.Tooltip("share", format=".1%")]
    bars = alt.Chart(frame).mark_bar(size=11).encode(x, share, tooltip=tooltip)
    real = alt.Chart(pd.DataFrame({"difference": [-observed, observed]}))
    rules = real.mark_rule(color=_ORANGE, strokeWidth=2).encode(x, tooltip=["difference"])
    return (bars + rules).properties(
        height=170,
        title=alt.Title(title, subtitle="The orange lines mark the size of the real difference."),
        description=f"{title}: a histogram, beside the real difference of {observed:.0f}.",
    )


def detection_chart(edits: Sequence[Record], groups: Sequence[str], title: str) -> alt.LayerChart:
    """Return a chart, under `title`, of the share of edited texts that each metric flags.

    It has a row for each of the audit's `edits` that is in one of the `groups`.
    """
    frame = pd.DataFrame([edit for edit in edits if edit["group"] in groups])
    frame = frame.rename(columns=DETECTORS).melt(
        ["kind", "texts"], list(DETECTORS.values()), "metric", "flagged"
    )
    frame["share"] = (frame["flagged"] / frame["texts"]).round(4)
    # Only all is 100, and only none is 0.
    percent = (100 * frame["share"]).round().clip(1, 99).where(frame["share"] % 1 > 0)
    frame["label"] = percent.fillna(100 * frame["share"]).astype(int)
    two_lines = "split(replace(datum.label, regexp(' (?!of|four)'), '|'), '|')"
    names = alt.Axis(orient="top", labelAngle=0, labelExpr=two_lines, labelPadding=16)
    cells = alt.Chart(frame).encode(
        alt.X("metric:N", sort=list(DETECTORS.values()), title=None, axis=names),
        alt.Y("kind:N", sort=None, title=None),
        tooltip=["kind", "metric", "flagged", "texts"],
    )
    shade = alt.Color(
        "share:Q", scale=alt.Scale(domain=[0, 1], range=["#f4f4f4", _BLUE]), legend=None
    )
    ink = alt.condition("datum.share > 0.6", alt.value("white"), alt.value("black"))
    return (
        cells.mark_rect(stroke="white").encode(shade)
        + cells.mark_text().encode(text="label", color=ink)
    ).properties(
        width=alt.Step(76),
        height=alt.Step(24),
        title=alt.Title(title, subtitle="Percent of the edited texts that each metric flags"),
        description=f"{title}: a table of percentages, shaded by size.",
    )


def fault_kinds_chart(kinds: pd.DataFrame) -> alt.FacetChart:
    """Return a bar chart of `kinds`, the table that `fault_kinds` gives."""
    labels = {True: "also flagged by the paper's metrics", False: "passed by the paper's metrics"}
    frame = kinds.assign(seen=kinds["seen"].map(labels))
    order = frame.groupby("kind")["texts"].sum().sort_values(ascending=False).index.tolist()
    colours = alt.Scale(domain=list(labels.values()), range=[_GREY, _ORANGE])
    return (
        alt.Chart(frame, width=240)
        .mark_bar()
        .encode(
            alt.X("texts:Q", title="Texts per run"),
            alt.Y("kind:N", sort=order, title=None),
            alt.Color("seen:N", scale=colours, title=None),
            tooltip=["system", "kind", "seen", "texts"],
        )
        .facet(
            column=alt.Column("system:N", title=None),
            title="What T5-large gets wrong: published Standard test, mean of five runs",
            description="Bars of the texts with each kind of fault, with and without relations.",
        )
    )


def false_alarm_chart(tests: pd.DataFrame, title: str, level: float = 0.05) -> alt.LayerChart:
    """Return a chart, under `title`, of how often each test gives a p-value below `level`.

    `tests` is from `split_tests`, in whose splits there is no difference to find.
    """
    by_test = tests.assign(different=tests["p"] < level).groupby(["metric", "test"], sort=False)
    frame = by_test["different"].agg(splits="size", different="sum").reset_index()
    frame["share"] = (frame["different"] / frame["splits"]).round(4)
    frame["label"] = frame["different"].astype(str) + " of " + frame["splits"].astype(str)
    x = alt.X("share:Q", title="Splits called different", scale=alt.Scale(domain=[0, 1]))
    bars = alt.Chart(frame).encode(
        x.axis(format="%", tickCount=5),
        alt.Y("metric:N", sort=None, title=None),
        yOffset="test:N",
        tooltip=["metric", "test", "different", "splits"],
    )
    colour = alt.Color("test:N", scale=alt.Scale(range=[_ORANGE, _BLUE]), title="Test")
    promised = alt.Chart(pd.DataFrame({"share": [level]})).encode(x)
    promised = promised.mark_rule(strokeDash=[4, 3], color=INK)
    labels = bars.mark_text(align="left", dx=26).encode(text="label")
    return (bars.mark_bar().encode(colour) + labels + promised).properties(
        width=420,
        height=190,
        title=alt.Title(
            title, subtitle=f"The dashed line is the {level:.0%} that a test promises."
        ),
        description=f"{title}: bars of how often each test reports a difference.",
    )
