"""Expanding a profile into the runs of both parts."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import check_names, convert
from discourse_nlg.pipeline.treebanks import choose_treebank
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.folders import notice_null_metrics
from discourse_nlg.realisation.corpora.registry import is_described_corpus, load_corpus
from discourse_nlg.realisation.corpora.splits import WEATHER, WEBNLG, Corpus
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
CONFIGS: dict[Part, type] = {"realisation": RealisationConfig, "structuring": StructuringConfig}
_NAMES = {part: {each.name for each in fields(config)} for part, config in CONFIGS.items()}
_SYSTEMS: dict[Part, Mapping[str, object]] = {"realisation": REALISERS, "structuring": STRUCTURERS}
_ALL_NAMES = set().union(*_NAMES.values())


@dataclass
class Study:
    """The runs of `profile` on `corpus` with these `parameters`.

    A parameter goes to each part that has it. `only` holds filters such as "variant=rstt2t" or
    "part=structuring": a run must pass one filter for every key named. `seeds` gives every cell of
    the grids that many. `claims` keeps only the runs that the papers' verdicts need.
    """

    profile: str
    corpus: str
    parameters: Mapping[str, object]
    only: Sequence[str] = ()
    seeds: int | None = None
    claims: bool = False
    _jobs: dict[Config, Job] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        # Hours of computing on a corpus that nobody chose would be worse than an error.
        self.corpus = "published" if self.corpus == "auto" else self.corpus

    @cached_property
    def configs(self) -> list[Config]:
        """Each run's settings, with first seeds first, or else a claim at a time."""
        return _configs_of(self)

    @property
    def jobs(self) -> list[Job]:
        """The job of each of its `configs`."""
        return list(map(self.job, self.configs))

    def job(self, config: Config) -> Job:
        """Return the job of `config`. Each is made once, since its key takes time to find."""
        if config not in self._jobs:
            self._jobs[config] = (
                RealisationJob(self.profile, self._loaded, config)
                if isinstance(config, RealisationConfig)
                else StructuringJob(self.profile, config)
            )
        return self._jobs[config]

    @cached_property
    def _loaded(self) -> Corpus:
        return load_corpus(self.corpus)


def part_of(config: Config) -> Part:
    """Return the part that `config` belongs to, which is also its runs' task."""
    return "realisation" if isinstance(config, RealisationConfig) else "structuring"


def spec_of(config: Config) -> Any:
    """Return what its part's registry says of the system of `config`."""
    return _SYSTEMS[part_of(config)][config.system]


def _configs_of(study: Study) -> list[Config]:
    profile, corpus, parameters = study.profile, study.corpus, study.parameters
    only, seeds, claims = study.only, study.seeds, study.claims
    check_names(parameters, _ALL_NAMES)
    if seeds is not None and (seeds < 1 or "seed" in parameters):
        raise UserError("--seeds takes a number from 1, and cannot go with the parameter 'seed'")
    filters = _parsed(only)
    grids: dict[Part, Any] = {"realisation": realisation_grid, "structuring": structuring_grid}
    if claims:
        if is_described_corpus(corpus):
            raise UserError(f"--claims is for the papers' own corpora, and not for {corpus}")
        grids = {"realisation": realisation_claims_grid, "structuring": structuring_claims_grid}
    configs: dict[Part, list[Any]] = {part: [] for part in grids}
    loaded = study._loaded if is_described_corpus(corpus) else None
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
