"""Each claim with its evidence and its verdict, in figures and in words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import cast

from discourse_nlg.analysis.audit import real_verdicts, released_systems
from discourse_nlg.analysis.claims import realisation, structuring
from discourse_nlg.analysis.figures import label_figures, planner_runs, spoiled_order_figures
from discourse_nlg.analysis.results import METRIC_NAMES, RealisationResults
from discourse_nlg.analysis.verdicts import (
    MIN_SEEDS,
    PairedDifference,
    PairedScores,
    Verdict,
    confidence_interval,
    counted_cells,
    seed_means,
    verdict,
)
from discourse_nlg.structuring.evaluation.metrics import METRICS
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.store import Run

_COUNTED = METRIC_NAMES | {"rho": "RHO errors", "mistaken_identity": "mistaken identities"}
_ANSWERS = {"holds": "Yes", "does not hold": "No", "undecided": "Undecided"}
_IN_A_SENTENCE = {
    "pointer": "the pointer network",
    "pointer_minilm": "the pointer network with MiniLM",
    "depstructurer_minilm": "DepStructurer with MiniLM",
    "pairwise": "the pairwise model",
    "pairwise_no_tree": "its twin with no tree",
}


@dataclass(frozen=True)
class Finding:
    """What the stored runs say about one claim."""

    claim: str
    measure: str
    verdict: Verdict
    differences: list[float]  # By seed, in favour of the claim.
    pairs: list[PairedScores]
    comparison: str  # The mean difference, as a clause.
    paper: str
    link: str  # To the evidence, if the book has any.
    #: In Part I, the favoured runs that the differences average: each variant's portions.
    portions: Mapping[str, Sequence[float]] = field(default_factory=dict)
    #: Whether the comparison counts "more" errors, and so has the opposite sign to the differences.
    is_reversed: bool = False

    @property
    def basis(self) -> str:
        """The favoured runs that count, such as "rststruct and rstt2t at 1% and 5%"."""
        variants: dict[str, list[str]] = {}
        for variant, portions in self.portions.items():
            variants.setdefault(listed([f"{each:g}%" for each in portions]), []).append(variant)
        return "; ".join(f"{listed(names)} at {at}" for at, names in variants.items())

    @property
    def inputs(self) -> str:
        """The forms of input that count, such as "flat sentences"."""
        forms = {"bracketed trees" if "struct" in v else "flat sentences" for v in self.portions}
        return " and ".join(sorted(forms))

    @property
    def interval(self) -> str:
        """The 95% interval of the difference, or nothing if there are too few seeds."""
        return _interval(self.differences)

    @property
    def favoured_score(self) -> float:
        """The favoured runs' mean score, over the pairs that count."""
        return _mean(map(_of_favoured, self.pairs))

    @property
    def rival_score(self) -> float:
        """The rivals' mean score, over the pairs that count."""
        return _mean(PairedDifference(pair.cell, pair.seed, pair.rival) for pair in self.pairs)

    @property
    def seeds_ahead(self) -> str:
        """How many of the seeds favour the claim, such as "2 of 6"."""
        return f"{sum(gap > 0 for gap in self.differences)} of {len(self.differences)}"

    @property
    def answer(self) -> str:
        """The verdict and its evidence, in plain text."""
        count = len(self.differences)
        if not count:
            return "No stored runs test this."
        if not self.interval:
            seeds = f"ahead in {self.seeds_ahead} seeds"
            return (
                f"Undecided, since a verdict needs {MIN_SEEDS} seeds. So far, {self.comparison} "
                f"({seeds if count > 1 else 'one seed'})."
            )
        interval = _interval([-gap if self.is_reversed else gap for gap in self.differences])
        return (
            f"{_ANSWERS[self.verdict]}: {self.comparison} "
            f"(95% interval of the difference {interval}, {count} seeds)."
        )

    def answer_on(self, corpus: str) -> str:
        """Return `answer` as a sentence that opens by naming its `corpus`."""
        return f"On {corpus}, {self.answer[0].lower()}{self.answer[1:]}"


def realisation_findings(
    results: RealisationResults, claims: Sequence[realisation.Claim] = realisation.CLAIMS
) -> list[Finding]:
    """Return what `results` say about each of Part I's `claims`."""
    findings = []
    for claim in claims:
        gaps, measure = realisation.differences(claim, results), _COUNTED[claim.metric]
        mean, pairs = fmean(gaps or [0]), list(realisation.paired_scores(claim, results))
        findings.append(
            Finding(
                claim.text,
                measure,
                verdict(claim.kind, gaps, realisation.REALISATION_MARGIN),
                gaps,
                pairs,
                f"{claim.sides[0]} give {abs(mean):.1f} {'fewer' if mean >= 0 else 'more'} "
                f"{measure} per 100 items than {claim.sides[1]}",
                claim.paper,
                claim.section,
                _counted_portions(pairs),
                is_reversed=mean < 0,
            )
        )
    return findings


