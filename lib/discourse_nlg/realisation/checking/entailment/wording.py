"""Putting a fact into the words that the model reads."""

import re

from discourse_nlg.realisation.checking.quantities import find_quantity, quantity_of
from discourse_nlg.realisation.plans import ENTITIES, Fact, Plan
from discourse_nlg.realisation.variants import fact_sentence

_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


def answer_of(fact: Fact) -> bool | None:
    """Return what a yes/no `fact` says, or None if it is of another kind."""
    return _ANSWERS.get(fact.value.strip().lower())


def is_about_exhibits(plan: Plan) -> bool:
    """Return whether `plan` is a museum's, whose subjects have no names."""
    return any(fact.subject in ENTITIES for fact in plan.facts)


def statement(fact: Fact, plan: Plan, text: str) -> str:
    """Return `fact`, which is one of `plan`'s, as the model reads it beside `text`.

    A date or number that the text gives is worded as the text words it, since rules compare those
    exactly and the model does not.
    """
    if is_about_exhibits(plan):
        return fact_sentence(fact, plan)
    value, quantity = fact.value, quantity_of(fact.value)
    if (answer := answer_of(fact)) is not None:
        value = "yes" if answer else "no"
    elif quantity is not None and (span := find_quantity(quantity, text)):
        unit = re.search(r" ?\([^\d()]+\)$", value)
        value = text[slice(*span)] + (unit[0] if unit else "")
    label = ", ".join(filter(None, [fact.subject, fact.predicate.replace("_", " ")]))
    worded = f"{label}: {value}." if label else f"{value}."
    return worded.lower() if text.islower() else worded
