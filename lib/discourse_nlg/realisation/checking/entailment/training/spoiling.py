"""Making a true text false, mostly by changing its facts, so that we know where the fault is."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from random import Random

from discourse_nlg.realisation.checking.entailment.training.records import is_noun
from discourse_nlg.realisation.checking.entailment.wording import answer_of
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.checking.quantities import find_quantity, quantity_of
from discourse_nlg.realisation.plans import ENTITIES, Fact, Plan
from discourse_nlg.realisation.words import FUNCTION_WORDS, sentence_spans, words_of

#: Predicates that may hold in both directions, or that a text often words as one another.
_SYMMETRIC = re.compile("spouse|relat|associat|similar|alternat|near|name|variation|affiliat")
_VAGUE = re.compile("locat|countr|city|state|region|part|origin|town|area|leader|nation|residen")


@dataclass
class Draft:
    """A text and its facts, with what has been made wrong so far."""

    plan: Plan
    text: str
    facts: list[Fact]
    #: The text's own words for a fact's value, where those are known.
    value_words: dict[Fact, str] = field(default_factory=dict)
    #: And the verb phrase that states it.
    phrases: dict[Fact, str] = field(default_factory=dict)
    unstated: set[Fact] = field(default_factory=set)
    #: Words that no fact supports.
    unsupported: list[Span] = field(default_factory=list)
    #: Words whose sentence may or may not be supported.
    doubtful: list[Span] = field(default_factory=list)

    def find(self, fact: Fact) -> Span | None:
        """Return where the text gives the value of `fact`, if it does so just once."""
        if (quantity := quantity_of(fact.value)) is not None:
            return find_quantity(quantity, self.text)
        found = self.places(self.value_words.get(fact, fact.value))
        return found[0] if len(found) == 1 else None

    def places(self, name: str) -> list[Span]:
        """Return where the text has `name`, or else its part before a comma or a bracket."""
        for form in filter(None, (name, re.split(r", | \(| language$", name)[0])):
            if found := list(re.finditer(rf"(?<!\w){re.escape(form)}(?!\w)", self.text, re.I)):
                return [match.span() for match in found]
        return []

    def mentions(self, name: str) -> bool:
        """Return whether the text or its facts have any telling word of `name`."""
        known = " ".join([self.text, *(f"{fact.subject} {fact.value}" for fact in self.facts)])
        return bool((set(words_of(name)) - FUNCTION_WORDS) & set(words_of(known)))

    @property
    def intact(self) -> list[Fact]:
        """The facts that the text still states."""
        return [fact for fact in self.facts if fact not in self.unstated]

    @property
    def names(self) -> list[str]:
        """The subjects, and the values that could be subjects."""
        values = (f.value for f in self.facts if re.match(r"[A-Z][a-z]", f.value))
        return list(dict.fromkeys([*(fact.subject for fact in self.facts), *values]))

    def falsify(self, fact: Fact, changed: Fact) -> bool:
        """Put `changed` in place of `fact`, unless it is a fact already."""
        if changed in self.facts or changed.subject == changed.value:
            return False
        self.facts[self.facts.index(fact)] = changed
        self.unstated.add(changed)
        if span := self.find(fact):
            self.unsupported.append(span)
        else:
            self.doubtful.append((0, len(self.text)))
        return True

    def rewrite(self, span: Span, words: str) -> None:
        """Put `words`, which no fact supports, in place of `span`."""
        start, end = span
        self.text = self.text[:start] + words + self.text[end:]
        shift = len(words) - (end - start)
        for spans in (self.unsupported, self.doubtful):
            spans[:] = [(a + shift * (a >= end), b + shift * (b > start)) for a, b in spans]
        self.unsupported.append((start, start + len(words)))


class Pool:
    """The facts and texts of one source, from which wrong ones are drawn."""

    def __init__(self, drafts: Iterable[Draft]) -> None:
        self.drafts = list(drafts)
        self.facts = sorted({fact for draft in self.drafts for fact in draft.facts}, key=str)
        self.single = [draft for draft in self.drafts if len(draft.facts) == 1]
        self.by_subject, self.by_predicate = defaultdict(list), defaultdict(list)
        for fact in self.facts:
            self.by_subject[fact.subject].append(fact)
            self.by_predicate[fact.predicate].append(fact)
        #: By predicate, the facts that come in the same texts.
        self.beside: dict[str, list[Fact]] = defaultdict(list)
        for draft in self.drafts:
            for fact in draft.facts:
                self.beside[fact.predicate] += draft.facts


def drop_fact(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text says something that no fact does."""
    others = [other for other in draft.facts if other != fact]
    rest = " ".join(f"{other.subject} {other.value}" for other in others).lower()
    span = draft.find(fact)
    if not (others and span) or fact.predicate == "type" or fact.value.lower() in rest:
        return False
    draft.facts.remove(fact)
    draft.unsupported.append(span)
    if fact.subject.lower() not in rest:
        draft.doubtful += draft.places(fact.subject)
    return True


