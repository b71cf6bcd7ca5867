"""Training the adapter for one pass over its examples."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch.nn.functional import softplus

from discourse_nlg.common.progress import progress
from discourse_nlg.common.resuming.checkpoints import Checkpoint
from discourse_nlg.realisation.checking.entailment.network import (
    Network,
    TokenScores,
    soft_minimum,
)
from discourse_nlg.realisation.checking.entailment.training.examples import Example

BATCH_SIZE, LEARNING_RATE, WARM_UP = 8, 1e-3, 0.04


def checker_loss(scores: TokenScores, example: Example) -> torch.Tensor:
    """Return the cross-entropy of each fact, and of each span of the text that has a label."""
    signs = torch.tensor(example.stated, device=scores.facts.device) * 2 - 1
    losses = list(softplus(-signs * scores.facts))
    # A span is supported only if all its tokens are.
    losses += [softplus(-soft_minimum(scores.within(span))) for span in example.supported]
    losses += [softplus(scores.within(span).mean()) for span in example.unsupported]
    return torch.stack(losses).sum()


def batches_of(
    examples: Sequence[Example], network: Network, random: Random
) -> list[Sequence[Example]]:
    """Return batches in a random order, each of examples of about one length."""
    ordered = sorted(examples, key=lambda e: network.length(str(e.reading)))
    batches: list[Sequence[Example]] = [
        ordered[start : start + BATCH_SIZE] for start in range(0, len(ordered), BATCH_SIZE)
    ]
    random.shuffle(batches)
    return batches


def train(network: Network, batches: Sequence[Sequence[Example]], path: Path) -> list[float]:
    """Train `network` on `batches`, carrying on from any checkpoint at `path`. Return each loss."""
    network.eval()  # No example comes twice, so dropout has nothing to prevent.
    parameters = [each for each in network.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(parameters, LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0)
    checkpoint, steps = Checkpoint(path), len(batches)
    state = checkpoint.load(network, optimiser)
    for step in progress(range(len(state.losses), steps), "Training the checker"):
        rate = min((step + 1) / (WARM_UP * steps), 1.0, 1.5 * (1 - step / steps))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * rate
        batch = batches[step]
        scores = network([example.reading for example in batch])
        loss = torch.stack(list(map(checker_loss, scores, batch))).mean()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 2.0)
        optimiser.step()
        state.losses.append(loss.item())
        checkpoint.save(network, optimiser, state)
    return state.losses
