"""The state of a training run after any step, from which it can carry on."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from discourse_nlg.common.curves import Curve
from discourse_nlg.common.devices import find_device
from discourse_nlg.common.errors import notice
from discourse_nlg.common.files import replacing, set_aside

Weights = dict[str, torch.Tensor]

# T5-large's state is 12 GB, so the next write waits this many times as long as the last one took.
_WAIT_PER_WRITE = 20
_RECORDS = ("curve", "losses", "seconds")  # The parts of a `TrainingState` that are no tensors.


def copy_of_weights(model: torch.nn.Module) -> Weights:
    """Return the trainable parameters of `model`, on the CPU. Tied ones appear once."""
    return {name: weights.to("cpu", copy=True) for name, weights in _trainable(model).items()}


@torch.no_grad()
def restore_weights(model: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    """Copy `weights`, as `copy_of_weights` gave them, into `model`."""
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            parameter.copy_(weights[name])


@dataclass
class TrainingState:
    """How far training has come. The weights and the optimiser hold the rest."""

    best: Weights = field(default_factory=dict)
    curve: Curve = field(default_factory=list)  # The finished epochs.
    # Of the epoch under way: the loss of each step so far, and the time that they took.
    losses: list[float] = field(default_factory=list)
    seconds: float = 0.0
    #: By kind of device, where torch's random numbers stood when that epoch was interrupted.
    generators: dict[str, torch.Tensor] = field(default_factory=dict)

    def seed_epoch(self, seed: int) -> None:
        """Start torch's random numbers from `seed`, or from where an interruption left them."""
        torch.manual_seed(seed)
        if "cpu" in self.generators:
            torch.set_rng_state(self.generators["cpu"])
        if (device := find_device()).type in self.generators.keys() - {"cpu"}:
            torch.get_device_module(device).set_rng_state(self.generators[device.type], device)

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Count a block towards the epoch's time, which leaves out the writing of checkpoints."""
        started = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - started

    def finish_epoch(self, **scores: Any) -> None:
        """Add the epoch under way to the curve, with these `scores`."""
        self.curve.append({"epoch": len(self.curve) + 1, **scores, "seconds": self.seconds})
        self.losses, self.seconds, self.generators = [], 0.0, {}


class Checkpoint:
    """One safetensors file: the weights, the optimiser and the `TrainingState`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.interval = float(os.environ.get("DISCOURSE_NLG_CHECKPOINT_SECONDS", 60))
        self.due_at = time.monotonic() + self.interval

    def save(
        self, model: torch.nn.Module, optimiser: torch.optim.Optimizer, state: TrainingState
    ) -> None:
        """Write the state of training, unless it was written only a short while ago."""
        if self.interval and time.monotonic() < self.due_at:
            return
        started = time.monotonic()
        groups = {"best": state.best, "model": _trainable(model)}
        groups["random"] = _generators() if state.losses else {}
        groups |= {f"optimiser/{i}": own for i, own in optimiser.state_dict()["state"].items()}
        tensors = {f"{group}/{name}": t for group, own in groups.items() for name, t in own.items()}
        records = {name: json.dumps(getattr(state, name)) for name in _RECORDS}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for draft in self.path.parent.glob(".*.draft"):  # Left by a kill, and gigabytes each.
            draft.unlink()
        with replacing(self.path) as draft:
            save_file(tensors, draft, records)
        now = time.monotonic()
        self.due_at = now + max(self.interval, _WAIT_PER_WRITE * (now - started))

    def load(self, model: torch.nn.Module, optimiser: torch.optim.Optimizer) -> TrainingState:
        """Restore the model and the optimiser, and return how far their training had come."""
        if not self.path.exists():
            return TrainingState()
        groups: dict[str, Weights] = {"model": {}, "best": {}, "random": {}}
        try:
            with safe_open(self.path, "pt") as file:
                # The first checkpoints came only between epochs, and have the curve alone.
                written = {"losses": "[]", "seconds": "0"} | file.metadata()
                records = {name: json.loads(written[name]) for name in _RECORDS}
                for key in file.keys():  # noqa: SIM118 (the file is no dictionary)
                    group, _, name = key.rpartition("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
            if any(groups["model"][name].shape != p.shape for name, p in _trainable(model).items()):
                raise ValueError("its weights are another model's")
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            moved = set_aside(self.path, self.path.parent)
            notice(f"{self.path} is damaged ({error}); renamed it {moved.name}, and starting again")
            return TrainingState()
        restore_weights(model, groups.pop("model"))
        state = TrainingState(groups.pop("best"), generators=groups.pop("random"), **records)
        moments = {int(group.removeprefix("optimiser/")): own for group, own in groups.items()}
        optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})
        return state


def _trainable(model: torch.nn.Module) -> Weights:
    return {name: p.detach() for name, p in model.named_parameters() if p.requires_grad}


def _generators() -> dict[str, torch.Tensor]:
    states = {"cpu": torch.get_rng_state()}
    if (device := find_device()).type != "cpu":
        states[device.type] = torch.get_device_module(device).get_rng_state(device)
    return states
