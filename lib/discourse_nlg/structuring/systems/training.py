"""Training with early stopping (the paper's appendix A)."""

import copy
import dataclasses
import math
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch.optim.swa_utils import get_ema_multi_avg_fn

from discourse_nlg.common.curves import Curve, best_epoch
from discourse_nlg.common.devices import find_device, tf32_products
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.progress import progress
from discourse_nlg.common.resuming.checkpoints import (
    Checkpoint,
    TrainingState,
    copy_of_weights,
    restore_weights,
)
from discourse_nlg.common.resuming.decoded_batches import DecodedBatches
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import Document
from discourse_nlg.structuring.systems.embeddings import Embedder
from discourse_nlg.structuring.systems.models import Model, new_model

SEARCHED_DROPOUTS = (0.0, 0.05, 0.15, 0.3)
SEARCH_DOCUMENTS = 15_000
# Batches are cut from pools of this many, sorted by length: little padding, and still random.
_BATCHES_PER_POOL = 8


def train(
    model: Model,
    documents: Sequence[Document],
    development: Sequence[Document],
    checkpoint: Checkpoint | None = None,
) -> Curve:
    """Train `model` in place on `documents`, and return each epoch's losses in nats per unit.

    It ends with the weights that had the least loss on `development`, unless its settings keep the
    last. With a `checkpoint`, an interrupted run resumes, even inside an epoch.
    """
    config, device = model.config, find_device()
    texts = [text for document in (*documents, *development) for text in document.edus]
    model.prepare(texts)
    frozen_epochs = config.frozen_epochs if config.fine_tune else 0
    if frozen_epochs and isinstance(model.embedder, Embedder):
        model.embedder.freeze(texts)
    model.take_statistics(documents)
    optimiser = torch.optim.AdamW(_groups(model), weight_decay=config.weight_decay, fused=True)
    # The model that is validated and kept: a moving average of the one that takes the steps.
    average = copy.deepcopy(model) if config.averaging else model
    both = torch.nn.ModuleList([model, average])
    state = checkpoint.load(both, optimiser) if checkpoint else TrainingState()
    curve = state.curve
    for epoch in range(len(curve) + 1, config.epochs + 1):
        if len(curve) - max(best_epoch(curve, "dev_loss"), frozen_epochs) >= config.patience:
            break
        if epoch > frozen_epochs:
            _thaw(both)
        # Seeded afresh, so that a resumed run takes the same steps as one that was never stopped.
        shuffler = random.Random(f"{config.seed} {epoch}")
        state.seed_epoch(shuffler.getrandbits(32))
        batches, taken = (
            batches_from_pools(documents, config.batch_size, shuffler),
            len(state.losses),
        )
        model.train()
        bar = progress(batches[taken:], f"Epoch {epoch}", initial=taken, total=len(batches))
        for step, batch in enumerate(bar, (epoch - 1) * len(batches) + taken + 1):
            with state.timed(), tf32_products(device):
                state.losses.append(
                    _take_step(model, average, optimiser, batch, step, len(batches))
                )
            bar.set_postfix(loss=f"{state.losses[-1] / _units(batch):.2f}", refresh=False)
            if checkpoint:
                checkpoint.save(both, optimiser, state)
        with state.timed():
            dev_loss = mean_loss(average, development)
        if not math.isfinite(dev_loss):
            raise UserError(f"training diverged in epoch {epoch}; lower 'learning_rate'")
        state.finish_epoch(train_loss=sum(state.losses) / _units(documents), dev_loss=dev_loss)
        if config.keep_epoch == "last" or best_epoch(curve, "dev_loss") == epoch:
            state.best = copy_of_weights(average)
        if checkpoint:
            checkpoint.save(both, optimiser, state)
    _thaw(model)
    restore_weights(model, state.best)
    model.eval()
    return curve


def rate_factor(step: int, warmup_steps: int) -> float:
    """Return the learning rate's factor at `step`, from 1, as in Vaswani et al. (2017)."""
    return min(step**-0.5, step * warmup_steps**-1.5)


