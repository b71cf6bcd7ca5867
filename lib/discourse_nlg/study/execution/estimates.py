"""How long some runs will take, from the speed of runs like them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from discourse_nlg.common.downloads import without_downloads
from discourse_nlg.common.errors import DataUnavailableError, UserError
from discourse_nlg.common.locations import STORED_RESULTS, stored_figures
from discourse_nlg.pipeline.treebanks import load_treebank
from discourse_nlg.realisation.config import RealisationConfig, planned_epochs
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.sampling import portion_size
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.study.grids.expansion import CONFIGS, Config, part_of, spec_of
from discourse_nlg.study.store import Store, read_run

#: The epochs that a run is taken to need, where early stopping decides.
ASSUMED_EPOCHS = 20
#: By part, the most that slots are taken to gain on a GPU. This has not been measured.
ASSUMED_GAINS = {"realisation": 3, "structuring": 6}
_USEFUL_THREADS = 4  # More gain our small batches little.


class Work(NamedTuple):
    """The training examples that a run sees over all its epochs, and the test items it decodes."""

    examples: float
    items: float


class Speed(NamedTuple):
    """The seconds of a GPU, or of one core, for a training example and for a test item."""

    example: float
    item: float


class Estimate(NamedTuple):
    """The `hours` for some runs, apart from so many `unknown` ones that no timed run is like."""

    hours: float
    unknown: int


class _Timed(NamedTuple):
    config: Config
    corpus: str  # Or its treebank, in lower case.
    work: Work
    training: float  # As in a `Speed`.
    decoding: float


@dataclass
class Estimator:
    """Estimates for runs on `corpus`, on the `hardware` that a run's provenance would name.

    Runs in `store` that were made on that hardware count first. Then come our benchmarks, and then
    the runs that ship with the book, which were made on CPUs.
    """

    corpus: str
    hardware: Mapping[str, Any]
    store: Store | None = None
    _sizes: dict[str, Mapping[str, int]] = field(default_factory=dict)

    def estimate(
        self, configs: Sequence[Config], slots_for: Callable[[Config], int] = lambda _: 1
    ) -> Estimate:
        """Return the time for `configs`, if so many of each go at once as `slots_for` says."""
        times = [self._seconds(config, slots_for(config)) for config in configs]
        return Estimate(sum(filter(None, times)) / 3600, times.count(None))

    def _seconds(self, config: Config, slots: int) -> float | None:
        try:
            work = self._work(config, self.corpus)
        except DataUnavailableError:
            return None
        own = _speed_of(self._own, config, _model)
        if not (speed := own or self._usual_speed(config)):
            return None
        if not self.hardware["gpu"]:
            gain = min(self.hardware["threads"], _USEFUL_THREADS * slots)
        else:  # The reader's own runs were timed while they shared the card.
            gain = slots if own else min(slots, ASSUMED_GAINS[part_of(config)])
        return (work.examples * speed.example + work.items * speed.item) / gain

    def _usual_speed(self, config: Config) -> Speed | None:
        on_gpu = bool(self.hardware["gpu"])
        if measured := _benchmarked(config, on_gpu):
            return measured
        corpus = self.corpus if isinstance(config, RealisationConfig) else config.treebank
        on_same_data = [run for run in self._shipped if run.corpus == corpus.lower()]
        like = (
            _speed_of(on_same_data, config, _model)
            or _speed_of(self._shipped, config, _model)
            or _speed_of(self._shipped, config, _system)
        )
        # Those were made on CPUs. A GPU is taken to gain what it does for DepStructurer.
        gain = _structurer_speed(False).example / _structurer_speed(True).example if on_gpu else 1
        return like and Speed(like.example / gain, like.item / gain)

    def _work(self, config: Config, corpus: str) -> Work:
        if isinstance(config, RealisationConfig):
            sizes = self._sizes_of(corpus, lambda: _corpus_sizes(corpus))
            rows = _at_most(portion_size(sizes["train"], config.portion), config.max_train_rows)
            epochs = planned_epochs(config, rows)
            tests = [name for name in sizes if name != "train" and config.test_set in (None, name)]
            items = sum(_at_most(sizes[name], config.max_test_rows) for name in tests)
        else:
            sizes = self._sizes_of(f"trees {config.treebank}", lambda: _treebank_sizes(config))
            rows = round(_at_most(sizes["train"], config.train_documents) * config.train_share)
            limits = {"short": config.short_documents, "long": config.long_documents}
            epochs = config.epochs
            items = sum(_at_most(sizes.get(f"test_{n}", 0), limits[n]) for n in limits)
        return Work(spec_of(config).trained * rows * min(epochs, ASSUMED_EPOCHS), items)

    def _sizes_of(self, name: str, count: Callable[[], Mapping[str, int]]) -> Mapping[str, int]:
        if name not in self._sizes:
            with without_downloads():
                self._sizes[name] = count()
        return self._sizes[name]

    @cached_property
    def _own(self) -> list[_Timed]:
        return self._timed(self.store, "gpu" if self.hardware["gpu"] else "processor")

    @cached_property
    def _shipped(self) -> list[_Timed]:
        return self._timed(Store(STORED_RESULTS), None)

    def _timed(self, store: Store | None, same: str | None) -> list[_Timed]:
        """The runs in `store` whose hardware has the `same` part as ours."""
        timed = []
        for task, kind in CONFIGS.items():
            for folder in store.folders(task) if store else ():
                # A run may be damaged, an outside system's, or on data that is not at hand.
                with suppress(UserError, KeyError, TypeError):
                    run = read_run(folder, with_items=False)
                    made_on, config = run.provenance["hardware"], kind(**run.key.config)
                    if same and any(made_on[n] != self.hardware[n] for n in (same, "gpu")):
                        continue
                    cores = 1 if made_on["gpu"] else min(made_on["threads"], _USEFUL_THREADS)
                    work = self._work(config, run.provenance.get("corpus_folder", run.key.corpus))
                    seconds = (cores * run.timings[stage] for stage in ("training", "decoding"))
                    timed.append(_Timed(config, run.key.corpus.lower(), work, *seconds))
        return timed


def _speed_of(
    runs: Sequence[_Timed], config: Config, likeness: Callable[[Config], object]
) -> Speed | None:
    """The mean speed of those `runs` that have the `likeness` of `config`, if any have."""
    if not (like := [run for run in runs if likeness(run.config) == likeness(config)]):
        return None
    return Speed(
        sum(run.training for run in like) / (sum(run.work.examples for run in like) or 1),
        sum(run.decoding for run in like) / (sum(run.work.items for run in like) or 1),
    )


def _model(config: Config) -> tuple[object, ...]:
    if isinstance(config, RealisationConfig):
        return config.system, config.model
    return config.system, config.encoder, config.fine_tune


def _system(config: Config) -> tuple[object, ...]:
    """Part I's models differ too much in size for one to stand for another."""
    is_sized = isinstance(config, RealisationConfig) and spec_of(config).depends_on("model")
    return _model(config) if is_sized else (config.system,)


