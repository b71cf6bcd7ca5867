"""Metrics that suit any corpus: a plan's values, the cues of relations, BLEU and chrF."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from discourse_nlg.realisation.description import Description
from discourse_nlg.realisation.evaluation.facts.tokens import Phrases, Words
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import ENTITIES, Plan, values_of
from discourse_nlg.realisation.splits import words_of

VALUE_METRICS = ("omitted_values", "repeated_values", "foreign_values")


class ValueErrors(NamedTuple):
    """The values, in lower case, that a text omits, repeats, or brings in from other plans."""

    omitted: list[str]
    repeated: list[str]
    foreign: list[str]


class ValueChecker:
    """Looks for the values of a corpus's plans in a text, word for word and longest first.

    Where an item has a reference, the text is not charged for anything that the reference does too.
    """

    def __init__(self, items: Iterable[Item]) -> None:
        plans = {id(item.plan): item.plan for item in items}.values()
        known = {value for plan in plans for value in (*values_of(plan), *_names(plan))}
        self._known = _phrases(known)

    def check(self, item: Item, text: str) -> ValueErrors:
        """Return what `text` gets wrong about the values of `item`."""
        planned = Counter(filter(None, map(_words, values_of(item.plan))))
        names = set(filter(None, map(_words, _names(item.plan))))  # Said as often as needed.
        # Its own values go first, or another plan's "light rain" would hide this one's "rain".
        own = Phrases((value, value) for value in (*planned, *names))
        said, foreign = self._found(own, text)
        needed = planned | Counter(_subjects(item.plan))
        allowed, excused = planned, Counter[Words]()
        if item.text is not None:
            in_reference, excused = self._found(own, item.text)
            needed, allowed = needed & in_reference, planned | in_reference
        errors = (
            [value for value in needed if not said[value]],
            [value for value in planned if said[value] > allowed[value] and value not in names],
            [value for value in foreign if value not in excused],
        )
        return ValueErrors(*([" ".join(value) for value in some] for some in errors))

    def _found(self, own: Phrases[Words], text: str) -> tuple[Counter[Words], Counter[Words]]:
        said, rest = _matches(own, words_of(text))
        return said, _matches(self._known, rest)[0]


def cued_relations(text: str, description: Description) -> set[str]:
    """Return the relations of `description` that `text` signals with any of their cues."""
    words = words_of(text)
    relations = description.relations.items()
    return {name for name, wording in relations if _matches(_phrases(wording.cues), words)[0]}


def overlap_scores(items: Sequence[Item], texts: Sequence[str]) -> dict[str, Any]:
    """Return sacreBLEU's BLEU and chrF of `texts` against `items`, and their signatures."""
    if any(item.text is None for item in items):
        return dict.fromkeys(("bleu", "chrf", "bleu_signature", "chrf_signature"))
    from sacrebleu import BLEU, CHRF  # Slow to import.

    metrics, references = {"bleu": BLEU(), "chrf": CHRF()}, [[item.text or "" for item in items]]
    scores = {
        name: round(m.corpus_score(texts, references).score, 2) for name, m in metrics.items()
    }
    return scores | {f"{name}_signature": str(m.get_signature()) for name, m in metrics.items()}


def _words(phrase: str) -> Words:
    return tuple(words_of(phrase))


def _phrases(texts: Iterable[str]) -> Phrases[Words]:
    return Phrases((words, words) for words in map(_words, texts))


def _subjects(plan: Plan) -> list[Words]:
    named = dict.fromkeys(fact.subject for fact in plan.facts if fact.subject not in ENTITIES)
    return list(filter(None, map(_words, named)))


def _names(plan: Plan) -> list[str]:
    return [*map(" ".join, _subjects(plan)), *plan.types.values()]


def _matches(phrases: Phrases[Words], words: list[str]) -> tuple[Counter[Words], list[str]]:
    """The phrases in `words`, from the left, and the words with a gap where each was."""
    found, rest, position, ended = Counter[Words](), [], 0, [*words, ""]
    while position < len(words):
        if match := phrases.match(ended, position):
            position, phrase = match
            found[phrase] += 1
            rest.append("")
        else:
            rest.append(words[position])
            position += 1
    return found, rest
