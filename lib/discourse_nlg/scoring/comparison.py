"""Comparing two systems, each run several times, on every metric."""

from collections.abc import Mapping, Sequence
from typing import Any

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.realisation.checking.grammar.adapter import UNJUDGED
from discourse_nlg.realisation.checking.interface import FACT_METRICS, FAITHFULNESS
from discourse_nlg.realisation.checking.values import UNCHECKED_VALUES, VALUE_METRICS
from discourse_nlg.realisation.evaluation.overlap import Overlap
from discourse_nlg.realisation.evaluation.scoring import METRICS, Scores
from discourse_nlg.scoring import significance
from discourse_nlg.scoring.files import Scoring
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


def compare_files(scoring: Scoring, count: int, paired: bool | None, pool: bool) -> Comparison:
    """Compare the first `count` files of `scoring` with the rest, on the items that all hold.

    `paired` and `pool` are as for `partners`. BLEU and chrF are a family of their own for Holm's
    correction.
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

    first, second = ([scoring.part(file, lines) for file in files] for files in (a, b))
    metrics = _metrics(first, second)
    first, second = ([*map(_with_shares, side)] for side in (first, second))
    comparison = dict.fromkeys(METRICS) | compare_scores(first, second, bool(indices), metrics)
    items = [scoring.items[line - 1] for line in lines]
    if items[0].text is None:
        return comparison
    overlap = Overlap(items, scoring.items, scoring.overlap)
    own, rival = (
        [[file.outputs.texts[line] for line in lines] for file in side] for side in (a, b)
    )
    return comparison | _corrected(overlap_tests(overlap, own, rival, bool(indices)))


def _metrics(a: Sequence[Scores], b: Sequence[Scores]) -> list[str]:
    """Those that every run has, and by which it is fair to rank them."""
    totals = [run.totals for run in (*a, *b)]
    # Beside the fact checker, tests of the values would only weaken Holm's corrections.
    further = VALUE_METRICS if totals[0]["faulty_items"] is None else FACT_METRICS
    metrics = [m for m in (*METRICS, *further) if all(t.get(m) is not None for t in totals)]
    if further is VALUE_METRICS and any(unchecked := [t.get(UNCHECKED_VALUES) for t in totals]):
        notice(
            f"up to {max(filter(None, unchecked))} values in a run could not be checked, since the "
            "text lacks them and so does a reference. They do not count as omitted"
        )
    for side, runs in (("a", a), ("b", b)):
        if "faulty_items" in metrics and _is_mostly_unjudged(runs):
            metrics.remove("faulty_items")
            notice(
                f"faulty_items is not compared, since most of those of --{side} are unjudged: the "
                "fact checker cannot read their wording, and they may be true"
            )
    return metrics


def _with_shares(run: Scores) -> Scores:
    """The tests work on a run's total, so each item gets its share of the mean faithfulness."""
    if run.totals.get(FAITHFULNESS) is None:
        return run
    count = len(run.per_item)
    return Scores([row | {FAITHFULNESS: row[FAITHFULNESS] / count} for row in run.per_item])


def _is_mostly_unjudged(runs: Sequence[Scores]) -> bool:
    unjudged, faulty = (sum(r.totals.get(m) or 0 for r in runs) for m in (UNJUDGED, "faulty_items"))
    return 2 * unjudged > faulty