def add_fact(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text leaves out a fact."""
    known = pool.by_subject[random.choice(draft.names)]
    added = replace(random.choice(pool.beside[fact.predicate]), subject=fact.subject)
    if len(known) > 3 and random.random() < 0.7:
        added = random.choice(known)
    if draft.mentions(added.value) or _alike(added.predicate, "name"):
        return False
    is_like_one = any(_alike(added.predicate, other.predicate) for other in draft.facts)
    if is_like_one and (answer_of(added) is not None or _VAGUE.search(added.predicate)):
        return False
    draft.facts.append(added)
    draft.unstated.add(added)
    return True


def add_fact_of_known_value(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text leaves out a fact, though it has that value for another reason."""
    other = random.choice(pool.beside[fact.predicate])
    added = Fact(other.predicate, other.subject, fact.value)
    if other.subject not in draft.names:
        added = replace(added, subject=fact.subject)
    if not _same_shape(other.value, fact.value) or added.subject == added.value:
        return False
    same = (each for each in draft.facts if each.value == fact.value)
    if any(_alike(added.predicate, each.predicate) for each in same):
        return False
    draft.facts.append(added)
    draft.unstated.add(added)
    return True


def change_value(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text gives another value, or the opposite answer."""
    if (answer := answer_of(fact)) is not None:
        return draft.falsify(fact, replace(fact, value="no" if answer else "yes"))
    value = random.choice(pool.by_predicate[fact.predicate]).value
    if draft.mentions(value) or any(fact.value == other.subject for other in draft.facts):
        return False
    return draft.falsify(fact, replace(fact, value=value))


def change_predicate(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text relates the right subject and value in the wrong way."""
    other = random.choice(pool.beside[fact.predicate] if random.random() < 0.7 else pool.facts)
    if _alike(other.predicate, fact.predicate) or _alike(fact.predicate, "name"):
        return False
    if not _same_shape(other.value, fact.value) and random.random() < 0.7:
        return False
    return draft.falsify(fact, replace(fact, predicate=other.predicate))


def change_subject(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text gives a fact to the wrong one of the things that it names."""
    subjects = [other.subject for other in draft.facts]
    subject = random.choice(subjects if fact.subject in ENTITIES else draft.names + subjects)
    # What is in a town is in its country too, so such a fact may hold of either subject.
    if _VAGUE.search(fact.predicate) and random.random() < 0.8:
        return False
    if set(words_of(subject)) & set(words_of(f"{fact.subject} {fact.value}")):
        return False
    return draft.falsify(fact, replace(fact, subject=subject))


def reverse(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text has subject and value the wrong way round."""
    if fact.value not in draft.names or _SYMMETRIC.search(fact.predicate):
        return False
    return draft.falsify(fact, replace(fact, subject=fact.value, value=fact.subject))


def swap_values(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text has two values in each other's place."""
    other = random.choice(draft.intact)
    if _alike(fact.predicate, other.predicate) or not _same_shape(fact.value, other.value):
        return False
    first, second = replace(fact, value=other.value), replace(other, value=fact.value)
    if fact.value == other.value or other.value == fact.subject or fact.value == other.subject:
        return False
    return draft.falsify(fact, first) | draft.falsify(other, second)


def misname(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text has another name, or part of another, wherever it should have this one."""
    name = random.choice([fact.subject, fact.value])
    other = random.choice(pool.by_predicate[fact.predicate] + random.sample(pool.facts, 3))
    wrong = re.split(r", | \(", other.subject if name == fact.subject else other.value)[0]
    places = draft.places(name)
    if not places or name not in draft.names or draft.mentions(wrong) or draft.unsupported:
        return False
    words = draft.text[slice(*places[0])].split()
    if len(words) > 1 and random.random() < 0.5:
        longest = words.index(max(words, key=lambda word: len(word) + 3 * random.random()))
        words[longest] = max(wrong.split(), key=len)
        wrong = " ".join(words)
    for span in reversed(places):
        draft.rewrite(span, wrong)
    draft.unstated.update(each for each in draft.facts if name in (each.subject, each.value))
    return True


def invent(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text gains a sentence or a clause from another text."""
    other = random.choice(pool.single or pool.drafts)
    told, places = other.facts[0], other.places(other.facts[0].subject)
    if len(other.facts) > 1 or not places or places[0][0] > 4 or draft.mentions(told.value):
        return False
    if any(_alike(told.predicate, each.predicate) for each in draft.facts):
        return False
    phrase = other.text[places[0][1] :].rstrip(". ")
    end = random.choice(sentence_spans(draft.text))[1] - 1
    if not re.match(r" [a-z]", phrase) or draft.text[end] != ".":
        return False
    subject = re.split(r", | \(", fact.subject)[0]
    opening = random.choice([" and", " and", ", which", ". It", f". {subject}"])
    draft.rewrite((end, end), opening + phrase)
    draft.unsupported[-1] = (end + len(opening) + 1, end + len(opening + phrase))
    return True


def append_fact(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """The text gains a fact in a clumsy clause, which may or may not state it."""
    added = replace(random.choice(pool.beside[fact.predicate]), subject=fact.subject)
    if draft.mentions(added.value) or answer_of(added) is not None or draft.text[-1] != ".":
        return False
    if any(_alike(added.predicate, f.predicate) or f.subject != fact.subject for f in draft.facts):
        return False
    if not is_noun(added.predicate) or draft.unsupported or draft.doubtful:
        return False
    noun, end = added.predicate.replace("_", " "), len(draft.text) - 1
    right = [f" and has the {noun} ", f" and has a {noun} of ", f" and the {noun} is "]
    wrong = [random.choice([" and ", ", "])]
    if re.match(r"[A-Z][a-z]", added.value):
        wrong += [f" and is the {noun} of ", f" and is the {noun} of ", f" and the {noun} of "]
    last = (each.value for each in draft.facts if draft.text[:end].endswith(each.value))
    if any(name in draft.names for name in last):
        wrong += [f", which has a {noun} of ", f", whose {noun} is ", f", which has the {noun} "]
    draft.facts.append(added)
    if random.random() < 0.35:
        draft.text = f"{draft.text[:end]}{random.choice(right)}{added.value}."
    else:
        draft.rewrite((end, end), random.choice(wrong) + added.value)
        draft.unstated.add(added)
    return True


def invert_phrase(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """In place of "is run by Ivo Berg", the text has "is the director of Ivo Berg"."""
    places = draft.places(draft.phrases.get(fact, ""))
    if len(places) != 1 or fact.value not in draft.names or not is_noun(fact.predicate):
        return False
    is_first_of_two = re.match(" and [A-Z]", draft.text[places[0][1] :])
    if draft.unsupported or is_first_of_two or _SYMMETRIC.search(fact.predicate):
        return False
    draft.rewrite(places[0], f"is the {fact.predicate.replace('_', ' ')} of {fact.value}")
    draft.unstated.add(fact)
    return True


def reattach_phrase(draft: Draft, fact: Fact, pool: Pool, random: Random) -> bool:
    """In place of "bought Fox Ltd and is in Peru", the text has "Fox Ltd, which is in Peru"."""
    phrase = draft.phrases.get(fact)
    names = "|".join(re.escape(name) for name in draft.names if name != fact.subject)
    if not (phrase and names) or draft.unsupported:
        return False
    found = re.search(
        rf"(?:{names})((?: and|,|\. (?:It|He|She)) {re.escape(phrase)})\.", draft.text
    )
    if found:
        draft.rewrite(found.span(1), f", which {phrase}")
        draft.unstated.add(fact)
    return bool(found)


Spoiler = Callable[[Draft, Fact, Pool, Random], bool]
#: Each way to spoil a draft, with its weight. One that does not suit the draft returns False, so
#: those that seldom suit have more weight.
SPOILERS: dict[Spoiler, int] = {
    drop_fact: 12,
    add_fact: 13,
    add_fact_of_known_value: 7,
    change_value: 10,
    change_predicate: 14,
    change_subject: 13,
    reverse: 8,
    swap_values: 5,
    misname: 9,
    invent: 6,
    append_fact: 14,
    invert_phrase: 30,
    reattach_phrase: 60,
}


def spoil(draft: Draft, pool: Pool, random: Random) -> None:
    """Give `draft` one more fault, if any kind suits it."""
    answers = [fact for fact in draft.intact if answer_of(fact) is not None]
    if answers and random.random() < 0.5:
        change_value(draft, random.choice(answers), pool, random)
        return
    for spoiler in random.choices(list(SPOILERS), list(SPOILERS.values()), k=14):
        for fact in random.sample(draft.intact * 2, 2 * len(draft.intact)):
            if spoiler(draft, fact, pool, random):
                return


def _alike(predicate: str, other: str) -> bool:
    """Whether a text that states the one might be read as stating the other."""
    one, two = set(predicate.split("_")), set(other.split("_"))
    return one <= two or two <= one or bool(_VAGUE.search(predicate) and _VAGUE.search(other))


def _same_shape(value: str, other: str) -> bool:
    """Whether both are answers, dates, numbers or words."""
    shapes = [
        (each in ("yes", "no"), type(quantity_of(each)), each[0].isdigit())
        for each in (value, other)
    ]
    return shapes[0] == shapes[1]
