"""Whether it pays to write from several plans, and keep the text that the model finds likeliest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from discourse_nlg.experiments.runs.benchmark_trials import recipe_job
from discourse_nlg.experiments.storage import TUNING, store_figures
from discourse_nlg.realisation.evaluation.test_sets import scored_tests
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.planning import CountingPlanner, shuffled
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.study.provenance import current_provenance

if TYPE_CHECKING:
    from discourse_nlg.realisation.systems.sentences.system import Sentences

PLANS = 4


def likeliest(system: "Sentences", drafts: Sequence[Item]) -> str:
    """Return the text among `drafts` whose tokens are likeliest on average, given its plan."""
    from discourse_nlg.realisation.systems.training import encode_pairs, validation_loss

    def loss(draft: Item) -> float:
        examples = encode_pairs(system.realiser, system.pairs(draft))
        return validation_loss(system.realiser.network, examples, len(examples))

    return (min(drafts, key=loss) if drafts[1:] else drafts[0]).text or ""


def texts_by_rule(
    system: "Sentences", planner: CountingPlanner, plans: Sequence[Plan]
) -> dict[str, list[str]]:
    """Return a text for the facts of each of `plans`, under each rule for choosing one."""
    several = [list(map(planner.grouped, planner.orders(plan.facts, PLANS))) for plan in plans]
    written = iter(system.write([plan for own in several for plan in own]))
    drafts = [[Item(plan, next(written)) for plan in own] for own in several]
    bare = [[replace(d, plan=shuffled(d.plan.facts)) for d in own] for own in drafts]
    return {
        "no plan": system.write([own[0].plan for own in bare]),
        "one plan": [own[0].text or "" for own in drafts],
        "likeliest given its plan": [likeliest(system, own) for own in drafts],
        "likeliest given no plan": [likeliest(system, own) for own in bare],
    }


def run() -> None:
    """Write WebNLG's development entries from four plans each, and score each way to choose."""
    job = recipe_job({"clean_texts": True, "other_plans": 0.6, "dropout": 0.1})
    system, tests = job.trained(TUNING), job.sample.tests
    assert job.corpus.planner  # WebNLG has human plans to count.
    rules: dict[str, dict[str, object]] = {}
    for name, rows in tests.items():
        found = texts_by_rule(system, job.corpus.planner, [item.plan for item in rows.values()])
        for rule, texts in found.items():
            scores, _ = scored_tests(job.corpus, {name: rows}, {name: texts})
            rules.setdefault(rule, {}).update(scores)
    figures = {"plans": PLANS, "rules": rules, "provenance": current_provenance()}
    store_figures("several_plans", figures)
