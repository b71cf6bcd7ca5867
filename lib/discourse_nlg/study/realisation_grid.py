"""Part I's settings and grid of runs under each profile."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from discourse_nlg.common.settings import override, token_run
from discourse_nlg.realisation.config import VARIANTS, RealisationConfig, Shots
from discourse_nlg.study.profiles import Profile, checked_profile

_PAPER = RealisationConfig()
_CPU = replace(
    _PAPER,
    model="google-t5/t5-small",
    learning_rate=1e-3,
    schedule="linear",
    dropout=0.0,
    row_budget=900,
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

_SETTINGS: dict[Profile, RealisationConfig] = {"demo": _DEMO, "cpu": _CPU, "paper": _PAPER}

#: Rows of shots, portions and the number of seeds.
_GRIDS: dict[Profile, list[tuple[Shots, tuple[float, ...], int]]] = {
    "demo": [(_DEMO.shots, (_DEMO.portion,), 1)],
    "cpu": [
        ("few", (1, 5, 20), 3),
        ("zero", (1, 5, 20), 1),
        ("ten", (5,), 1),
        ("few", (100,), 1),
    ],
    "paper": [
        ("few", (1, 3, 5, 10, 20, 50), 5),
        ("zero", (1, 3, 5, 10, 20, 50), 5),
        ("few", (100,), 3),
        ("zero", (100,), 3),
        ("ten", (100,), 3),
    ],
}


def realisation_config(profile: str, **overrides: object) -> RealisationConfig:
    """A profile's settings with some changed. A value of None changes nothing."""
    profile = checked_profile(profile)
    config = override(
        _TOKEN if profile == "demo" and token_run() else _SETTINGS[profile], overrides
    )
    # Someone who asks for a portion or for epochs should not have them capped by the profile.
    lifted = {"portion": "max_train_rows", "epochs": "row_budget"}
    caps = (cap for name, cap in lifted.items() if overrides.get(name) is not None)
    return override(config, {cap: "none" for cap in caps if overrides.get(cap) is None})


def variant_configs(profile: str, variant: object, **overrides: object) -> list[RealisationConfig]:
    """The settings of one variant, or of each if ``variant`` is "all"."""
    variants = VARIANTS if str(variant).lower() == "all" else (variant,)
    return [realisation_config(profile, variant=name, **overrides) for name in variants]


def realisation_grid(profile: str, overrides: Mapping[str, object]) -> Iterator[RealisationConfig]:
    """Every cell's first seed, then the second seeds, so that a half-done study is of use.

    An override of the variant, portion, shots or seed fixes that axis of the grid.
    """
    base, rows = realisation_config(profile, **overrides), _GRIDS[checked_profile(profile)]
    for seed in range(1, max(seeds for _, _, seeds in rows) + 1):
        for shots, portions, seeds in rows:
            for portion in portions if seed <= seeds else ():
                for variant in VARIANTS:
                    cell = {"variant": variant, "portion": portion, "shots": shots, "seed": seed}
                    yield override(base, {k: v for k, v in cell.items() if k not in overrides})
