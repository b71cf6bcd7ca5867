"""Part II's settings at each size, which studies and `train` start from."""

from collections.abc import Mapping
from dataclasses import replace

from discourse_nlg.common.settings import convert, override
from discourse_nlg.structuring.config import RegisteredSystem, StructuringConfig
from discourse_nlg.structuring.systems.registry import REGISTRY, TREE_OPTIONAL

# The paper's larger training set, where a treebank has as many documents.
_PAPER = StructuringConfig(train_documents=215_000)
# Chosen on SciDTB's development set, for the pointer network and DepStructurer alike.
_CPU = StructuringConfig(
    fine_tune=False,
    width=256,
    layers=2,
    dropout=0.3,
    learning_rate=0.03,
    encoder_learning_rate=2e-4,  # Not tuned: for someone who turns `fine_tune` on.
    warmup_steps=100,
    weight_decay=1.0,
    batch_size=16,
    epochs=40,
    averaging=0.99,
    roots=None,
    lm_context=32,
    lm_passes=2,
)
_DEMO = replace(
    _CPU,
    train_documents=240,
    dev_documents=50,
    held_out="dev",
    short_documents=50,
    long_documents=2,
    epochs=15,
)
_TOKEN = replace(_DEMO, train_documents=4, dev_documents=2, short_documents=2, long_documents=1)
_TOKEN = replace(_TOKEN, epochs=1, beam=2, lm_context=4, lm_passes=1)

_PRESETS = {"token": _TOKEN, "demo": _DEMO, "cpu": _CPU, "paper": _PAPER}
#: By treebank and system, where the cpu preset departs from its own settings. Each is the
#: best trial in `experiments.runs.benchmark_trials`: by right orders on WebNLG, and τ on NeurIPS.
_BENCHMARK_SETTINGS: dict[tuple[str, str], Mapping[str, object]] = {
    ("webnlg", "pointer"): {"epochs": 10},
    ("webnlg", "depstructurer"): {"epochs": 4},
    ("webnlg", "pairwise"): {"epochs": 2},
    ("neurips", "pairwise"): {
        "epochs": 2,
        "encoder": "google-bert/bert-base-uncased",
        "encoder_learning_rate": 5e-5,
        "unit_tokens": 128,
    },
}


def preset(name: str, overrides: Mapping[str, object]) -> StructuringConfig:
    """Return the settings called `name` with these `overrides`, of which None changes nothing."""
    system = convert("system", overrides.get("system") or _PAPER.system, RegisteredSystem)
    own = override(_PRESETS[name], REGISTRY[system].settings.get(name, {}))
    treebank = str(overrides.get("treebank")).lower()
    if treebank == "neurips" and system in TREE_OPTIONAL:  # Its abstracts have no trees.
        own = replace(own, tree_weight=0.0)
    if name == "cpu":
        own = override(own, _BENCHMARK_SETTINGS.get((treebank, system), {}))
    return override(own, overrides)
