"""Checking that a study will fit on the disk before it starts."""

import shutil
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
    """Refuse `jobs` if `folder` lacks the space for them.

    They need more if `keep_models`, and more again if this machine `trains_here`.
    """
    needed = _RESULT_BYTES * len(jobs)
    if keep_models or trains_here:
        sizes = [weights_bytes(job) for job in jobs]
        needed += keep_models * sum(sizes) + trains_here * _COPIES_WHILE_TRAINING * max(sizes)
    free = shutil.disk_usage(folder).free
    if free < needed:
        advice = "drop --keep-models, or " if keep_models else ""
        raise UserError(
            f"{folder}: these runs need about {needed / 1e9:.1f} GB, but {free / 1e9:.1f} GB is "
            f"free; {advice}choose another --results"
        )


def weights_bytes(job: Job) -> int:
    """Return about how many bytes the model of `job` takes."""
    if isinstance(job, RealisationJob):
        return _checkpoint_bytes(job.config.model)
    return _STRUCTURER_BYTES + job.config.fine_tune * _checkpoint_bytes(job.config.encoder)


@cache
def _checkpoint_bytes(name: str) -> int:
    """From the architecture alone, so that no weights are downloaded to find out."""
    import torch
    from transformers import AutoConfig, AutoModel

    try:
        with torch.device("meta"):
            return 4 * AutoModel.from_config(AutoConfig.from_pretrained(name)).num_parameters()
    except (OSError, ValueError):
        return 0  # The run itself will fail, and say why.
