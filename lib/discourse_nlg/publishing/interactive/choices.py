"""How the explorer's menus name a run: by its system, its data and its seed, with its score."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from discourse_nlg.structuring.systems.registry import REGISTRY, SYSTEMS
from discourse_nlg.study.grids.realisation import ALL_OF_WEBNLG, CONTROLS, WEBNLG_PLANS
from discourse_nlg.study.identity import OUTSIDE
from discourse_nlg.study.store import Record, Run


class Choice(NamedTuple):
    """A run's place in the menus."""

    system: str
    data: str
    seed: str
    score: str
    rank: float  # Lower is better. What is no system in its own right comes last.


def menu_choice(run: Run, test: str) -> Choice:
    """Return how the menus show `run` on its set `test`."""
    config, profile = run.key.config, run.key.profile
    score, rank = _score(run.scores[test])
    if profile == OUTSIDE:
        return Choice(config["system"], "its own", f"seed {config['seed']}", score, rank)
    if run.key.task == "pipeline":
        planner, realiser = config["planner"], config["realiser"]
        system = f"Part III, {realiser.get('system', realiser['variant'])}"
        data = f"{test} plans, planner {planner['system']}"
        config, rank = planner, math.inf
    elif run.key.task == "structuring":
        name = config["system"]
        system, data = SYSTEMS.get(name, name), "no training"
        if name in REGISTRY and REGISTRY[name].trained:
            data = f"{config['train_share']:.0%}"
        rank = math.inf if name == "gold_tree" else rank
    else:
        system, data = _realiser(config), f"{config['shots']}-shot, {config['portion']:g}%"
        rank = math.inf if config.get("human_plans") else rank
    system += "" if profile == "cpu" else f" ({profile})"
    return Choice(system, data, f"seed {config['seed']}", score, rank)


def _realiser(config: Mapping[str, Any]) -> str:
    named = (CONTROLS | WEBNLG_PLANS | ALL_OF_WEBNLG).items()
    controls = [name for name, changes in named if changes and changes.items() <= config.items()]
    parts = [config["variant"], *(controls[-1:] or [config.get("system", "")])]
    return ", ".join(filter(None, parts))


def _score(totals: Record) -> tuple[str, float]:
    if "blocked_tau" in totals and "faulty_items" not in totals:
        return f"Blocked τ {totals['blocked_tau']:.1f}", -totals["blocked_tau"]
    for metric, name in (("faulty_items", "faulty"), ("relation_errors", "relation errors")):
        if totals.get(metric) is not None:
            rate = 100 * totals[metric] / max(1, totals["items"])
            return f"{rate:.1f}% {name}", rate
    if totals.get("bleu") is not None:
        return f"BLEU {totals['bleu']:.1f}", -totals["bleu"]
    return "no score", math.inf