def structuring_findings(
    runs: Sequence[Run], claims: Sequence[structuring.Claim] = structuring.CLAIMS
) -> list[Finding]:
    """Return what one treebank's `runs` say about each of Part II's `claims`."""
    findings = []
    for claim in claims:
        gaps, cited = structuring.differences(claim, runs), structuring.cited_difference(claim)
        mean = fmean(gaps or [0])
        sides = list(map(_named, claim.systems or ())) or ["the whole training set", "a part of it"]
        findings.append(
            Finding(
                claim.text,
                METRICS[claim.metric],
                verdict(claim.kind, gaps, structuring.STRUCTURING_MARGIN),
                gaps,
                list(structuring.paired_scores(claim, runs)),
                f"{sides[0]} scores {abs(mean):.1f} points {'above' if mean >= 0 else 'below'} "
                f"{sides[1]} in {METRICS[claim.metric]}",
                "" if cited is None else f"{cited:+z.1f}",
                f"structuring_results.ipynb#{claim.section}",
            )
        )
    return findings


def tally(findings: Sequence[Finding]) -> str:
    """Count the verdicts, as in "2 hold, 1 does not hold and 4 are undecided"."""
    wordings = {
        "holds": ("holds", "hold"),
        "does not hold": ("does not hold", "do not hold"),
        "undecided": ("is undecided", "are undecided"),
    }
    counts = {name: sum(each.verdict == name for each in findings) for name in wordings}
    parts = [f"{n} {wordings[name][n != 1]}" for name, n in counts.items() if n]
    return listed(parts) if parts[1:] else f"all {parts[0]}"


def tally_by_treebank(findings: Mapping[str, Sequence[Finding]]) -> str:
    """Count each treebank's verdicts, in a sentence."""
    sentences = (f"Of the claims on {name}, {tally(some)}." for name, some in findings.items())
    return " ".join(sentences) or "No claim has been tested."


def listed(parts: Sequence[str]) -> str:
    """Return `parts` as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def seeds(runs: Iterable[Run]) -> str:
    """Return how many seeds `runs` have, such as "up to 3 seeds", since cells differ in that."""
    count = len({run.key.config["seed"] for run in runs})
    return {0: "no seeds", 1: "one seed"}.get(count, f"up to {count} seeds")


def further_findings() -> dict[str, str]:
    """Return, by name, the stored figures of the two audits, the labels' start and Part III."""
    labels = label_figures()
    real = real_verdicts(released_systems())
    flagged_too = real.loc[real["fact checker"], "paper's metrics"]
    backwards = spoiled_order_figures()["SciDTB"]["True sentences, in reverse"]
    planners = planner_runs()
    return {
        "labels": str(labels["labels"]),
        "alike": str(labels["on_spare_rows"]),
        "alike_cosine": f"{labels['spare_mean']['checkpoint']:.4f}",
        "missed": f"{1 - flagged_too.mean():.0%}",
        "backwards": f"{backwards['blocked_tau']:.1f}",
        "backwards_tau": f"{backwards['tau']:.1f}",
        "items": str(planners["depstructurer"][0].scores["gold"]["items"]),
        "planner_seeds": str(min(map(len, planners.values()))),
        "extra_random": extra_faulty_range(planners["depstructurer"], "random"),
        **{f"extra_{system}": extra_faulty_range(runs) for system, runs in planners.items()},
    }


def extra_faulty_range(runs: Sequence[Run], source: str = "predicted") -> str:
    """How many more texts are faulty than from gold plans, as a range such as "3 to 9"."""
    counts = [more_faulty(run, source) for run in runs]
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def more_faulty(run: Run, source: str = "predicted") -> int:
    return run.scores[source]["faulty_items"] - run.scores["gold"]["faulty_items"]


def _interval(differences: Sequence[float]) -> str:
    ends = confidence_interval(differences)
    return "{:+z.1f} to {:+z.1f}".format(*ends) if len(differences) >= MIN_SEEDS else ""


def _mean(scores: Iterable[PairedDifference]) -> float:
    return round(fmean(seed_means(scores)), 2)


def _of_favoured(pair: PairedScores) -> PairedDifference:
    return PairedDifference(pair.cell, pair.seed, pair.favoured)


def _counted_portions(pairs: Iterable[PairedScores]) -> dict[str, list[float]]:
    cells = cast("Iterable[tuple[str, str, float]]", counted_cells(map(_of_favoured, pairs)))
    portions: dict[str, list[float]] = {}
    # Cells that differ only in their shots share a portion.
    for variant, portion in sorted({(variant, portion) for variant, _, portion in cells}):
        portions.setdefault(variant, []).append(portion)
    return portions


def _named(system: str) -> str:
    return _IN_A_SENTENCE.get(system, SYSTEMS[system])
