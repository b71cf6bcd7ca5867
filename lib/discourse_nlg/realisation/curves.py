"""Reading the losses that fine-tuning records. Charts and tables do so without torch."""

from typing import Any

Curve = list[dict[str, Any]]


def best_epoch(curve: Curve) -> int:
    """Return the first epoch of least validation loss in `curve`, from 1; 0 before any."""
    return min(curve, key=lambda epoch: epoch["validation_loss"])["epoch"] if curve else 0


def steps_after(curve: Curve, epochs: int) -> int:
    """Return the training steps in the first `epochs` of `curve`."""
    return sum(len(epoch["batch_losses"]) for epoch in curve[:epochs])
