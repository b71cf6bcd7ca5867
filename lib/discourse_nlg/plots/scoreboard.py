"""The verdict on each claim of either paper, and the chart that opens the book."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

import altair as alt
import pandas as pd

from discourse_nlg.analysis.claims import realisation as realisation_claims
from discourse_nlg.analysis.claims import structuring as structuring_claims
from discourse_nlg.analysis.figures import paper_figures
from discourse_nlg.analysis.results import RealisationResults
from discourse_nlg.analysis.verdicts import MIN_SEEDS, Kind, confidence_interval, verdict
from discourse_nlg.plots.charts.style import INK
from discourse_nlg.plots.charts.trees import system_colour
from discourse_nlg.plots.tables.texts import METRIC_NAMES
from discourse_nlg.structuring.evaluation.metrics import METRICS
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.store import Run

_MAIN_SYSTEMS = ("pointer", "depstructurer")


def realisation_scoreboard(
    results: RealisationResults,
    claims: Sequence[realisation_claims.Claim] = realisation_claims.CLAIMS,
) -> pd.DataFrame:
    """Return a row for each of `claims`: its verdict on `results`, and the evidence."""
    rows = {
        claim.text: _row(
            METRIC_NAMES[claim.metric],
            claim.kind,
            realisation_claims.differences(claim, results),
            realisation_claims.REALISATION_MARGIN,
        )
        for claim in claims
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def structuring_scoreboard(
    runs: Sequence[Run], claims: Sequence[structuring_claims.Claim] = structuring_claims.CLAIMS
) -> pd.DataFrame:
    """Return a row for each of `claims`: its verdict on one treebank's `runs`, and the evidence."""
    rows = {
        claim.text: _row(
            METRICS[claim.metric],
            claim.kind,
            structuring_claims.differences(claim, runs),
            structuring_claims.STRUCTURING_MARGIN,
        )
        for claim in claims
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def _row(measure: str, kind: Kind, gaps: Sequence[float], margin: float) -> dict[str, str]:
    interval = "{:+z.1f} to {:+z.1f}".format(*confidence_interval(gaps))
    return {
        "Verdict": verdict(kind, gaps, margin),
        "Difference": f"{fmean(gaps):+z.1f}" if gaps else "",
        "95% interval": interval if len(gaps) >= MIN_SEEDS else f"needs {MIN_SEEDS} seeds",
        "Seeds ahead": f"{sum(gap > 0 for gap in gaps)} of {len(gaps)}" if gaps else "not run",
        "Measure": measure,
    }


def tally(verdicts: pd.DataFrame) -> str:
    """Return a count of `verdicts`, such as "2 hold, 1 does not hold and 4 are undecided"."""
    wordings = {
        "holds": ("holds", "hold"),
        "does not hold": ("does not hold", "do not hold"),
        "undecided": ("is undecided", "are undecided"),
    }
    counts = {name: int((verdicts["Verdict"] == name).sum()) for name in wordings}
    parts = [f"{n} {wordings[name][n != 1]}" for name, n in counts.items() if n]
    return listed(parts) if parts[1:] else f"all {parts[0]}"


def listed(parts: Sequence[str]) -> str:
    """Return `parts` as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def tally_by_treebank(verdicts: Mapping[str, pd.DataFrame]) -> str:
    """Return a sentence that counts the `verdicts` of each treebank."""
    sentences = (f"Of the claims on {name}, {tally(table)}." for name, table in verdicts.items())
    return " ".join(sentences) or "No claim has been tested."


def seeds(runs: Iterable[Run]) -> str:
    """Return how many seeds `runs` have, such as "up to 3 seeds", since cells differ in that."""
    count = len({run.key.config["seed"] for run in runs})
    return {0: "no seeds", 1: "one seed"}.get(count, f"up to {count} seeds")


def headline_chart(by_treebank: Mapping[str, Sequence[Run]], encoder: str) -> alt.LayerChart:
    """Return a chart of the two main systems on all the training data, in the paper and here.

    `by_treebank` holds our runs, and `encoder` describes their encoder.
    """
    cited = paper_figures("depstructurer")["table_1"]["whole"]
    rows = [
        ("MEGA-DT (cited)", SYSTEMS[system], cited[f"{SYSTEMS[system]} (215k)"]["blocked_tau"])
        for system in _MAIN_SYSTEMS
    ]
    rows += [
        (
            f"{treebank} (here)",
            SYSTEMS[run.key.config["system"]],
            round(fmean(row["blocked_tau"] for some in run.items.values() for row in some), 2),
        )
        for treebank, runs in by_treebank.items()
        for run in runs
        if run.key.config["system"] in _MAIN_SYSTEMS and run.key.config["train_share"] == 1
    ]
    points = pd.DataFrame(rows, columns=["treebank", "system", "score"])
    base = alt.Chart(points, width=380, height=56 * points["treebank"].nunique()).encode(
        alt.Y("treebank:N", title=None, sort=None),
        alt.YOffset("system:N", sort=[SYSTEMS[system] for system in _MAIN_SYSTEMS]),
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
    return (bars + dots).properties(
        title=alt.Title(
            "Does a discourse tree help to order clauses?",
            subtitle=f"Here: {encoder}, one dot per seed",
        ),
        description="Bars for the Blocked τ of the pointer network and of DepStructurer, as the "
        "paper reports them and on each treebank here.",
    )
