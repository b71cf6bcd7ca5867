"""Reading a text back into claims, by recursive descent over this grammar:

    text        = { clause | "." | ";" }
    clause      = ["and"] [connective] [comparison] (sentence-value | [subject] predicate)
                  [comparison]
    comparison  = ("like" | "unlike") seen-exhibit [relative]
    subject     = (pronoun | "this" [type] | seen-exhibit | name) [relative] [comparison]
    predicate   = phrase-value [relative] | verb { link name [relative] }
    relative    = ("which" | "who" | "that") predicate

The plan supplies the names and ready-made phrases to look for, and nothing else: a false
sentence is read just as a true one is. Words that fit nowhere are set aside as unread.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from discourse_nlg.realisation.checking.grammar import wording
from discourse_nlg.realisation.checking.grammar.tokens import (
    ERAS,
    Phrases,
    Words,
    phrase_words,
    tokenise,
)
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.plans import ENTITIES, FOCUS, SEEN_MANY, SEEN_ONE, Fact, Plan

Referent = str | Words  # An exhibit's name in the plan, or the words that name anything else.

_MAX_DEPTH = 10  # Of relative clauses. A model caught in a loop can nest them without end.


@dataclass(eq=False)
class Comparison:
    """A "like" or "unlike" in a text."""

    kind: str  # "similarity" or "contrast"
    other: str | None  # The exhibit that the one in view is compared with.
    span: Span


@dataclass(eq=False)
class Claim:
    """One thing that a text says about a subject, true or not."""

    subjects: tuple[Referent, ...]  # What the subject can refer to, likeliest first.
    predicates: frozenset[str]  # What the wording can mean; empty for a ready-made phrase.
    value: Words
    span: Span
    phrase: Words = ()  # The plan's ready-made phrase, where that is what was said.
    comparison: Comparison | None = None
    denied: bool = False  # It has "not" or "never".


class Mention(NamedTuple):
    """An exhibit referred to by a noun: "this kylix", "the other vessels"."""

    entity: str
    noun: Words
    span: Span
    marker: str  # "this", "these", "another", "other", "previous" or nothing.


@dataclass
class Reading:
    """What a text claims, how it names the exhibits, and the spans that could not be read."""

    claims: list[Claim] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    unread: list[Span] = field(default_factory=list)


def referent(subject: str) -> Referent:
    """Return what a fact's `subject` is called in claims."""
    return subject if subject in ENTITIES else phrase_words(subject)


def ready_made_phrase(fact: Fact) -> Words:
    """Return what must be said word for word to state `fact`, less an opening pronoun."""
    if fact.predicate in wording.FRAMED_PREDICATES:
        return ()
    words = phrase_words(fact.value)
    return words[1:] if words and words[0] in wording.PRONOUNS else words


def read(plan: Plan, text: str) -> Reading:
    """Return the claims that `text` makes, looking for the names and phrases of `plan`."""
    return _Reader(plan, text).read()


