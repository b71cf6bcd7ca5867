"""Comparing two systems, each run several times, on every metric."""

from collections.abc import Mapping, Sequence
from typing import Any

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.realisation.evaluation.overlap import Overlap
from discourse_nlg.realisation.evaluation.scoring import METRICS, UNJUDGED, Scores
from discourse_nlg.realisation.evaluation.values import VALUE_METRICS
from discourse_nlg.scoring import significance
from discourse_nlg.scoring.files import ScoredFile, Scoring
from discourse_nlg.scoring.overlap_tests import overlap_tests
from discourse_nlg.scoring.pairing import Entrant, partners

Comparison = dict[str, dict[str, Any] | None]


def compare_scores(
    a: Sequence[Scores],
    b: Sequence[Scores],
    paired: bool = False,
    metrics: Sequence[str] = METRICS,
) -> Comparison:
    """Return the means, both tests and a 95% interval for runs `a` minus runs `b`, by metric.

    The result is None for any of `metrics` that was not scored. If `paired`, the runs pair up in
    the order given. The `_holm` values correct for testing all the metrics that could be scored.
    """
    comparison: Comparison = dict.fromkeys(metrics)
    for metric in metrics:
        errors_a, errors_b = ([run.column(metric) for run in runs] for runs in (a, b))
        if any(None in run for run in errors_a + errors_b):
            continue
        comparison[metric] = {
            "mean_a": sum(map(sum, errors_a)) / len(a),
            "mean_b": sum(map(sum, errors_b)) / len(b),
            "p_items": significance.p_items(errors_a, errors_b),
            "p_runs": significance.p_runs(errors_a, errors_b, paired),
            "interval": list(significance.difference_interval(errors_a, errors_b, paired)),
            "paired": paired,
        }
    return _corrected(comparison)


def _corrected(comparison: Mapping[str, dict[str, Any] | None]) -> Comparison:
    tested = [result for result in comparison.values() if result]
    for test in ("p_items", "p_runs"):
        for result, p in zip(tested, significance.holm([r[test] for r in tested]), strict=True):
            result[f"{test}_holm"] = p
    return dict(comparison)


def compare_files(
    scoring: Scoring, count: int, paired: bool | None, pool: bool, lowercase: bool = False
) -> Comparison:
    """Compare the first `count` files of `scoring` with the rest, on the items that all hold.

    `paired` and `pool` are as for `partners`. BLEU and chrF, which may be `lowercase`, are a
    family of their own for Holm's correction.
    """
    a, b = scoring.files[:count], scoring.files[count:]
    one, other = ([Entrant(*file.outputs) for file in files] for files in (a, b))
    if indices := partners(one, other, paired, pool):
        b = [b[index] for index in indices]

    lines = sorted(set.intersection(*(set(file.outputs.texts) for file in (*a, *b))))
    if not lines:
        raise UserError("these runs have no item in common")
    if any(len(file.items) > len(lines) for file in (*a, *b)):
        notice(f"comparing the {len(lines)} items that every run holds")

    def on_shared_items(file: ScoredFile) -> Scores:
        by_line = dict(zip(file.outputs.texts, file.scores.per_item, strict=True))
        return Scores([by_line[line] for line in lines])

    # Beside the fact checker, tests of the values would only weaken Holm's corrections.
    metrics = METRICS + VALUE_METRICS if a[0].scores.totals["faulty_items"] is None else METRICS
    first, second = ([*map(on_shared_items, files)] for files in (a, b))
    unfit = [side for side, runs in (("a", first), ("b", second)) if _is_mostly_unjudged(runs)]
    if unfit:
        notice(
            f"faulty_items is not compared, since most of those of --{unfit[0]} are unjudged: the "
            "fact checker cannot read their wording, and they may be true"
        )
    tested = [metric for metric in metrics if not (unfit and metric == "faulty_items")]
    comparison = dict.fromkeys(metrics) | compare_scores(first, second, bool(indices), tested)
    if scoring.items[0].text is None:
        return comparison
    lowercase = lowercase or any(file.scores.ignored_case for file in scoring.files)
    items = [scoring.items[line - 1] for line in lines]
    overlap = Overlap(items, scoring.items, lowercase, scoring.tokenize)
    own, rival = (
        [[file.outputs.texts[line] for line in lines] for file in side] for side in (a, b)
    )
    return comparison | _corrected(overlap_tests(overlap, own, rival, bool(indices)))


def _is_mostly_unjudged(runs: Sequence[Scores]) -> bool:
    unjudged, faulty = (sum(r.totals.get(m) or 0 for r in runs) for m in (UNJUDGED, "faulty_items"))
    return 2 * unjudged > faulty
