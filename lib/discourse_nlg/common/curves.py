"""Reading the losses that training records. Charts and tables do so without torch."""

from typing import Any

Curve = list[dict[str, Any]]


def best_epoch(curve: Curve, loss: str = "validation_loss") -> int:
    """Return the first epoch with the least of this `loss` in `curve`, from 1; 0 before any."""
    return min(curve, key=lambda epoch: epoch[loss])["epoch"] if curve else 0


def steps_after(curve: Curve, epochs: int) -> int:
    """Return the training steps in the first `epochs` of a Part I `curve`."""
    return sum(len(epoch["batch_losses"]) for epoch in curve[:epochs])