def linear_factor(step: int, warmup_steps: int, steps: int) -> float:
    """Return a factor that rises to 1 over the warm-up, and falls to near 0 at the last step."""
    return min(step / warmup_steps, (steps + 1 - step) / max(1, steps + 1 - warmup_steps), 1)


def learning_rates(config: StructuringConfig, step: int, per_epoch: int) -> tuple[float, float]:
    """Return the rates of the new layers and of the encoder, whose schedule starts as it thaws."""

    def factor(skipped: int) -> float:
        if step <= skipped:
            return 0.0
        if config.decay == "linear":
            steps = config.epochs * per_epoch - skipped
            return linear_factor(step - skipped, config.warmup_steps, steps)
        return rate_factor(step - skipped, config.warmup_steps)

    frozen_steps = config.frozen_epochs * per_epoch
    return config.learning_rate * factor(0), config.encoder_learning_rate * factor(frozen_steps)


def _groups(model: Model) -> list[dict[str, list[torch.nn.Parameter]]]:
    """The weights of the new layers, and then those that were pre-trained."""
    embedders = [module for module in model.modules() if isinstance(module, Embedder)]
    pretrained = dict.fromkeys(weights for each in embedders for weights in each.parameters())
    own = [weights for weights in model.parameters() if weights not in pretrained]
    return [{"params": own}, {"params": list(pretrained)}]


def _thaw(models: torch.nn.Module) -> None:
    for module in models.modules():
        if isinstance(module, Embedder):
            module.thaw()


def _take_step(
    model: Model,
    average: Model,
    optimiser: torch.optim.Optimizer,
    batch: Sequence[Document],
    step: int,
    per_epoch: int,
) -> float:
    config = model.config
    loss = model.loss(batch)
    optimiser.zero_grad()
    (loss / _units(batch)).backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), config.gradient_clip, foreach=True)
    rates = learning_rates(config, step, per_epoch)
    for group, rate in zip(optimiser.param_groups, rates, strict=True):
        group["lr"] = rate
    optimiser.step()
    if average is not model:
        # A short memory at first, or the random start would linger in the average.
        update = get_ema_multi_avg_fn(min(config.averaging, step / (step + 9)))
        update(list(average.parameters()), list(model.parameters()), step)
    return loss.item()


@torch.no_grad()
def mean_loss(model: Model, documents: Sequence[Document]) -> float:
    """Return the loss per unit of `model` on `documents`."""
    model.eval()
    batches = batches_from_pools(documents, model.config.batch_size, random.Random(0))
    return sum(model.loss(batch).item() for batch in batches) / _units(documents)


def search_dropout(
    config: StructuringConfig,
    documents: Sequence[Document],
    development: Sequence[Document],
    folder: Path | None = None,
) -> dict[float, float]:
    """Return the best development loss under each of the paper's dropout rates, on a subset.

    With a `folder` to work in, an interrupted search resumes.
    """

    def trial(dropout: float) -> list[float]:
        checkpoint = Checkpoint(folder / f"dropout-{dropout}.safetensors") if folder else None
        model = new_model(dataclasses.replace(config, dropout=dropout))
        curve = train(model, documents[:SEARCH_DOCUMENTS], development, checkpoint)
        if checkpoint:
            checkpoint.path.unlink(missing_ok=True)
        return [epoch["dev_loss"] for epoch in curve]

    finished = DecodedBatches(folder)
    return {dropout: min(finished.decode(dropout, trial)) for dropout in SEARCHED_DROPOUTS}


def batches_from_pools(
    documents: Sequence[Document], size: int, shuffler: random.Random
) -> list[list[Document]]:
    """Return `documents` in batches of similar length, in a random order."""
    shuffled = shuffler.sample(list(documents), len(documents))
    batches = []
    for start in range(0, len(shuffled), size * _BATCHES_PER_POOL):
        pool = sorted(shuffled[start : start + size * _BATCHES_PER_POOL], key=len)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    shuffler.shuffle(batches)
    return batches


def _units(documents: Sequence[Document]) -> int:
    return sum(map(len, documents))