def _benchmarked(config: Config, on_gpu: bool) -> Speed | None:
    """The speed that a benchmark found for the model of `config`, if it is a paper's own."""
    gpu = _benchmark("gpu")
    if isinstance(config, RealisationConfig):
        if not on_gpu or _model(config) != ("finetuned", gpu["work"]["model"]):
            return None
        training, writing = gpu["training"]["fp32"], gpu["decoding"]["ours"]
        return Speed(training["seconds"] / training["rows"], writing["seconds"] / writing["texts"])
    is_papers = spec_of(config).trained and _model(config)[1:] == (gpu["work"]["encoder"], True)
    return _structurer_speed(on_gpu) if is_papers else None


def _structurer_speed(on_gpu: bool) -> Speed:
    times, cpu = _benchmark("gpu")["structurer"], _benchmark("structuring")
    speed = Speed(*(times[stage] / times["documents"] for stage in ("seconds", "decoding_seconds")))
    if on_gpu:
        return speed
    core_seconds = cpu["training"]["ours"]["seconds"] * cpu["provenance"]["hardware"]["threads"]
    example = core_seconds / (cpu["work"]["steps"] * cpu["work"]["batch"])
    return Speed(example, example * speed.item / speed.example)


@cache
def _benchmark(name: str) -> Any:
    return stored_figures(f"benchmarks/{name}")


def _corpus_sizes(corpus: str) -> dict[str, int]:
    """The rows of its training set and of each test set."""
    if corpus == "published":
        splits = stored_figures("methodius_corpus")["splits"]
        return {name: split["rows"] for name, split in splits.items() if name != "validation"}
    loaded = load_corpus(corpus)
    return {"train": len(loaded.train)} | {name: len(rows) for name, rows in loaded.tests.items()}


def _treebank_sizes(config: StructuringConfig) -> dict[str, int]:
    rows = (
        r for r in stored_figures("treebanks") if r["treebank"].lower() == config.treebank.lower()
    )
    if counted := {row["set"]: row["documents"] for row in rows}:
        return counted
    return {name: len(documents) for name, documents in load_treebank(config).sets.items()}


def _at_most(size: int, limit: int | None) -> int:
    return min(size, limit or size)
