"""Part I's settings and grid of runs under each profile."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from discourse_nlg.common.settings import override
from discourse_nlg.realisation.config import VARIANTS, RealisationConfig, Shots, Variant
from discourse_nlg.realisation.presets import (
    LONG_TRAINING,
    PRESETS,
    ROW_BUDGET,
    WEBNLG_RECIPE,
    preset,
)
from discourse_nlg.realisation.systems.registry import REGISTRY
from discourse_nlg.study.profiles import Profile, checked_profile, settings_name

#: Models of other families, at learning rates usual for them, which are lower than T5's.
OTHER_MODELS: dict[str, Mapping[str, object]] = {
    "BART-base": {"model": "facebook/bart-base", "learning_rate": 1e-4},
    "SmolLM2-135M-Instruct": {
        "model": "HuggingFaceTB/SmolLM2-135M-Instruct",
        "learning_rate": 3e-4,
    },
}
#: The paper's model. It needs 21 GB, so `experiment t5_large` runs it, and no grid does.
T5_LARGE = "T5-large"
_SENTENCES = {"system": "sentences", "new_values": True}
#: The controls of the cpu profile: by name, what each changes in a run of its grid.
CONTROLS: dict[str, Mapping[str, object]] = {
    "words": {"label_init": "words"},
    "longer": {"row_budget": 4 * ROW_BUDGET},
    "words, longer": {"label_init": "words", "row_budget": 4 * ROW_BUDGET},
    **OTHER_MODELS,
    T5_LARGE: {
        "model": PRESETS["paper"].model,
        "learning_rate": 3e-4,
    },  # Usual for it, and not tuned.
    "new values": {"new_values": True},
    "sentences": _SENTENCES,
    "sentences, whole texts": _SENTENCES | {"by_sentence": False},
    "sentences, no placeholders": _SENTENCES | {"placeholders": False},
    "prompted": {
        "system": "prompted",
        "model": "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        "test_set": "challenge",
    },
}


class _Block(NamedTuple):
    """The runs of every combination of these portions, variants and seeds from 1."""

    shots: Shots
    portions: tuple[float, ...]
    seeds: int
    variants: tuple[Variant, ...] = VARIANTS
    control: str = ""


_PORTIONS = (1, 3, 5, 10, 20, 50)
_GRIDS: dict[Profile, list[_Block]] = {
    "demo": [_Block(PRESETS["demo"].shots, (PRESETS["demo"].portion,), 1)],
    "cpu": [
        _Block("few", (5,), 6),
        _Block("few", (5,), 6, ("rststruct", "factstruct"), "words"),
        _Block("short", (5,), 6, ("rstt2t",)),
        _Block("zero", (5,), 6, ("rstt2t",)),
        _Block("ten", (5,), 6, ("rstt2t",)),
        _Block("few", (5,), 6, ("rstt2t",), "longer"),
        _Block("few", (5,), 3, ("rststruct",), "longer"),
        _Block("few", (5,), 6, ("rststruct",), "words, longer"),
        _Block("few", (100,), 6, ("rststruct",)),
        _Block("ten", (100,), 6, ("rststruct",)),
        _Block("few", (1, 20), 6, ("rstt2t",)),
        _Block("few", (1, 20), 3),
        _Block("few", (*_PORTIONS, 100), 1),
        _Block("zero", (*_PORTIONS, 100), 1),
        _Block("ten", (5, 100), 1),
        *(_Block("few", (5,), 1, ("rstt2t",), name) for name in OTHER_MODELS),
        *(_Block("few", (5,), 6, ("rstt2t",), name) for name in ("sentences", "new values")),
        *(_Block("few", (5,), 3, ("factt2t",), name) for name in ("sentences", "new values")),
        _Block("few", (5,), 3, ("rstt2t",), "sentences, whole texts"),
        _Block("few", (5,), 3, ("rstt2t",), "sentences, no placeholders"),
        _Block("few", (100,), 1, ("rstt2t",), "sentences"),
        _Block("few", (5,), 1, ("rstt2t", "factt2t"), "prompted"),
    ],
    "paper": [
        _Block("few", _PORTIONS, 5),
        _Block("zero", _PORTIONS, 5),
        _Block("few", (100,), 3),
        _Block("zero", (100,), 3),
        _Block("ten", (100,), 3),
    ],
}

#: Of the weather corpus: about as many rows as 5% of Methodius. Its trees' labels start from words.
WEATHER_PORTION, WEATHER_LABELS = 10, "words"
#: Of WebNLG, again about as many rows as the cpu profile's budget.
WEBNLG_PORTION = 5
#: By name, the controls that say where a run on WebNLG gets its plans.
WEBNLG_PLANS: dict[str, Mapping[str, object]] = {
    "predicted plan": {},
    "shuffled facts": {"shuffle_facts": True},
    "human plan": {"human_plans": True},
}
_FIVE_PASSES = {"row_budget": 85_000}
_RECIPE = _FIVE_PASSES | WEBNLG_RECIPE | LONG_TRAINING
ALL_DATA, REPAIRED, PLAIN = "all the data", "all the data, repaired", "all the data, plain training"
# Two passes cost more than five of t5-small. Its rate is usual for it, and not tuned.
_T5_BASE = _RECIPE | {"model": "google-t5/t5-base", "row_budget": 34_000, "learning_rate": 3e-4}
T5_BASE, T5_BASE_REPAIRED = "t5-base", "t5-base, repaired"
_REPAIR = {"choose_with": "entailment"}
#: By name, the controls that train on all of WebNLG. A repaired one shares the weights before it.
ALL_OF_WEBNLG: dict[str, Mapping[str, object]] = {
    PLAIN: _FIVE_PASSES,
    ALL_DATA: _RECIPE,
    REPAIRED: _RECIPE | _REPAIR,
    T5_BASE: _T5_BASE,
    T5_BASE_REPAIRED: _T5_BASE | _REPAIR,
}
_CHANGES = CONTROLS | WEBNLG_PLANS | ALL_OF_WEBNLG
_OTHER_CORPUS_SEEDS: dict[Profile, int] = {"demo": 1, "cpu": 6, "paper": 6}


def realisation_config(profile: str, **overrides: object) -> RealisationConfig:
    """Return the settings of `profile` with these `overrides`, of which None changes nothing."""
    return preset(settings_name(profile), overrides)


def variant_configs(profile: str, variant: object, **overrides: object) -> list[RealisationConfig]:
    """Return the settings of `profile` with `overrides` for one `variant`, or for "all"."""
    variants = VARIANTS if str(variant).lower() == "all" else (variant,)
    return [realisation_config(profile, variant=name, **overrides) for name in variants]


def realisation_grid(
    profile: str, overrides: Mapping[str, object], seeds: int | None = None
) -> Iterator[RealisationConfig]:
    """Yield the settings of each run of `profile` with `overrides`, first seeds first.

    An override of the variant, portion, shots or seed fixes that axis of the grid. `seeds` gives
    every cell that many, in place of the profile's own numbers.
    """
    return _grid(_GRIDS[checked_profile(profile)], profile, overrides, seeds)


def weather_grid(
    profile: str, overrides: Mapping[str, object], seeds: int | None = None
) -> Iterator[RealisationConfig]:
    """As `realisation_grid`, for the weather corpus, which has one cell."""
    block = _Block("zero", (WEATHER_PORTION,), _OTHER_CORPUS_SEEDS[checked_profile(profile)])
    return _grid([block], profile, {"label_init": WEATHER_LABELS, **overrides}, seeds)


def webnlg_grid(
    profile: str, overrides: Mapping[str, object], seeds: int | None = None
) -> Iterator[RealisationConfig]:
    """As `realisation_grid`, for WebNLG: three sources of plans, and then all the data."""
    count = _OTHER_CORPUS_SEEDS[checked_profile(profile)]
    blocks = [_Block("zero", (WEBNLG_PORTION,), count, ("rstt2t",), name) for name in WEBNLG_PLANS]
    # The recipe's learning rate was chosen for t5-small, which is not the paper profile's model.
    on_all = {"demo": [], "cpu": [*ALL_OF_WEBNLG], "paper": [PLAIN]}
    blocks += [_Block("zero", (100,), 1, ("rstt2t",), c) for c in on_all[checked_profile(profile)]]
    return _grid(blocks, profile, {"system": "sentences", **overrides}, seeds)


def _grid(
    blocks: Sequence[_Block], profile: str, overrides: Mapping[str, object], seeds: int | None
) -> Iterator[RealisationConfig]:
    base = realisation_config(profile, **overrides)
    spec = REGISTRY[base.system]
    if not spec.trained:  # It has no training set to vary.
        blocks = [_Block(base.shots, (base.portion,), 1)]
    elif seeds:
        blocks = [block._replace(seeds=seeds) for block in blocks]
    # A control is only one while the settings that it changes are the profile's own.
    fixed = {*overrides, *(["row_budget"] if "epochs" in overrides else [])}
    cells = [
        {"variant": variant, "portion": portion, "shots": block.shots, "seed": seed, **changes}
        for seed in range(1, max(block.seeds for block in blocks) + 1)
        for block in blocks
        if seed <= block.seeds and fixed.isdisjoint(changes := _CHANGES.get(block.control, {}))
        for portion in block.portions
        for variant in block.variants
        if (variant == base.variant if "variant" in fixed else variant in spec.variants)
    ]
    free = ({name: value for name, value in cell.items() if name not in fixed} for cell in cells)
    return iter(dict.fromkeys(override(base, cell) for cell in free))
