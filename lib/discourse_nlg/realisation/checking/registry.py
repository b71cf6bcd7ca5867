"""The one list of checkers."""

import pkgutil
from typing import Literal

from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.checking.interface import Checker, Context

GRAMMAR, VALUES, ENTAILMENT = "grammar", "values", "entailment"
_HERE = "discourse_nlg.realisation.checking"
#: By name, each checker's class. One given as "module:name" is imported on first use.
CHECKERS: dict[str, str | type[Checker]] = {
    GRAMMAR: f"{_HERE}.grammar.adapter:GrammarChecker",
    VALUES: f"{_HERE}.values:ValueChecker",
    ENTAILMENT: f"{_HERE}.entailment.checker:EntailmentChecker",
}


def register_checker(name: str, kind: str | type[Checker]) -> None:
    """Make `name`, in lower case, a choice of checker. `kind` is its subclass of `Checker`."""
    if name in CHECKERS:
        raise ValueError(f"there is already a checker called {name!r}")
    CHECKERS[name] = kind


def new_checker(name: str, context: Context) -> Checker:
    """Return the checker with this `name`, for texts from this `context`."""
    name = convert("checker", name, Literal[tuple(CHECKERS)])
    kind = CHECKERS[name]
    checker = (pkgutil.resolve_name(kind) if isinstance(kind, str) else kind)(context)
    checker.name = name
    return checker
