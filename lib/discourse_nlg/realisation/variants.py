"""The four inputs that the paper compares: a tree or flat text, with relations or without."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from discourse_nlg.realisation.config import Variant
from discourse_nlg.realisation.description import MUSEUM, PLACEHOLDER, Description
from discourse_nlg.realisation.english import is_plural, plural, plural_verb_phrase, with_article
from discourse_nlg.realisation.plans import (
    ENTITIES,
    FOCUS,
    SEEN_MANY,
    Branch,
    Fact,
    Node,
    Plan,
    Relation,
    Value,
)

_SUBJECT_FIRST = "{subject} "


def model_input(
    plan: Plan,
    variant: Variant,
    erase: str = "comparisons",
    description: Description = MUSEUM,
    keep_case: bool = False,
) -> str:
    """Return what a model of `variant` reads for `plan`, in lower case unless `keep_case`.

    `erase` is as in `RealisationConfig`.
    """
    nodes = plan.children
    if variant.startswith("fact"):
        nodes = tuple(_without(description.relations, nodes))
    if variant == "factstruct" and erase == "all":
        text = " ".join(map(str, _without(plan.relation_names, nodes)))
    elif variant.endswith("struct"):
        text = str(Plan(nodes))
    else:
        text = " ".join(each for node in nodes for each in _sentences(node, plan, description))
    return text if keep_case else text.lower()


def fact_sentence(fact: Fact, plan: Plan, description: Description = MUSEUM) -> str:
    """Return `fact` in its template from `description`. Of `plan`, it uses only the types."""
    subject, many = _noun_phrase(fact.subject, plan)
    a_value = plural(fact.value) if many else with_article(fact.value)
    values = {"subject": subject, "value": fact.value, "a_value": a_value}
    values["predicate"] = fact.predicate.replace("_", " ")
    template = description.template(fact.predicate)
    clause = PLACEHOLDER.sub(lambda match: values[match[1]], template)
    if many and template.startswith(_SUBJECT_FIRST):
        clause = f"{subject} {plural_verb_phrase(clause[len(subject) + 1 :])}"
    return clause.removesuffix(".") + "."


def _without(names: Collection[str], nodes: Sequence[Node]) -> Iterator[Node]:
    """The nodes with each relation of these names replaced by its children."""
    for node in nodes:
        if not isinstance(node, Relation | Branch):
            yield node
        elif isinstance(node, Relation) and node.name in names:
            yield from _without(names, node.children)
        else:
            yield replace(node, children=tuple(_without(names, node.children)))


def _sentences(node: Node, plan: Plan, description: Description) -> list[str]:
    if isinstance(node, Fact):
        return [fact_sentence(node, plan, description)]
    if isinstance(node, Value):
        return [node.text.removesuffix(".") + "."]
    if not isinstance(node, Relation | Branch):
        return []
    sides = [_sentences(child, plan, description) for child in node.children]
    if isinstance(node, Branch):  # One sentence: its label's words, and then all that it holds.
        parts = ", ".join(each.removesuffix(".") for side in sides for each in side)
        return [f"{node.label.replace('_', ' ').strip()} {parts}".strip() + "."]
    wording = description.relations.get(node.name)
    if wording and wording.connective and sides[1:] and sides[1]:
        sides[1][0] = f"{wording.connective} {sides[1][0]}"
    return [sentence for side in sides for sentence in side]


def _noun_phrase(subject: str, plan: Plan) -> tuple[str, bool]:
    """How a sentence names its subject, and whether that is plural."""
    if subject not in ENTITIES:
        return subject, False
    noun = plan.types.get(subject, "exhibit").lower()
    if subject == SEEN_MANY:
        noun = plural(noun)
    many = subject == SEEN_MANY or is_plural(noun)
    if subject == FOCUS:
        return f"{'these' if many else 'this'} {noun}", many
    return f"the previously seen {noun}", many
