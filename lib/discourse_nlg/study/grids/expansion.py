"""Expanding a profile into the runs of both parts."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import check_names, convert
from discourse_nlg.pipeline.treebanks import choose_treebank
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.folders import notice_null_metrics
from discourse_nlg.realisation.corpora.registry import is_described_corpus, load_corpus
from discourse_nlg.realisation.corpora.splits import WEATHER, WEBNLG
from discourse_nlg.realisation.systems.registry import REGISTRY as REALISERS
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.systems.registry import REGISTRY as STRUCTURERS
from discourse_nlg.study.grids.claims import realisation_claims_grid, structuring_claims_grid
from discourse_nlg.study.grids.realisation import realisation_grid, weather_grid, webnlg_grid
from discourse_nlg.study.grids.structuring import BENCHMARKS, structuring_grid
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.jobs.structuring import StructuringJob

Job = RealisationJob | StructuringJob
Config = RealisationConfig | StructuringConfig

Part = typing.Literal["realisation", "structuring"]
_CONFIGS: dict[Part, type] = {"realisation": RealisationConfig, "structuring": StructuringConfig}
_NAMES = {part: {field.name for field in fields(config)} for part, config in _CONFIGS.items()}
_SYSTEMS: dict[Part, Mapping[str, object]] = {"realisation": REALISERS, "structuring": STRUCTURERS}
_ALL_NAMES = set().union(*_NAMES.values())


def study_jobs(
    profile: str,
    corpus: str,
    parameters: Mapping[str, object],
    only: Sequence[str] = (),
    seeds: int | None = None,
    claims: bool = False,
) -> list[Job]:
    """Return the job of each of the `study_configs`."""
    configs = study_configs(profile, corpus, parameters, only, seeds, claims)
    return jobs_for(profile, corpus, configs)


def jobs_for(profile: str, corpus: str, configs: Sequence[Config]) -> list[Job]:
    """Return the job of each of `configs`, under `profile` and on `corpus`."""
    load = cache(lambda: load_corpus(study_corpus(corpus)))
    return [
        RealisationJob(profile, load(), config)
        if isinstance(config, RealisationConfig)
        else StructuringJob(profile, config)
        for config in configs
    ]


def part_of(config: Config) -> Part:
    """Return the part that `config` belongs to, which is also its runs' task."""
    return "realisation" if isinstance(config, RealisationConfig) else "structuring"


def spec_of(config: Config) -> Any:
    """Return what its part's registry says of the system of `config`."""
    return _SYSTEMS[part_of(config)][config.system]


def study_corpus(choice: str) -> str:
    """Return `choice`, or "published" for "auto".

    Hours of computing on a corpus that nobody chose would be worse than an error.
    """
    return "published" if choice == "auto" else choice


def study_configs(
    profile: str,
    corpus: str,
    parameters: Mapping[str, object],
    only: Sequence[str] = (),
    seeds: int | None = None,
    claims: bool = False,
) -> list[Config]:
    """Return the settings of each run of `profile` on `corpus` with these `parameters`.

    A parameter goes to each part that has it. `only` holds filters such as "variant=rstt2t" or
    "part=structuring": a run must pass one filter for every key named. `seeds` gives every cell of
    the grids that many. First seeds come first, unless `claims` asks for only the runs that the
    papers' verdicts need, which come a claim at a time.
    """
    check_names(parameters, _ALL_NAMES)
    if seeds is not None and (seeds < 1 or "seed" in parameters):
        raise UserError("--seeds takes a number from 1, and cannot go with the parameter 'seed'")
    filters = _parsed(only)
    corpus = study_corpus(corpus)
    grids: dict[Part, Any] = {"realisation": realisation_grid, "structuring": structuring_grid}
    if claims:
        if is_described_corpus(corpus):
            raise UserError(f"--claims is for the papers' own corpora, and not for {corpus}")
        grids = {"realisation": realisation_claims_grid, "structuring": structuring_claims_grid}
    configs: dict[Part, list[Any]] = {part: [] for part in grids}
    loaded = load_corpus(corpus) if is_described_corpus(corpus) else None
    benchmarks = [name for name in filters.get("treebank", ()) if name.lower() in BENCHMARKS]
    if benchmarks:  # They are outside the usual grid.
        parameters = {"treebank": benchmarks[0], **parameters}
    if loaded:  # It holds plans and texts, and so serves Part I alone, unless it is WebNLG.
        own_grids = {WEATHER: weather_grid, WEBNLG: webnlg_grid}
        grids = {"realisation": own_grids.get(loaded.name, realisation_grid)}
        parameters = {**loaded.defaults, **parameters}
        if loaded.name == WEBNLG:
            grids["structuring"], parameters = structuring_grid, {"treebank": WEBNLG, **parameters}
        notice_null_metrics(loaded)
    for part, grid in grids.items():
        if _selects(part, filters):
            own = _settings_of(part, parameters)
            planned = list(grid(profile, own, seeds))
            # Controls that choose their test sets are for the ready museums.
            if loaded and part == "realisation":
                unasked = {"new_values", "test_set"} - own.keys()
                planned = [each for each in planned if not any(getattr(each, n) for n in unasked)]
            # A system that a filter names is run even if the profile leaves it out.
            named = set(() if claims else filters.get("system", ())) & _SYSTEMS[part].keys()
            for system in sorted(named - {config.system for config in planned}):
                planned += grid(profile, {"system": system} | own, seeds)
            configs[part] = list(dict.fromkeys(planned))
    if loaded and not loaded.ten_shot and "shots" not in parameters:
        configs["realisation"] = [each for each in configs["realisation"] if each.shots != "ten"]
    if corpus == "builtin":
        chosen = (choose_treebank(config, corpus) for config in configs["structuring"])
        configs["structuring"] = list(dict.fromkeys(chosen))

    wanted = [config for some in configs.values() for config in some if _passes(config, filters)]
    if not wanted:
        raise UserError(f"no run of the {profile} profile has {' and '.join(only)}")
    return wanted if claims else sorted(wanted, key=lambda config: config.seed)


def _settings_of(part: Part, parameters: Mapping[str, object]) -> dict[str, object]:
    """Those of the `parameters` that are for `part`."""
    own = {name: value for name, value in parameters.items() if name in _NAMES[part]}
    if "system" in own and _system(own["system"]) not in _SYSTEMS[part]:
        del own["system"]
    return own


def _system(value: object) -> str:
    return convert("system", value, typing.Literal[(*REALISERS, *STRUCTURERS)])


def _parsed(only: Sequence[str]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for entry in only:
        name, equals, value = entry.partition("=")
        if not equals:
            raise UserError(f"--only takes KEY=VALUE, such as variant=rstt2t, not {entry!r}")
        filters.setdefault(name.strip(), []).append(
            _system(value) if name.strip() == "system" else value
        )
    check_names(filters, _ALL_NAMES | {"part"})
    return filters


def _selects(part: Part, filters: Mapping[str, list[str]]) -> bool:
    parts = [convert("part", value, Part) for value in filters.get("part", [part])]
    return part in parts and filters.keys() - {"part"} <= _NAMES[part]


def _passes(config: Any, filters: Mapping[str, list[str]]) -> bool:
    hints = typing.get_type_hints(type(config), include_extras=True)
    hints["system"] = str  # A filter may name either part's.
    return all(
        getattr(config, name) in [convert(name, value, hints[name]) for value in values]
        for name, values in filters.items()
        if name != "part"
    )
