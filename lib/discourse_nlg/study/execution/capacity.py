"""How many runs a device can hold at once."""

import shutil
from pathlib import Path
from typing import NamedTuple

import psutil

from discourse_nlg.realisation.checking.registry import CHECKERS
from discourse_nlg.realisation.config import RealisationConfig, training_bytes
from discourse_nlg.study.execution.disk import checkpoint_bytes, training_disk_bytes, weights_bytes
from discourse_nlg.study.grids.expansion import Config, spec_of

_PROCESS_BYTES = 3 * 2**30  # For torch itself, on the card and again in the machine's memory.
_GPU_MARGIN = 1.25  # For what torch keeps in reserve, and for activations in fp32.
_COPIES_IN_MEMORY = 5  # Of the weights: the best ones, and a checkpoint as it is written.


class Capacity(NamedTuple):
    """What is free for the runs on one device. Sizes are in bytes, and a CPU has no `gpu`."""

    gpu: int = 0
    memory: int = 0
    disk: int = 0
    cores: int = 1

    def slots_for(self, config: Config, asked: int | None = None) -> int:
        """Return how many runs like one of `config` go at once: those `asked` for, or all that fit.

        On a CPU one run can use every core, so the default there is 1.
        """
        if not _is_ready_made(config):
            return 1
        if asked or not self.gpu:
            return asked or 1
        weights = weights_bytes(config)
        on_gpu = _GPU_MARGIN * training_bytes(weights // 4, config.batch_size)
        if not weights:  # It may still load a model, as `prompted` does.
            name = config.model if isinstance(config, RealisationConfig) else config.encoder
            on_gpu = 2 * checkpoint_bytes(name)
        limits = (
            self.gpu / (on_gpu + _PROCESS_BYTES),
            self.memory / (_COPIES_IN_MEMORY * weights + _PROCESS_BYTES),
            self.disk / (training_disk_bytes(config) or 1),
            self.cores,  # Each run keeps one busy with launching its operators.
        )
        return max(1, int(min(limits)))


def free_capacity(folder: Path) -> Capacity:
    """Return the capacity of this process's device, whose runs would work in `folder`."""
    import torch

    from discourse_nlg.common.devices import find_device

    if (device := find_device()).type != "cuda":
        return Capacity()
    nearest = next(each for each in (folder.resolve(), *folder.resolve().parents) if each.exists())
    return Capacity(
        gpu=torch.cuda.mem_get_info(device)[0],
        memory=psutil.virtual_memory().available,
        disk=shutil.disk_usage(nearest).free,
        cores=len(psutil.Process().cpu_affinity()),
    )


def _is_ready_made(config: Config) -> bool:
    """Whether a new process can run it. One would not know what a user's program has registered."""
    classes = [spec_of(config).factory]
    if isinstance(config, RealisationConfig) and config.choose_with:
        classes.append(CHECKERS[config.choose_with])
    return all(isinstance(each, str) and each.startswith("discourse_nlg.") for each in classes)
