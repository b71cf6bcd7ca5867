"""One Part I run, from its rows to its stored result. Each step reuses what is already stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from discourse_nlg.common.resuming.decoded_batches import DecodedBatches
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.folders import FolderCorpus
from discourse_nlg.realisation.corpora.sampling import Sample, draw_sample
from discourse_nlg.realisation.corpora.splits import FOR_TRIPLES, WEBNLG, Corpus
from discourse_nlg.realisation.evaluation.test_sets import scored_tests
from discourse_nlg.realisation.systems.fitting import fit_and_save, needed_labels, write_tests
from discourse_nlg.realisation.systems.interface import System
from discourse_nlg.realisation.systems.registry import REGISTRY, SystemSpec
from discourse_nlg.realisation.systems.saving import load_system
from discourse_nlg.study.grids.realisation import ALL_OF_WEBNLG, WEBNLG_PLANS, webnlg_grid
from discourse_nlg.study.identity import RunKey, recorded_settings
from discourse_nlg.study.jobs.base import ModelJob
from discourse_nlg.study.keys import realisation_key
from discourse_nlg.study.store import Record, Run, Scored, Store

if TYPE_CHECKING:
    from discourse_nlg.common.resuming.checkpoints import Checkpoint

TASK = "realisation"


@dataclass
class RealisationJob(ModelJob[str]):
    """Train, decode and score one system, reusing whatever a store holds."""

    profile: str
    corpus: Corpus
    config: RealisationConfig

    @property
    def spec(self) -> SystemSpec:
        """What the registry says of its system."""
        return REGISTRY[self.config.system]

    @property
    def trains(self) -> bool:
        """Whether the system learns."""
        return self.spec.trained

    @property
    def pretrained(self) -> list[str]:
        """The checkpoint that it starts from, if any."""
        is_remote = self.spec.depends_on("endpoint") and self.config.endpoint
        return [self.config.model] if self.spec.depends_on("model") and not is_remote else []

    @property
    def _required_files(self) -> tuple[str, ...]:
        return self.spec.kind.saved_files

    @cached_property
    def sample(self) -> Sample:
        """The run's training, validation and test rows."""
        return draw_sample(self.corpus, self.config)

    @cached_property
    def key(self) -> RunKey:
        """The settings and the checksums of the corpus, a training file and a local model."""
        return realisation_key(self.profile, self.corpus, self.config, self.sample.train)

    @property
    def labels(self) -> frozenset[str]:
        """The opening brackets that a tree variant needs tokens for."""
        return needed_labels(self.corpus, self.sample)

    def score(self, store: Store, outputs: Mapping[str, list[str]]) -> Run:
        """Score the `outputs` that `decode` gave, and return the run, now in `store`."""
        return self._stored_or_scored(store, outputs)

    def _sources(self) -> Record:
        own = self.spec.kind.provenance(self.config, self.sample.train)
        return super()._sources() | corpus_source(self.corpus) | own

    def load(self, store: Store) -> System:
        """Return the system, with the weights that `train` put in `store` if it has any."""
        if self.trains:
            return load_system(store.model_folder(self.key), **self.decoding)
        system = self.spec.kind(self.config, self.corpus.description)
        system.fit(self.sample.train, self.sample.validation)  # It may take examples from them.
        return system

    def _fit(self, checkpoint: "Checkpoint", folder: Path) -> list[Record]:
        return fit_and_save(self.corpus, self.config, self.sample, folder, checkpoint)

    def _predict(self, store: Store) -> dict[str, list[str]]:
        system = self.load(store)
        system.kept = DecodedBatches(store.work_folder(self.key) / "decoded")
        outputs = write_tests(system, self.sample)
        self._decoding_seconds += system.kept.reused_seconds
        return outputs

    def _stored_outputs(self, run: Run) -> tuple[dict[str, list[str]]]:
        return (stored_texts(run),)

    def _scored(self, outputs: Mapping[str, list[str]]) -> Scored:
        return scored_tests(self.corpus, self.sample.tests, outputs, self.config.choose_with)


def corpus_source(corpus: Corpus) -> Record:
    """Return, for a run's provenance, where `rescore` can find `corpus` if it is a user's own."""
    return {"corpus_folder": str(corpus.folder)} if isinstance(corpus, FolderCorpus) else {}


def stored_texts(run: Run) -> dict[str, list[str]]:
    """Return the outputs that `run` holds, by test set."""
    return {name: [row["output"] for row in rows] for name, rows in run.items.items()}


def webnlg_runs(store: Store, profile: str) -> dict[str, dict[int, Run]]:
    """Return a profile's realisers on WebNLG, by their control, such as `ALL_DATA`, and seed."""
    controls = WEBNLG_PLANS | ALL_OF_WEBNLG
    found: dict[str, dict[int, Run]] = {name: {} for name in controls}
    planned = webnlg_grid(profile, FOR_TRIPLES, seeds=100)
    settings = [recorded_settings(TASK, config) for config in planned]
    for run in store.runs(TASK, lambda key: (key.profile, key.corpus) == (profile, WEBNLG)):
        config = run.key.config
        if config in settings:
            # A control may add to an earlier one's settings, so the last that fits is the run's.
            *_, control = (name for name, own in controls.items() if own.items() <= config.items())
            found[control][config["seed"]] = run
    return found


def keep_best_model(runs: list[Run], store: Store) -> Path | None:
    """Copy the model of least validation loss among `runs` in `store`, and return its folder.

    Returns None if none of the runs has kept its weights.
    """
    kept = [run for run in runs if store.model_folder(run.key).is_dir()]
    if not kept:
        return None
    best = min(kept, key=lambda run: min(epoch["validation_loss"] for epoch in run.curve))
    return store.copy_model(best.key, "realiser")
