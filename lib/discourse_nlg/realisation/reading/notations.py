"""Two other notations for facts: E2E's attributes, and WebNLG's triples."""

import re
from collections.abc import Iterable

from discourse_nlg.realisation.plans import BareFacts, Branch, Fact, Plan, Value
from discourse_nlg.realisation.reading.brackets import MAX_CHARACTERS, PlanError, parse_any_plan

_ATTRIBUTE = re.compile(r"\s*(\w[\w -]*)\[([^\[\]]*)\]\s*(?:,|$)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


def is_other_notation(text: str) -> bool:
    """Return whether `text` opens like `name[Blue Spice]` or like `Oslo | country | Norway`."""
    return bool(re.match(r"\s*\w[\w -]*\[[^\[\]]*\]\s*(,|$)|\s*[^\[\s][^|]*\|", text[:1000]))


def parse_any_notation(text: str) -> Plan:
    """Return the plan in `text`: bracketed trees, E2E's attributes, or triples joined by `&&`."""
    if not is_other_notation(text) or len(text) > MAX_CHARACTERS:
        return parse_any_plan(text)
    return _attributes(text) if _ATTRIBUTE.match(text) else bare_triples(text.split("&&"))


def bare_triples(triples: Iterable[str]) -> BareFacts:
    """Return the facts of `triples`, in the order given."""
    return BareFacts(tuple(map(triple_fact, triples)))


def triple_fact(triple: str) -> Fact:
    """Return the fact of a `triple` such as `Ada_Lovelace | birthPlace | "London"`."""
    parts = [_phrase(part) for part in triple.split("|")]
    if len(parts) != 3 or not all(parts):
        raise PlanError(
            f"{triple.strip()[:60]!r} is not a triple. Write subject | predicate | object, with "
            "&& between triples"
        )
    return Fact(_label(parts[1]), parts[0], parts[2])


def triple_text(fact: Fact) -> str:
    """Return `fact` as a triple in plain words, which `triple_fact` reads back."""
    return " | ".join([fact.subject, fact.predicate.replace("_", " "), fact.value])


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
    return "_".join(_CAMEL_CASE.sub(" ", name).lower().split())


def _phrase(name: str) -> str:
    """Square brackets become round, since a plan is written with the square ones."""
    return " ".join(name.translate(str.maketrans("_[]", " ()")).strip().strip('"').split())
