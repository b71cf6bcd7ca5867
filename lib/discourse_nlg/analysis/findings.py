"""Each claim with its evidence and its verdict, in figures and in words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import TypeVar, cast
from urllib.parse import urlencode

from discourse_nlg.analysis.claims import realisation, structuring
from discourse_nlg.analysis.results import METRIC_NAMES, RealisationResults
from discourse_nlg.analysis.verdicts import (
    MIN_SEEDS,
    Kind,
    PairedDifference,
    PairedScores,
    Verdict,
    confidence_interval,
    counted_pairs,
    document_interval,
    seed_means,
    verdict,
)
from discourse_nlg.scoring.significance import Interval
from discourse_nlg.structuring.evaluation.metrics import METRICS
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.store import Run

_COUNTED = METRIC_NAMES | {"rho": "RHO errors", "mistaken_identity": "mistaken identities"}
_IN_A_SENTENCE = {
    "pointer": "the pointer network",
    "pointer_minilm": "the pointer network with MiniLM",
    "depstructurer_minilm": "DepStructurer with MiniLM",
    "pairwise": "the pairwise model",
    "pairwise_no_tree": "its twin with no tree",
}


@dataclass(frozen=True)
class Finding:
    """What the stored runs say about one claim. A difference is always in favour of the claim."""

    name: str  # Its claim's, for `by_name`.
    claim: str
    measure: str
    kind: Kind
    margin: float
    pairs: list[PairedScores]  # Those that count.
    wording: str  # A clause, with a field for each of the two mean scores.
    paper: str
    link: str
    #: In Part I, each variant's portions at which the favoured runs count.
    portions: Mapping[str, Sequence[float]] = field(default_factory=dict)
    #: Whether a paper made the claim of other data than these runs had.
    is_transfer: bool = False
    #: The explorer's test set, and its name for the measure.
    view: Mapping[str, str] = field(default_factory=dict)

    @property
    def explorer_address(self) -> str:
        """The explorer's view of its most typical pair of runs, or "" if it has none."""
        if not self.pairs:
            return ""
        mean = fmean(self.differences)
        typical = min(self.pairs, key=lambda pair: abs(pair.difference.difference - mean))
        sides = dict(zip("ab", typical.runs, strict=True))
        return f"explorer.html#{urlencode({**self.view, **sides})}"

    @cached_property
    def differences(self) -> list[float]:
        """Each seed's mean difference."""
        return seed_means(pair.difference for pair in self.pairs)

    @cached_property
    def intervals(self) -> list[Interval]:
        """The 95% intervals over seeds, and over documents too, if there are seeds enough."""
        if len(self.differences) < MIN_SEEDS:
            return []
        return [confidence_interval(self.differences), document_interval(self.pairs)]

    @property
    def verdict(self) -> Verdict:
        """The verdict that both intervals support."""
        found = verdict(self.kind, self.differences, self.margin, *self.intervals[1:])
        return "did not transfer" if found == "does not hold" and self.is_transfer else found

    @property
    def seed_scores(self) -> tuple[list[float], list[float]]:
        """The favoured runs' mean score in each seed, and then their rivals'."""
        return (
            seed_means(PairedDifference(p.cell, p.seed, p.favoured) for p in self.pairs),
            seed_means(PairedDifference(p.cell, p.seed, p.rival) for p in self.pairs),
        )

    @property
    def favoured_score(self) -> float:
        """The favoured runs' mean score."""
        return fmean(self.seed_scores[0])

    @property
    def rival_score(self) -> float:
        """The rivals' mean score."""
        return fmean(self.seed_scores[1])

    @property
    def basis(self) -> str:
        """The favoured runs that count, such as "rststruct and rstt2t at 1% and 5%"."""
        variants: dict[str, list[str]] = {}
        for variant, portions in self.portions.items():
            variants.setdefault(_percentages(portions), []).append(variant)
        return "; ".join(f"{_listed(names)} at {at}" for at, names in variants.items())

    @property
    def seeds_ahead(self) -> str:
        """How many of the seeds favour the claim, such as "2 of 6"."""
        return f"{sum(gap > 0 for gap in self.differences)} of {len(self.differences)}"

    @property
    def answer(self) -> str:
        """The verdict and the two scores, in plain words."""
        if not self.differences:
            return "No stored runs test this."
        scores = self.wording.format(f"{self.favoured_score:z.1f}", f"{self.rival_score:z.1f}")
        if not self.intervals:
            stored = f"{len(self.differences)} of the {MIN_SEEDS} seeds that a verdict needs"
            return f"It is too early to say, with {stored}. So far, {scores}."
        if self.verdict == "holds":
            return f"Yes: {scores}."
        lows, highs = zip(*self.intervals, strict=True)
        if self.verdict == "undecided" and (min(lows) > 0 or max(highs) < 0):
            return f"We cannot tell: {scores}. The gap is real, but may be too small to matter."
        if self.verdict == "undecided":
            return f"We cannot tell: {scores}, but the scores vary too much to decide."
        opening = "The paper's result did not transfer" if self.is_transfer else "No"
        if self.kind == "level":
            return f"{opening}: {scores}."
        if max(highs) < 0:
            return f"{opening}: {scores}, which is clearly better."
        return f"{opening}: {scores}. Neither is clearly better."

    def answer_on(self, corpus: str) -> str:
        """Return `answer` as a sentence that opens by naming its corpus."""
        return f"On {corpus}, {self.answer[0].lower()}{self.answer[1:]}"


Named = TypeVar("Named", Finding, realisation.Claim, structuring.Claim)


def by_name(entries: Iterable[Named]) -> dict[str, Named]:
    """Return findings or claims, the `entries`, under their names, such as "relations_help"."""
    named: dict[str, Named] = {}
    for entry in entries:
        if entry.name in named:
            raise ValueError(f"two claims are called {entry.name!r}")
        named[entry.name] = entry
    return named


