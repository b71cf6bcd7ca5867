"""Which of a study's runs are done, and how long the rest will take. Neither needs a download."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from discourse_nlg.common.downloads import without_downloads
from discourse_nlg.common.errors import DataUnavailableError
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.study.execution.capacity import free_capacity
from discourse_nlg.study.execution.estimates import Estimate, Estimator
from discourse_nlg.study.grids.expansion import Config, Job, Study, part_of
from discourse_nlg.study.identity import RunKey, recorded_settings, settings_read
from discourse_nlg.study.keys import realisation_label, structuring_label
from discourse_nlg.study.store import Store


class RunState(NamedTuple):
    """Whether a run is stored, with its task and its name."""

    state: Literal["done", "pending"]
    task: str
    run: str


def run_states(study: Study, store: Store) -> list[RunState]:
    """Return the state in `store` of each run of `study`."""
    states: dict[Config, RunState] = {}
    for part in dict.fromkeys(map(part_of, study.configs)):
        some = [config for config in study.configs if part_of(config) == part]
        try:
            with without_downloads():
                found = [_state_of(study.job(config), store) for config in some]
        except DataUnavailableError:
            found = [_state_by_settings(study, config, store) for config in some]
        states.update(zip(some, found, strict=True))
    return [states[config] for config in study.configs]


def time_left(pending: Sequence[Config], corpus: str, store: Store, slots: int | None) -> Estimate:
    """Return how long the `pending` runs on `corpus` would take on this machine's device."""
    if not pending:
        return Estimate(0.0, 0)
    from discourse_nlg.common.devices import describe_hardware

    capacity = free_capacity(store.root)
    estimator = Estimator(corpus, describe_hardware(), store)
    return estimator.estimate(pending, lambda config: capacity.slots_for(config, slots))


def _state_of(job: Job, store: Store) -> RunState:
    name, is_done = store.run_folder(job.key).name, job.stored(store, move=False)
    return RunState("done" if is_done else "pending", job.key.task, name)


def _state_by_settings(study: Study, config: Config, store: Store) -> RunState:
    """A run's whole name needs its data's checksums. But published data never changes."""
    task = part_of(config)
    if isinstance(config, RealisationConfig):
        label, source = realisation_label(config), study.corpus
    else:
        label, source = structuring_label(config, config.treebank), config.treebank
    wanted = study.profile, source.lower(), settings_read(task, recorded_settings(task, config))

    def is_it(key: RunKey) -> bool:
        return (key.profile, key.corpus.lower(), settings_read(task, key.config)) == wanted

    name = store.find(task, label, is_it)
    return RunState("done" if name else "pending", task, name or label)
