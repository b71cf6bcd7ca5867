"""The stored Part I runs that may share a table, by their place in the paper's grid."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discourse_nlg.analysis.figures import corpus_figures
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.config import VARIANTS, RealisationConfig
from discourse_nlg.realisation.corpora.splits import DESCRIPTION_CHECKSUM, WEATHER
from discourse_nlg.study.grids.realisation import (
    CONTROLS,
    T5_LARGE,
    realisation_config,
    realisation_grid,
    weather_grid,
)
from discourse_nlg.study.identity import RunKey, digest, recorded_settings
from discourse_nlg.study.jobs.realisation import TASK
from discourse_nlg.study.store import Run, Store

#: By the name of a row of a chart, a variant and its runs.
Conditions = Mapping[str, tuple[str, Sequence[Run]]]
METRIC_NAMES = {
    "relation_errors": "relation errors",
    "rho": "RHO",
    "lexical_hallucinations": "lexical hallucinations",
    "mistaken_identity": "mistaken identity",
    "faulty_items": "faulty texts",
}

STANDARD, CHALLENGE = ("standard",), ("challenge",)
BOTH = STANDARD + CHALLENGE


class Place(NamedTuple):
    """Where a run stands in the paper's grid."""

    variant: str
    shots: str
    portion: float
    seed: int


@dataclass(frozen=True)
class RealisationResults:
    """A profile's comparable Part I runs, by their place in the grid."""

    profile: str
    runs: Mapping[Place, Run]
    left_out: int = 0  # The profile's runs of another model, corpus or setting.
    #: By a name in `CONTROLS`, the runs that differ from `runs` in just its settings.
    controls: Mapping[str, Mapping[Place, Run]] = field(default_factory=dict)

    @property
    def all_runs(self) -> list[Run]:
        """The runs of the grid and of its controls."""
        return [run for runs in (self.runs, *self.controls.values()) for run in runs.values()]

    @property
    def share_of_grid(self) -> str:
        """How many of the profile's planned runs are here, as in "3 of the 60"."""
        made = len(self.all_runs) - len(self.control(T5_LARGE).runs)
        return f"{made} of the {len(list(realisation_grid(self.profile, {})))}"

    def control(self, name: str) -> "RealisationResults":
        """Return a control's runs as a grid. "" is the grid itself."""
        return RealisationResults(self.profile, self.controls.get(name, {})) if name else self

    def seeds(self, variant: str, shots: str, portion: float) -> dict[int, Run]:
        """Return the runs of one cell, by seed."""
        here = (place for place in sorted(self.runs) if place[:3] == (variant, shots, portion))
        return {place.seed: self.runs[place] for place in here}

    def partner(self, run: Run, place: Place | None) -> Run | None:
        """Return the run at `place`, if there is one that may be paired with `run`.

        The two must share a precision, which alone can change a short run's errors greatly.
        """
        other = self.runs.get(place) if place else None
        return other if other and other.precision == run.precision else None

    @property
    def caption(self) -> str:
        """The model and the corpus, and any setting that is not the profile's."""
        if not self.runs:
            return f"{self.profile} profile"
        key, own = next(iter(self.runs.values())).key, asdict(realisation_config(self.profile))
        changed = [
            f", {name} = {value}"
            for name, value in key.config.items()
            if name not in (*Place._fields, "model", *_set_by_grid(key)) and value != own.get(name)
        ]
        return f"{key.config['model']}, {key.corpus} corpus, {self.profile} profile" + "".join(
            changed
        )


def realisation_results(store: Store, profile: str) -> RealisationResults:
    """Return the largest set of a profile's runs that differ only in their place.

    The runs of its controls come with it. Those on the weather corpus or a user's folder do not,
    since they lack the paper's two test sets.
    """

    def is_wanted(key: RunKey) -> bool:
        is_scored = not key.config.get("choose_with")  # Or the fact checker has not scored it.
        return key.profile == profile and DESCRIPTION_CHECKSUM not in key.data and is_scored

    stored = store.runs(TASK, is_wanted)
    groups, keys = _grouped(stored)
    if not groups:
        return RealisationResults(profile, {})
    # The claims are about fine-tuning, so another system's runs come second, however many.
    main = max(groups, key=lambda group: ("system" not in keys[group].config, len(groups[group])))
    largest = groups.pop(main)
    controls = {name: groups.pop(_group_of(keys[main], **CONTROLS[name]), {}) for name in CONTROLS}
    return RealisationResults(profile, largest, sum(map(len, groups.values())), controls)


