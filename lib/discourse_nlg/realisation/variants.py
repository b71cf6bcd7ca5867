"""The four inputs that the paper compares: a tree or flat text, with relations or without."""

from collections.abc import Iterator, Sequence

from discourse_nlg.realisation.config import Variant
from discourse_nlg.realisation.english import is_plural, plural, plural_verb_phrase, with_article
from discourse_nlg.realisation.plans import (
    COMPARISONS,
    ENTITIES,
    FOCUS,
    RELATIONS,
    SEEN_MANY,
    Fact,
    Node,
    Plan,
    Relation,
)

_CONNECTIVES = {"similarity": "likewise", "contrast": "however"}

# Figure 1c of the paper words type, made_of, exhibit_portrays and creation_period.
_VERB_PHRASES = {
    "made_of": "is made of {}",
    "exhibit_portrays": "portrays {}",
    "creation_period": "was created in the {}",
    "creation_time": "was created {}",
    "city": "is in {}",
    "region": "is in {}",
    "island": "is on {}",
    "copy_info": "is a {}",
    "current_location": "is located in {}",
    "original_location": "originates from {}",
    "location_found": "was found in {}",
    "exhibit_depicts": "depicts {}",
    "exhibit_height": "is {} high",
    "exhibit_style": "belongs to {}",
    "painting_style": "belongs to {}",
    "helmet_type": "belongs to {}",
    "historical_period_time": "ranged between {}",
    "inscription_says": "is inscribed with {}",
    "opposite_technique": "is the opposite of the {}",
    "painted_by": "was painted by {}",
    "painting_technique_used": "was decorated with the {}",
    "potter_is": "was made by {}",
    "sculpted_by": "was sculpted by {}",
}
_VALUE_IS_VERB_PHRASE = (
    "exhibit_characteristics",
    "exhibit_form",
    "exhibit_purpose",
    "historical_period_description",
    "location_information",
    "person_information",
    "person_story",
    "style_description",
    "technique_description",
)
_VALUE_IS_SENTENCE = ("exhibit_story", "other_work")


def model_input(plan: Plan, variant: Variant, erase: str = "comparisons") -> str:
    """Return what a model of `variant` reads for `plan`. `erase` is as in `RealisationConfig`."""
    if variant == "rststruct":
        text = str(plan)
    elif variant == "factstruct" and erase == "all":
        text = " ".join(map(str, _without(RELATIONS, plan.children)))
    elif variant == "factstruct":
        text = str(Plan(tuple(_without(COMPARISONS, plan.children))))
    else:
        nodes = plan.children
        if variant == "factt2t":
            nodes = tuple(_without(COMPARISONS, nodes))
        text = " ".join(sentence for node in nodes for sentence in _sentences(node, plan))
    return text.lower()


def fact_sentence(fact: Fact, plan: Plan) -> str:
    """One fact in its flat template. Of the plan, it uses only the exhibits' types."""
    return _clause(fact, plan).removesuffix(".") + "."


def _without(names: Sequence[str], nodes: Sequence[Node]) -> Iterator[Node]:
    """The nodes with each relation of these names replaced by its children."""
    for node in nodes:
        if not isinstance(node, Relation):
            yield node
        elif node.name in names:
            yield from _without(names, node.children)
        else:
            yield Relation(node.name, tuple(_without(names, node.children)))


def _sentences(node: Node, plan: Plan) -> list[str]:
    if isinstance(node, Fact):
        return [fact_sentence(node, plan)]
    if not isinstance(node, Relation):
        return []
    sides = [_sentences(child, plan) for child in node.children]
    if node.name in _CONNECTIVES and sides[1]:
        sides[1][0] = f"{_CONNECTIVES[node.name]} {sides[1][0]}"
    return [sentence for side in sides for sentence in side]


def _clause(fact: Fact, plan: Plan) -> str:
    if fact.predicate in _VALUE_IS_SENTENCE:
        return fact.value
    subject, many = _noun_phrase(fact.subject, plan)
    if fact.predicate == "type":
        verb_phrase = f"is {plural(fact.value) if many else with_article(fact.value)}"
    elif fact.predicate in _VALUE_IS_VERB_PHRASE:
        verb_phrase = fact.value
    elif fact.predicate in _VERB_PHRASES:
        verb_phrase = _VERB_PHRASES[fact.predicate].format(fact.value)
    else:  # A predicate of the user's own.
        verb_phrase = f"has the {fact.predicate.replace('_', ' ')} {fact.value}"
    return f"{subject} {plural_verb_phrase(verb_phrase) if many else verb_phrase}"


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
