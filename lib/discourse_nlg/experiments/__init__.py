"""The side experiments, which make the files in `results/` that no study makes."""

import importlib
import inspect

from discourse_nlg.common.errors import UserError

#: Each is a module here, whose function `run` does the work and has a line that describes it.
EXPERIMENTS = (
    "audit",
    "audit_sample",
    "benchmark_trials",
    "corpus",
    "labels",
    "planners",
    "precedence",
    "selection",
    "spoiled_orders",
    "supertypes",
    "treebanks",
    "tuning",
    "weather",
    "webnlg",
)


def summary(name: str) -> str:
    """Return what the experiment `name` does, in a line."""
    return importlib.import_module(f"{__name__}.{name}").run.__doc__


def run_experiment(name: str, *arguments: str) -> None:
    """Run the experiment `name`, with any `arguments` that it takes."""
    if name not in EXPERIMENTS:
        raise UserError(f"unknown experiment {name!r}. Known: {', '.join(EXPERIMENTS)}")
    run = importlib.import_module(f"{__name__}.{name}").run
    try:
        inspect.signature(run).bind(*arguments)
    except TypeError as error:
        raise UserError(f"experiment {name}: {error}. {run.__doc__}") from None
    run(*arguments)