def weather_results(store: Store, profile: str) -> RealisationResults:
    """Return the runs that belong to a profile's grid on the weather corpus."""
    planned = [recorded_settings(TASK, config) for config in weather_grid(profile, {})]
    stored = list(store.runs(TASK, lambda key: (key.profile, key.corpus) == (profile, WEATHER)))
    # Flat variants have no labels, so their start does not set them apart from the trees.
    groups, _ = _grouped([run for run in stored if run.key.config in planned], label_init=None)
    runs = max(groups.values(), key=len, default={})
    return RealisationResults(profile, runs, len(stored) - len(runs))


def own_runs(folder: str, task: str, shown: Iterable[Run]) -> list[Run]:
    """Return the runs in a reader's folder that neither ship with the book nor are `shown`."""
    known = {each.name for each in Store(STORED_RESULTS).folders(task)}
    known |= {run.key.name for run in shown}
    return list(Store(folder).runs(task, lambda key: key.name not in known))


def _grouped(
    runs: Iterable[Run], **changes: object
) -> tuple[dict[str, dict[Place, Run]], dict[str, RunKey]]:
    """The runs that differ only in their place, and a key of each such group."""
    groups: dict[str, dict[Place, Run]] = {}
    keys: dict[str, RunKey] = {}
    for run in runs:
        key = run.key
        keys[group := _group_of(key, **changes)] = key
        groups.setdefault(group, {})[Place(*(key.config[name] for name in Place._fields))] = run
    return groups, keys


def _set_by_grid(key: RunKey) -> tuple[str, ...]:
    return ("label_init",) if key.corpus == WEATHER else ()


def _group_of(key: RunKey, **changes: object) -> str:
    """A hash of all about a run except its place."""
    settings = asdict(RealisationConfig()) | key.config | changes | dict.fromkeys(Place._fields)
    # A user's training file is summed after sampling, so its checksum varies with the place.
    data = key.data | ({"train": ""} if settings["train_file"] else {})
    data.pop("new_values", None)  # It follows from the setting of that name.
    return digest([key.corpus, data, key.recipe, settings])


def errors(runs: Sequence[Run], metric: str, sets: Sequence[str]) -> NDArray[np.int64]:
    """Return the errors on some test sets, as a matrix [runs, items]."""
    return np.array([[row[metric] for name in sets for row in run.items[name]] for run in runs])


def item_errors(run: Run, metric: str, sets: Sequence[str]) -> dict[tuple[str, str], int]:
    """Return a run's errors on each item, by the first item that has its plan and by its own name.

    Only the published corpus's repeated plans are known. Elsewhere each item stands for itself.
    """
    first = _first_with_the_plan() if run.key.corpus == "published" else {}
    counts = {f"{name} {row['line']}": row[metric] for name in sets for row in run.items[name]}
    return {(first.get(item, item), item): count for item, count in counts.items()}


@cache
def _first_with_the_plan() -> dict[str, str]:
    return {item: group[0] for group in corpus_figures()["repeated_plans"] for item in group}


def error_rate(run: Run, metric: str, sets: Sequence[str]) -> float:
    """Return a run's errors per 100 items on some test sets."""
    return 100 * float(errors([run], metric, sets).mean())


def conditions(
    results: RealisationResults, shots: str, portion: float, *wanted: tuple[str, str]
) -> Conditions:
    """The runs of one cell, for each wanted variant and control. By default, every variant.

    The control "" is the grid itself.
    """
    return {
        ", ".join(filter(None, (variant, control))): (
            variant,
            list(results.control(control).seeds(variant, shots, portion).values()),
        )
        for variant, control in wanted or [(variant, "") for variant in VARIANTS]
    }


def texts_by_fault_kind(rows: Iterable[Mapping[str, Any]]) -> Counter[str]:
    """Count the scored texts that have each kind of fault, once or more."""
    return Counter(kind for row in rows for kind in {fault["kind"] for fault in row["faults"]})
