"""The order that best fits scores of pairs: a travelling salesman's tour, with precedences.

Index 0 stands for the start and the end of the text, and the units count from 1.
"""

import numpy as np

from discourse_nlg.structuring.algorithms.spanning import Scores


def best_order(follows: Scores, precedes: Scores, beam: int) -> list[int]:
    """Return the units in the order of highest score that a `beam` finds.

    An order scores `follows[i, j]` wherever j comes straight after i, and `precedes[i, j]` wherever
    unit i comes at any distance before unit j. Both are [1 + n, 1 + n].
    """
    size = len(follows)
    precedes = np.where(np.eye(size, dtype=bool), 0.0, precedes.astype(np.float64))
    orders, totals = np.zeros((1, 1), int), np.zeros(1)  # [hypotheses, placed], [hypotheses]
    unplaced = np.arange(size)[None] > 0  # [hypotheses, 1 + n]
    # What each unit would gain by coming before all those still unplaced, [hypotheses, 1 + n].
    ahead = precedes[None, :, 1:].sum(axis=2)
    for _ in range(1, size):
        scores = np.where(unplaced, totals[:, None] + follows[orders[:, -1]] + ahead, -np.inf)
        parents, units = _best_extensions(scores, unplaced, beam)
        orders, totals = np.column_stack([orders[parents], units]), scores[parents, units]
        unplaced = unplaced[parents] & (np.arange(size) != units[:, None])
        ahead = ahead[parents] - precedes[:, units].T
    return orders[np.argmax(totals + follows[orders[:, -1], 0]), 1:].tolist()


def _best_extensions(
    scores: Scores, unplaced: np.ndarray, beam: int
) -> tuple[np.ndarray, np.ndarray]:
    """Hypotheses with the same units placed and the same last one have the same future, so only
    the best of them keeps a place in the beam."""
    groups: dict[bytes, list[int]] = {}
    for hypothesis, row in enumerate(unplaced):
        groups.setdefault(row.tobytes(), []).append(hypothesis)
    # For each set of placed units and each next unit, the best hypothesis: [groups, 1 + n].
    parents = np.array([np.array(rows)[scores[rows].argmax(axis=0)] for rows in groups.values()])
    best = np.take_along_axis(scores, parents, axis=0).ravel()
    kept = min(beam, int(np.isfinite(best).sum()))
    chosen = np.argpartition(-best, kept - 1)[:kept]
    return parents.ravel()[chosen], chosen % scores.shape[1]
