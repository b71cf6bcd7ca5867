"""Finding values in a sentence: the plan's own names, dates, heights and names that it lacks."""

import re
from collections.abc import Iterator, Sequence

from discourse_nlg.realisation.checking.grammar.everyday import vocabulary
from discourse_nlg.realisation.checking.grammar.everyday.tables import ends
from discourse_nlg.realisation.checking.grammar.reader import ready_made_phrase
from discourse_nlg.realisation.checking.grammar.tokens import ERAS, Phrases, Words, phrase_words
from discourse_nlg.realisation.plans import ENTITIES, Plan

#: Where a value ends, and its words as a plan would give them.
Found = Iterator[tuple[int, Words]]

_CLASSIFIERS = ("period", "technique", "style")
_LONGEST_NAME = 4  # Words, of a name that the plan lacks.


class Values:
    """The values that a text about `plan` may hold. Every list of words must end in ""."""

    def __init__(self, plan: Plan) -> None:
        self.names = {
            phrase_words(fact.value) for fact in plan.facts if not ready_made_phrase(fact)
        }
        self.names |= {phrase_words(f.subject) for f in plan.facts if f.subject not in ENTITIES}
        self._names = Phrases((name, name) for name in self.names)
        # "Red-figure" and "Gothic" can stand for their whole names before a noun.
        short = [(name[:-1], name) for name in self.names if name and name[-1] in _CLASSIFIERS]
        self._short_names = Phrases(short)

    def of(self, predicates: frozenset[str], words: Sequence[str], start: int) -> Found:
        """Yield each value at `start` of `words` that one of the `predicates` could have."""
        if predicates & {"creation_time", "historical_period_time"}:
            yield from self._dates(words, start)
        if "exhibit_height" in predicates:
            yield from self.heights(words, start)
        if predicates - {"creation_time", "historical_period_time", "exhibit_height"}:
            for begin in ends(words, start, f"|{vocabulary.TITLES}"):
                unknown = self._unknown(words, begin)
                if all(kind.endswith(("_used", "_style", "_type")) for kind in predicates):
                    unknown = (each for each in unknown if each[1][-1] in _CLASSIFIERS)
                yield from self.known(words, begin) or unknown

    def known(self, words: Sequence[str], start: int) -> list[tuple[int, Words]]:
        """Return the plan's longest name at `start` of `words`, if there is one."""
        return list(filter(None, [self._names.match(words, start)])) if words[start] != "," else []

    def attributes(self, words: Sequence[str], start: int) -> Found:
        """Yield each value at `start` of `words` that can stand before a noun."""
        yield from self.known(words, start) or filter(None, [self._short_names.match(words, start)])
        word = vocabulary.ADJECTIVES_OF_MATERIAL.get(words[start], words[start])
        if ends([word], 0, vocabulary.MATERIALS):
            yield start + 1, (word,)
        elif words[start] and words[start + 1] == "period":
            yield start + 2, (words[start], "period")

    def heights(self, words: Sequence[str], start: int) -> Found:
        """Yield a height at `start` of `words`, such as "nine centimetres tall"."""
        number = words[start]
        number = str(vocabulary.NUMBERS.index(number)) if number in vocabulary.NUMBERS else number
        for unit in vocabulary.UNITS if _is_number(number) else ():
            for end in ends(words, start + 1, unit):
                spellings = [(number, each) for each in unit.split("|")]
                for last in ends(words, end, "|high|tall|in height"):
                    yield last, self._as_planned(spellings)

    def _dates(self, words: Sequence[str], start: int) -> Found:
        links = {vocabulary.ROUGHLY: "around", "before|prior to": "before", "after": "after"}
        links |= {"between|from": "between", "in|": ""}
        for begin in ends(words, start, "|time|sometime|at time|at point"):  # Less "some".
            for alternatives, link in links.items():
                for first in ends(words, begin, alternatives):
                    first += words[first] in ("year", "years")
                    if _is_number(words[first]):
                        end, date = _years(words, first, link == "between" or not link)
                        linked = [(link, *date)] if link else [date, ("in", *date)]
                        if "and" in date and link in ("between", ""):
                            linked += [date, ("between", *date)]
                        yield end, self._as_planned(linked)

    def _as_planned(self, spellings: Sequence[Words]) -> Words:
        return next((each for each in spellings if each in self.names), spellings[0])

    def _unknown(self, words: Sequence[str], start: int) -> Found:
        end = start
        while words[end] and words[end] not in vocabulary.GRAMMAR_WORDS:
            # Part of a name of the plan is more likely a paraphrase of it than another name.
            if self._names.match(words, end) or _is_number(words[end]):
                return
            end += 1
        name = tuple(words[start:end])
        if 0 < len(name) <= _LONGEST_NAME and not any(set(name) < set(n) for n in self.names):
            yield end, name


def _years(words: Sequence[str], start: int, may_be_range: bool) -> tuple[int, Words]:
    end = start + 1 + (words[start + 1] in ERAS)
    date = tuple(words[start:end])
    if may_be_range and words[end] in ("and", "to") and _is_number(words[end + 1]):
        last = end + 2 + (words[end + 2] in ERAS)
        if words[last - 1] == date[-1] != date[0]:  # "500 B.C. and 480 B.C." needs only one era.
            date = date[:1]
        return last, (*date, "and", *words[end + 1 : last])
    return end, date


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"\d+(?:[.,]\d+)*", word))
