"""The steps that every run shares: look it up, and otherwise train, decode, score and store it."""

import json
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from safetensors import SafetensorError, safe_open

from discourse_nlg.common.files import write_files
from discourse_nlg.common.pretrained import hub_revision
from discourse_nlg.study.identity import DECODING, RunKey
from discourse_nlg.study.provenance import current_provenance
from discourse_nlg.study.store import KEY_FILE, Record, Run, Scored, Store

if TYPE_CHECKING:
    from discourse_nlg.common.resuming.checkpoints import Checkpoint

Output = TypeVar("Output")  # A system's answer for one item: a text, or an order and a tree.
_CURVE_FILE = "curve.json"
_PRECISION_FILE = "precision.txt"  # Beside a checkpoint or a model: what it was trained in.


class BaseJob(ABC):
    """Makes one run. Each step reuses whatever a store already holds."""

    _decoding_seconds = 0.0

    @cached_property
    @abstractmethod
    def key(self) -> RunKey:
        """All that decides the run's result, by which a store finds it."""

    @property
    @abstractmethod
    def pretrained(self) -> list[str]:
        """The names or folders of the pre-trained models that the run loads."""

    def stored(self, store: Store, move: bool = True) -> Run | None:
        """Return the run if `store` has it whole. A damaged one is set aside if `move`."""
        return store.intact(self.key, move)

    def run(self, store: Store) -> Run:
        """Return the run from `store`, having made and stored it if it was not there."""
        return self._stored_or_scored(store)

    def rescore(self, run: Run) -> Scored:
        """Return today's totals and item scores for the outputs that `run` holds."""
        return self._scored(*self._stored_outputs(run))

    def _stored_or_scored(self, store: Store, *outputs: Any) -> Run:
        if stored := self.stored(store):
            return stored
        outputs = outputs or self._outputs(store)
        curve, timings = self._training_record(store)
        timings["decoding"] = self._decoding_seconds
        provenance = current_provenance() | self._sources()
        hardware, trained_in = provenance["hardware"], self.training_precision(store)
        if trained_in != hardware["precision"]:  # The weights come from another process.
            hardware |= {"precision": trained_in, "decoding_precision": hardware["precision"]}
        run = Run(self.key, curve, timings, *self._scored(*outputs), provenance)
        store.put(run)
        return run

    def _sources(self) -> Record:
        """Where its inputs came from, which is recorded but is no part of its identity."""
        revisions = {name: found for name in self.pretrained if (found := hub_revision(name))}
        return {"revisions": revisions}

    @abstractmethod
    def training_precision(self, store: Store) -> str | None:
        """Return what its model in `store` was trained in, or None if that was not recorded."""

    @abstractmethod
    def _outputs(self, store: Store) -> tuple[Any, ...]:
        """The arguments of `_scored`, computed by the models."""

    @abstractmethod
    def _stored_outputs(self, run: Run) -> tuple[Any, ...]:
        """The arguments of `_scored`, read from a stored run."""

    @abstractmethod
    def _scored(self, *outputs: Any, **named: Any) -> Scored: ...

    @abstractmethod
    def _training_record(self, store: Store) -> tuple[list[Record], dict[str, float]]:
        """The learning curve, and the seconds that each model took to train."""


