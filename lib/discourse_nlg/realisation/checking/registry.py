"""The one list of checkers."""

import pkgutil

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.checking.interface import Checker

GRAMMAR, VALUES = "grammar", "values"
_HERE = "discourse_nlg.realisation.checking"
#: By name, each checker's class. One given as "module:name" is imported on first use.
CHECKERS: dict[str, str | type[Checker]] = {
    GRAMMAR: f"{_HERE}.grammar.adapter:GrammarChecker",
    VALUES: f"{_HERE}.values:ValueChecker",
}


def register_checker(name: str, kind: str | type[Checker]) -> None:
    """Make `name`, in lower case, a choice of checker. `kind` is its subclass of `Checker`."""
    if name in CHECKERS:
        raise ValueError(f"there is already a checker called {name!r}")
    CHECKERS[name] = kind


def checker_named(name: str) -> type[Checker]:
    """Return the class of the checker with this `name`."""
    if name not in CHECKERS:
        raise UserError(f"the checkers are {', '.join(CHECKERS)}, and not {name!r}")
    kind = CHECKERS[name]
    return pkgutil.resolve_name(kind) if isinstance(kind, str) else kind
