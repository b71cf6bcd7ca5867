"""The second interval, and the verdicts and sentences that rest on it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import bootstrap

from discourse_nlg.analysis import (
    CLAIMS,
    FINE_TUNED_CLAIMS,
    FOLLOW_UPS,
    STRUCTURING_FOLLOW_UPS,
    by_name,
    corpus_figures,
    structuring_findings,
    verdict,
)
from discourse_nlg.analysis.claims import structuring
from discourse_nlg.analysis.results import item_errors
from discourse_nlg.plots import headline_chart
from discourse_nlg.scoring.significance import Interval, clustered_interval
from discourse_nlg.study import Run
from discourse_nlg.study.identity import RunKey


def test_the_interval_equals_scipys_bootstrap_over_seeds_and_sources():
    random = np.random.default_rng(1)
    sources = random.integers(30, size=200)
    # Each seed and each source has luck of its own.
    runs = random.normal(size=(6, 1)) / 2 + random.normal(size=30)[sources]
    runs += random.normal(size=(6, 200))

    def mean(seeds, drawn):
        items = np.concatenate([np.flatnonzero(sources == source) for source in drawn])
        return runs[np.ix_(seeds.astype(int), items)].mean()

    samples = np.arange(6), np.unique(sources)
    expected = bootstrap(samples, mean, n_resamples=4000, method="percentile", random_state=0)
    found = clustered_interval(runs, sources.astype(str))
    assert found == pytest.approx(expected.confidence_interval, abs=0.04)
    assert found == clustered_interval(runs, sources.astype(str))


def test_the_second_interval_can_take_a_verdict_away_but_never_give_one():
    assert verdict("better", [3] * 6, 2, Interval(-1, 7)) == "undecided"
    assert verdict("better", [-1, 3, 3, 3, 3, 3], 2, Interval(1, 9)) == "undecided"
    assert verdict("better", [0] * 6, 2, Interval(-3, 3)) == "undecided"
    assert verdict("level", [0] * 6, 2, Interval(-1, 1)) == "holds"


def two_systems(leads, name="{source}:1-{part}", corpus="GUM", rival="pointer", seeds=6):
    """Runs in which DepStructurer has each of these leads on twenty subtrees of one document."""
    return [
        Run(RunKey("structuring", "", "cpu", corpus, config, {}, 1), [], {}, {}, items, {})
        for system, weight in (("depstructurer", 1), (rival, 0))
        for seed in range(1, seeds + 1)
        for config in [{"system": system, "seed": seed, "train_share": 1.0}]
        for rows in [
            [
                {"id": name.format(source=source, part=part), "uas": 0}
                | dict.fromkeys(("blocked_tau", "tau"), 50 + weight * lead)
                for source, lead in enumerate(leads)
                for part in range(20)
            ]
        ]
        for items in [{"test_short": rows}]
    ]


def test_the_subtrees_of_one_document_are_not_separate_evidence():
    leads = [12, 8, -4, 0]
    (together, *_), (apart, *_) = (
        structuring_findings(two_systems(leads, name))
        for name in ("{source}:1-{part}", "{source}.{part}")
    )
    assert together.differences == apart.differences == [4] * 6
    assert (together.verdict, apart.verdict) == ("undecided", "holds")
    assert together.answer.startswith("We cannot tell: DepStructurer scores 54.0 in Blocked τ")


def test_only_a_papers_claim_on_another_treebank_did_not_transfer():
    behind = structuring_findings(two_systems([-3, -5]))[0]
    assert behind.verdict == "did not transfer"
    assert behind.answer_on("GUM") == (
        "On GUM, the paper's result did not transfer: DepStructurer scores 46.0 in Blocked τ, "
        "against 50.0 for the pointer network, which is clearly better."
    )
    assert (
        structuring_findings(two_systems([-3, -5], corpus="MEGA-DT"))[0].verdict == "does not hold"
    )
    ours = structuring_findings(two_systems([-3, -5], rival="chains"), STRUCTURING_FOLLOW_UPS)
    assert [each.verdict for each in ours[:2]] == ["does not hold", "not tested"]


def test_a_system_is_called_behind_only_if_both_intervals_say_so():
    finding = structuring_findings(two_systems([-5, 1]))[0]
    assert finding.intervals == [(-2, -2), (-5, 1)]
    assert finding.answer.endswith("Neither is clearly better.")
    early = structuring_findings(two_systems([-5, 1], seeds=5))[0]
    assert early.answer.startswith("It is too early to say, with 5 of the 6 seeds")


def test_the_headline_chart_has_the_scores_that_the_answer_states():
    runs = two_systems([-3, -5])
    for run in runs:  # The claim is about the short documents.
        run.items["test_long"] = [{"id": "long", "blocked_tau": 0}]
    means = headline_chart({"GUM": runs}, "").data.groupby(["treebank", "system"])["score"].mean()
    assert means["GUM (here)"].to_dict() == {"DepStructurer": 46, "Pointer network": 50}
    cited = means["MEGA-DT (cited)"]
    lead = cited["DepStructurer"] - cited["Pointer network"]
    assert lead == pytest.approx(float(structuring_findings(runs)[0].paper), abs=0.051)


def test_published_items_that_share_a_plan_share_a_source():
    splits = corpus_figures()["splits"]
    items = {
        test: [{"line": line, "rho": 0} for line in range(1, splits[test]["rows"] + 1)]
        for test in ("standard", "challenge")
    }
    run = Run(RunKey("realisation", "", "cpu", "published", {}, {}, 1), [], {}, {}, items, {})
    other = replace(run, key=replace(run.key, corpus="builtin"))
    for test in items:
        sources = [
            len({source for source, _ in item_errors(r, "rho", [test])}) for r in (run, other)
        ]
        assert sources == [splits[test]["distinct_plans"], splits[test]["rows"]]


def test_a_finding_keeps_its_name_when_claims_are_added_before_it():
    runs, claims = two_systems([-3, -5]), (*FINE_TUNED_CLAIMS, *STRUCTURING_FOLLOW_UPS)
    alone = by_name(structuring_findings(runs))["tree_beats_pointer"]
    assert alone.claim == "DepStructurer beats the pointer network" and alone.differences
    assert by_name(structuring_findings(runs, claims + structuring.CLAIMS))[alone.name] == alone


def test_no_two_claims_of_a_part_share_a_name():
    assert len(by_name(CLAIMS + FOLLOW_UPS)) == len(CLAIMS + FOLLOW_UPS)
    with pytest.raises(ValueError, match="two claims are called 'relations_help'"):
        by_name(CLAIMS + CLAIMS)
