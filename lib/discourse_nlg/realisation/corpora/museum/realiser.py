"""Wording a delexicalised plan: one clause a fact, and the tree that links the clauses."""

import random
from dataclasses import dataclass

from discourse_nlg.realisation.english import plural, plural_verb_phrase, with_article
from discourse_nlg.realisation.plans import (
    COMPARISONS,
    FOCUS,
    SEEN_MANY,
    Fact,
    Node,
    Plan,
    Relation,
    walk,
)

INTRODUCTIONS = ("this is", "here is")
RECOLLECTIONS = ("you saw earlier", "you just passed")
#: The verb phrases of each predicate. A value that is a verb phrase itself needs none.
WORDINGS = {
    "made_of": ("is made of {}", "is crafted from {}"),
    "exhibit_height": ("is {} tall", "stands {} tall"),
    "creation_period": ("dates from {}", "was produced in {}"),
    "creation_time": ("was finished {}", "was completed {}"),
    "original_location": ("comes from {}", "hails from {}"),
    "sculpted_by": ("was shaped by {}", "is the work of {}"),
    "painting_technique_used": ("is embellished with {}", "is adorned with {}"),
    "exhibit_depicts": ("shows {}", "bears an image of {}"),
    "location_found": ("was discovered in {}", "was unearthed in {}"),
    "current_location": ("is kept in {}", "is on display in {}"),
    "region": ("lies in {}",),
}


@dataclass
class Clause:
    """A clause of a built-in text, and its place in the text's tree."""

    text: str  # Lower-case, with terminals, and a space before punctuation.
    head: int = 0  # The clause that this one depends on, counting from 1; 0 for the root.


class Realiser:
    """Writes the text of one plan by rules, choosing among wordings at random."""

    def __init__(self, plan: Plan, rng: random.Random) -> None:
        self.plan = plan
        self.rng = rng
        self.clauses: list[Clause] = []

    def realise(self) -> list[Clause]:
        """Return the plan's clauses in order."""
        heads = []
        for node in self.plan.children:
            if isinstance(node, Fact | Relation):
                pronoun = self.clauses and self.rng.random() < 0.6
                heads.append(self._say(node, "it" if pronoun else self._focus()))
                self.clauses[-1].text += " ."
        self._attach(heads[1:], heads[0])
        return self.clauses

    def _say(self, node: Node, subject: str) -> int:
        """Add a node's clauses, and return the number of the one that heads them."""
        if isinstance(node, Fact):
            return self._add(self._statement(node, subject))
        assert isinstance(node, Relation)
        first, second = node.children
        if node.name in COMPARISONS:
            recalled = self._recall(node.name, first)
            head = self._say(second, self._focus())
            self._attach(recalled, head)
            return head
        head = self._say(first, subject)
        if isinstance(second, Fact) and second.subject != FOCUS:
            mark, subject = " ,", "which"
        elif isinstance(second, Relation) and second.name == "joint":
            mark, subject = " ;", "it"
        else:
            # A relative clause needs its closing comma.
            mark, subject = " ," if isinstance(first, Relation) else "", "and it"
        self.clauses[-1].text += mark
        self._attach([self._say(second, subject)], head)
        return head

    def _recall(self, comparison: str, seen_side: Node) -> list[int]:
        """Mention the earlier exhibit. Only a contrast needs its value spelled out."""
        fact = next(node for node in walk(seen_side) if isinstance(node, Fact))
        noun, verb_phrase = self.plan.types[fact.subject], self._verb_phrase(fact)
        if fact.subject == SEEN_MANY:
            noun, verb_phrase = plural(noun), plural_verb_phrase(verb_phrase)
        mention = f"the {'other ' if fact.additive else ''}{noun} {self.rng.choice(RECOLLECTIONS)}"
        if comparison == "similarity":
            return [self._add(f"like {mention} ,")]
        number = self._add(f"unlike {mention} ,")
        self._attach([self._add(f"which {verb_phrase} ,")], number)
        return [number]

    def _statement(self, fact: Fact, subject: str) -> str:
        if fact.predicate == "type":
            return f"{self.rng.choice(INTRODUCTIONS)} {with_article(fact.value)}"
        if fact.predicate == "exhibit_story":
            return fact.value
        return f"{subject} {self._verb_phrase(fact)}"

    def _verb_phrase(self, fact: Fact) -> str:
        wording = self.rng.choice(WORDINGS.get(fact.predicate, ("{}",)))
        return wording.format(fact.value.replace("_", "-"))

    def _focus(self) -> str:
        return f"this {self.plan.types[FOCUS]}"

    def _add(self, text: str) -> int:
        self.clauses.append(Clause(text))
        return len(self.clauses)

    def _attach(self, dependents: list[int], head: int) -> None:
        for number in dependents:
            self.clauses[number - 1].head = head