def realisation_findings(
    results: RealisationResults, claims: Sequence[realisation.Claim] = realisation.CLAIMS
) -> list[Finding]:
    """Return what the runs say about each of Part I's claims."""
    findings = []
    for claim in claims:
        pairs = counted_pairs(realisation.paired_scores(claim, results))
        portions: dict[str, list[float]] = {}
        cells = cast("list[tuple[str, str, float]]", [pair.cell for pair in pairs])
        for variant, portion in sorted({(variant, portion) for variant, _, portion in cells}):
            portions.setdefault(variant, []).append(portion)
        findings.append(
            Finding(
                claim.name,
                claim.text,
                _COUNTED[claim.metric],
                claim.kind,
                realisation.REALISATION_MARGIN,
                pairs,
                _realisation_wording(claim, sorted({portion for *_, portion in cells})),
                claim.paper,
                claim.section,
                portions,
                view={"test": claim.test_sets[0], "by": claim.metric},
            )
        )
    return findings


def findings_by_form(results: RealisationResults, claim: realisation.Claim) -> list[Finding]:
    """Return what the runs say about a claim for each form alone, named "flat" and "trees"."""
    findings = []
    for name, form, ending in (("flat", "flat input", "t2t"), ("trees", "trees", "struct")):
        runs = {at: run for at, run in results.runs.items() if at.variant.endswith(ending)}
        narrower = replace(claim, name=name, text=f"{claim.text}: {form} alone")
        findings += realisation_findings(replace(results, runs=runs), [narrower])
    return findings


def answer_by_form(results: RealisationResults, claim: realisation.Claim) -> str:
    """Return whether relations help flat input, and whether they help trees, in plain words."""
    forms = by_name(findings_by_form(results, claim))
    flat, trees = forms["flat"], forms["trees"]
    if not (flat.intervals and trees.intervals):
        (both,) = realisation_findings(results, [claim])
        return both.answer
    verbs = {"holds": "help", "does not hold": "do not help", "undecided": "do not clearly help"}
    link = "and" if flat.verdict == trees.verdict else "but"
    changes = [
        f"from {each.rival_score:.1f} to {each.favoured_score:.1f}" for each in (flat, trees)
    ]
    return (
        f"Relations {verbs[flat.verdict]} flat input, {link} they {verbs[trees.verdict]} trees. "
        f"They take the {flat.measure} in 100 texts {changes[0]} with flat input, and "
        f"{changes[1]} with trees."
    )


def structuring_findings(
    runs: Sequence[Run], claims: Sequence[structuring.Claim] = structuring.CLAIMS
) -> list[Finding]:
    """Return what one treebank's runs say about each of Part II's claims."""
    is_papers_treebank = all("mega" in run.key.corpus.lower() for run in runs)
    findings = []
    for claim in claims:
        cited = structuring.cited_scores(claim)
        sides = [_IN_A_SENTENCE.get(name, SYSTEMS[name]) for name in claim.systems or ()]
        favoured, rival = sides or ["the whole training set", "a part of it"]
        findings.append(
            Finding(
                claim.name,
                claim.text,
                METRICS[claim.metric],
                claim.kind,
                structuring.STRUCTURING_MARGIN,
                counted_pairs(structuring.paired_scores(claim, runs)),
                f"{favoured} scores {{}} in {METRICS[claim.metric]}, against {{}} for {rival}",
                f"{cited[0] - cited[1]:+z.1f}" if cited else "",
                claim.section,
                is_transfer=claim.is_papers and not is_papers_treebank,
                view={"test": claim.test_set, "by": claim.metric},
            )
        )
    return findings


def tally(findings: Sequence[Finding]) -> str:
    """Count the verdicts, as in "2 hold, 1 does not hold and 4 are undecided"."""
    wordings: dict[Verdict, tuple[str, str]] = {
        "holds": ("holds", "hold"),
        "does not hold": ("does not hold", "do not hold"),
        "did not transfer": ("did not transfer", "did not transfer"),
        "undecided": ("is undecided", "are undecided"),
        "not tested": ("was not tested", "were not tested"),
    }
    counts = Counter(each.verdict for each in findings)
    if counts.keys() == {"not tested"}:
        return "none was tested"
    parts = [f"{n} {forms[n != 1]}" for name, forms in wordings.items() if (n := counts[name])]
    return _listed(parts) if parts[1:] else f"all {parts[0]}"


def tally_by_treebank(findings: Mapping[str, Sequence[Finding]]) -> str:
    """Count each treebank's verdicts, in a sentence."""
    sentences = (f"Of the claims on {name}, {tally(some)}." for name, some in findings.items())
    return " ".join(sentences) or "No claim has been tested."


def seeds(runs: Iterable[Run]) -> str:
    """Return how many seeds some runs have, such as "up to 3 seeds", since cells differ in that."""
    count = len({run.key.config["seed"] for run in runs})
    return {0: "no seeds", 1: "one seed"}.get(count, f"up to {count} seeds")


def _realisation_wording(claim: realisation.Claim, portions: Sequence[float]) -> str:
    favoured, rival = claim.sides
    unit = "100" if claim.metric == "faulty_items" else "100 texts"
    wording = f"{favoured} give {{}} {_COUNTED[claim.metric]} in {unit}, against {{}} for {rival}"
    if not portions or "%" in favoured:  # The claim about more data names its own portions.
        return wording
    amount = "all" if list(portions) == [100] else f"{_percentages(portions)} of"
    return f"with {amount} the training data, {wording}"


def _percentages(portions: Sequence[float]) -> str:
    return _listed([f"{each:g}%" for each in portions])


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
