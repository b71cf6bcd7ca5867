"""Part I's tables: the paper's Table 2, the comparisons that open a text, and other models."""

from collections import Counter
from itertools import product
from statistics import fmean

import pandas as pd
from IPython.display import Markdown

from discourse_nlg.analysis.figures import paper_figures
from discourse_nlg.analysis.results import BOTH, RealisationResults, error_rate
from discourse_nlg.plots.charts.realisation import Cell, cell_name
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.realisation.evaluation.openings import OUTCOMES
from discourse_nlg.study.grids.realisation import OTHER_MODELS
from discourse_nlg.study.outside import outside_rivals
from discourse_nlg.study.store import Run, Store


def identity_table(results: RealisationResults) -> pd.DataFrame:
    """Return the paper's Table 2 beside the same from `results`.

    It counts the most cases of mistaken identity in any one run on the Challenge test.
    """
    table = {}
    for column in paper_figures("methodius")["table_2"]:
        cell: Cell = (column["shots"], column["portion"])
        ours = {}
        for variant in VARIANTS:
            runs = results.seeds(variant, *cell).values()
            counts = [run.scores["challenge"]["mistaken_identity"] for run in runs]
            ours[variant] = f"{max(counts)} ({len(counts)})" if counts else "not run"
        table[cell_name(cell), "paper"] = {name: str(column[name]) for name in VARIANTS}
        table[cell_name(cell), "here"] = ours
    return pd.DataFrame.from_dict(table, orient="index")


def opening_table(results: RealisationResults) -> pd.DataFrame | Markdown:
    """Return, by shots and variant, what became of the opening comparisons in `results`.

    Rows are only comparable on the same training rows, so it takes the portions at which the most
    kinds of shots were run. Of those it shows the one with the most runs, and the largest.
    """
    if not results.runs:
        return Markdown("*Opening comparisons: not run.*")
    kinds = ("zero", "few", "ten")
    runs_at = Counter(place.portion for place in results.runs)
    cells = {(place.shots, place.portion) for place in results.runs}
    kinds_at = {size: sum((shots, size) in cells for shots in kinds) for size in runs_at}
    largest = max(runs_at, key=lambda size: (kinds_at[size], size))
    most_run = max(runs_at, key=lambda size: (kinds_at[size], runs_at[size], size))
    table = {}
    for portion, shots, variant in product(sorted({most_run, largest}), kinds, VARIANTS):
        runs = results.seeds(variant, shots, portion).values()
        ends = Counter(row["opening"] for run in runs for row in run.items["challenge"])
        del ends[None]
        shares = {end: f"{ends[end] / ends.total():.0%}" for end in OUTCOMES if ends}
        counts = {"texts": str(ends.total()) if runs else "not run"}
        table[cell_name((shots, portion)), variant] = counts | shares
    columns = ["texts", *OUTCOMES]
    return pd.DataFrame(list(table.values()), pd.MultiIndex.from_tuples(table), columns).fillna("")


def shots_table(results: RealisationResults) -> pd.DataFrame | Markdown:
    """Return relation errors per 100 items, by kind of item, for zero- and few-shot `results`."""
    pairs = [
        pd.DataFrame({"zero": _rates_by_kind(run), "few": _rates_by_kind(twin)})
        for place, run in results.runs.items()
        if place.shots == "zero" and (twin := results.partner(run, place._replace(shots="few")))
    ]
    if not pairs:
        return Markdown("*Zero-shot beside few-shot: not run.*")
    rates = pd.concat(pairs)
    by_kind = rates.assign(ahead=rates["few"] < rates["zero"]).groupby(level=0)
    return pd.DataFrame(
        {
            "zero-shot": by_kind["zero"].mean().round(1),
            "few-shot": by_kind["few"].mean().round(1),
            "Pairs with few-shot ahead": by_kind["ahead"].sum().astype(str) + f" of {len(pairs)}",
        }
    )


def model_table(results: RealisationResults, store: Store | None = None) -> pd.DataFrame | Markdown:
    """Return each model's errors per 100 items in `results`, for `rstt2t` at few-shot 5%.

    The outside systems in `store` follow. A row with several seeds has their mean, and their range
    in brackets.
    """
    table = {}
    for control in ("", *OTHER_MODELS):
        if runs := list(results.control(control).seeds("rstt2t", "few", 5).values()):
            config = runs[0].key.config
            table[control or config["model"].rpartition("/")[2]] = {
                "Seeds": str(len(runs)),
                "Learning rate": f"{config['learning_rate']:g}",
                **_error_rates(runs),
            }
        elif control:
            table[control] = {"Seeds": "not run"}
    for label, runs in (outside_rivals(store, results.all_runs) if store else {}).items():
        table[label] = {"Seeds": str(len(runs)), **_error_rates(runs)}
    if not any(row["Seeds"].isdigit() for row in table.values()):
        return Markdown("*Other models: not run.*")
    return pd.DataFrame(list(table.values()), list(table)).fillna("")


def _error_rates(runs: list[Run]) -> dict[str, str]:
    metrics = {
        "Relation errors": "relation_errors",
        "RHO errors": "rho",
        "Faulty texts": "faulty_items",
    }
    return {title: _mean_and_range(runs, metric) for title, metric in metrics.items()}


def _mean_and_range(runs: list[Run], metric: str) -> str:
    rates = [error_rate(run, metric, BOTH) for run in runs]
    return f"{fmean(rates):.1f}" + f" ({min(rates):.1f} to {max(rates):.1f})" * (len(rates) > 1)


def _rates_by_kind(run: Run) -> pd.Series:
    kinds = ["Standard test"] * len(run.items["standard"]) + [
        "Challenge test, " + ("opening with a comparison" if row["opening"] else "the rest")
        for row in run.items["challenge"]
    ]
    rows = run.items["standard"] + run.items["challenge"]
    return 100 * pd.Series([row["relation_errors"] for row in rows]).groupby(pd.Index(kinds)).mean()
