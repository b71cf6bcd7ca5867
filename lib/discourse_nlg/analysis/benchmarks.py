"""The stored runs on WebNLG and NeurIPS, and what they say."""

from dataclasses import replace

from discourse_nlg.analysis.claims.benchmarks import (
    PLAN_CLAIMS,
    PLAN_MARGIN,
    TREE_CLAIMS,
    plan_pairs,
)
from discourse_nlg.analysis.findings import Finding, structuring_findings
from discourse_nlg.realisation.corpora.splits import FOR_TRIPLES, WEBNLG
from discourse_nlg.study.grids.realisation import WEBNLG_PLANS, WEBNLG_PORTION, webnlg_grid
from discourse_nlg.study.identity import recorded_settings
from discourse_nlg.study.jobs.realisation import TASK
from discourse_nlg.study.jobs.structuring import study_runs
from discourse_nlg.study.store import Run, Store

ALL_DATA = "all the data"
_WORDING = {
    "omitted_values": "texts from a plan omit {} values in 100 texts, against {} without one",
    "bleu": "texts from a plan score {} in BLEU, against {} without one",
}


def webnlg_runs(store: Store, profile: str) -> dict[str, dict[int, Run]]:
    """Return a profile's realisers on WebNLG, by source of plans or `ALL_DATA`, and by seed."""
    found: dict[str, dict[int, Run]] = {name: {} for name in (*WEBNLG_PLANS, ALL_DATA)}
    planned = webnlg_grid(profile, FOR_TRIPLES, seeds=100)
    settings = [recorded_settings(TASK, config) for config in planned]
    for run in store.runs(TASK, lambda key: (key.profile, key.corpus) == (profile, WEBNLG)):
        config = run.key.config
        if config in settings:
            # The first source changes no setting, and so fits any run.
            *_, source = (
                name for name, own in WEBNLG_PLANS.items() if own.items() <= config.items()
            )
            found[source if config["portion"] == WEBNLG_PORTION else ALL_DATA][config["seed"]] = run
    return found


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
