"""Checking a text that has no reference, and choosing a better one from among the beam's."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from discourse_nlg.realisation.checking.grammar.checker import judge
from discourse_nlg.realisation.checking.grammar.supertypes import museum_supertypes, supertypes_in
from discourse_nlg.realisation.description import TRIPLES, Description
from discourse_nlg.realisation.evaluation.values import ValueChecker, misspelt_names
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.placeholders import labelled_values, stray_placeholders
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.words import value_words


class Checked(NamedTuple):
    """A text, with what its check found."""

    text: str
    verdict: str  # The fact checker's, or else "flagged" or "unchecked".
    faults: list[dict[str, Any]]


class TextChecker:
    """Checks texts for any of `plans`, by the fact checker if their `description` allows it."""

    def __init__(
        self,
        plans: Sequence[Plan],
        description: Description,
        is_verbatim: Callable[[str, str], bool],
    ) -> None:
        self._is_verbatim = is_verbatim  # From a label and a value, whether a text must have it.
        self.reads_facts = "faulty_items" in description.metrics
        self._has_triples = description == TRIPLES
        self._supertypes = supertypes_in(plans, museum_supertypes())
        self._values = ValueChecker(Item(plan, None) for plan in plans)

    def check(self, plan: Plan, text: str) -> Checked:
        """Return `text` with its verdict. A name that is not spelt as given is a fault too."""
        if self.reads_facts:
            found, verdict = judge(plan, text, self._supertypes)
            faults = [fault.as_record() for fault in found]
            misspelt = [_fault("misspelt_name", name) for name in misspelt_names(plan, text)]
            if misspelt and verdict != "wrong":  # The one sure fault goes before any guesses.
                return Checked(text, "wrong", misspelt + faults)
            return Checked(text, verdict, faults + misspelt)
        reworded = {
            value_words(value)
            for label, value in labelled_values(plan)
            if not self._is_verbatim(label, value)
        }
        errors = self._values.check(Item(plan, None), text)._asdict()
        errors["foreign"] += stray_placeholders(text, plan)
        # A name that is left out altogether is not misspelt too.
        names = [n for n in misspelt_names(plan, text) if n.lower() not in errors["omitted"]]
        if self._has_triples:  # They give a first capital to common nouns too, as in "Piano".
            names = [name for name in names if name[0].lower() + name[1:] not in text]
        found_values = [(f"{kind}_value", value) for kind in errors for value in errors[kind]]
        found_values += [("misspelt_name", name) for name in names]
        faults = [_fault(*each) for each in found_values if value_words(each[1]) not in reworded]
        return Checked(text, "flagged" if faults else "unchecked", faults)

    def chosen(self, plan: Plan, text: str, choices: Callable[[Plan], list[list[str]]]) -> Checked:
        """Return `text` checked or, if it is faulty, a faultless one from a system's `choices`."""
        result = self.check(plan, text)
        return (self.best(plan, choices(plan)) or result) if result.faults else result

    def best(self, plan: Plan, choices: Sequence[Sequence[str]]) -> Checked | None:
        """Return a text with no fault from the `choices` for each of its parts, if it finds one.

        Each part in turn takes the first of its choices that leaves the fewest faults.
        """
        parts = [wordings[0] for wordings in choices]

        def checked(place: int, wording: str) -> Checked:
            return self.check(plan, " ".join([*parts[:place], wording, *parts[place + 1 :]]))

        for place, wordings in enumerate(choices):
            parts[place] = min(wordings, key=lambda each: len(checked(place, each).faults))
            if not (text := checked(place, parts[place])).faults:
                return text
        return None


def _fault(kind: str, detail: str) -> dict[str, Any]:
    return {"kind": kind, "start": 0, "end": 0, "detail": detail}
