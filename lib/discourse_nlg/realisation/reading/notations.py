"""The notations of one input: our brackets, E2E's attributes, and triples."""

import re
from collections.abc import Callable, Iterable, Sequence

import regex

from discourse_nlg.common.records import Cell
from discourse_nlg.realisation.plans import BareFacts, Branch, Fact, Plan, Value
from discourse_nlg.realisation.reading.brackets import MAX_CHARACTERS, PlanError, parse_any_plan

MAX_FACTS = 100  # Of an input that a planner is to arrange. WebNLG's have up to seven.
NOTATIONS = (
    "An input is a plan in brackets, as in [city Oslo ]; triples, as in Oslo | country | Norway, "
    "with && between them; or attributes, as in name[Mill], area[riverside]"
)

_ATTRIBUTE = re.compile(r"\s*(\w[\w -]*)\[([^\[\]]*)\]\s*(?:,|$)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ADDRESS = re.compile(r"\S+@\S+|\w+://\S+|www\.\S+")
# The title of a Wikipedia page, as WebNLG's names are. A code or a file's name is none.
_TITLE = regex.compile(
    r"(?=.*(\p{Lu}\p{Ll}|_\(?\p{Ll}{3}))[\p{Lu}\d('][^\s@=\\]*(?<!\.[a-z][a-z\d]{1,3})"
)
_PARTS = (("subject", "head"), ("predicate", "property", "relation"), ("object", "value", "tail"))


def is_other_notation(cell: Cell) -> bool:
    """Return whether `cell` opens like `name[Blue Spice]` or like `Oslo | country | Norway`."""
    return not isinstance(cell, str) or _has_triples(cell) or bool(_ATTRIBUTE.match(cell[:1000]))


def parse_any_notation(text: str) -> Plan:
    """Return the plan in `text`: bracketed trees, E2E's attributes, or triples joined by `&&`."""
    if len(text) > MAX_CHARACTERS:
        raise PlanError(f"the plan is longer than the limit of {MAX_CHARACTERS:,} characters")
    if _has_triples(text):
        return bare_facts(text.split("&&"))
    if _ATTRIBUTE.match(text):
        return _attributes(text)
    if not text.lstrip().startswith("["):
        raise PlanError(f"{text.strip()[:60]!r} is in no notation that we read. {NOTATIONS}")
    return parse_any_plan(text)


def plan_in(cell: Cell) -> Plan:
    """Return the plan in a `cell`, which is a text in any notation, or a list of triples."""
    if isinstance(cell, str):
        return parse_any_notation(cell)
    return bare_facts([cell] if isinstance(cell, dict) else cell)


def plan_if_any(cell: Cell) -> Plan | None:
    """Return the plan in `cell`, or None if it holds none."""
    try:
        return plan_in(cell)
    except PlanError:
        return None


def as_given(name: str) -> str:
    """Return a `name` without quotes around it, and with a title's underscores as spaces."""
    name = re.sub(r'^"([^"]*)"$', r"\1", name)
    return name.replace("_", " ") if _TITLE.fullmatch(name) else name


def as_in_webnlg(name: str) -> str:
    """Return a `name` of WebNLG's XML, where underscores are spaces and a quote opens a literal."""
    name = name.strip('"') if name.startswith('"') else name
    return name if _ADDRESS.fullmatch(name) else name.replace("_", " ")


def bare_facts(triples: Sequence[Cell], read: Callable[[str], str] = as_given) -> BareFacts:
    """Return the facts of `triples`, in the order given. `read` is as for `triple_fact`."""
    check_size(len(triples))
    return BareFacts(tuple(triple_fact(triple, read) for triple in triples))


def check_size(facts: int) -> None:
    """Refuse an input with this many bare `facts` if they are none, or too many to arrange."""
    if not 0 < facts <= MAX_FACTS:
        raise PlanError(f"has {facts:,} facts, and an input may have from 1 to {MAX_FACTS}")


def triple_fact(triple: Cell, read: Callable[[str], str] = as_given) -> Fact:
    """Return the fact of a `triple`: `Ada_Lovelace | birthPlace | London`, or its three parts.

    `read` turns its subject and its value into their words.
    """
    parts = list(_parts(triple))
    if len(parts) == 3 and all(isinstance(part, str) for part in parts):
        subject, value = (" ".join(read(part.strip()).split()) for part in parts[::2])
        if subject and value and (predicate := _label(parts[1])):
            return Fact(predicate, subject, value)
    raise PlanError(
        f"{str(triple).strip()[:60]!r} is not a triple. Write subject | predicate | object, with "
        "&& between triples"
    )


def triple_text(fact: Fact) -> str:
    """Return `fact` as a triple in plain words."""
    return " | ".join([fact.subject, fact.predicate.replace("_", " "), fact.value])


def _has_triples(text: str) -> bool:
    """Whether it has a bar, other than inside the bracket of a plan or an attribute."""
    before, bar, _ = text.partition("|")
    is_inside = re.match(r"\s*(\w[\w -]*)?\[", before) and before.count("[") > before.count("]")
    return bool(bar) and not is_inside


def _parts(triple: Cell) -> Iterable[Cell]:
    if isinstance(triple, dict):
        named = {key.lower(): value for key, value in triple.items()}
        found = [named[key] for keys in _PARTS for key in keys if key in named]
        return found if len(found) == len(triple) else []
    return triple.split("|") if isinstance(triple, str) else triple


def _attributes(text: str) -> Plan:
    nodes, position = [], 0
    while position < len(text.rstrip()):
        match = _ATTRIBUTE.match(text, position)
        if not (match and match[2].strip()):
            raise PlanError(
                f"{text[position:].strip()[:40]!r} is not an attribute such as name[Blue Spice], "
                "followed by a comma"
            )
        nodes.append(Branch(_label(match[1]), (Value(" ".join(match[2].split())),)))
        position = match.end()
    return Plan(tuple(nodes))


def _label(name: str) -> str:
    """A label opens a bracket, and so can hold none."""
    words = name.translate(str.maketrans("_[]", " ()")).strip().strip('"')
    return "_".join(_CAMEL_CASE.sub(" ", words).lower().split())
