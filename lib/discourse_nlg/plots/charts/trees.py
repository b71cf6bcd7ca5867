"""Charts of Part II's runs. `rows` are those of `document_scores`."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import altair as alt
import pandas as pd

from discourse_nlg.plots.charts.style import PALETTE
from discourse_nlg.structuring.evaluation.metrics import METRICS
from discourse_nlg.structuring.systems.registry import REGISTRY, SYSTEMS
from discourse_nlg.study.store import Record

# From Paul Tol's muted scheme, for when the book's palette is used up.
_MORE_COLOURS = ("#44AA99", "#CC6677", "#117733", "#88CCEE", "#DDCC77")
_LEAST_FOR_A_POINT = 3  # Documents. A mean of fewer would look like a trend.


def learning_curves(curves: Mapping[str, Sequence[Record]], title: str) -> alt.FacetChart:
    """Return a chart of each model's losses in `curves`, under `title`.

    Each model has a panel and a scale of its own, since their losses are of different things.
    """
    points = pd.DataFrame(
        {"model": name, "epoch": epoch["epoch"], "set": label, "loss": round(epoch[key], 3)}
        for name, curve in curves.items()
        for epoch in curve
        for key, label in (("train_loss", "training"), ("dev_loss", "development"))
    )
    lines = alt.Chart(points, width=250, height=180).mark_line(point=True)
    lines = lines.encode(
        alt.X("epoch:Q", title="Epoch")
        .axis(labelExpr="datum.value % 1 ? '' : format(datum.value, 'd')", tickMinStep=1)
        .scale(zero=False),
        alt.Y("loss:Q", title="Loss (nats per unit)").scale(zero=False),
        alt.Color("set:N", title=None)
        .scale(range=[PALETTE[2], PALETTE[0]])
        .legend(orient="bottom"),
        tooltip=["model", "set", "epoch", "loss"],
    )
    panels = lines.facet(alt.Facet("model:N", title=None, sort=list(curves)), columns=2)
    return panels.resolve_scale(x="independent", y="independent").properties(
        title=title, description=f"{title}: training and development loss, epoch by epoch."
    )


def seed_chart(rows: pd.DataFrame, title: str) -> alt.FacetChart:
    """Return a chart of `rows`, under `title`, with a dot for each system and seed."""
    means = rows.groupby(["system", "seed"], observed=True)[["blocked_tau", "tau"]].mean().round(1)
    points = means.rename(columns=METRICS).reset_index().melt(["system", "seed"], var_name="metric")
    dots = alt.Chart(points, width=230, height=alt.Step(36)).mark_circle(size=90, opacity=0.75)
    shown = [label for label in SYSTEMS.values() if label in set(points["system"])]
    dots = dots.encode(
        alt.X("value:Q", title="Percent").scale(zero=False, padding=12),
        alt.Y("system:N", title=None, sort=shown),
        system_colour(rows).legend(None),
        tooltip=["system", "seed", "metric", "value"],
    )
    return (
        dots.facet(column=alt.Column("metric:N", title=None))
        .resolve_scale(x="independent")
        .properties(title=title, description=f"{title}: one dot for each system and seed.")
    )


def length_chart(rows: pd.DataFrame, title: str) -> alt.FacetChart:
    """Return a chart, under `title`, of the mean scores in `rows` by the length of a document."""
    by_length = rows.groupby(["system", "length"], observed=True)
    means = by_length[["blocked_tau", "tau"]].mean().round(1).rename(columns=METRICS)
    means["documents"] = by_length["id"].nunique()
    means = means[means["documents"] >= _LEAST_FOR_A_POINT]
    points = means.reset_index().melt(["system", "length", "documents"], var_name="metric")
    lines = alt.Chart(points, width=250, height=220).mark_line(point=True)
    lines = lines.encode(
        alt.X("length:O", title="Units", sort=list(rows["length"].cat.categories)).axis(
            labelAngle=0
        ),
        alt.Y("value:Q", title="Percent"),
        system_colour(rows).legend(orient="bottom"),
        tooltip=["system", "length", "documents", "metric", "value"],
    )
    return lines.facet(column=alt.Column("metric:N", title=None)).properties(
        title=title, description=f"{title}: each system's mean scores by the length of a document."
    )


def metric_scatter(rows: pd.DataFrame, title: str) -> alt.LayerChart:
    """Return a chart of Blocked τ against τ, under `title`, with a dot for each of `rows`."""
    points = rows[["system", "id", "units", "tau", "blocked_tau"]].round(1)
    scale = alt.Scale(domain=[-100, 100])
    axes = (
        alt.X("tau:Q", title=METRICS["tau"], scale=scale),
        alt.Y("blocked_tau:Q", title=METRICS["blocked_tau"], scale=scale),
    )
    ends = pd.DataFrame({"tau": [-100, 100], "blocked_tau": [-100, 100]})
    diagonal = alt.Chart(ends).mark_line(color="#bbbbbb", strokeWidth=1).encode(*axes)
    dots = alt.Chart(points).mark_circle(size=35, opacity=0.6)
    return (diagonal + dots.encode(*axes, system_colour(rows), tooltip=list(points))).properties(
        title=title, description=f"{title}: Blocked τ against Kendall's τ.", width=340, height=340
    )


def chance_chart(table: pd.DataFrame, title: str) -> alt.Chart:
    """Return a line chart of the `table` that `chance_table` gives, under `title`."""
    points = table.reset_index().melt("units", var_name="measure", value_name="mean")
    lines = alt.Chart(points, title=title, description=f"{title}: mean τ and Blocked τ by length.")
    return lines.mark_line(point=True).encode(
        alt.X("units:Q", title="Units"),
        alt.Y("mean:Q", title="Mean score (percent)"),
        alt.Color("measure:N", title=None).scale(range=[PALETTE[0], PALETTE[2]]),
        tooltip=["units", "measure", "mean"],
    )


def precedence_chart(trials: Sequence[Record], title: str) -> alt.FacetChart:
    """Return a chart, under `title`, of both kinds of τ at the weight of each of `trials`."""
    scores = pd.DataFrame(trials)[["weight", "blocked_tau", "tau"]].round(1)
    points = scores.rename(columns=METRICS).melt("weight", var_name="metric")
    lines = alt.Chart(points, width=250, height=180).mark_line(point=True)
    lines = lines.encode(
        alt.X("weight:O", title="λ").axis(labelAngle=0),
        alt.Y("value:Q", title="Percent"),
        tooltip=["weight", "metric", "value"],
    )
    return lines.facet(column=alt.Column("metric:N", title=None)).properties(
        title=title, description=f"{title}: Blocked τ and Kendall's τ at each weight λ."
    )


def pair_chart(matrices: Mapping[str, Sequence[Sequence[float]]], title: str) -> alt.FacetChart:
    """Return a heat map, under `title`, for each of the named `matrices` of probabilities."""
    cells = pd.DataFrame(
        {"panel": name, "i": i, "j": j, "probability": round(value, 2)}
        for name, matrix in matrices.items()
        for i, row in enumerate(matrix)
        for j, value in enumerate(row)
        if i != j
    )
    squares = alt.Chart(cells, width=alt.Step(26), height=alt.Step(26)).mark_rect()
    squares = squares.encode(
        alt.X("j:O").axis(labelAngle=0),
        alt.Y("i:O").axis(titleAngle=0),
        alt.Color("probability:Q", title="Probability")
        .scale(domain=[0, 1], scheme="blues")
        .legend(orient="bottom"),
        tooltip=["i", "j", "probability"],
    )
    return squares.facet(column=alt.Column("panel:N", title=None, sort=list(matrices))).properties(
        title=title, description=f"{title}: a grid of probabilities for each pair of units."
    )


def system_colour(rows: pd.DataFrame) -> alt.Color:
    """Return the colour encoding for the systems that occur in `rows`."""
    taken = {spec.colour for spec in REGISTRY.values()}
    spare = cycle([colour for colour in (*PALETTE, *_MORE_COLOURS) if colour not in taken])
    colours = {spec.label: spec.colour or next(spare) for spec in REGISTRY.values()}
    shown = {name: colour for name, colour in colours.items() if name in set(rows["system"])}
    return alt.Color("system:N", title=None).scale(domain=list(shown), range=list(shown.values()))
