"""Checking that a study will fit on the disk before it starts."""

import shutil
import socket
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.jobs.realisation import RealisationJob

# A checkpoint holds the weights, the best weights and Adam's two moments, and the old one stays
# until the new one is whole.
_COPIES_WHILE_TRAINING = 8
_RESULT_BYTES = 2**20
_STRUCTURER_BYTES = 100 * 2**20  # Without its encoder, at the paper's width.


def check_disk(jobs: Sequence[Job], folder: Path, keep_models: bool, trains_here: bool) -> None:
    """Refuse `jobs` if `folder` lacks the space for them."""
    needed = _RESULT_BYTES * len(jobs)
    if keep_models or trains_here:
        sizes = [weights_bytes(job) for job in jobs]
        needed += sum(sizes) if keep_models else 0
        needed += _COPIES_WHILE_TRAINING * max(sizes) if trains_here else 0
    advice = "drop --keep-models, or " if keep_models else ""
    _require(folder, needed, f"{advice}choose another --results")


def check_worker_disk(job: Job, folder: Path) -> None:
    """Refuse `job` if a worker's `folder` lacks the space for its checkpoints."""
    advice = f"set DISCOURSE_NLG_CACHE to a larger disk for the worker on {socket.gethostname()}"
    _require(folder, _COPIES_WHILE_TRAINING * weights_bytes(job), advice)


def _require(folder: Path, needed: int, advice: str) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise UserError(
            f"{folder}: about {needed / 1e9:.1f} GB is needed, but {free / 1e9:.1f} GB is free; "
            + advice
        )


def weights_bytes(job: Job) -> int:
    """Return about how many bytes the model of `job` takes."""
    if not (job.trains and job.pretrained):
        return 0
    if isinstance(job, RealisationJob):
        return _checkpoint_bytes(job.config.model)
    size = _STRUCTURER_BYTES
    if job.config.fine_tune:
        size += _checkpoint_bytes(job.config.encoder)
    if Path(job.config.encoder).is_dir():  # A saved model holds a copy of a local encoder.
        size += _checkpoint_bytes(job.config.encoder)
    return size


@cache
def _checkpoint_bytes(name: str) -> int:
    """From the architecture alone, so that no weights are downloaded to find out."""
    import torch
    from transformers import AutoConfig, AutoModel

    try:
        with torch.device("meta"):
            return 4 * AutoModel.from_config(AutoConfig.from_pretrained(name)).num_parameters()
    except Exception:  # The hub's client raises many kinds.
        return 0  # The run itself will fail, and say why.
