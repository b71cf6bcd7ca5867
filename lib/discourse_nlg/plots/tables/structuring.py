"""The second paper's Table 1, from whichever of a profile's runs a folder holds."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

import pandas as pd

from discourse_nlg.analysis.figures import paper_figures
from discourse_nlg.analysis.verdicts import MIN_SEEDS, confidence_interval
from discourse_nlg.experiments.tuning import TUNED_SYSTEMS, best_trial, trial_runs
from discourse_nlg.structuring.evaluation.metrics import METRICS, average
from discourse_nlg.structuring.systems.registry import REGISTRY, SYSTEMS
from discourse_nlg.study.grids.structuring import structuring_grid
from discourse_nlg.study.outside import outside_rivals
from discourse_nlg.study.store import Record, Run, Store

WHOLE, LONG = ("test_short", "test_long"), ("test_long",)
_MAIN = ("blocked_tau", "tau", "uas")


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


def all_systems_table(
    by_treebank: Mapping[str, Sequence[Run]],
    systems: Collection[str] | None = None,
    store: Store | None = None,
) -> pd.DataFrame:
    """Return the paper's Table 1 and our runs `by_treebank`, trained on all the data.

    Each score is a mean over seeds, with its 95% interval if there are enough. With `systems`, it
    has only our rows for those. The outside systems in `store` follow each treebank's rows.
    """
    table = {}
    cited = paper_figures("depstructurer")["table_1"]["whole"] if systems is None else {}
    for name, scores in cited.items():
        if "(100k)" not in name:
            shown = {METRICS[m]: f"{scores[m]:g}" for m in _MAIN if scores.get(m) is not None}
            table["MEGA-DT (cited)", name.removesuffix(" (215k)")] = shown
    for treebank, runs in by_treebank.items():
        on_all_data = [run for run in runs if run.key.config["train_share"] == 1]
        by_label = {
            SYSTEMS[system]: [run for run in on_all_data if run.key.config["system"] == system]
            for system in REGISTRY
            if systems is None or system in systems
        } | (outside_rivals(store, runs) if store else {})
        for label, some in by_label.items():
            if own := [[row for name in WHOLE for row in run.items.get(name, ())] for run in some]:
                shown = {METRICS[m]: _with_interval([average(r)[m] for r in own]) for m in _MAIN}
                counts = {"Seeds": str(len(own)), "Texts": str(len(own[0]))}
                table[treebank, label] = shown | counts
    columns = [*map(METRICS.get, _MAIN), "Seeds", "Texts"]
    index = pd.MultiIndex.from_tuples(table, names=[None, None])
    return pd.DataFrame(list(table.values()), index, columns).fillna("")


def spoiled_table(
    figures: Mapping[str, Mapping[str, Record]], by_treebank: Mapping[str, Sequence[Run]]
) -> pd.DataFrame:
    """Return the `figures` of spoiled orders, beside the paper's two models `by_treebank`."""
    table = {}
    for treebank, spoiled in figures.items():
        rows = dict(spoiled)
        for system in ("pointer", "depstructurer"):
            own = [
                run.scores["test_short"]
                for run in by_treebank[treebank]
                if (run.key.config["system"], run.key.config["train_share"]) == (system, 1)
            ]
            rows[f"{SYSTEMS[system]} ({len(own)} seeds)"] = average(own)
        table[treebank] = pd.DataFrame(rows).T[["blocked_tau", "tau", "pmr"]].astype(float)
    return pd.concat(table).round(1).rename(columns=METRICS)


def trials_table() -> pd.DataFrame:
    """Return each stored trial's learning rates and development scores, and mark the best."""
    table = {}
    for system in TUNED_SYSTEMS:
        runs = trial_runs(system)
        for number, run in enumerate(runs, 1):
            config, scores = run.key.config, run.scores["dev_short"]
            mark = "\N{NO-BREAK SPACE}(chosen)" * (run == best_trial(runs))
            table[SYSTEMS[system], f"{number}{mark}"] = {
                "Frozen epochs": str(config.get("frozen_epochs", 0)),
                "Encoder's rate": f"{config['encoder_learning_rate']:.5f}",
                "Other layers' rate": f"{config['learning_rate']:g}",
                **{METRICS[metric]: _with_interval([scores[metric]]) for metric in _MAIN},
            }
    return pd.DataFrame.from_dict(table, orient="index")


def _with_interval(by_seed: Sequence[float | None]) -> str:
    values = [value for value in by_seed if value is not None]
    if len(values) < MIN_SEEDS:
        return f"{fmean(values):z.1f}" if values else ""
    interval = "({:z.1f} to {:z.1f})".format(*confidence_interval(values))
    return f"{fmean(values):z.1f} " + interval.replace(" ", "\N{NO-BREAK SPACE}")


def _means(rows: pd.DataFrame) -> dict[str, str]:
    by_seed = rows[list(METRICS)].astype(float).groupby(rows["seed"]).mean()
    shown = {"Texts": str(rows["id"].nunique()), "Seeds": str(len(by_seed))}
    for metric, name in METRICS.items():
        mean = by_seed[metric].mean()
        shown[name] = "–" if pd.isna(mean) else f"{mean:z.1f}"
    if len(by_seed) > 1:
        shown[METRICS["blocked_tau"]] += f"\N{NO-BREAK SPACE}±{by_seed['blocked_tau'].std():.1f}"
    return shown
