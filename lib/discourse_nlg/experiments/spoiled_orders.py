"""What Blocked τ gives to orders that no reader would accept."""

import random
from collections.abc import Callable, Sequence
from itertools import groupby

from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.structuring.corpora import treebanks
from discourse_nlg.structuring.corpora.constituency import sentence_numbers
from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.study.store import Record

_DRAWS = 100  # For each document.

_Runs = list[list[int]]  # Stretches of units that stay together.


def _sentences(document: Document) -> _Runs:
    numbered = groupby(enumerate(sentence_numbers(document.edus), 1), key=lambda pair: pair[1])
    return [[unit for unit, _ in units] for _, units in numbered]


def _stretches(document: Document, length: int) -> _Runs:
    units = list(range(1, len(document) + 1))
    return [units[start : start + length] for start in range(0, len(units), length)]


def _shuffled(runs: _Runs, rng: random.Random) -> _Runs:
    return rng.sample(runs, len(runs))


_SPOILERS: dict[str, Callable[[Document, random.Random], _Runs]] = {
    "True sentences, in reverse": lambda document, _: _sentences(document)[::-1],
    "True sentences, shuffled": lambda document, rng: _shuffled(_sentences(document), rng),
    "True pairs of units, shuffled": lambda document, rng: _shuffled(_stretches(document, 2), rng),
    "Single units, shuffled": lambda document, rng: _shuffled(_stretches(document, 1), rng),
}


def spoiled_scores(documents: Sequence[Document]) -> dict[str, Record]:
    """Return, for each way of spoiling the order of `documents`, the mean of each metric."""
    rng, scores = random.Random(0), {}
    for name, spoil in _SPOILERS.items():
        orders = (
            (document, tuple(unit for run in spoil(document, rng) for unit in run))
            for document in documents
            for _ in range(_DRAWS)
        )
        means = metrics.average(metrics.score(each, Structure(order)) for each, order in orders)
        scores[name] = {key: round(value, 2) for key, value in means.items() if value is not None}
    return scores


def published_scores() -> dict[str, dict[str, Record]]:
    """Return the scores of spoiled orders of each treebank's short test set."""
    both = treebanks.scidtb(), treebanks.gum("hirao")
    return {treebank.name: spoiled_scores(treebank.sets["test_short"]) for treebank in both}


def run() -> None:
    """Score spoiled orders of each treebank's short test set."""
    store_figures("spoiled_orders", published_scores())
