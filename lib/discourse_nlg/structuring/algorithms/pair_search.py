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
    found = scored_orders(follows, precedes, beam, merge=True)
    return list(max(found, key=found.__getitem__))


def scored_orders(
    follows: Scores, precedes: Scores, beam: int, merge: bool
) -> dict[tuple[int, ...], float]:
    """Return the orders that are left in the `beam`, each with its score.

    To `merge` hypotheses finds the best order more surely, but loses those that come close to it.
    """
    size = len(follows)
    precedes = np.where(np.eye(size, dtype=bool), 0.0, precedes.astype(np.float64))
    orders, totals = np.zeros((1, 1), int), np.zeros(1)  # [hypotheses, placed], [hypotheses]
    unplaced = np.arange(size)[None] > 0  # [hypotheses, 1 + n]
    # What each unit would gain by coming before all those still unplaced, [hypotheses, 1 + n].
    ahead = precedes[None, :, 1:].sum(axis=2)
    for _ in range(1, size):
        scores = np.where(unplaced, totals[:, None] + follows[orders[:, -1]] + ahead, -np.inf)
        parents, units = _best_merged(scores, unplaced, beam) if merge else _best(scores, beam)
        orders, totals = np.column_stack([orders[parents], units]), scores[parents, units]
        unplaced = unplaced[parents] & (np.arange(size) != units[:, None])
        ahead = ahead[parents] - precedes[:, units].T
    totals += follows[orders[:, -1], 0]
    return dict(zip(map(tuple, orders[:, 1:].tolist()), totals.tolist(), strict=True))


def _best(scores: Scores, beam: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the columns of the highest finite `scores`."""
    kept = min(beam, int(np.isfinite(scores).sum()))
    return np.divmod(np.argpartition(-scores.ravel(), kept - 1)[:kept], scores.shape[1])


def _best_merged(scores: Scores, unplaced: np.ndarray, beam: int) -> tuple[np.ndarray, np.ndarray]:
    """Hypotheses with the same units placed and the same last one have the same future, so only
    the best of them keeps a place in the beam."""
    groups: dict[bytes, list[int]] = {}
    for hypothesis, row in enumerate(unplaced):
        groups.setdefault(row.tobytes(), []).append(hypothesis)
    # For each set of placed units and each next unit, the best hypothesis: [groups, 1 + n].
    parents = np.array([np.array(rows)[scores[rows].argmax(axis=0)] for rows in groups.values()])
    best_groups, units = _best(np.take_along_axis(scores, parents, axis=0), beam)
    return parents[best_groups, units], units
