"""Both papers' questions, asked of WebNLG. They have the rule of the papers' claims."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from discourse_nlg.analysis.claims.structuring import Claim
from discourse_nlg.analysis.verdicts import PairedScores
from discourse_nlg.study.store import Run

#: By metric, the claim that a predicted plan beats shuffled facts, on both test sets together.
PLAN_CLAIMS = {
    "omitted_values": "A predicted plan gives fewer omitted values than shuffled facts",
    "bleu": "A predicted plan gives a higher BLEU than shuffled facts",
}
#: In points of BLEU, or in omitted values per 100 texts.
PLAN_MARGIN = 1.0
TREE_CLAIMS = (
    Claim(
        "tree_beats_pointer",
        "DepStructurer beats the pointer network",
        "blocked_tau",
        ("depstructurer", "pointer"),
    ),
)


def plan_pairs(
    metric: str, planned: Mapping[int, Run], shuffled: Mapping[int, Run]
) -> Iterator[PairedScores]:
    """Yield the scores of each seed's `planned` and `shuffled` runs, if they share a precision.

    BLEU is the mean of the two test sets'. It is no sum over entries, so only seeds are resampled.
    """
    for seed in sorted(planned.keys() & shuffled.keys()):
        pair = planned[seed], shuffled[seed]
        if pair[0].precision != pair[1].precision:
            continue
        names = tuple(run.key.name for run in pair)
        if metric == "bleu":
            own, other = (fmean(each[metric] for each in run.scores.values()) for run in pair)
            yield PairedScores(metric, seed, own, other, {("all", "all"): own - other}, names)
            continue
        a, b = (
            {
                (name, row["line"]): 100 * row[metric]
                for name in run.items
                for row in run.items[name]
            }
            for run in pair
        )
        gaps = {(str(entry), str(entry)): b[entry] - a[entry] for entry in a}
        yield PairedScores(metric, seed, fmean(a.values()), fmean(b.values()), gaps, names)
