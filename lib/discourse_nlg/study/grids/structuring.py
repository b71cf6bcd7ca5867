"""Part II's settings and grid of runs under each profile."""

from collections.abc import Iterator, Mapping
from typing import Any

from discourse_nlg.common.settings import convert
from discourse_nlg.pipeline.treebanks import OPEN_TREEBANKS
from discourse_nlg.structuring.config import RegisteredSystem, StructuringConfig
from discourse_nlg.structuring.presets import preset
from discourse_nlg.structuring.systems.registry import REGISTRY, SystemSpec
from discourse_nlg.study.profiles import Profile, checked_profile, settings_name

SHARES: dict[Profile, tuple[float, ...]] = {
    "demo": (1.0,),
    "cpu": (0.5, 1.0),
    "paper": (100 / 215, 1.0),  # Its two training sets have 100,000 and 215,000 documents.
}
#: The cpu profile's grids on the standard benchmarks: by treebank, each system's seeds.
BENCHMARKS = {
    "webnlg": {"chance": 1, "counts": 1, "pointer": 6, "depstructurer": 6, "pairwise": 1},
    "neurips": {"chance": 1, "pointer": 3, "pairwise": 3},
}


def structuring_config(profile: str, **overrides: object) -> StructuringConfig:
    """Return the settings of `profile` with these `overrides`, of which None changes nothing."""
    return preset(settings_name(profile), overrides)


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
        for share in (SHARES[profile] if spec.trained and spec.all_shares else (1.0,))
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
