"""From a user's plans, or bare facts, to checked texts: read, plan, write, and choose."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import Source, path_of
from discourse_nlg.pipeline.fact_trees import as_document, as_plan
from discourse_nlg.pipeline.triples import triples_document, triples_plan
from discourse_nlg.realisation.checking.registry import ENTAILMENT, VALUES
from discourse_nlg.realisation.choosing import Chosen, checker_for, chosen_texts
from discourse_nlg.realisation.describing.guarantees import AsGiven, is_english, made_true
from discourse_nlg.realisation.plans import BareFacts, Plan
from discourse_nlg.realisation.reading.columns import Layout
from discourse_nlg.realisation.reading.rows import Inputs, read_inputs
from discourse_nlg.realisation.systems.errors import InputTooLongError
from discourse_nlg.realisation.systems.interface import System
from discourse_nlg.realisation.systems.saving import load_system
from discourse_nlg.realisation.systems.settings_file import load_settings
from discourse_nlg.structuring.documents import Structure

if TYPE_CHECKING:
    from discourse_nlg.structuring.systems.models import Model


def realise_inputs(
    model: str | PathLike[str] | System,
    source: Source,
    planner: "str | PathLike[str] | Model | None",
    checker: Any = None,
    input_column: Any = None,
    **overrides: object,
) -> list[Chosen]:
    """Return a checked text for each row of `source`. The arguments are those of `dn.realise`."""
    overrides = {name: value for name, value in overrides.items() if value is not None}
    if isinstance(model, System) and overrides:
        raise UserError(
            f"a loaded model keeps its settings; give {', '.join(overrides)} to load_system"
        )
    # A mistake in the inputs need not wait for the weights.
    description = model.description if isinstance(model, System) else load_settings(Path(model))[2]
    inputs = read_inputs(source, description, Layout(input_column), to_write=True)
    system = model if isinstance(model, System) else load_system(Path(model), **overrides)
    given = [item.plan for item in inputs.items]
    judge = checker_for(system, given, checker)
    plans = _planned(given, system, planner, inputs.table.name)
    try:
        texts = system.write(plans)
    except InputTooLongError as error:
        where = inputs.table.where(list(inputs.by_line)[error.index])
        raise UserError(f"{where}: {error}") from None
    wants_guarantees = checker is None or judge.checker.name == ENTAILMENT
    if inputs.has_triples and wants_guarantees and is_english(plans, texts):
        judge = checker_for(system, given, ENTAILMENT)
        results = made_true(system, plans, chosen_texts(system, AsGiven(judge), plans, texts))
    else:
        results = chosen_texts(system, judge, plans, texts)
    _notice_faults(inputs, results, judge.checker.name)
    return results


def _planned(plans: list[Plan], system: System, planner: Any, name: str) -> list[Plan]:
    """`plans`, with each set of bare facts arranged into one."""
    if not (bare := [plan for plan in plans if isinstance(plan, BareFacts)]):
        if planner:
            notice(f"{name}: every line is already a plan, so the planner is not used")
        return plans
    if folder := path_of(planner):
        from discourse_nlg.structuring.systems.saving import load_model  # It imports torch.

        planner = load_model(folder)
    is_museum = system.description.about_exhibits
    arranged = iter(
        _as_exhibits(bare, planner) if is_museum else _as_triples(bare, planner, system)
    )
    return [next(arranged) if isinstance(plan, BareFacts) else plan for plan in plans]


def _as_exhibits(sets: Sequence[BareFacts], planner: "Model | None") -> list[Plan]:
    if planner:
        answers = planner.predict([as_document(facts) for facts in sets])
    else:
        notice("with no --planner, bare facts keep their order and each gets a sentence")
        answers = [Structure(tuple(range(1, len(facts.facts) + 1))) for facts in sets]
    return [as_plan(facts, answer) for facts, answer in zip(sets, answers, strict=True)]


def _as_triples(sets: Sequence[BareFacts], planner: "Model | None", system: System) -> list[Plan]:
    """By the `planner`, or else by the counts that were saved with the `system`, if any were."""
    if planner:
        answers = planner.predict(list(map(triples_document, sets)))
        return list(map(triples_plan, (each.facts for each in sets), answers))
    return [system.planner.plan(each.facts) if system.planner else each for each in sets]


def _notice_faults(inputs: Inputs, results: list[Chosen], checker: str) -> None:
    if checker == VALUES:
        facts = [each for result in results for each in result.checked.facts]
        unchecked = sum(each.stated is None for each in facts)
        count = f", and {unchecked} of the {len(facts)} could not be checked" if unchecked else ""
        notice(
            f"each text was only searched for its values{count}. That does not show that it is "
            "true; to test that, give --checker entailment"
        )
    for line, (_, checked) in zip(inputs.by_line, results, strict=True):
        where = inputs.table.where(line)
        if checked.verdict == "unjudged":  # Its faults are guesses, and may name a true fact.
            notice(f"{where}: its text could not be checked, so read it yourself")
        elif checked.faults:
            found = "; ".join(f"{fault.kind}: {fault.detail}" for fault in checked.faults[:3])
            notice(f"{where}: its text is faulty ({found})")
