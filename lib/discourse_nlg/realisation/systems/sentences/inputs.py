"""What the system `sentences` reads for one sentence, and which sentence of a text that is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import regex

from discourse_nlg.realisation.description import ANY_PREDICATE, Description
from discourse_nlg.realisation.english import (
    as_verb_phrase,
    is_plural,
    noun_plural,
    plural_verb_phrase,
)
from discourse_nlg.realisation.placeholders import finder, has_placeholder, is_said, labelled_values
from discourse_nlg.realisation.plans import (
    ENTITIES,
    SEEN_MANY,
    Fact,
    Node,
    OptionalType,
    Plan,
    Relation,
    Value,
    spoken_nodes,
)
from discourse_nlg.realisation.variants import fact_sentence

_SENTENCE_END = regex.compile(r"(?<=[.!?]) (?=[\p{Lu}\p{Lo}])|(?<=[。！？]) ?(?!$)")
_JOINS = {"elaboration": ": "}  # Any other relation joins with its connective, or with "and".


def sentences_of(plan: Plan, text: str) -> list[str] | None:
    """Return the sentence of `text` for each of `spoken_nodes(plan)`, or None if they differ.

    They match if they are as many, and each node's values that the text has are in its sentence.
    """
    values = finder(value for _, value in labelled_values(plan))
    inside = {
        at for match in values.finditer(text) for at in range(*match.span())
    }  # As in St. Ives.
    cuts = [match.end() for match in _SENTENCE_END.finditer(text) if match.start() not in inside]
    sentences = [
        text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True)
    ]
    if len(sentences) != len(nodes := spoken_nodes(plan)):
        return None
    for node, sentence in zip(nodes, sentences, strict=True):
        own = (value for _, value in labelled_values(Plan((node,))))
        if any(is_said(value, text) and not is_said(value, sentence) for value in own):
            return None
    return sentences


def opening_of(sentence: str) -> str:
    """Return the first word of a `sentence`, or "other" for a placeholder, or "none" for none."""
    first = regex.match(r"X\d|\p{Latin}+|\X", sentence)
    return "none" if not first else "other" if first[0][-1].isdigit() else first[0].lower()


@dataclass
class SentenceInput:
    """Words some nodes of a `plan` as one sentence, and collects its placeholders in `slots`."""

    plan: Plan
    description: Description
    #: From a label and a value, whether the value gets a placeholder. None gives none to anything.
    hides: Callable[[str, str], bool] | None
    with_relations: bool = True
    slots: dict[str, str] = field(default_factory=dict)

    def of(self, nodes: Sequence[Node]) -> str:
        """Return the input for `nodes`, each as a sentence."""
        return " ".join(f"{self._clause(node, '')}." for node in nodes)

    def _clause(self, node: Node, label: str) -> str:
        if isinstance(node, Fact):
            return self._fact(node)
        if isinstance(node, Value):
            return self._value(label, node.text)
        if isinstance(node, OptionalType):
            return ""
        own = "" if isinstance(node, Relation) else node.label
        parts = [clause for child in node.children if (clause := self._clause(child, own))]
        if not isinstance(node, Relation):
            return f"{own.replace('_', ' ').strip()} {', '.join(parts)}".strip()
        wording = self.description.relations.get(node.name) if self.with_relations else None
        if wording:
            return f", {wording.connective or node.name} ".join(parts)
        return _JOINS.get(node.name, " and ").join(parts)

    def _fact(self, fact: Fact) -> str:
        subject, many = fact.subject, False
        types: tuple[OptionalType, ...] = ()
        if subject not in ENTITIES:
            subject = self._slot(subject)
        elif noun := self.plan.types.get(subject):
            many = subject == SEEN_MANY or is_plural(noun)
            types = (OptionalType(subject, self._noun(noun, many)),)
        description = self._with_wording(fact.predicate)
        template = description.template(fact.predicate)
        if "{a_value}" in template:
            value = self._noun(fact.value, many or is_plural(fact.value))
        elif many and template.startswith("{subject} {value}") and self.hides:
            value = self._slot(plural_verb_phrase(fact.value))  # The value holds the verb.
        else:
            value = self._value(fact.predicate, fact.value)
        hidden = replace(fact, subject=subject, value=value)
        clause = fact_sentence(hidden, Plan(types), description).removesuffix(".")
        if fact.additive:
            clause = clause.replace("the previously seen", "the other", 1)
        for name in (each.value for each in types if each.value in self.slots):
            clause = clause.replace(name.lower(), name, 1)  # It was put in lower case.
        return clause

    def _with_wording(self, predicate: str) -> Description:
        """The usual fallback would have the model write "has the donated by"."""
        if not (phrase := as_verb_phrase(predicate)):
            return self.description
        fallback = {ANY_PREDICATE: f"{{subject}} {phrase} {{value}}"}
        return replace(self.description, templates=fallback | dict(self.description.templates))

    def _noun(self, noun: str, many: bool) -> str:
        form = noun_plural(noun) if many else noun
        if not (self.hides and (self.hides("type", noun) or has_placeholder(noun))):
            return form
        return self._slot(form, "s" if many else "")

    def _value(self, label: str, value: str) -> str:
        is_hidden = self.hides and (self.hides(label, value) or has_placeholder(value))
        return self._slot(value) if is_hidden else value

    def _slot(self, phrase: str, ending: str = "") -> str:
        if not self.hides:
            return phrase
        for name, known in self.slots.items():
            if known == phrase:
                return name
        name = f"X{len(self.slots) + 1}{ending}"
        self.slots[name] = phrase
        return name
