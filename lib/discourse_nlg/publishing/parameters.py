"""A chapter's parameters: refusing those about which papermill only warns, and reading them."""

import ast
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from discourse_nlg.common.errors import notice
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.common.settings import check_names
from discourse_nlg.study.profiles import Profile, checked_profile
from discourse_nlg.study.store import Store

_INJECTED_HEADING = "# Parameters\n"


def assigned_names(source: str) -> list[str]:
    """Return the names that the `source` of a cell of parameters assigns, in order."""
    names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def check_parameters(namespace: Mapping[str, Any]) -> None:
    """Fail if papermill injected a name that the chapter with this `namespace` does not declare.

    Call it with `globals()`. papermill puts its cell straight after the one that declares the
    parameters, and IPython keeps the source of both in `In`.
    """
    cells = namespace.get("In", [])
    for declared, injected in pairwise(cells):
        if injected.startswith(_INJECTED_HEADING):
            check_names(assigned_names(injected), assigned_names(declared))
            return


def study_to_show(profile: str, results: str) -> tuple[Profile, Store]:
    """Return the profile and the store that a page of results shows.

    The demo makes no study, so it shows the one that ships with the book.
    """
    chosen = checked_profile(profile)
    if chosen == "demo":
        return "cpu", Store(STORED_RESULTS)
    store = Store.existing(results)
    if not any(store.root.glob("runs/*/*/")):
        notice(f"{results}: holds no stored runs, so this page's tables are empty")
    return chosen, store
