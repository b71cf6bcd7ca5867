"""Charts of one cell of Part I's grid, beside its controls: label start, budget and shots."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd
from IPython.display import Markdown

from discourse_nlg.analysis.results import BOTH, RealisationResults, error_rate
from discourse_nlg.common.curves import steps_after
from discourse_nlg.plots.charts.style import FIXED_SIZE, MUTED, variant_colour
from discourse_nlg.plots.tables.texts import METRIC_NAMES, texts_by_fault_kind
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.realisation.evaluation.facts.checker import MEANINGS
from discourse_nlg.realisation.systems.labels import label_name
from discourse_nlg.study.store import Record, Run

#: By the name of a row of a chart, a variant and its runs.
Conditions = Mapping[str, tuple[str, Sequence[Run]]]

_START_TITLES = {"checkpoint": "From the checkpoint", "words": "From their words"}
_ADDED_ROWS = {
    "zero": "no added rows",
    "short": "six other short rows",
    "few": "three examples of each",
    "ten": "ten examples of each",
}
_CELL = 16  # Pixels.


def conditions(
    results: RealisationResults, shots: str, portion: float, *wanted: tuple[str, str]
) -> Conditions:
    """Return the runs of `results` with these `shots` and `portion`, for each of `wanted`.

    Each is a variant and a control, which is "" for the grid itself. The default is every variant.
    """
    return {
        ", ".join(filter(None, (variant, control))): (
            variant,
            list(results.control(control).seeds(variant, shots, portion).values()),
        )
        for variant, control in wanted or [(variant, "") for variant in VARIANTS]
    }


def shot_conditions(results: RealisationResults, variant: str, portion: float) -> Conditions:
    """Return the runs in `results` of this `variant` and `portion`, by the rows added to them."""
    return {
        name: (variant, list(results.seeds(variant, shots, portion).values()))
        for shots, name in _ADDED_ROWS.items()
    }


def condition_chart(
    rows: Conditions, metric: str, subtitle: str, sets: Sequence[str] = BOTH
) -> alt.LayerChart | Markdown:
    """Return a chart, with this `subtitle`, of `metric` on the test `sets` for each of `rows`."""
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


def fault_kind_rates(rows: Conditions) -> pd.DataFrame:
    """Return, for each of `rows` that was run, how many texts in 100 have each kind of fault."""
    rates = {}
    for name, (_, runs) in rows.items():
        if items := [item for run in runs for test in BOTH for item in run.items[test]]:
            kinds = texts_by_fault_kind(items)
            rates[name] = {
                kind.value.replace("_", " "): round(100 * kinds[kind.value] / len(items), 1)
                for kind in MEANINGS
            }
    return pd.DataFrame(rates)


def fault_kind_chart(rows: Conditions, subtitle: str) -> alt.Chart | Markdown:
    """Return bars, with this `subtitle`, of the faults of `rows`, each of another variant."""
    rates = fault_kind_rates(rows)
    if rates.empty:
        return Markdown("*Faults by kind: not run.*")
    order = rates.sum(axis=1).sort_values(ascending=False, kind="stable").index.tolist()
    bars = rates.rename_axis("kind").reset_index().melt("kind", var_name="variant")
    return (
        alt.Chart(bars, width=400, height=11 * len(bars) + 60)
        .mark_bar()
        .encode(
            alt.X("value:Q", title="Texts with the fault, per 100"),
            alt.Y("kind:N", title=None, sort=order),
            alt.YOffset("variant:N", sort=list(rates)),
            variant_colour(list(rates)),
            tooltip=["variant", "kind", alt.Tooltip("value", title="per 100 texts")],
        )
        .properties(
            title=alt.Title("Faults by kind", subtitle=subtitle),
            description="Bars of the texts with each kind of fault, for trees and for flat input.",
        )
    )


def validation_chart(rows: Conditions, subtitle: str) -> alt.LayerChart | Markdown:
    """Return a chart, with this `subtitle`, of the mean validation loss of `rows` by step.

    A line ends where its first seed stopped, so that all its points average the same seeds.
    """
    losses = pd.DataFrame(
        {"variant": variant, "control": name.removeprefix(variant).lstrip(", ") or "none"}
        | {"steps": steps_after(run.curve, epoch["epoch"]), "loss": epoch["validation_loss"]}
        for name, (variant, runs) in rows.items()
        for run in runs
        for epoch in run.curve[: min(len(each.curve) for each in runs)]
    )
    if losses.empty:
        return Markdown("*Validation loss: not run.*")
    means = (
        losses.groupby(["variant", "control", "steps"], sort=False).mean().round(4).reset_index()
    )
    base = alt.Chart(means, width=440, height=240).encode(
        alt.X("steps:Q", title="Training steps"),
        alt.Y("loss:Q", title="Loss per token (nats, log scale)").scale(type="log", nice=False),
        variant_colour(list(means["variant"].unique())).legend(direction="vertical"),
        tooltip=list(means),
    )
    dashes = alt.StrokeDash("control:N", title="Control", sort=None).legend(
        direction="vertical", symbolSize=600, symbolStrokeColor=MUTED
    )
    return (base.mark_line().encode(dashes) + base.mark_circle(opacity=1)).properties(
        title=alt.Title("Validation loss, as a mean over seeds", subtitle=subtitle),
        description="Lines of the validation loss after each epoch, for trees and flat input.",
    )


def similarity_chart(figures: Record) -> alt.FacetChart:
    """Return heat maps of the labels' cosines under each start, from `figures`."""
    names = [label_name(label) for label in figures["drawn"]]
    cells = pd.DataFrame(
        {"start": _START_TITLES[start], "label": names[row], "with": names[column], "cosine": value}
        for start, matrix in figures["cosines"].items()
        for row, values in enumerate(matrix)
        for column, value in enumerate(values)
    )
    side = _CELL * len(names)
    return (
        alt.Chart(cells, width=side, height=side)
        .mark_rect()
        .encode(
            alt.X("with:N", sort=names, axis=None),
            alt.Y("label:N", sort=names, title=None),
            alt.Color("cosine:Q", title="Cosine").scale(domain=[0, 1], clamp=True, scheme="blues"),
            tooltip=["label", "with", "cosine"],
        )
        .facet(column=alt.Column("start:N", title=None, sort=list(_START_TITLES.values())))
        .properties(
            title=alt.Title(
                "How alike the labels are before training",
                subtitle=f"{figures['model']}; {len(names)} of the published corpus's "
                f"{figures['labels']} labels, in the same order across as down",
            ),
            usermeta=FIXED_SIZE,
            description="Two heat maps of the cosines between labels' embeddings. From the "
            "checkpoint, most labels form one dark block. From their words, they differ.",
        )
    )
