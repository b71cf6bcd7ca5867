"""Part I's settings at each size, which studies and `train` start from."""

from collections.abc import Mapping
from dataclasses import replace

from discourse_nlg.common.settings import override
from discourse_nlg.realisation.config import RealisationConfig, planned_epochs

ROW_BUDGET = 900
_PAPER = RealisationConfig()
_CPU = replace(
    _PAPER,
    model="google-t5/t5-small",
    learning_rate=1e-3,
    schedule="linear",
    dropout=0.0,
    row_budget=ROW_BUDGET,
)
_DEMO = replace(
    _CPU,
    portion=10.0,
    epochs=2,
    # The published training set has no contrast in a plan of fewer facts.
    max_facts=7,
    max_train_rows=194,
    max_validation_rows=16,
    max_test_rows=24,
)
_TOKEN = replace(_DEMO, max_facts=3, max_train_rows=2, max_validation_rows=2, max_test_rows=2)
_TOKEN = replace(_TOKEN, shots="zero", beam=2, max_output_tokens=12)

PRESETS = {"token": _TOKEN, "demo": _DEMO, "cpu": _CPU, "paper": _PAPER}
#: For WebNLG, from the trials in `experiments.runs.benchmark_trials`.
WEBNLG_RECIPE: dict[str, object] = {"clean_texts": True}
#: Also for several passes over it. In short training, other plans and dropout add omissions. Of
#: the two rates that were tried, 1e-3 was better on seen categories, and 3e-4 on unseen ones.
LONG_TRAINING: dict[str, object] = {"other_plans": 0.6, "dropout": 0.1, "learning_rate": 5e-4}


def preset(name: str, overrides: Mapping[str, object]) -> RealisationConfig:
    """Return the settings called `name` with these `overrides`, of which None changes nothing."""
    config = override(PRESETS[name], overrides)
    # Someone who asks for a portion or for epochs should not have them capped by the profile.
    lifted = {"portion": "max_train_rows", "epochs": "row_budget"}
    caps = (cap for name, cap in lifted.items() if overrides.get(name) is not None)
    return override(config, {cap: "none" for cap in caps if overrides.get(cap) is None})


def webnlg_recipe(config: RealisationConfig, corpus_rows: int) -> dict[str, object]:
    """Return the settings that suit a run of `config` on WebNLG, which has `corpus_rows`."""
    rows = min(round(corpus_rows * config.portion / 100), config.max_train_rows or corpus_rows)
    is_long = planned_epochs(config, max(1, rows)) * rows >= 2 * corpus_rows
    return WEBNLG_RECIPE | (LONG_TRAINING if is_long else {})