class _Reader:
    def __init__(self, plan: Plan, text: str) -> None:
        self.tokens = tokenise(text, plan)
        self.words = [token.word for token in self.tokens] + ["", "", ""]  # Room to look ahead.
        self.position = 0
        self.depth = 0
        self.reading = Reading()
        self._learn_names(plan)

        self.subject: tuple[Referent, ...] = ()  # Of the last main clause.
        self.relative_subject: tuple[Referent, ...] = ()  # Of a relative clause that ended it.
        self.exhibit = FOCUS  # The last exhibit to be a subject.
        self.seen: str | None = None  # The last earlier exhibit to be mentioned.
        self.person: Words | None = None
        self.comparison: Comparison | None = None  # It reaches to the end of its sentence.
        self.comparisons: list[Comparison] = []
        self.sentence: list[Claim] = []
        self.last_sentence: list[Claim] = []

    def _learn_names(self, plan: Plan) -> None:
        self.types = plan.types
        subjects = {fact.subject for fact in plan.facts}
        self.seen_entities = [name for name in (SEEN_ONE, SEEN_MANY) if name in subjects]
        names = {phrase_words(subject) for subject in subjects.difference(ENTITIES)}
        names.update(*map(wording.singular_forms, self.types.values()))
        phrases, sentences = [], []
        self.people: set[Referent] = set()
        self.pronouns: dict[Referent, str] = {}  # Where the plan itself uses one.
        for fact in plan.facts:
            words, phrase = phrase_words(fact.value), ready_made_phrase(fact)
            if not phrase:
                names.add(words)
            elif phrase == words and fact.predicate in wording.SENTENCE_PREDICATES:
                sentences.append((phrase, (referent(fact.subject), phrase)))
            else:
                phrases.append((phrase, phrase))
                if phrase != words:
                    self.pronouns[referent(fact.subject)] = words[0]
            if fact.predicate in wording.PERSON_PREDICATES:
                self.people.add(words)
        self.names = Phrases((name, name) for name in names)
        self.phrases, self.sentences = Phrases(phrases), Phrases(sentences)

    def read(self) -> Reading:
        while self.word:
            if self._take(".", ";"):
                self._end_sentence()
                continue
            if self.words[self.position - 1] in ERAS and self.word not in (",", "and"):
                self._end_sentence()
            after_comma = self._take(",")
            if self.word not in (".", ";", ",", ""):
                self._clause(after_comma)
        used = {claim.comparison for claim in self.reading.claims}
        self.reading.unread += [each.span for each in self.comparisons if each not in used]
        return self.reading

    # Clauses

    def _clause(self, after_comma: bool) -> None:
        start = self.position
        joined = self._take("and") or after_comma
        opening = self.position
        if connective := wording.CONNECTIVES.match(self.words, self.position):
            self.position, kind = connective
            self._end_sentence()
            self._open_comparison(kind, self.seen, opening)
            self._take(",")
        self._take(*wording.ADVERBS)
        if self._comparison():
            if self.word in (".", ";", "") and self.sentence:  # "..., like the coin you saw."
                self._extend_comparison(self.sentence)
                return
            self._take(*wording.ADVERBS)
        rest = self.position
        relative_subject = () if after_comma else self.relative_subject
        self.relative_subject = ()
        shared = (*relative_subject, *self.subject) if joined and self.sentence else ()
        if not (self._sentence_value() or self._main_clause(shared, elliptical=rest == opening)):
            self._skip(rest if rest > opening and self.words[rest] else start)
        elif connective and self.comparison and self.exhibit != FOCUS:
            self.comparison.other = self.exhibit  # "This one ..., whereas the coin you saw ..."
            self._extend_comparison(self.last_sentence)

    def _sentence_value(self) -> bool:
        if found := self.sentences.match(self.words, self.position):
            start, (self.position, (subject, phrase)) = self.position, found
            self._claim((subject,), frozenset(), phrase, start).phrase = phrase
        return found is not None

    def _main_clause(self, shared: tuple[Referent, ...], elliptical: bool) -> bool:
        """`shared` is the subject that a clause joined to the one before may leave unsaid."""
        if shared and elliptical and self._predicate(shared, participle=True):
            return True
        bare_this = self.word in wording.DEMONSTRATIVES and self.words[self.position + 1] == "is"
        subjects = self._subject(shared)
        if subjects is None:
            return False
        self.subject = subjects
        if subjects and isinstance(subjects[0], str):
            self.exhibit = subjects[0]
        self._relative(subjects)
        self._take(",")
        self._comparison()
        return self._predicate(subjects, introduces=bare_this)

    def _skip(self, start: int) -> None:
        """Set aside everything up to the next place where a clause could begin."""
        self.position = max(self.position, start + 1)
        while self.words[self.position - 1] not in ERAS and (
            self.word not in (".", ";", ",", "and", "") or self._joins_years(self.position)
        ):
            self.position += 1
        self.reading.unread.append(self._span(start))

    def _end_sentence(self) -> None:
        if self.sentence:
            self.last_sentence, self.sentence = self.sentence, []
        self.comparison, self.relative_subject = None, ()

    # Comparisons

    def _comparison(self) -> bool:
        start = self.position
        if self.word not in wording.COMPARING_PREPOSITIONS:
            return False
        mention, end = self._seen_exhibit(start + 1)
        if not mention.noun:
            return False
        self.position = end
        self._mention(mention)
        kind = wording.COMPARING_PREPOSITIONS[self.words[start]]
        self._open_comparison(kind, mention.entity, start)
        if self._relative((mention.entity,)):
            while self.word in ("and", ","):
                resume = self.position
                self._take(",")
                self._take("and")
                if not self._predicate((mention.entity,), participle=True):
                    self.position = resume
                    break
        self._take(",")
        return True

    def _open_comparison(self, kind: str, other: str | None, start: int) -> None:
        self.comparison = Comparison(kind, other, self._span(start))
        self.comparisons.append(self.comparison)

    def _extend_comparison(self, claims: list[Claim]) -> None:
        for claim in claims:
            claim.comparison = claim.comparison or self.comparison

    # Referring expressions

    def _subject(self, shared: tuple[Referent, ...]) -> tuple[Referent, ...] | None:
        """What the subject here can refer to: () if to nothing, None if there is no subject."""
        start, word = self.position, self.word
        if self._take(*wording.PRONOUNS):
            return self._antecedents(word, shared)
        if word in wording.DEMONSTRATIVES:
            end = self._name_end(start + 1)
            mention = Mention(FOCUS, self._between(start + 1, end), self._span(start, end), word)
        else:
            mention, end = self._seen_exhibit(start)
        if end == start or not (self.words[end] == "," or self._verb_starts(end)):
            return None
        self.position = end
        if not mention.marker:
            named = [entity for entity in ENTITIES if self._fits(mention.noun, entity)]
            if not named:
                return (self._name(mention.noun),)
            mention = mention._replace(entity=named[0])
        if mention.noun:
            self._mention(mention)
        return (mention.entity,)

    def _antecedents(self, pronoun: str, shared: tuple[Referent, ...]) -> tuple[Referent, ...]:
        if pronoun in ("he", "she"):
            fits = self.person and self.pronouns.get(self.person, pronoun) == pronoun
            return (self.person,) if self.person and fits else ()
        if pronoun == "they":
            if self._fits(phrase_words(self.types.get(FOCUS, "")), FOCUS, plural=True):
                return (self.exhibit,)
            return (SEEN_MANY,) if self.seen == SEEN_MANY else ()
        # "It" keeps to the last subject. Only a new sentence can return to the exhibit.
        things = [each for each in shared or self.subject if each not in self.people]
        exhibit = FOCUS if self.exhibit == SEEN_MANY else self.exhibit
        if not (shared and things):
            things.append(exhibit)
        return tuple(thing for thing in things if thing != SEEN_MANY)

    def _seen_exhibit(self, start: int) -> tuple[Mention, int]:
        noun_start, marker = wording.SEEN_BEFORE_NOUN.match(self.words, start) or (start, "")
        end = self._name_end(noun_start)
        noun = self._between(noun_start, end)
        if after := wording.SEEN_AFTER_NOUN.match(self.words, end):
            end, marker = after[0], marker or "previous"
        entities = self.seen_entities or [SEEN_ONE]
        fitting = (name for name in entities if self._fits(noun, name, name == SEEN_MANY))
        return Mention(next(fitting, entities[0]), noun, self._span(start, end), marker), end

    def _fits(self, noun: Words, entity: str, plural: bool = False) -> bool:
        forms = wording.plural_forms if plural or entity == SEEN_MANY else wording.singular_forms
        return entity in self.types and noun in forms(self.types[entity])

    def _mention(self, mention: Mention) -> None:
        self.reading.mentions.append(mention)
        if mention.entity != FOCUS:
            self.seen = mention.entity

    def _name(self, name: Words) -> Words:
        if name in self.people:
            self.person = name
        return name

    def _name_end(self, start: int, links: wording.Links | None = None) -> int:
        """A name runs to the next boundary, so "relief tomb stele" is never read as "relief"."""
        known = self.names.match(self.words, start)
        end = known[0] if known else start
        while end == start or self.words[end - 1] not in ERAS:
            word = self.words[end]
            if word in wording.BOUNDARIES and not self._joins_years(end):
                break
            if end > start and (word in (links or ()) or self._verb_starts(end, not links)):
                break
            end += 1
        return end

    def _joins_years(self, position: int) -> bool:
        return self.words[position] == "and" and self.words[position + 1].isdigit()

    # Predicates

    def _verb_starts(self, position: int, participle: bool = False) -> bool:
        return bool(
            self.phrases.match(self.words, position)
            or wording.VERBS.match(self.words, position)
            or (participle and wording.PARTICIPLES.match(self.words, position))
        )

    def _relative(self, subjects: tuple[Referent, ...], people: tuple[Referent, ...] = ()) -> bool:
        start = self.position
        self._take(",")
        if self.word == "who":
            subjects = people or subjects
        if self.depth < _MAX_DEPTH and self._take(*wording.RELATIVE_PRONOUNS):
            self._take(*wording.ADVERBS)
            self.depth += 1
            found = self._predicate(subjects)
            self.depth -= 1
            if found:
                self.relative_subject = subjects
                return True
        self.position = start
        return False

    def _predicate(
        self,
        subjects: tuple[Referent, ...],
        participle: bool = False,
        introduces: bool = False,
    ) -> bool:
        start = self.position
        verb = wording.VERBS.match(self.words, start)
        if participle and not verb:
            verb = wording.PARTICIPLES.match(self.words, start)
        if found := self.phrases.match(self.words, start):
            self.position, phrase = found
            # "is the opposite of X" can be a ready-made phrase and a framed fact at once.
            framed = verb and self._complement(*verb, first=True)
            predicates, value = framed[1:] if framed and framed[0] == found[0] else (None, phrase)
            self._claim(subjects, predicates or frozenset(), value, start).phrase = phrase
            endings = (phrase[cut:] for cut in range(len(phrase)))
            self._relative(tuple(endings))
            return True
        if not verb:
            return False
        position, links = verb
        # "Which" reaches back over a date, and "who" over anything, but neither past the verb.
        antecedent: tuple[Referent, ...] = ()
        person: tuple[Referent, ...] = ()
        while complement := self._complement(position, links, first=self.position == start):
            claim_start = start if self.position == start else position
            self.position, predicates, value = complement
            if "type" in predicates:
                self._classify(subjects, predicates, value, start, introduces)
                break
            self._claim(subjects, predicates, self._name(value), claim_start)
            if predicates != {"creation_time"}:
                antecedent = (value,)
            if value in self.people:
                person = (value,)
            self._relative(antecedent, person)
            position = self.position + (self.word == ",")
            position += self.words[position] == "and"
        return self.position > start

    def _complement(
        self, start: int, links: wording.Links, first: bool
    ) -> tuple[int, frozenset[str], Words] | None:
        """The end, possible predicates and value of the "link name" at `start`."""
        word = self.words[start]
        linked = bool(word) and word in links
        if not linked and not (first and "" in links):
            return None
        predicates = links[word if linked else ""]
        # A date may bring its own link: "between 500 and 400 B.C."
        start += linked and not (word in wording.DATE_LINKS or self.names.match(self.words, start))
        copula = "type" in predicates
        start += copula and word == "another"
        end = self._name_end(start, None if copula else links)
        if end == start:
            return None
        value = self._between(start, end)
        if "exhibit_height" in predicates:
            if self.words[end] in wording.HEIGHT_WORDS:
                return end + 1, frozenset({"exhibit_height"}), value
            is_noun = self.tokens[start].has_article or word == "another"
            if not (copula and (is_noun or self._fits(value, FOCUS))):
                return None
            predicates -= {"exhibit_height"}
        return end, predicates, value

    def _classify(
        self,
        subjects: tuple[Referent, ...],
        predicates: frozenset[str],
        noun: Words,
        start: int,
        introduces: bool,
    ) -> None:
        """The claim in "is a kylix", and whatever is then said of the kylix."""
        if self._fits(noun, FOCUS):
            noun = phrase_words(self.types[FOCUS])
        elif not introduces:
            predicates -= {"type"}
        self._claim(subjects, predicates, noun, start)
        if self.words[start + 1] == "another":
            self._mention(Mention(FOCUS, (), self._span(start + 1, start + 2), "another"))
        if not self._relative(subjects) and wording.PARTICIPLES.match(self.words, self.position):
            self._predicate(subjects, participle=True)

    def _claim(
        self, subjects: tuple[Referent, ...], predicates: frozenset[str], value: Words, start: int
    ) -> Claim:
        claim = Claim(subjects, predicates, value, self._span(start), comparison=self.comparison)
        self.reading.claims.append(claim)
        self.sentence.append(claim)
        return claim

    # The cursor

    @property
    def word(self) -> str:
        return self.words[self.position]

    def _take(self, *words: str) -> bool:
        taken = self.words[self.position] in words
        self.position += taken
        return taken

    def _between(self, start: int, end: int) -> Words:
        return tuple(word for word in self.words[start:end] if word != ",")

    def _span(self, start: int, end: int | None = None) -> Span:
        end = self.position if end is None else end
        return (self.tokens[start].start, self.tokens[end - 1].end) if end > start else (0, 0)
