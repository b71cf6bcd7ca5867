"""Which types of exhibit include which, as plans show it: every kylix is a vessel.

A plan flags an earlier exhibit with `compare_additive` when the one in view has that type too.
The experiment `supertypes` derives `supertypes.json` from the two museum corpora, so that checking
a text needs neither.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from discourse_nlg.realisation.checking.grammar.wording import GENERIC_TYPES
from discourse_nlg.realisation.plans import FOCUS, Plan

#: By lower-cased type, the wider types that include it.
Supertypes = Mapping[str, frozenset[str]]

SUPERTYPES_FILE = Path(__file__).with_suffix(".json")


def supertypes_in(plans: Iterable[Plan], known: Supertypes) -> Supertypes:
    """Return the inclusions that `plans` show, with those already `known` and all that follow."""
    direct = {name: set(wider) for name, wider in known.items()}
    for plan in plans:
        flagged = {plan.types.get(fact.subject) for fact in plan.facts if fact.additive}
        if FOCUS in plan.types:
            wider = direct.setdefault(plan.types[FOCUS].lower(), set())
            wider.update(name.lower() for name in flagged if name)
    closed = {}
    for name in direct:
        reached, newest = {name}, {name}
        while newest := {wider for each in newest for wider in direct.get(each, ())} - reached:
            reached |= newest
        closed[name] = frozenset(reached - {name, *GENERIC_TYPES})
    return {name: wider for name, wider in closed.items() if wider}


@cache
def museum_supertypes() -> Supertypes:
    """Return the stored inclusions of the published and the built-in corpus."""
    return {
        name: frozenset(wider) for name, wider in json.loads(SUPERTYPES_FILE.read_bytes()).items()
    }
