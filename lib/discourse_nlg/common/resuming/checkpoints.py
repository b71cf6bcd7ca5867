"""The state of a training run at the end of an epoch, from which it can carry on."""

import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from discourse_nlg.common.errors import notice
from discourse_nlg.common.files import replacing, set_aside

Weights = dict[str, torch.Tensor]


def copy_of_weights(model: torch.nn.Module) -> Weights:
    """Return the trainable parameters of `model`, on the CPU. Tied ones appear once."""
    parameters = model.named_parameters()
    return {name: p.detach().to("cpu", copy=True) for name, p in parameters if p.requires_grad}


@torch.no_grad()
def restore_weights(model: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    """Copy `weights`, as `copy_of_weights` gave them, into `model`."""
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            parameter.copy_(weights[name])


class Checkpoint:
    """One safetensors file: the weights, the best weights, the optimiser and the curve so far.

    It holds no random state, so training must seed itself afresh at the start of each epoch.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        # T5-large's state is 12 GB: not worth writing after an epoch of a few seconds.
        self.interval = float(os.environ.get("DISCOURSE_NLG_CHECKPOINT_SECONDS", 60))
        self.written_at = time.monotonic()

    def save(
        self,
        model: torch.nn.Module,
        optimiser: torch.optim.Optimizer,
        best: Weights,
        curve: list[dict[str, Any]],
    ) -> None:
        """Write the state of training, unless it was written only a short while ago."""
        if time.monotonic() - self.written_at < self.interval:
            return
        tensors = {f"best/{name}": tensor for name, tensor in best.items()}
        for name, parameter in model.named_parameters():
            if parameter.requires_grad:
                tensors[f"model/{name}"] = parameter.detach()
        for index, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{index}/{name}": tensor for name, tensor in state.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for draft in self.path.parent.glob(".*.draft"):  # Left by a kill, and gigabytes each.
            draft.unlink()
        with replacing(self.path) as draft:
            save_file(tensors, draft, {"curve": json.dumps(curve)})
        self.written_at = time.monotonic()

    def load(
        self, model: torch.nn.Module, optimiser: torch.optim.Optimizer
    ) -> tuple[Weights, list[dict[str, Any]]]:
        """Restore the model and the optimiser, and return the best weights and the curve."""
        if not self.path.exists():
            return {}, []
        groups: dict[str, Weights] = {"model": {}, "best": {}}
        try:
            with safe_open(self.path, "pt") as file:
                curve = json.loads(file.metadata()["curve"])
                for key in file.keys():  # noqa: SIM118 (the file is no dictionary)
                    group, _, name = key.rpartition("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            moved = set_aside(self.path, self.path.parent)
            notice(f"{self.path} is damaged ({error}); renamed it {moved.name}, and starting again")
            return {}, []
        restore_weights(model, groups.pop("model"))
        best = groups.pop("best")
        state = {int(group.removeprefix("optimiser/")): value for group, value in groups.items()}
        optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
        return best, curve
