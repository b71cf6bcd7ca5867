"""The charts that several chapters draw."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd
from IPython.display import Markdown
from numpy.typing import ArrayLike

from discourse_nlg.analysis.claims.structuring import CLAIMS, cited_scores
from discourse_nlg.analysis.findings import by_name, structuring_findings
from discourse_nlg.analysis.results import BOTH, METRIC_NAMES, Conditions, error_rate
from discourse_nlg.plots.style import INK, MUTED, ORANGE, PALETTE, system_colour, variant_colour
from discourse_nlg.structuring.evaluation.metrics import METRICS
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.store import Record, Run

_LEAST_FOR_A_POINT = 3  # Documents. A mean of fewer would look like a trend.


def condition_chart(
    rows: Conditions, metric: str, subtitle: str, sets: Sequence[str] = BOTH
) -> alt.LayerChart | Markdown:
    """A row of dots for each condition, with a dot for each seed."""
    title = f"{METRIC_NAMES[metric].capitalize()} per 100 items"
    points = pd.DataFrame(
        {"row": name, "variant": variant, "seed": run.key.config["seed"]}
        | {"precision": run.precision, "rate": round(error_rate(run, metric, sets), 2)}
        for name, (variant, runs) in rows.items()
        for run in runs
    )
    if points.empty:
        return Markdown(f"*{title}: not run.*")
    y = alt.Y("row:N", title=None).scale(domain=list(rows))
    dots = alt.Chart(points).encode(y, variant_colour().legend(None))
    absent = pd.DataFrame({"row": [name for name, (_, runs) in rows.items() if not runs]})
    mean = alt.Tooltip("mean(rate):Q", format=".1f")
    return alt.layer(
        dots.mark_circle(size=70, opacity=0.7).encode(
            alt.X("rate:Q", title=title), tooltip=["row", "seed", "precision:N", "rate"]
        ),
        dots.mark_tick(thickness=2, size=20, opacity=1).encode(x="mean(rate):Q", tooltip=[mean]),
        alt.Chart(absent)
        .mark_text(align="left", dx=5, color=MUTED, text="not run")
        .encode(y, x=alt.datum(0)),
    ).properties(
        width=420,
        height=34 * len(rows),
        title=alt.Title(title, subtitle=[subtitle, "One dot per seed, and a tick at their mean"]),
        description=f"{title}, seed by seed, for {'; '.join(rows)}.",
    )


def null_chart(differences: ArrayLike, observed: float, title: str) -> alt.LayerChart:
    """A histogram of shuffled differences, beside the observed one."""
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
    rules = real.mark_rule(color=ORANGE, strokeWidth=2).encode(x, tooltip=["difference"])
    return (bars + rules).properties(
        height=170,
        title=alt.Title(title, subtitle="The orange lines mark the size of the real difference."),
        description=f"{title}: a histogram, beside the real difference of {observed:.0f}.",
    )


def learning_curves(curves: Mapping[str, Sequence[Record]], title: str) -> alt.FacetChart:
    """Each model's losses, on a scale of its own, since they are losses of different things."""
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


def length_chart(rows: pd.DataFrame, title: str) -> alt.FacetChart:
    """The mean of `document_scores` by the length of a document."""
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


def headline_chart(by_treebank: Mapping[str, Sequence[Run]], encoder: str) -> alt.LayerChart:
    """The scores behind the second paper's main claim, in the paper and here."""
    claim = by_name(CLAIMS)["tree_beats_pointer"]
    systems = [SYSTEMS[name] for name in claim.systems or ()]
    scores = {"MEGA-DT (cited)": [[score] for score in cited_scores(claim) or ()]}
    for treebank, runs in by_treebank.items():
        (finding,) = structuring_findings(runs, [claim])
        scores[f"{treebank} (here)"] = list(finding.seed_scores)
    rows = [
        (treebank, system, round(score, 4))
        for treebank, sides in scores.items()
        for system, by_seed in zip(systems, sides, strict=True)
        for score in by_seed
    ]
    points = pd.DataFrame(rows, columns=["treebank", "system", "score"])
    base = alt.Chart(points, width=380, height=56 * points["treebank"].nunique()).encode(
        alt.Y("treebank:N", title=None, sort=None),
        alt.YOffset("system:N", sort=systems[::-1]),
    )
    mean = alt.Tooltip("mean(score):Q", format=".1f")
    bars = base.mark_bar().encode(
        alt.X("mean(score):Q", title="Blocked τ on the test set (higher is better)"),
        system_colour(points).legend(orient="bottom"),
        tooltip=["treebank", "system", mean],
    )
    ours = base.transform_filter(alt.datum.treebank != rows[0][0])  # The paper gives no seeds.
    dots = ours.mark_point(color=INK, size=24, strokeWidth=1, opacity=1).encode(
        x="score:Q", tooltip=["treebank", "system", "score"]
    )
    labels = base.mark_text(align="left", dx=6, color="white", fontWeight="bold").encode(
        x=alt.datum(0), text=alt.Text("mean(score):Q", format=".1f")
    )
    return (bars + dots + labels).properties(
        title=alt.Title(
            "Does a discourse tree help to order clauses?",
            subtitle=[
                "Means over two sizes of training set",
                f"Here: {encoder}, short documents, one dot per seed",
            ],
        ),
        description="Bars for the Blocked τ of the pointer network and of DepStructurer, as the "
        "paper reports them and on each treebank here.",
    )
