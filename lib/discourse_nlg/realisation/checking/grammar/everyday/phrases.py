"""The phrases of a sentence, read by backtracking: each method yields every way to read on.

exhibit    = pronoun | ["this" | "other" | "previous"] {attribute} noun ["you saw"] {modifier}
modifier   = [","] (relative | reduced) [","]
relative   = ("which" | "who" | "that") predicate {"and" predicate}
predicate  = ready-made phrase | verb complements | ("is" | "was") (reduced | exhibit)
reduced    = participle complements | "from" place | height | ...
complement = link value [", in" region] [relative]
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from discourse_nlg.realisation.checking.grammar import wording
from discourse_nlg.realisation.checking.grammar.everyday import vocabulary
from discourse_nlg.realisation.checking.grammar.everyday.tables import Table, ends
from discourse_nlg.realisation.checking.grammar.everyday.values import Values
from discourse_nlg.realisation.checking.grammar.everyday.vocabulary import Links
from discourse_nlg.realisation.checking.grammar.reader import (
    Claim,
    Comparison,
    Mention,
    Referent,
    ready_made_phrase,
)
from discourse_nlg.realisation.checking.grammar.supertypes import Supertypes
from discourse_nlg.realisation.checking.grammar.tokens import Phrases, Token, Words, phrase_words
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.plans import FOCUS, SEEN_MANY, SEEN_ONE, Plan

Subject = tuple[Referent, ...]
#: What has been read so far. A bare comparison still has to find the claims that it covers.
Said = tuple[Claim | Mention | Comparison, ...]
Parses = Iterator[tuple[int, Said]]

_MOST_STEPS = 20_000  # For one sentence. A model caught in a loop can make endless readings.
_PARTICIPLES_AFTER = {"is": vocabulary.PRESENT_PARTICIPLES, "was": vocabulary.PAST_PARTICIPLES}
_OPTIONAL_ADVERB = f"|{vocabulary.ADVERBS}"


class TooManyReadingsError(Exception):
    """A sentence has taken more than its share of steps."""


class Domain:
    """The names, nouns and ready-made phrases to look for in a text about `plan`."""

    def __init__(self, plan: Plan, supertypes: Supertypes, words: Sequence[str]) -> None:
        self.values, self.types = Values(plan), plan.types
        subjects = {fact.subject for fact in plan.facts}
        self.seen = [name for name in (SEEN_ONE, SEEN_MANY) if name in subjects] or [SEEN_ONE]
        types = [each.lower() for each in plan.types.values()]
        types += [wider for each in types for wider in supertypes.get(each, ())]
        types += list(map(wording.head_noun, types))
        forms = {f for t in types for f in wording.singular_forms(t) | wording.plural_forms(t)}
        self.nouns = Phrases((form, form) for form in forms)
        # A text that has the right type may also use a noun that we do not know to be true.
        own = wording.singular_forms(plan.types.get(FOCUS, ""))
        self.names_its_type = any(f" {' '.join(f)} " in f" {' '.join(words)} " for f in own)
        phrases = [phrase for fact in plan.facts if (phrase := ready_made_phrase(fact))]
        self.phrases = Phrases((phrase, phrase) for phrase in phrases)
        self.participles = {
            auxiliary: Phrases((each[1:], each) for each in phrases if each[0] == auxiliary)
            for auxiliary in _PARTICIPLES_AFTER
        }
        makers = (fact for fact in plan.facts if fact.predicate in wording.PERSON_PREDICATES)
        self.people = {phrase_words(fact.value) for fact in makers}


@dataclass
class PhraseParser:
    """Reads the phrases of the sentence `tokens`. `pronouns` gives what each can refer to."""

    domain: Domain
    tokens: Sequence[Token]
    pronouns: Mapping[str, Subject]

    def __post_init__(self) -> None:
        self.words = [token.word for token in self.tokens] + [""] * 4  # Room to look ahead.
        self.steps = 0

    def after(self, start: int, *parts: str) -> list[int]:
        """Return where the text can be after one alternative of each of `parts`, from `start`."""
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise TooManyReadingsError
        places = [start]
        for part in parts:
            places = [end for place in places for end in ends(self.words, place, part)]
        return places

    def span(self, start: int, end: int) -> Span:
        """Return the characters of the tokens from `start` to `end`."""
        return self.tokens[start].start, self.tokens[max(start, end - 1)].end

    def claim(self, subject: Subject, predicates: str, value: Words, start: int, end: int) -> Claim:
        """Return a claim whose wording can mean any of `predicates`."""
        return Claim(subject, frozenset(predicates.split("|")), value, self.span(start, end))

    # Exhibits

    def exhibit(self, start: int) -> Iterator[tuple[int, Subject, Said]]:
        """Yield each way to refer to an exhibit at `start`, with what is said of it in passing."""
        word = self.words[start]
        if word in ("it", "they", "them") and self.pronouns[word]:
            yield start + 1, self.pronouns[word], ()
        markers = {"this|these": "this", **vocabulary.SEEN_BEFORE_NOUN, "": ""}
        for alternatives, marker in markers.items():
            for begin in self.after(start, alternatives):
                for end, noun, said in self.noun(begin, guess=marker == "this"):
                    for last in self.after(end, f"|{vocabulary.SEEN_AFTER_NOUN}"):
                        kind = marker or ("previous" if last > end else "")
                        if marker != "this" or last == end:
                            yield from self._referring(kind, noun, said, start, last)

    def _referring(
        self, marker: str, noun: Words, said: Said, start: int, end: int
    ) -> Iterator[tuple[int, Subject, Said]]:
        entities = {"this": [FOCUS], "": [FOCUS, *self.domain.seen]}.get(marker, self.domain.seen)
        if not marker:  # "The mirror" is an exhibit of that type, and else the one in view.
            entities = [each for each in entities if self._is_type(noun, each)] or [FOCUS]
            if not self.tokens[start].has_article:
                return
        for entity in entities:
            mention = Mention(entity, noun, self.span(start, end), marker)
            for last, more in self.modifiers(end, (entity,), noun):
                yield last, (entity,), (mention, *about((entity,), said), *more)

    def _is_type(self, noun: Words, entity: str) -> bool:
        forms = wording.plural_forms if entity == SEEN_MANY else wording.singular_forms
        return noun in forms(self.domain.types.get(entity, ""))

    def noun(self, start: int, guess: bool) -> Iterator[tuple[int, Words, Said]]:
        """Yield each noun at `start`, with its attributes. If `guess`, it may be an unknown one."""
        word, values = self.words[start], self.domain.values
        is_content_word = word.isalpha() and word not in vocabulary.GRAMMAR_WORDS
        found = self.domain.nouns.match(self.words, start) if word != "," else None
        if found:
            yield *found, ()
        elif self.after(start, vocabulary.ANY_EXHIBIT):
            yield start + 1, ("exhibit",), ()
        elif word.endswith("s") and ends([word[:-1]], 0, vocabulary.ANY_EXHIBIT):
            yield start + 1, ("exhibits",), ()
        elif guess and not self.domain.names_its_type and is_content_word:
            yield start + 1, (word,), ()
        attributes = [
            (vocabulary.ATTRIBUTES, each) for each in values.attributes(self.words, start)
        ]
        attributes += [("exhibit_height", each) for each in values.heights(self.words, start)]
        for predicates, (end, value) in attributes:
            for last, noun, said in self.noun(end + (self.words[end] == ","), guess):
                yield last, noun, (self.claim((), predicates, value, start, end), *said)

    def modifiers(self, start: int, subject: Subject, noun: Words = ()) -> Parses:
        """Yield each run of phrases that describe `subject`, the empty run first."""
        yield start, ()
        options = [*self.relative(start, subject), *self._of(start, subject, noun)]
        for begin in self.after(start, "|,|, this one|and|, and"):
            if self.words[begin - 1] != "and" or not noun:
                options += self.reduced(begin, subject)
        for end, said in options:
            for last, more in self.modifiers(end, subject):
                yield last, said + more

    def _of(self, start: int, subject: Subject, noun: Words) -> Parses:
        predicates = "made_of"
        if noun and ends(noun[-1:], 0, vocabulary.LIKENESSES):
            predicates += "|exhibit_depicts|exhibit_portrays"
        if noun:
            yield from self.complements(start, start, subject, {"of|in": predicates})

    def relative(self, start: int, subject: Subject) -> Parses:
        """Yield each relative clause about `subject` at `start`."""
        for begin in self.after(start, "|,", "which|who|that"):
            yield from self.predicates(begin, subject)
            for end, value in self.domain.values.known(self.words, begin):  # "that Ulla painted"
                for last, predicates, links in self.inverse_verb(end):
                    claim = self.claim(subject, predicates, value, begin, last)
                    yield last, (claim,)
                    for final, said in self.complements(last, last, subject, links):
                        yield final, (claim, *said)
        for begin in self.after(start, "|,", "for which|on which"):
            for end, value in self.domain.values.known(self.words, begin):
                for last in self.after(end, "was used"):
                    claim = self.claim(subject, "painting_technique_used", value, begin, last)
                    yield last, (claim,)

    def inverse_verb(self, start: int) -> Iterator[tuple[int, str, Links]]:
        """Yield each verb at `start` whose subject is a value, with its predicates and links."""
        for begin in self.after(start, _OPTIONAL_ADVERB):
            for end, (predicates, links) in vocabulary.INVERSE_VERBS.at(self.words, begin):
                yield end, predicates, links

    # Predicates

    def predicates(self, start: int, subject: Subject) -> Parses:
        """Yield each list of predicates of `subject` at `start`."""
        for end, said in self.predicate(start, subject):
            for last, more in self.further_predicates(end, subject):
                yield last, said + more

    def further_predicates(self, start: int, subject: Subject) -> Parses:
        """Yield nothing more, and then each way in which a list of predicates goes on."""
        yield start, ()
        for begin in self.after(start, ",|and|, and|but|, but|, having been|before being"):
            for end, said in (*self.predicate(begin, subject), *self.reduced(begin, subject)):
                for last, more in self.further_predicates(end, subject):
                    yield last, said + more

    def predicate(self, start: int, subject: Subject) -> Parses:
        """Yield each predicate of `subject` at `start`."""
        for begin in self.after(start, _OPTIONAL_ADVERB):
            yield from self._ready_made(begin, subject, self.domain.phrases)
            for end, said in self._verb(begin, subject, vocabulary.VERBS):
                yield from ((last, said) for last in self.after(end, "|too|as well|today|now"))
            for rest in self.after(begin, "is|was|has been|had been", _OPTIONAL_ADVERB):
                tense = "is" if self.words[begin] == "is" else "was"
                for end, said in self._after_is(rest, subject, tense):
                    yield from ((last, said) for last in self.after(end, "|too|as well|today|now"))
            for rest in self.after(begin, "is|was|does|did|has", "not|never"):
                denied = (
                    *self._after_is(rest, subject, "is" if self.words[begin] == "is" else "was"),
                    *self._verb(rest, subject, vocabulary.VERBS),
                )
                for end, said in denied:
                    if len(said) == 1 and isinstance(claim := said[0], Claim):
                        yield end, (replace(claim, span=self.span(begin, end), denied=True),)
            for rest in self.after(begin, "shares its|shares|share|has same"):
                yield from self._shared(begin, rest, subject)

    def _after_is(self, start: int, subject: Subject, tense: str) -> Parses:
        yield from self.reduced(start, subject, tense)
        links = vocabulary.AFTER_IS if tense == "is" else {"of|": "made_of"}
        for end, said in self.complements(start, start, subject, links):
            if isinstance(first := said[0], Claim) and (
                first.value in self.domain.values.names
                or self.words[start] in ("in", "at")
                or ends(first.value, 0, vocabulary.MATERIALS)
            ):
                yield end, said
        if FOCUS in subject and tense == "is":
            yield from self.introduced(start)

    def introduced(self, start: int) -> Parses:
        """Yield each indefinite phrase at `start` for the exhibit in view: "a tin jug"."""
        another = self.words[start] == "another"
        if not (another or (self.words[start] and self.tokens[start].has_article)):
            return
        for end, noun, said in self.noun(start + another, guess=True):
            said = about((FOCUS,), said)
            if noun != ("exhibit",):
                own = phrase_words(self.domain.types[FOCUS]) if self._is_type(noun, FOCUS) else noun
                said += (self.claim((FOCUS,), "type", own, start, end),)
            if another:
                said += (Mention(FOCUS, (), self.span(start, start + 1), "another"),)
            for last, more in self.modifiers(end, (FOCUS,), noun):
                yield last, said + more

    def reduced(self, start: int, subject: Subject, tense: str = "") -> Parses:
        """Yield each phrase with no "is" or "was" of its own. `tense` is any that precedes it."""
        for begin in self.after(start, _OPTIONAL_ADVERB):
            for auxiliary in [tense] if tense else ["is", "was"]:
                yield from self._ready_made(begin, subject, self.domain.participles[auxiliary])
                yield from self._verb(begin, subject, _PARTICIPLES_AFTER[auxiliary])
            yield from self._verb(begin, subject, vocabulary.PARTICIPLES)
            yield from self._verb(begin, subject, vocabulary.REDUCED)

    def _ready_made(self, start: int, subject: Subject, phrases: Phrases[Words]) -> Parses:
        if self.words[start] != "," and (found := phrases.match(self.words, start)):
            end, phrase = found
            yield end, (Claim(subject, frozenset(), phrase, self.span(start, end), phrase),)

    def _verb(self, start: int, subject: Subject, verbs: Table[Links]) -> Parses:
        for end, links in verbs.at(self.words, start):
            yield from self.complements(start, end, subject, links)

    def complements(self, verb: int, start: int, subject: Subject, links: Links) -> Parses:
        """Yield each run of one or more of a verb's `links`, with their values."""
        by_place: dict[int, str] = {}
        for alternatives, predicates in links.items():
            for begin in self.after(start, alternatives):
                by_place[begin] = "|".join(filter(None, [by_place.get(begin), predicates]))
        for begin, predicates in by_place.items():
            for end, said in self._value(verb, begin, subject, predicates):
                yield end, said
                # A second object or a second height needs its own verb.
                rest = {k: v for k, v in links.items() if k or v == "creation_time"}
                for resume in self.after(end, "|,"):
                    for last, more in self.complements(resume, resume, subject, rest):
                        yield last, said + more

    def _value(self, verb: int, start: int, subject: Subject, predicates: str) -> Parses:
        same = self.words[start] == "same"
        kinds = frozenset(predicates.split("|"))
        for end, value in self.domain.values.of(kinds, self.words, start + same):
            claim = self.claim(subject, predicates, value, verb, end)
            if same:  # "the same inlay technique as the bell"
                yield from self._sharing_with(end, "as|used for|used on", claim)
                continue
            for last in self.after(
                end, "|decoration" if "painting_technique_used" in kinds else ""
            ):
                yield from (
                    (final, (claim, *more)) for final, more in self.about_value(last, value)
                )
        for end, _ in vocabulary.ASPECTS.at(self.words, start + 1) if same else ():
            for last, said in self._sharing_with(end, "as", self.claim(subject, "", (), verb, end)):
                for begin in self.after(last, ",|, namely"):  # "the same potter as the jug, Ulla"
                    for final, value in self.domain.values.known(self.words, begin):
                        claim = self.claim(subject, predicates, value, verb, final)
                        yield final, (replace(claim, comparison=comparison_in(said)), *said[1:])

    def about_value(self, start: int, value: Words) -> Parses:
        """Yield nothing more, and then each thing that is said of `value` at `start`."""
        yield start, ()
        yield from self.relative(start, (value,))
        for begin in self.after(start, "|,", "|in|in region of|on|city in|town in"):
            for end, place in self.domain.values.known(self.words, begin) if begin > start else ():
                claim = self.claim((value,), "region|city|island", place, begin, end)
                yield from ((last, (claim, *more)) for last, more in self.about_value(end, place))
        if value[-1] == "period":
            for begin in self.after(start, ","):
                yield from self.complements(begin, begin, (value,), {"": "historical_period_time"})

    def _shared(self, verb: int, start: int, subject: Subject) -> Parses:
        """ "shares its material, tin, with the bowl"."""
        places = [(start, vocabulary.ATTRIBUTES)]
        for end, predicates in vocabulary.ASPECTS.at(self.words, start):
            places += [(begin, predicates) for begin in self.after(end, ",|of|in")]
        for begin, predicates in places:
            for end, value in self.domain.values.known(self.words, begin):
                claim = self.claim(subject, predicates, value, verb, end)
                yield from self._sharing_with(end, "with|, with|as|, as", claim)

    def _sharing_with(self, start: int, links: str, claim: Claim) -> Parses:
        for begin in self.after(start, links):
            for end, other, said in self.exhibit(begin):
                if other[0] in (SEEN_ONE, SEEN_MANY):
                    comparison = Comparison("similarity", str(other[0]), self.span(start, end))
                    yield end, (replace(claim, comparison=comparison), *said)


def about(subject: Subject, said: Said) -> Said:
    """Return `said`, with `subject` in each claim that was read before its subject was known."""
    return tuple(
        replace(each, subjects=subject) if isinstance(each, Claim) and not each.subjects else each
        for each in said
    )


def comparison_in(said: Said) -> Comparison | None:
    """Return the comparison of the first claim in `said` that has one."""
    return next((c.comparison for c in said if isinstance(c, Claim) and c.comparison), None)
