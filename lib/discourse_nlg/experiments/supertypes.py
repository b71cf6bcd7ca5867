"""Deriving, for the fact checker, which types of exhibit include which."""

import json

from discourse_nlg.common.files import write_files
from discourse_nlg.realisation.checking.grammar.supertypes import (
    SUPERTYPES_FILE,
    Supertypes,
    supertypes_in,
)
from discourse_nlg.realisation.corpora.registry import load_corpus


def derive_museum_supertypes() -> Supertypes:
    """Return the inclusions of both corpora, computed from their plans."""
    # Not the shots: the authors edited those, and some flags say that a vessel is a lekythos.
    corpora = map(load_corpus, ("published", "builtin"))
    splits = (split for c in corpora for split in (c.train, c.validation, c.standard, c.challenge))
    return supertypes_in((item.plan for split in splits for item in split), {})


def run() -> None:
    """Derive which types of exhibit include which, from both museum corpora."""
    derived = {name: sorted(wider) for name, wider in sorted(derive_museum_supertypes().items())}
    write_files({SUPERTYPES_FILE: json.dumps(derived, indent=1) + "\n"})
