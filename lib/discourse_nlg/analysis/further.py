"""The figures of the audits, the labels' start and Part III that the front pages cite."""

from collections.abc import Sequence

from discourse_nlg.analysis.audit import real_verdicts, released_systems
from discourse_nlg.analysis.figures import label_figures, planner_runs, spoiled_order_figures
from discourse_nlg.study.store import Run


def further_findings() -> dict[str, str]:
    """Return, by name, the stored figures of the two audits, the labels' start and Part III."""
    labels = label_figures()
    real = real_verdicts(released_systems())
    flagged_too = real.loc[real["fact checker"], "paper's metrics"]
    backwards = spoiled_order_figures()["SciDTB"]["True sentences, in reverse"]
    planners = planner_runs()
    return {
        "labels": str(labels["labels"]),
        "alike": str(labels["on_spare_rows"]),
        "alike_cosine": f"{labels['spare_mean']['checkpoint']:.4f}",
        "missed": f"{1 - flagged_too.mean():.0%}",
        "backwards": f"{backwards['blocked_tau']:.1f}",
        "backwards_tau": f"{backwards['tau']:.1f}",
        "items": str(planners["depstructurer"][0].scores["gold"]["items"]),
        "planner_seeds": str(min(map(len, planners.values()))),
        "extra_random": extra_faulty_range(planners["depstructurer"], "random"),
        **{f"extra_{system}": extra_faulty_range(runs) for system, runs in planners.items()},
    }


def extra_faulty_range(runs: Sequence[Run], source: str = "predicted") -> str:
    """How many more texts are faulty than from gold plans, as a range such as "3 to 9"."""
    counts = [more_faulty(run, source) for run in runs]
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def more_faulty(run: Run, source: str = "predicted") -> int:
    """Return how many more texts are faulty from one source of plans than from gold plans."""
    return run.scores[source]["faulty_items"] - run.scores["gold"]["faulty_items"]
