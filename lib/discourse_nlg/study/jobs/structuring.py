"""One Part II run, from its documents to its stored result. Each step reuses what is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.resuming.decoded_batches import DecodedBatches
from discourse_nlg.pipeline.treebanks import (
    choose_treebank,
    load_treebank,
    treebank_source,
)
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.corpora.treebanks import Treebank
from discourse_nlg.structuring.documents import Document, Structure, read_out
from discourse_nlg.structuring.evaluation.predictions import from_record, to_record
from discourse_nlg.structuring.systems.fitting import fit_and_save, held_out_sets, predict_tests
from discourse_nlg.structuring.systems.interface import System
from discourse_nlg.structuring.systems.registry import REGISTRY
from discourse_nlg.study.grids.structuring import BENCHMARKS, structuring_config
from discourse_nlg.study.identity import RunKey, recorded_settings, settings_read
from discourse_nlg.study.jobs.base import ModelJob
from discourse_nlg.study.keys import STRUCTURING_RECIPE, structuring_key
from discourse_nlg.study.store import Record, Run, Scored, Store

if TYPE_CHECKING:
    from discourse_nlg.common.resuming.checkpoints import Checkpoint

TASK = "structuring"


@dataclass
class StructuringJob(ModelJob[Structure]):
    """Train, decode and score one system, reusing whatever a store holds."""

    profile: str
    config: StructuringConfig

    @property
    def _required_files(self) -> tuple[str, ...]:
        return "structurer.json", "weights.safetensors"

    @property
    def pretrained(self) -> list[str]:
        """The encoder, if the system uses one."""
        return [self.config.encoder] if REGISTRY[self.config.system].depends_on("encoder") else []

    @cached_property
    def treebank(self) -> Treebank:
        """The treebank that the settings name."""
        return load_treebank(self.config)

    @cached_property
    def held_out(self) -> dict[str, list[Document]]:
        """The documents that the run is scored on, by set."""
        return held_out_sets(self.treebank, self.config)

    @cached_property
    def key(self) -> RunKey:
        """The settings and the checksums of the treebank and a local encoder."""
        return structuring_key(self.profile, self.treebank, self.config)

    @property
    def trains(self) -> bool:
        """Whether the system is a model, and not a baseline."""
        return REGISTRY[self.config.system].trained

    def score(self, store: Store, answers: Mapping[str, list[Structure]]) -> Run:
        """Score the `answers` that `decode` gave, and return the run, now in `store`."""
        return self._stored_or_scored(store, answers)

    def _fit(self, checkpoint: "Checkpoint", folder: Path) -> list[Record]:
        return fit_and_save(self.treebank, self.config, folder, checkpoint)

    def load(self, store: Store) -> System:
        """Return the system, with the weights that `train` put in `store` if it has any."""
        if not self.trains:
            system = REGISTRY[self.config.system].build(self.config)
            if isinstance(system, System):
                system.observe(self.treebank.sets["train"])
            return system
        from discourse_nlg.structuring.systems.saving import load_model

        return load_model(store.model_folder(self.key), **self.decoding)

    def _predict(self, store: Store) -> dict[str, list[Structure]]:
        kept = DecodedBatches(store.work_folder(self.key) / "decoded")
        answers = predict_tests(self.load(store), self.treebank, self.config, kept)
        self._decoding_seconds += kept.reused_seconds
        return answers

    def _sources(self) -> Record:
        sources = super()._sources() | treebank_source(self.config)
        if self.pretrained and self.config.encoder_revision:
            sources["revisions"] = {self.config.encoder: self.config.encoder_revision}
        return sources

    def _stored_outputs(self, run: Run) -> tuple[dict[str, list[Structure]]]:
        if self.config.system == "gold_tree":  # It is stored without its heads.
            answers = {name: list(map(read_out, some)) for name, some in self.held_out.items()}
        else:
            answers = {
                name: [from_record(row, row["units"]) for row in rows]
                for name, rows in run.items.items()
            }
        return (answers,)

    def _scored(self, answers: Mapping[str, list[Structure]]) -> Scored:
        items = {
            name: [self._item(*pair) for pair in zip(documents, answers[name], strict=True)]
            for name, documents in self.held_out.items()
        }
        return {name: self.treebank.totals(rows) for name, rows in items.items()}, items

    def _item(self, document: Document, answer: Structure) -> Record:
        # The gold tree is the treebank's own annotation, which is not ours to pass on.
        kept = Structure(answer.order) if self.config.system == "gold_tree" else answer
        scores = self.treebank.score(document, answer)
        return to_record(document.id, kept) | {"units": len(document), **scores}


def system_jobs(profile: str, corpus: str, **overrides: object) -> dict[str, StructuringJob]:
    """Return a job for each system of `profile` with `overrides`, on one `corpus`."""
    overrides["treebank"] = choose_treebank(
        structuring_config(profile, **overrides), corpus
    ).treebank
    return {
        system: StructuringJob(profile, structuring_config(profile, system=system, **overrides))
        for system, spec in REGISTRY.items()
        if spec.seeds.get(profile, 1)
    }


def study_runs(store: Store, profile: str, benchmarks: bool = False) -> dict[str, list[Run]]:
    """Return, by treebank, the runs in `store` with the settings of `profile`, at any seed.

    They are those on WebNLG and NeurIPS if `benchmarks`, and otherwise all the others.
    """

    def wanted(key: RunKey) -> bool:
        if (key.profile, key.recipe) != (profile, STRUCTURING_RECIPE):
            return False
        if key.config["system"] not in REGISTRY:
            return False
        if (key.config["treebank"].lower() in BENCHMARKS) != benchmarks:
            return False
        cell = {name: key.config[name] for name in ("treebank", "system", "train_share", "seed")}
        own = recorded_settings(TASK, structuring_config(profile, **cell))
        return settings_read(TASK, key.config) == settings_read(TASK, own)

    found: dict[str, dict[str, Run]] = {}
    versions: dict[str, dict[str, str]] = {}
    for run in store.runs(TASK, wanted):
        key = run.key
        runs = found.setdefault(key.corpus, {})
        runs.setdefault(key.identity, run)  # Unread settings once made a run of their own.
        if key.data != versions.setdefault(key.corpus, key.data):
            raise UserError(
                f"{store.root}: holds runs on two versions of {key.corpus}, which cannot "
                "share a table; move one version's runs to another folder"
            )
    return {corpus: list(runs.values()) for corpus, runs in found.items()}
