"""The side experiments, which make the files in `results/` that no study makes."""

import importlib
import inspect

from discourse_nlg.common.errors import UserError

_OF_FIGURES = (
    *("audit", "audit_sample", "averaged_seeds", "corpus", "labels", "precedence", "selection"),
    *("several_plans", "spoiled_orders", "supertypes", "treebanks", "weather", "webnlg"),
    *("webnlg_faults", "webnlg_outputs"),
)
_OF_RUNS = ("benchmark_trials", "demo_trees", "planners", "t5_large", "tuning")
_OF_CHECKER = ("agreement", "museum", "probes", "training", "webnlg")
#: By name, its module, whose function `run` does the work and has a line that describes it.
EXPERIMENTS = {
    name: f"{__name__}.runs.{name}" if name in _OF_RUNS else f"{__name__}.{name}"
    for name in sorted(_OF_FIGURES + _OF_RUNS)
} | {f"checker_{name}": f"{__name__}.checker.{name}" for name in _OF_CHECKER}
EXPERIMENTS |= {f"describing_{n}": f"{__name__}.describing.{n}" for n in ("records", "webnlg")}


def summary(name: str) -> str:
    """Return what the experiment `name` does, in a line."""
    return importlib.import_module(EXPERIMENTS[name]).run.__doc__


def run_experiment(name: str, *arguments: str) -> None:
    """Run the experiment `name`, with any `arguments` that it takes."""
    if name not in EXPERIMENTS:
        raise UserError(f"unknown experiment {name!r}. Known: {', '.join(EXPERIMENTS)}")
    run = importlib.import_module(EXPERIMENTS[name]).run
    try:
        inspect.signature(run).bind(*arguments)
    except TypeError as error:
        raise UserError(f"experiment {name}: {error}. {run.__doc__}") from None
    run(*arguments)
