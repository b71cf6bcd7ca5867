"""Counterparts of the first paper's Figures 3 to 16, from whichever runs a folder holds."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd
from IPython.display import Markdown

from discourse_nlg.analysis.claims.realisation import WITHOUT_RELATIONS
from discourse_nlg.analysis.results import (
    CHALLENGE,
    STANDARD,
    Place,
    RealisationResults,
    error_rate,
    errors,
)
from discourse_nlg.analysis.verdicts import LEVEL
from discourse_nlg.plots.charts.style import MUTED, variant_colour
from discourse_nlg.plots.tables.texts import METRIC_NAMES
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.scoring.significance import holm, mean_interval, p_items, p_runs
from discourse_nlg.study.store import Record

Cell = tuple[str, float]  # Shots and portion.
Panels = Mapping[str, Sequence[str]]  # By title, the test sets that a panel adds up.

EACH_TEST: Panels = {"Standard test": STANDARD, "Challenge test": CHALLENGE}


def cell_name(cell: Cell) -> str:
    """Return a `cell` of the grid in words, such as "few-shot, 5%"."""
    return "{}-shot, {:g}%".format(*cell)


def error_chart(
    results: RealisationResults,
    metric: str,
    cells: Sequence[Cell],
    panels: Panels = EACH_TEST,
    figures: str = "",
) -> alt.FacetChart | Markdown:
    """Return a chart of `metric` in `results`: each run as a dot, and each mean with its interval.

    It has a row for each of `cells`, and a column for each of `panels`. Its title names the paper's
    `figures`. If there is no run to draw, the result is a sentence that says so.
    """
    title = METRIC_NAMES[metric]
    title = title[0].upper() + title[1:]
    rows = chart_rows(results, metric, cells, panels)
    if set(rows["shown"]) == {"absent"}:
        return Markdown(f"*{title}: not run.*")

    def layer(shown: str) -> alt.Chart:
        return base.transform_filter(alt.datum.shown == shown)

    names = [cell_name(cell) for cell in cells]
    band = alt.Y("cell:N", title=None).scale(domain=names, paddingInner=0.25)
    band = band.axis(grid=True, tickBand="extent")  # Lines between the cells.
    base = alt.Chart(width=500 / len(panels) - 30, height=76 * len(cells)).encode(band)
    place = alt.YOffset("variant:N").scale(domain=list(VARIANTS))
    # Counts fall a hundredfold as data grows. A root scale shows both ends, and zero too.
    rate = alt.X("rate:Q", title="Errors per 100 items (root scale)").scale(type="sqrt")
    rate = rate.axis(tickCount=5, labelSeparation=4)
    colour = variant_colour().legend(orient="bottom")
    summary = ["cell", "variant", "seeds", "rate", "low", "high"]
    single = ["cell:N", "variant:N", "seed:Q", "precision:N", "rate:Q"]
    # One run has no mean or interval over seeds, and is drawn as a ring.
    means = layer("mean").transform_filter(alt.datum.seeds > 1)
    marks = [
        means.mark_rule().encode(place, colour, x="low:Q", x2="high:Q"),
        layer("run")
        .transform_filter(alt.datum.seeds > 1)
        .mark_circle(size=45, opacity=0.7)
        .encode(place, colour, rate, tooltip=single),
        layer("run")
        .transform_filter(alt.datum.seeds == 1)
        .mark_point(size=40, strokeWidth=1.5, opacity=1)
        .encode(place, colour, rate, tooltip=single),
        means.mark_tick(thickness=2, size=11, opacity=1).encode(
            place, colour, rate, tooltip=[f"{name}:N" for name in summary]
        ),
        layer("comparison")
        .mark_text(align="left", dx=5, dy=3, fontSize=16)
        .encode(place, rate, text="note:N", tooltip=["variant:N", "p items:Q", "p runs:Q"]),
        layer("absent")
        .mark_text(align="left", dx=5, color=MUTED)
        .encode(place, rate, text="note:N"),
    ]
    return (
        alt.layer(*marks, data=rows)
        .facet(column=alt.Column("panel:N", title=None, sort=list(panels)))
        .properties(
            title=alt.Title(
                title + f" (compare the paper's {figures})" * bool(figures),
                subtitle=[results.caption, "One dot per seed; a ring is a cell's only seed"],
            ),
            description=f"{title}, per 100 items, for each variant and each training set from "
            f"{names[0]} to {names[-1]}.",
        )
    )


def chart_rows(
    results: RealisationResults, metric: str, cells: Sequence[Cell], panels: Panels
) -> pd.DataFrame:
    """Return a row for each mark of `error_chart(results, metric, cells, panels)`.

    The column `shown` is run, mean, comparison or absent.
    """
    rows: list[Record] = []
    comparisons: list[Record] = []
    for panel, sets in panels.items():
        for cell in cells:
            where = {"panel": panel, "cell": cell_name(cell)}
            found = _variant_rows(results, metric, cell, sets)
            rows += [where | row for row in found]
            comparisons += [where | row for row in _comparisons(results, metric, cell, sets, found)]
    for test, sign in (("p items", "*"), ("p runs", "†")):
        for row, p in zip(comparisons, holm([row[test] for row in comparisons]), strict=True):
            row[test], row["note"] = round(p, 3), row["note"] + sign * (p < LEVEL)
    return pd.DataFrame(rows + comparisons).round(dict.fromkeys(("rate", "low", "high"), 2))


def _variant_rows(
    results: RealisationResults, metric: str, cell: Cell, sets: Sequence[str]
) -> list[Record]:
    by_variant = {variant: results.seeds(variant, *cell) for variant in VARIANTS}
    absent = {"shown": "absent", "rate": 0, "note": "not run"}
    if not any(by_variant.values()):
        return [absent | {"variant": VARIANTS[1]}]  # Once, near the middle of the band.
    rows: list[Record] = []
    for variant, runs in by_variant.items():
        if not runs:
            rows.append(absent | {"variant": variant})
            continue
        counts = errors(list(runs.values()), metric, sets)
        low, high = (100 * end / counts.shape[1] for end in mean_interval(counts))
        mean = {"shown": "mean", "seeds": len(runs), "rate": 100 * counts.mean()}
        rows.append(mean | {"variant": variant, "low": low, "high": high})
        rows += [
            {"shown": "run", "variant": variant, "seed": seed, "seeds": len(runs)}
            | {"precision": run.precision, "rate": error_rate(run, metric, sets)}
            for seed, run in runs.items()
        ]
    return rows


def _comparisons(
    results: RealisationResults, metric: str, cell: Cell, sets: Sequence[str], drawn: list[Record]
) -> list[Record]:
    """Each variant against its twin, on the seeds that form pairs, placed after the better one."""
    rows = []
    for twins in WITHOUT_RELATIONS.items():
        pairs = [
            (run, twin)
            for seed, run in results.seeds(twins[0], *cell).items()
            if (twin := results.partner(run, Place(twins[1], *cell, seed)))
        ]
        if pairs:
            a, b = (errors(runs, metric, sets) for runs in zip(*pairs, strict=True))
            better = twins[int(b.sum() < a.sum())]
            own = [row for row in drawn if row["variant"] == better]
            ends = ("rate", "high") if own[0]["seeds"] > 1 else ("rate",)  # A ring has no interval.
            end = max(row[name] for row in own for name in ends if name in row)
            rows.append(
                {"shown": "comparison", "variant": better, "rate": end, "note": ""}
                | {"p items": p_items(a, b), "p runs": p_runs(a, b, paired=True)}
            )
    return rows
