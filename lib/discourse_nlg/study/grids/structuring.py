"""Part II's settings and grid of runs under each profile."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from discourse_nlg.common.settings import convert, override
from discourse_nlg.pipeline.treebanks import OPEN_TREEBANKS
from discourse_nlg.structuring.config import RegisteredSystem, StructuringConfig
from discourse_nlg.structuring.systems.registry import REGISTRY, SystemSpec
from discourse_nlg.study.profiles import Profile, checked_profile, settings_name

# The paper's two training sets, of 100,000 and 215,000 documents, where a treebank has as many.
_PAPER = StructuringConfig(train_documents=215_000)
_PAPER_SMALLER_SHARE = 100 / 215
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

_SETTINGS = {"token": _TOKEN, "demo": _DEMO, "cpu": _CPU, "paper": _PAPER}
_SHARES: dict[Profile, tuple[float, ...]] = {
    "demo": (1.0,),
    "cpu": (0.5, 1.0),
    "paper": (_PAPER_SMALLER_SHARE, 1.0),
}
#: The cpu profile's grids on the standard benchmarks: by treebank, each system's seeds.
BENCHMARKS = {
    "webnlg": {"chance": 1, "counts": 1, "pointer": 6, "depstructurer": 6, "pairwise": 1},
    "neurips": {"chance": 1, "pointer": 3, "pairwise": 3},
}
#: By treebank and system, where the cpu profile departs from its settings on those. Each is the
#: best trial in `experiments.runs.benchmark_trials`: by right orders on WebNLG, and τ on NeurIPS.
_BENCHMARK_SETTINGS: dict[tuple[str, str], Mapping[str, object]] = {
    ("webnlg", "pointer"): {"epochs": 10},
    ("webnlg", "depstructurer"): {"epochs": 4},
    ("webnlg", "pairwise"): {"epochs": 2},
    ("neurips", "pairwise"): {
        "epochs": 2,
        "encoder": "google-bert/bert-base-uncased",
        "encoder_learning_rate": 5e-5,
    },
}


def structuring_config(profile: str, **overrides: object) -> StructuringConfig:
    """Return the settings of `profile` with these `overrides`, of which None changes nothing."""
    name = settings_name(profile)
    system = convert("system", overrides.get("system") or _PAPER.system, RegisteredSystem)
    own = override(_SETTINGS[name], REGISTRY[system].settings.get(name, {}))
    if name == "cpu":
        treebank = str(overrides.get("treebank")).lower()
        own = override(own, _BENCHMARK_SETTINGS.get((treebank, system), {}))
    return override(own, overrides)


def structuring_grid(
    profile: str, overrides: Mapping[str, object], seeds: int | None = None
) -> Iterator[StructuringConfig]:
    """Yield the settings of each system's runs in `profile` with `overrides`, first seeds first.

    An override of the treebank, system, share or seed fixes that axis of the grid. `seeds` gives
    every cell that many, in place of the profile's own numbers.
    """
    profile = checked_profile(profile)
    treebanks = OPEN_TREEBANKS[:1] if profile == "demo" else OPEN_TREEBANKS
    fixed = {name: value for name, value in overrides.items() if value is not None}
    cells: list[dict[str, Any]] = [
        {"seed": seed, "treebank": treebank, "system": system, "train_share": share}
        for treebank in treebanks
        for system, spec in REGISTRY.items()
        for share in (_SHARES[profile] if spec.trained and spec.all_shares else (1.0,))
        # A system that is asked for by name is run even if the profile leaves it out.
        if spec.seeds.get(profile, 1) or "system" in fixed
        for seed in range(1, (seeds or _own_seeds(spec, profile, treebank)) + 1)
    ]
    if benchmark := BENCHMARKS.get(str(fixed.get("treebank")).lower()):
        named = [convert("system", fixed["system"], RegisteredSystem)] if "system" in fixed else []
        cells = [
            {"seed": seed, "system": system}
            for system, own in (dict.fromkeys(named, 1) | benchmark).items()
            for seed in range(1, (seeds or (1 if profile == "demo" else own)) + 1)
        ]
    cells.sort(key=lambda cell: cell["seed"])
    if "system" in fixed:
        system = convert("system", fixed["system"], RegisteredSystem)
        cells = [cell for cell in cells if cell["system"] == system]
    return iter(dict.fromkeys(structuring_config(profile, **cell | fixed) for cell in cells))


def _own_seeds(spec: SystemSpec, profile: str, treebank: str) -> int:
    planned = spec.seeds.get(profile) or 1
    return min(planned, spec.treebank_seeds.get(treebank, planned))
