"""From a user's file of plans, or of bare facts, to texts."""

from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.pipeline.fact_trees import as_document, as_plan
from discourse_nlg.pipeline.triples import triples_document, triples_plan
from discourse_nlg.realisation.evaluation.choosing import Checked, TextChecker
from discourse_nlg.realisation.planning import PLANNER_FILE, CountingPlanner
from discourse_nlg.realisation.plans import BareFacts, Plan
from discourse_nlg.realisation.reading.rows import read_numbered_items
from discourse_nlg.realisation.systems.model import InputTooLongError
from discourse_nlg.realisation.systems.saving import load_settings, load_system
from discourse_nlg.structuring.documents import Structure
from discourse_nlg.structuring.systems.saving import load_model


def realise_file(
    model: Path, path: Path, planner: Path | None, **overrides: object
) -> list[Checked]:
    """Return a checked text for each line at `path`, from the saved `model` with these `overrides`.

    Lines of bare facts are first arranged into plans, by the saved `planner` if there is one.
    """
    system = load_system(model, **overrides)
    items = read_numbered_items(path, bare=True, any_labels=not system.description.about_exhibits)
    plans = {line: item.plan for line, item in items.items()}
    if bare := {line: plan for line, plan in plans.items() if isinstance(plan, BareFacts)}:
        sets = list(bare.values())
        if system.description.about_exhibits:
            plans.update(zip(bare, _arranged(sets, planner), strict=True))
        else:
            plans.update(zip(bare, _arranged_triples(sets, planner, model), strict=True))
    elif planner:
        notice(f"{path}: every line is already a plan, so the planner is not used")
    try:
        texts = system.write(list(plans.values()))
    except InputTooLongError as error:
        raise UserError(f"{path}, line {list(plans)[error.index]}: {error}") from None
    checker = TextChecker(list(plans.values()), system.description, system.is_verbatim)
    if not checker.reads_facts:
        notice(
            "the fact checker knows only museums, so each text was only searched for its values. "
            "That does not show that it is true"
        )
    results = []
    for (line, plan), text in zip(plans.items(), texts, strict=True):
        result = checker.chosen(plan, text, system.choices)
        if result.verdict == "unjudged":  # Its faults are guesses, and may name a true fact.
            notice(f"{path}, line {line}: its text could not be checked, so read it yourself")
        elif result.faults:
            found = "; ".join(f"{each['kind']}: {each['detail']}" for each in result.faults[:3])
            notice(f"{path}, line {line}: its text is faulty ({found})")
        results.append(result)
    return results


def _arranged(sets: list[BareFacts], planner: Path | None) -> list[Plan]:
    if planner:
        answers = load_model(planner).predict([as_document(facts) for facts in sets])
    else:
        notice("with no --planner, bare facts keep their order and each gets a sentence")
        answers = [Structure(tuple(range(1, len(facts.facts) + 1))) for facts in sets]
    return [as_plan(facts, answer) for facts, answer in zip(sets, answers, strict=True)]


def _arranged_triples(sets: list[BareFacts], planner: Path | None, model: Path) -> list[Plan]:
    """By the `planner`, or else by the counts that were saved with the `model`, if any were."""
    if planner:
        answers = load_model(planner).predict(list(map(triples_document, sets)))
        return list(map(triples_plan, (each.facts for each in sets), answers))
    folder = load_settings(model)[0]
    if not (folder / PLANNER_FILE).exists():
        return list(sets)
    try:
        counts = CountingPlanner.load(folder)
    except ValueError as error:
        raise UserError(f"{folder / PLANNER_FILE}: damaged ({error})") from error
    return [counts.plan(each.facts) for each in sets]
