"""Fine-tuning, with early stopping on the validation loss."""

import math
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from discourse_nlg.common.curves import Curve, best_epoch
from discourse_nlg.common.devices import (
    check_memory,
    find_device,
    mixed_precision,
    precision,
    tf32_products,
)
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.progress import progress
from discourse_nlg.common.resuming.checkpoints import (
    Checkpoint,
    TrainingState,
    copy_of_weights,
    restore_weights,
)
from discourse_nlg.realisation.config import RealisationConfig, planned_epochs, training_bytes
from discourse_nlg.realisation.corpora.sampling import Pair
from discourse_nlg.realisation.systems.activations import activation_bytes
from discourse_nlg.realisation.systems.model import Realiser

Example = tuple[list[int], list[int]]  # The tokens of an input and of its text.

_UNSCORED = -100  # The label that transformers leaves out of a loss.


def fine_tune(
    realiser: Realiser,
    train: Sequence[Pair],
    validation: Sequence[Pair],
    checkpoint: Checkpoint | None = None,
) -> Curve:
    """Train `realiser` in place on the pairs `train`, and return each epoch's losses.

    It ends with the weights that had the least loss on `validation`. With a `checkpoint`, an
    interrupted run resumes, even inside an epoch.
    """
    config, device = realiser.config, find_device()
    examples, held_out = encode_pairs(realiser, train), encode_pairs(realiser, validation)
    _check_memory(realiser, examples, device)
    network = realiser.network.to(device)
    optimiser = torch.optim.Adam(network.parameters(), config.learning_rate, fused=True)
    state = checkpoint.load(network, optimiser) if checkpoint else TrainingState()

    epochs, finished = planned_epochs(config, len(examples)), len(state.curve)
    steps_per_epoch = math.ceil(len(examples) / config.batch_size)
    steps, step = epochs * steps_per_epoch, finished * steps_per_epoch + len(state.losses)
    bar = progress(None, f"Fine-tuning {config.variant}", total=steps, initial=step)
    with bar, tf32_products(device):
        for epoch in range(finished, epochs):
            if epoch - best_epoch(state.curve) >= config.patience:
                break
            # Seeded by the epoch, so that a resumed run equals an unbroken one.
            rng = random.Random(f"{config.seed} {epoch}")
            state.seed_epoch(rng.getrandbits(32))
            network.train()
            for batch in batches_by_length(examples, config.batch_size, rng)[len(state.losses) :]:
                optimiser.param_groups[0]["lr"] = learning_rate_at(step, steps, config)
                with state.timed():
                    state.losses.append(training_step(network, optimiser, batch))
                step += 1
                bar.update()
                if checkpoint:
                    checkpoint.save(network, optimiser, state)
            _finish_epoch(state, network, held_out, config.batch_size)
            if checkpoint and epoch + 1 < epochs:
                checkpoint.save(network, optimiser, state)
    restore_weights(network, state.best)
    return state.curve


def _finish_epoch(
    state: TrainingState, network: Any, held_out: Sequence[Example], batch_size: int
) -> None:
    """Validate, record the epoch, and keep its weights if they are the best so far."""
    with state.timed():
        loss = validation_loss(network, held_out, batch_size)
    if not math.isfinite(loss):
        raise UserError("the loss is no longer finite; lower the parameter 'learning_rate'")
    state.finish_epoch(
        train_loss=sum(state.losses) / len(state.losses),
        validation_loss=loss,
        batch_losses=[round(each, 4) for each in state.losses],
    )
    if best_epoch(state.curve) == len(state.curve):
        state.best.clear()  # Before the copy, or T5-large needs room for two.
        state.best = copy_of_weights(network)


def training_step(
    network: Any, optimiser: torch.optim.Optimizer, batch: Sequence[Example]
) -> float:
    """Let `optimiser` take one step on `batch`, and return the loss that `network` had on it."""
    loss = mean_loss(network, batch)
    loss.backward()
    optimiser.step()
    optimiser.zero_grad()
    return loss.item()


