"""The second paper's Table 1, from whichever of a profile's runs a folder holds."""

from collections.abc import Sequence

import pandas as pd

from discourse_nlg.analysis.figures.papers import paper_figures
from discourse_nlg.structuring.metrics import METRICS
from discourse_nlg.structuring.registry import REGISTRY, SYSTEMS
from discourse_nlg.study.grids.structuring import structuring_grid
from discourse_nlg.study.store import Run

WHOLE, LONG = ("test_short", "test_long"), ("test_long",)


def paper_table(half: str) -> pd.DataFrame:
    """`half` is "whole" or "long"."""
    rows = paper_figures("depstructurer")["table_1"][half]
    table = pd.DataFrame.from_dict(rows, orient="index").reindex(columns=list(METRICS))
    return table.map(lambda value: "–" if pd.isna(value) else f"{value:g}").rename(columns=METRICS)


def our_table(
    profile: str, runs: Sequence[Run], sets: Sequence[str], shared: bool = False
) -> pd.DataFrame:
    """Return one treebank's `runs` on the test `sets`, with a row for every cell of `profile`.

    Scores are averaged over documents, then over seeds. With `shared`, on only the documents that
    all the runs answered.
    """
    answered = [{row["id"] for name in sets for row in run.items.get(name, ())} for run in runs]
    common = set.intersection(*answered) if shared and runs else None
    cells = dict.fromkeys((c.system, c.train_share) for c in structuring_grid(profile, {}))
    table = {}
    for system, share in cells:
        rows = pd.DataFrame(
            row | {"seed": run.key.config["seed"]}
            for run in runs
            if (run.key.config["system"], run.key.config["train_share"]) == (system, share)
            for name in sets
            for row in run.items.get(name, ())
            if common is None or row["id"] in common
        )
        name = SYSTEMS[system] + f" ({share:.0%})" * REGISTRY[system].trained
        table[name] = {METRICS["blocked_tau"]: "not run"} if rows.empty else _means(rows)
    columns = [*METRICS.values(), "Texts", "Seeds"]
    return pd.DataFrame(list(table.values()), list(table), columns).fillna("")


def _means(rows: pd.DataFrame) -> dict[str, str]:
    by_seed = rows[list(METRICS)].astype(float).groupby(rows["seed"]).mean()
    shown = {"Texts": str(rows["id"].nunique()), "Seeds": str(len(by_seed))}
    for metric, name in METRICS.items():
        mean = by_seed[metric].mean()
        shown[name] = "–" if pd.isna(mean) else f"{mean:z.1f}"
    if len(by_seed) > 1:
        shown[METRICS["blocked_tau"]] += f"\N{NO-BREAK SPACE}±{by_seed['blocked_tau'].std():.1f}"
    return shown
