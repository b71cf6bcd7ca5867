"""What `realise` asks of a text besides its facts: names as given, and no placeholder."""

from collections.abc import Sequence
from dataclasses import replace

from discourse_nlg.realisation.checking.interface import Checked, Checker
from discourse_nlg.realisation.checking.values import has_any, value_fault
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.placeholders import stray_placeholders
from discourse_nlg.realisation.plans import Plan, values_of


class WithSpelling(Checker):
    """Another `checker`, for which a name that is not spelt as given is a fault too."""

    def __init__(self, checker: Checker, has_triples: bool) -> None:
        super().__init__(checker.context)
        self.checker = checker
        # Triples give a first capital to common nouns too, as in "Piano".
        self._has_triples = has_triples

    def check(self, items: Sequence[Item], texts: Sequence[str]) -> list[Checked]:
        """Return what its checker finds in `texts`, and their misspelt names."""
        rows = zip(items, texts, self.checker.check(items, texts), strict=True)
        return [self._with_names(item.plan, text, checked) for item, text, checked in rows]

    def _with_names(self, plan: Plan, text: str, checked: Checked) -> Checked:
        names, strays = misspelt_names(plan, text), []
        if not self.checker.is_literal:  # A name that is not there at all may be reworded.
            reworded = self.context.reworded(plan)
            names = [
                name
                for name in names
                if name not in reworded and has_any(text, [name])
                if not (self._has_triples and name[0].lower() + name[1:] in text)
            ]
            strays = stray_placeholders(text, plan)
        found = [value_fault("foreign_value", each, text) for each in strays]
        found += [value_fault("misspelt_name", name, text) for name in names]
        if not found:
            return checked
        verdict = "wrong" if self.checker.is_literal else "flagged"
        # A sure fault goes before any guesses.
        faults = (
            [*checked.faults, *found] if checked.verdict == verdict else [*found, *checked.faults]
        )
        return replace(checked, verdict=verdict, faults=faults)


def misspelt_names(plan: Plan, text: str) -> list[str]:
    """Return the values of `plan` with a capital or an accent that `text` lacks letter for letter.

    A first letter may become a capital, as it must at the start of a sentence.
    """
    names = (v for v in dict.fromkeys(values_of(plan)) if v != v.lower() or not v.isascii())
    return [name for name in names if name not in text and name[0].upper() + name[1:] not in text]