class ModelJob(BaseJob, Generic[Output]):
    """The run of one system, which is trained first if it has anything to learn."""

    config: Any

    @property
    @abstractmethod
    def trains(self) -> bool:
        """Whether the run makes a model."""

    @property
    def decoding(self) -> dict[str, Any]:
        """Its settings that a model may not share, having been trained for another run."""
        return {name: getattr(self.config, name) for name in DECODING[self.key.task]}

    def train(self, store: Store) -> list[Record]:
        """Train into `store.model_folder(key)`, and return the learning curve, if any."""
        if stored := self.stored(store):
            return stored.curve
        if not self.trains:
            return []
        folder = store.model_folder(self.key)
        if folder.is_dir():
            if not (damaged := _damaged_file(folder, self._required_files)):
                return json.loads((folder / _CURVE_FILE).read_text())
            store.set_aside(folder, f"{damaged} is damaged or missing")

        # Listing runs needs no torch.
        from discourse_nlg.common.resuming.checkpoints import Checkpoint

        draft = store.new_draft(self.key)
        checkpoint = Checkpoint(store.work_folder(self.key) / "checkpoint.safetensors")
        try:
            precisions = _record_precision(checkpoint.path)
            curve = self._fit(checkpoint, draft)
            (draft / _PRECISION_FILE).write_text(precisions)
            (draft / _CURVE_FILE).write_text(json.dumps(curve))
            (draft / KEY_FILE).write_text(json.dumps({"key": asdict(self.key)}))
            store.publish(draft, folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return curve

    def keeper(self, store: Store) -> Store:
        """Return the store that has, or is to have, its weights: `store`, or one inside it."""
        if self.stored(store) and not store.model_folder(self.key).is_dir():
            # A study stored it without its weights. New ones may not give that run's outputs, so
            # they are kept apart from it.
            return Store(store.root / "models" / "retrained")
        return store

    def trained(self, store: Store) -> Any:
        """Return its system, which is trained again if `store` has the run but not its weights."""
        keeper = self.keeper(store)
        self.train(keeper)
        return self.load(keeper)

    @abstractmethod
    def load(self, store: Store) -> Any:
        """Return the system, with the weights that `train` put in `store` if it has any."""

    def decode(self, store: Store) -> dict[str, list[Output]]:
        """Return each item's output, by test set, from the model that `train` put in `store`."""
        if stored := self.stored(store):
            return self._stored_outputs(stored)[0]
        started, self._decoding_seconds = time.perf_counter(), 0.0
        outputs = self._predict(store)
        self._decoding_seconds += time.perf_counter() - started
        return outputs

    def training_precision(self, store: Store) -> str | None:
        """Return what its model in `store` was trained in, or None if that was not recorded."""
        if not self.trains:
            return _current_precision()
        file = store.model_folder(self.key) / _PRECISION_FILE
        if file.exists():
            return file.read_text() or None
        return stored.precision if (stored := self.stored(store)) else None

    def _outputs(self, store: Store) -> tuple[Mapping[str, list[Output]]]:
        self.train(store)
        return (self.decode(store),)

    def _training_record(self, store: Store) -> tuple[list[Record], dict[str, float]]:
        curve = self.train(store)
        return curve, {"training": training_seconds(curve)}

    @property
    @abstractmethod
    def _required_files(self) -> tuple[str, ...]:
        """Patterns of the files that a saved model must have."""

    @abstractmethod
    def _fit(self, checkpoint: "Checkpoint", folder: Path) -> list[Record]:
        """Train a model, save it in `folder`, and return its learning curve."""

    @abstractmethod
    def _predict(self, store: Store) -> dict[str, list[Output]]: ...


def training_seconds(curve: list[Record]) -> float:
    """Return how long all the epochs of a learning `curve` took."""
    return sum(epoch["seconds"] for epoch in curve)


def _current_precision() -> str:
    return current_provenance()["hardware"]["precision"]


def _record_precision(checkpoint: Path) -> str:
    """Note beside `checkpoint`, and return, every precision that its training has used.

    The result is as "fp32", or as "bf16+fp32" after resuming elsewhere, or empty if it is unknown.
    """
    file, used = checkpoint.with_name(_PRECISION_FILE), {_current_precision()}
    if checkpoint.exists():
        used.update((file.read_text() if file.exists() else "").split("+"))
    record = "" if "" in used else "+".join(sorted(used))
    write_files({file: record})
    return record


def _damaged_file(folder: Path, required: tuple[str, ...]) -> Path | None:
    """The first file of a saved model that is missing or cannot be read."""
    for pattern in (*required, _CURVE_FILE):
        if not any(folder.glob(pattern)):
            return folder / pattern
    for path in sorted([*folder.glob("*.safetensors"), *folder.glob("*.json")]):
        try:
            if path.suffix == ".safetensors":
                safe_open(path, "numpy")  # Which checks its length against its header.
            else:
                json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError, SafetensorError):
            return path
    return None