def learning_rate_at(step: int, steps: int, config: RealisationConfig) -> float:
    """Return the rate under `config` at `step`, counted from 0, of this many `steps`."""
    if config.schedule == "constant":
        return config.learning_rate
    warm_up = max(1, steps // 10)
    return config.learning_rate * min(
        (step + 1) / warm_up, (steps - step) / max(1, steps - warm_up)
    )


def encode_pairs(realiser: Realiser, pairs: Sequence[Pair]) -> list[Example]:
    """Return the tokens that `realiser` gives each input and text of `pairs`."""
    inputs, texts = zip(*pairs, strict=True)
    sources, targets = realiser.encode_inputs(inputs), realiser.encode_texts(texts)
    positions = realiser.positions("decoder")
    for text, source, target in zip(texts, sources, targets, strict=True):
        room = positions - len(source) if realiser.is_causal else positions
        if len(target) > room:
            raise UserError(
                f"a text takes {len(target)} tokens, but the model has room for {room}; "
                f"split it. It starts: {text[:60]}"
            )
    realiser.notice_changed_texts(texts, targets)
    return list(zip(sources, targets, strict=True))


def batches_by_length(
    examples: Sequence[Example], size: int, rng: random.Random
) -> list[list[Example]]:
    """Return `examples` in batches of `size` and of similar length, which need little padding.

    Jitter from `rng` varies them between epochs.
    """
    ranked = sorted(examples, key=lambda example: _length(example) * rng.uniform(0.9, 1.1))
    batches = [ranked[start : start + size] for start in range(0, len(ranked), size)]
    rng.shuffle(batches)
    return batches


def mean_loss(network: Any, batch: Sequence[Example]) -> torch.Tensor:
    """Return the negative log-likelihood per token of the texts of `batch` under `network`."""
    if network.config.model_type == "t5":
        return t5_loss(network, batch)
    if not network.config.is_encoder_decoder:
        # A causal model reads the input and the text as one, and only the text is scored.
        batch = [(source + text, [_UNSCORED] * len(source) + text) for source, text in batch]
    device = network.device
    inputs, mask = padded([read for read, _ in batch], device)  # [batch, tokens]
    labels, real = padded([wanted for _, wanted in batch], device)  # [batch, tokens]
    with mixed_precision(device):
        labels = labels.masked_fill(~real, _UNSCORED)
        return network(inputs, attention_mask=mask.long(), labels=labels, use_cache=False).loss


def t5_loss(network: Any, batch: Sequence[Example]) -> torch.Tensor:
    """Return the negative log-likelihood per token of the texts of `batch` under a T5 `network`."""
    settings, device = network.config, network.device
    inputs, input_mask = padded([source for source, _ in batch], device)  # [batch, input]
    targets, target_mask = padded([text for _, text in batch], device)  # [batch, text]
    previous = functional.pad(targets[:, :-1], (1, 0), value=settings.decoder_start_token_id)
    real = target_mask.nonzero(as_tuple=True)  # Found once, since a GPU must stop to answer.
    with mixed_precision(device):
        encoded = network.encoder(inputs, input_mask).last_hidden_state  # [batch, input, width]
        states = network.decoder(
            previous,
            encoder_hidden_states=encoded,
            encoder_attention_mask=input_mask,
            use_cache=False,
        ).last_hidden_state  # [batch, text, width]
        # The output layer is the largest, so padding is dropped before it.
        states = states[real]  # [tokens, width]
        if settings.scale_decoder_outputs:
            states = states * settings.d_model**-0.5
        scores = network.lm_head(states)  # [tokens, vocabulary]
    return functional.cross_entropy(scores.float(), targets[real])


@torch.no_grad()
def validation_loss(network: Any, examples: Sequence[Example], batch_size: int) -> float:
    """Return the loss per token of `network` on `examples`, taken `batch_size` at a time."""
    network.eval()
    total = 0.0
    for batch in batches_by_length(examples, batch_size, random.Random(0)):
        total += mean_loss(network, batch).item() * sum(len(text) for _, text in batch)
    return total / sum(len(text) for _, text in examples)


def padded(
    rows: Sequence[Sequence[int]], device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return `rows` of tokens padded with 0, and a mask that is true at real ones.

    Both are [rows, longest], on `device`.
    """
    tokens = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
    mask = torch.arange(tokens.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    return tokens.to(device), mask.to(device)


def _check_memory(realiser: Realiser, examples: Sequence[Example], device: torch.device) -> None:
    config, network, itemsize = realiser.config, realiser.network, precision(device).itemsize
    rows = min(config.batch_size, len(examples))
    source, text = (max(map(len, side)) for side in zip(*examples, strict=True))
    row_bytes = activation_bytes(network, source, text, itemsize)
    needed = training_bytes(network.num_parameters(), rows, row_bytes, itemsize)
    task = f"fine-tuning {config.model} on plans of up to {source} tokens and texts of up to {text}"
    check_memory(device, needed, task, "lower 'batch_size', or use a smaller model")


def _length(example: Example) -> int:
    return len(example[0]) + len(example[1])
