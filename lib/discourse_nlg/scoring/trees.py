"""Comparing two systems' orders and trees."""

from collections.abc import Sequence
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.evaluation.scoring import Scores
from discourse_nlg.scoring.comparison import Comparison, check_run_counts, compare_scores
from discourse_nlg.structuring import metrics
from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.predictions import from_record, read_predictions


def compare_predictions(
    gold: Sequence[Document], a: Sequence[Path], b: Sequence[Path], paired: bool | None = None
) -> Comparison:
    """Return `compare_scores` for the files or stored runs `a` and `b`, as means over `gold`.

    Unless `paired` says otherwise, stored runs with the same seeds are paired by seed.
    """
    check_run_counts(len(a), len(b), paired)
    first, second = ([_read(gold, path) for path in paths] for paths in (a, b))
    seeds, by_seed = [seed for seed, _ in first], dict(second)
    distinct = len(by_seed) == len(second) == len(seeds) and None not in by_seed
    if paired is not False and distinct and by_seed.keys() == set(seeds):
        paired, second = True, [(seed, by_seed[seed]) for seed in seeds]
    one, other = ([_shares(gold, answers) for _, answers in runs] for runs in (first, second))
    return compare_scores(one, other, bool(paired), list(metrics.METRICS))


def _read(gold: Sequence[Document], path: Path) -> tuple[int | None, list[Structure]]:
    if not path.is_dir():
        return None, read_predictions(gold, path)
    from discourse_nlg.study.store import read_run  # Only a stored run needs the study's code.

    run = read_run(path)
    rows = {row.get("id"): row for some in run.items.values() for row in some}
    for document in gold:
        if rows.get(document.id, {}).get("units") != len(document):
            raise UserError(f"{path}: has no answer for the gold document {document.id!r}")
    return run.key.config["seed"], [from_record(rows[each.id], len(each)) for each in gold]


def _shares(gold: Sequence[Document], answers: Sequence[Structure]) -> Scores:
    """Each document's share of the mean, since the tests work on a run's total."""
    rows = map(metrics.score, gold, answers)
    return Scores([{name: v and v / len(gold) for name, v in row.items()} for row in rows])
