"""The control for the budget: how far trees are behind flat input after more training."""

from statistics import fmean

import pandas as pd
from IPython.display import Markdown

from discourse_nlg.analysis.results import BOTH, Place, RealisationResults, error_rate
from discourse_nlg.common.curves import best_epoch, steps_after
from discourse_nlg.study.store import Run

# For each start of the labels, the controls that hold its usual and its longer runs.
_STARTS = {"checkpoint": ("", "longer"), "words": ("words", "words, longer")}


def budget_table(results: RealisationResults) -> pd.DataFrame | Markdown:
    """Faulty texts per 100 items for `rststruct` and `rstt2t`, by start and budget.

    A seed picks the training rows, so it counts only if it has a pair of runs at both budgets.
    """
    table = {}
    for start, (usual, longer) in _STARTS.items():
        pairs = {"usual": _pairs(results, usual, ""), "longer": _pairs(results, longer, "longer")}
        if not (seeds := pairs["usual"].keys() & pairs["longer"].keys()):
            continue
        for budget, by_seed in pairs.items():
            trees, flats = zip(*(by_seed[seed] for seed in seeds), strict=True)
            tree, flat = _mean_rate(trees), _mean_rate(flats)
            table[start, budget] = {
                "Seeds": len(seeds),
                "Precision": " or ".join(sorted({run.precision or "unknown" for run in trees})),
                "Tree": round(tree, 1),
                "Flat": round(flat, 1),
                "Gap": round(tree - flat, 1),
                "Steps, tree": _steps_kept(trees),
                "Steps, flat": _steps_kept(flats),
            }
    if not table:
        return Markdown("*Longer runs: not run.*")
    index = pd.MultiIndex.from_tuples(table, names=["Start", "Budget"])
    return pd.DataFrame(list(table.values()), index)


def budget_answer(results: RealisationResults) -> str:
    """How the gap between trees and flat input changes with the budget, in words."""
    table = budget_table(results)
    if not isinstance(table, pd.DataFrame):
        return "We cannot say, since the longer runs are not stored."
    changes = []
    for start, rows in table.groupby("Start"):
        (usual, longer), count = rows["Gap"], rows["Seeds"].iloc[0]
        source = "the checkpoint" if start == "checkpoint" else start
        seeds = "one seed" if count == 1 else f"{count} seeds"
        changes.append(f"from {usual} to {longer} if the labels start from {source} ({seeds})")
    return (
        "With four times the budget, the gap between trees and flat input, in faulty texts per "
        f"100 items, goes {', and '.join(changes)}."
    )


def _mean_rate(runs: tuple[Run, ...]) -> float:
    return fmean(error_rate(run, "faulty_items", BOTH) for run in runs)


def _pairs(results: RealisationResults, trees: str, flats: str) -> dict[int, tuple[Run, Run]]:
    """By seed, a tree run of the control `trees`, and its flat partner of the control `flats`."""
    return {
        seed: (tree, flat)
        for seed, tree in results.control(trees).seeds("rststruct", "few", 5).items()
        if (flat := results.control(flats).partner(tree, Place("rstt2t", "few", 5, seed)))
    }


def _steps_kept(runs: tuple[Run, ...]) -> int:
    """The mean steps up to the epoch of least validation loss, whose weights a run keeps."""
    return round(fmean(steps_after(run.curve, best_epoch(run.curve)) for run in runs))
