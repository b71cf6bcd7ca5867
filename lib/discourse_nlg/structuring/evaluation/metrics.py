"""The paper's measures of order and of trees (section 4.2).

An order lists each unit's true position, counted from 1: [3, 4, 5, 1, 2] opens with the third unit.
"""

from bisect import bisect, insort
from collections.abc import Iterable, Mapping, Sequence
from math import comb
from statistics import fmean

from discourse_nlg.structuring.documents import Document, Heads, Structure

METRICS = {
    "blocked_tau": "Blocked τ",
    "tau": "Kendall's τ",
    "pos": "POS",
    "pmr": "PMR",
    "uas": "UAS",
    "las": "LAS",
}
Order = Sequence[int]
Scores = dict[str, float | None]


def transpositions(order: Order) -> int:
    """Return the number of pairs in `order` that are the wrong way round."""
    seen: list[int] = []
    count = 0
    for unit in order:
        count += len(seen) - bisect(seen, unit)
        insort(seen, unit)
    return count


def blocks(order: Order) -> list[list[int]]:
    """Return the longest runs of units in `order` that follow one another in the text."""
    runs: list[list[int]] = []
    for unit in order:
        if runs and unit == runs[-1][-1] + 1:
            runs[-1].append(unit)
        else:
            runs.append([unit])
    return runs


def kendall_tau(order: Order) -> float:
    """Return Kendall's τ of `order`, from -1 to 1 (equation 19)."""
    return _correlation(transpositions(order), len(order))


def blocked_tau(order: Order) -> float:
    """Return Blocked τ of `order` (equation 22): transposed blocks, over pairs of *units*."""
    return _correlation(transpositions([block[0] for block in blocks(order)]), len(order))


def position_accuracy(order: Order) -> float:
    """Return the share of units that `order` puts in their true position (equation 20)."""
    return fmean(unit == position for position, unit in enumerate(order, 1))


def attachment_scores(gold: Heads, heads: Heads, order: Order) -> tuple[float, float]:
    """Return UAS and LAS (equations 23 and 24). The root counts, and `order` gives the labels."""
    position = {unit: index for index, unit in enumerate([0, *order])}
    attached = [unit for unit, head in enumerate(heads, 1) if head == gold[unit - 1]]
    labelled = [
        unit
        for unit in attached
        if (unit < gold[unit - 1]) == (position[unit] < position[gold[unit - 1]])
    ]
    return len(attached) / len(gold), len(labelled) / len(gold)


def score(document: Document, answer: Structure) -> Scores:
    """Return every measure of `answer` for `document`, in percent. UAS and LAS need a tree."""
    order = answer.order
    scores: Scores = {
        "blocked_tau": 100 * blocked_tau(order),
        "tau": 100 * kendall_tau(order),
        "pos": 100 * position_accuracy(order),
        "pmr": 100.0 * (transpositions(order) == 0),
        "uas": None,
        "las": None,
    }
    if answer.heads is not None and document.has_tree:
        uas, las = attachment_scores(document.heads, answer.heads, order)
        scores.update(uas=100 * uas, las=100 * las)
    return scores


def average(scores: Iterable[Mapping[str, float | None]]) -> Scores:
    """Return the mean of documents' `scores`, or None for a measure that some document lacks."""
    rows = list(scores)
    means: Scores = {}
    for name in METRICS:
        values = [value for row in rows if (value := row[name]) is not None]
        means[name] = fmean(values) if values and len(values) == len(rows) else None
    return means


def _correlation(wrong_pairs: int, units: int) -> float:
    return 1 - 2 * wrong_pairs / comb(units, 2) if units > 1 else 1.0
