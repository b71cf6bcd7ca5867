"""Checking that a study will fit on the disk before it starts."""

import shutil
import socket
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.study.grids.expansion import Config, Job, spec_of

# A checkpoint holds the weights, the best weights and Adam's two moments, and the old one stays
# until the new one is whole.
_COPIES_WHILE_TRAINING = 8
_RESULT_BYTES = 2**20
_STRUCTURER_BYTES = 100 * 2**20  # Without its encoder, at the paper's width.


def check_disk(
    jobs: Sequence[Job], folder: Path, keep_models: bool, at_once: Sequence[int]
) -> None:
    """Refuse `jobs` if `folder` lacks the space for them.

    `at_once` says of each how many such runs may be training there, which is 0 on a cluster.
    """
    needed = _RESULT_BYTES * len(jobs)
    if keep_models:
        needed += sum(weights_bytes(job.config) for job in jobs)
    pairs = zip(jobs, at_once, strict=True)
    needed += max(runs and runs * training_disk_bytes(job.config) for job, runs in pairs)
    advice = "drop --keep-models, or " if keep_models else ""
    _require(folder, needed, f"{advice}choose another --results")


def check_worker_disk(job: Job, folder: Path) -> None:
    """Refuse `job` if a worker's `folder` lacks the space for its checkpoints."""
    advice = f"set DISCOURSE_NLG_CACHE to a larger disk for the worker on {socket.gethostname()}"
    _require(folder, training_disk_bytes(job.config), advice)


def training_disk_bytes(config: Config) -> int:
    """Return about how much of the disk a run of `config` takes while it trains."""
    return _COPIES_WHILE_TRAINING * weights_bytes(config)


def _require(folder: Path, needed: int, advice: str) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise UserError(
            f"{folder}: about {needed / 1e9:.1f} GB is needed, but {free / 1e9:.1f} GB is free; "
            + advice
        )


def weights_bytes(config: Config) -> int:
    """Return about how many bytes the model that a run of `config` trains takes."""
    spec = spec_of(config)
    if isinstance(config, RealisationConfig):
        return checkpoint_bytes(config.model) if spec.trained and spec.depends_on("model") else 0
    if not (spec.trained and spec.depends_on("encoder")):
        return 0
    size = _STRUCTURER_BYTES
    if config.fine_tune:
        size += checkpoint_bytes(config.encoder)
    if Path(config.encoder).is_dir():  # A saved model holds a copy of a local encoder.
        size += checkpoint_bytes(config.encoder)
    return size


@cache
def checkpoint_bytes(name: str) -> int:
    """Return the size of the model `name` from its architecture alone, which needs no weights."""
    import torch
    from transformers import AutoConfig, AutoModel

    try:
        with torch.device("meta"):
            return 4 * AutoModel.from_config(AutoConfig.from_pretrained(name)).num_parameters()
    except Exception:  # The hub's client raises many kinds.
        return 0  # The run itself will fail, and say why.
