"""The stored runs on WebNLG and NeurIPS, and what they say."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean

from discourse_nlg.analysis.claims.benchmarks import (
    PLAN_CLAIMS,
    PLAN_MARGIN,
    TREE_CLAIMS,
    plan_pairs,
)
from discourse_nlg.analysis.findings import Finding, structuring_findings
from discourse_nlg.study.grids.realisation import ALL_DATA as ALL_DATA
from discourse_nlg.study.grids.realisation import PLAIN as PLAIN
from discourse_nlg.study.grids.realisation import REPAIRED as REPAIRED
from discourse_nlg.study.grids.realisation import T5_BASE as T5_BASE
from discourse_nlg.study.grids.realisation import T5_BASE_REPAIRED as T5_BASE_REPAIRED
from discourse_nlg.study.jobs.realisation import webnlg_runs as webnlg_runs
from discourse_nlg.study.jobs.structuring import study_runs
from discourse_nlg.study.store import Run, Store

_WORDING = {
    "omitted_values": "texts from a plan omit {} values in 100 texts, against {} without one",
    "bleu": "texts from a plan score {} in BLEU, against {} without one",
}


def core_minutes(runs: Iterable[Run]) -> str:
    """Return what one of `runs` took to train and decode on average, as minutes on one core."""
    minutes = [
        sum(run.timings.values()) * run.provenance["hardware"]["threads"] / 60 for run in runs
    ]
    if not minutes:
        return ""
    return f"{fmean(minutes):.0f}" if fmean(minutes) >= 1 else "under 1"


def webnlg_findings(store: Store, profile: str) -> list[Finding]:
    """Return whether a plan helps to write, by two metrics, and whether a tree helps to plan."""
    runs = webnlg_runs(store, profile)
    findings = [
        Finding(
            f"plan_helps_{metric}",
            text,
            "BLEU" if metric == "bleu" else "omitted values",
            "better",
            PLAN_MARGIN,
            list(plan_pairs(metric, runs["predicted plan"], runs["shuffled facts"])),
            _WORDING[metric],
            "",
            "webnlg.ipynb#does-a-plan-help",
            view={"test": "unseen", "by": "faulty_items" if metric == "bleu" else "left_out"},
        )
        for metric, text in PLAN_CLAIMS.items()
    ]
    planners = study_runs(store, profile, benchmarks=True).get("WebNLG", [])
    (tree,) = structuring_findings(planners, TREE_CLAIMS)
    return [*findings, replace(tree, link="webnlg.ipynb#does-the-tree-help", is_transfer=True)]
