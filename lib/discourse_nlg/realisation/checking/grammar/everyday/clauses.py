"""Clauses, and the comparisons within and between them.

sentence   = clause {conjunction clause}
clause     = {opening ","} (exhibit predicates | "both" exhibit "and" exhibit predicates
             | value inverse-verb exhibit | name predicates | "this is" exhibit) [comparison]
opening    = comparison | connective | reduced | date
comparison = ("like" | "unlike" | "as does" | ...) exhibit
"""

from collections.abc import Iterator
from dataclasses import replace

from discourse_nlg.realisation.checking.grammar.everyday import vocabulary
from discourse_nlg.realisation.checking.grammar.everyday.phrases import (
    Parses,
    PhraseParser,
    Said,
    Subject,
    about,
    comparison_in,
)
from discourse_nlg.realisation.checking.grammar.everyday.tables import Table
from discourse_nlg.realisation.checking.grammar.reader import Claim, Comparison
from discourse_nlg.realisation.plans import FOCUS, SEEN_MANY, SEEN_ONE

#: Where a clause ends, its subject, and what it says.
Clauses = Iterator[tuple[int, Subject, Said]]

_SEEN = (SEEN_ONE, SEEN_MANY)
_WHEN = {"in|during": "creation_period|creation_time", "": "creation_time"}


class SentenceParser(PhraseParser):
    """Reads a whole sentence."""

    def readings(self, start: int = 0) -> Iterator[tuple[Subject, Said]]:
        """Yield the subjects of the clauses from `start` on, and all that they say, each way."""
        for begin, link in self._joining(start):
            for end, subject, said in self._clause(begin, (), None):
                if end == len(self.tokens):
                    yield subject, link + said
                elif self.words[end] in (",", "and") or self._links(end, vocabulary.CONJUNCTIONS):
                    pronouns = self.pronouns
                    if subject[0] not in self.domain.people:  # "It" keeps to the last subject.
                        self.pronouns = {**pronouns, "it": subject}
                    rest = list(self.readings(end))
                    self.pronouns = pronouns
                    # As in the corpora, an opening "like" reaches over "and it".
                    made = comparison_in(said) if self.words[end] == "and" else None
                    reaching = made if made and made.span[0] == self.span(begin, end)[0] else None
                    for others, more in rest:
                        yield subject + others, link + said + _compared(more, reaching)

    def _joining(self, start: int) -> Parses:
        for begin in self.after(start, "|," if start else ""):
            yield from self._links(begin, vocabulary.CONJUNCTIONS)
            opens_with_conjunction = self._links(0, vocabulary.CONJUNCTIONS)
            for end in self.after(
                begin, "and|but|" if opens_with_conjunction or not start else "and|but"
            ):
                yield end, ()

    def _links(self, start: int, table: Table[str]) -> list[tuple[int, Said]]:
        return [
            (end, (Comparison(kind, None, self.span(start, end)),))
            for end, kind in table.at(self.words, start)
        ]

    def _clause(self, start: int, opening: Said, comparison: Comparison | None) -> Clauses:
        for end, subject, aside, main in self._core(start):
            # In "Made of tin, it..." the opening describes the subject, or else the exhibit.
            described = subject if isinstance(subject[0], str) else (FOCUS,)
            for last, said in self._with_comparisons(end, subject, main, comparison):
                yield last, subject, about(described, opening) + aside + said
        options = [*self._links(start, vocabulary.CONNECTIVES), *self._opening(start)]
        for end, said in options:
            for begin in self.after(end, "|," if not said or _is_link(said) else ","):
                yield from self._clause(begin, opening + said, comparison)
        for end, made, said in self._comparison(start) if not comparison else ():
            for begin in self.after(end, "|,"):
                yield from self._clause(begin, opening + said, made)

    def _opening(self, start: int) -> Parses:
        yield from ((end, ()) for end in self.after(start, vocabulary.ADVERBS))
        yield from self.complements(start, start, (), _WHEN)
        for begin in self.after(start, "|after being|having been|although|though"):
            for end, said in self.reduced(begin, ()):
                for last, more in self.further_predicates(end, ()):
                    yield last, said + more

    def _core(self, start: int) -> Iterator[tuple[int, Subject, Said, Said]]:
        """The end, the subject, what is said in passing, and the main claims."""
        for begin in self.after(start, vocabulary.PRESENTING):
            yield from ((end, (FOCUS,), (), said) for end, said in self.introduced(begin))
        for begin in self.after(start, "|both"):
            for end, subject, aside in self.exhibit(begin):
                if begin == start:
                    yield from self._predicated(end, subject, aside)
                yield from self._two_exhibits(start, end, subject, aside)
        for begin in self.after(start, "both|they both|both pieces|both of them|two"):
            for seen in self.pronouns["the other"]:
                comparison = Comparison("similarity", str(seen), self.span(start, begin))
                for end, main in self.predicates(begin, (FOCUS,)):
                    yield end, (FOCUS,), (), _compared(main, comparison)
        for begin in self.after(start, "its|"):
            yield from self._aspect(start, begin)
        yield from self._named_subject(start)

    def _predicated(
        self, start: int, subject: Subject, aside: Said
    ) -> Iterator[tuple[int, Subject, Said, Said]]:
        for begin in self.after(start, "|,"):
            interruptions: list[tuple[int, Comparison | None, Said]] = [(begin, None, ())]
            interruptions += [(e, None, s) for e, s in self._links(begin, vocabulary.CONNECTIVES)]
            for end, comparison, said in (*interruptions, *self._comparison(begin)):
                for resume in self.after(end, "|," if end > begin else ""):
                    for last, main in self.predicates(resume, subject):
                        yield last, subject, aside + said, _compared(main, comparison)

    def _two_exhibits(
        self, start: int, first_end: int, first: Subject, aside: Said
    ) -> Iterator[tuple[int, Subject, Said, Said]]:
        for begin in self.after(first_end, "and"):
            for end, second, more in self.exhibit(begin):
                seen = [each for each in (first[0], second[0]) if each in _SEEN]
                if len(seen) == 1 and FOCUS in first + second:
                    comparison = Comparison("similarity", str(seen[0]), self.span(start, end))
                    for resume in self.after(end, "|both|all|alike"):
                        for last, main in self.predicates(resume, (FOCUS,)):
                            yield last, (FOCUS,), aside + more, _compared(main, comparison)

    def _aspect(self, start: int, noun: int) -> Iterator[tuple[int, Subject, Said, Said]]:
        """ "Its height is 9 centimetres", and "the decoration uses the inlay technique"."""
        for noun_end, predicates in vocabulary.ASPECTS.at(self.words, noun):
            for begin in self.after(noun_end, "is|was|uses|shows|depicts"):
                for end, said in self.complements(start, begin, (FOCUS,), {"|in": predicates}):
                    yield end, (FOCUS,), (), said
        for begin in self.after(noun, "decoration"):
            yield from ((end, (FOCUS,), (), said) for end, said in self.predicate(begin, (FOCUS,)))
        for begin in self.after(start, "you can see|you can find|you will find|you'll find", "it"):
            for resume in self.after(begin, "|now|today|on display"):
                links = {"in|at": "current_location"}
                for end, said in self.complements(start, resume, (FOCUS,), links):
                    yield end, (FOCUS,), (), said

    def _named_subject(self, start: int) -> Iterator[tuple[int, Subject, Said, Said]]:
        kinds = frozenset({"painted_by"})  # Any predicate whose value is a name.
        names = list(self.domain.values.of(kinds, self.words, start))
        # "He", and "this technique".
        for words, earlier in self.pronouns.items():
            people = [each for each in earlier if not isinstance(each, str)]
            names += [(end, name) for end in self.after(start, words) for name in people]
        for name_end, name in self._cut_at_verbs(start, names):
            for end, aside in self.about_value(name_end, name):
                for begin in self.after(end, "|," if aside else ""):
                    if name in self.domain.values.names:
                        for last, said in self.predicates(begin, (name,)):
                            yield last, (name,), aside, said
                    for object_start, predicates, links in self.inverse_verb(begin):
                        for last, exhibit, passing in self.exhibit(object_start):
                            claim = self.claim(exhibit, predicates, name, start, last)
                            tails = [(last, ()), *self.complements(last, last, exhibit, links)]
                            for final, more in tails:
                                yield final, exhibit, aside + passing, (claim, *more)

    def _cut_at_verbs(
        self, start: int, names: list[tuple[int, tuple[str, ...]]]
    ) -> Iterator[tuple[int, tuple[str, ...]]]:
        """A name that the plan lacks has no known end, so it may have run over its verb."""
        for end, name in names:
            yield end, name
            if name not in self.domain.values.names:
                yield from ((start + size, name[:size]) for size in range(1, len(name)))

    def _comparison(self, start: int) -> Iterator[tuple[int, Comparison | None, Said]]:
        """Where it is with the exhibit in view, it comes last in what is said, as a link."""
        for begin, kind in vocabulary.PREPOSITIONS_OF_COMPARISON.at(self.words, start):
            for end, other, said in self.exhibit(begin):
                if other[0] in _SEEN:
                    yield end, Comparison(kind, str(other[0]), self.span(start, end)), said
                elif said:
                    yield end, None, (*said, Comparison(kind, None, self.span(start, end)))

    def _with_comparisons(
        self, start: int, subject: Subject, main: Said, comparison: Comparison | None
    ) -> Parses:
        """`main`, under the `comparison` that opened its clause, or under one that follows."""
        yield start, _compared(main, comparison)
        if comparison:
            return
        claims = [n for n, each in enumerate(main) if _is_about_focus(each)]
        for begin in self.after(start, "|,"):
            for end, made, said in (*self._comparison(begin), *self._echo(begin, main)):
                # It covers the last claim, and perhaps some before it.
                for first in claims if made else [0]:
                    covered = main[:first] + _compared(main[first:], made) + said
                    for last, more in self.further_predicates(end, subject):
                        yield last, covered + more
        for begin in self.after(start, "and|, and|but|, but", "|,"):  # "and, like the bowl, is tin"
            for end, made, said in self._comparison(begin):
                for resume in self.after(end, "|,"):
                    for last, more in self.predicates(resume, subject):
                        yield last, main + said + _compared(more, made)

    def _echo(self, start: int, main: Said) -> Iterator[tuple[int, Comparison | None, Said]]:
        """ "as does the bowl", "as the bowl was", and "unlike the oak of the bowl"."""
        ways = [(vocabulary.ECHOES, ""), ("as|just as", "is|was|does|do|did")]
        for before, behind in (*ways, ("where", "was also found|was found")):
            for begin in self.after(start, before):
                for end, other, said in self.exhibit(begin):
                    for last in self.after(end, behind) if other[0] in _SEEN else ():
                        span = self.span(start, last)
                        yield last, Comparison("similarity", str(other[0]), span), said
        last_claim = next((each for each in reversed(main) if _is_about_focus(each)), None)
        for begin in self.after(start, "unlike|as opposed to|rather than|in contrast to|not"):
            for end, value in self.domain.values.known(self.words, begin):
                for owner in self.after(end, "of|on|used for|used on|like"):
                    for last, other, said in self.exhibit(owner):
                        if isinstance(last_claim, Claim) and other[0] in _SEEN:
                            claim = Claim(
                                other, last_claim.predicates, value, self.span(begin, end)
                            )
                            contrast = Comparison("contrast", str(other[0]), self.span(start, last))
                            yield last, contrast, (claim, *said)
        if FOCUS not in subjects_of(main):  # "The bowl is made of tin, and so is this jug."
            for begin in self.after(start, vocabulary.ECHOES):
                for end, other, said in self.exhibit(begin):
                    seen = [each for each in subjects_of(main) if each in _SEEN]
                    if other == (FOCUS,) and seen:
                        made = Comparison("similarity", str(seen[0]), self.span(start, end))
                        echoed = (
                            replace(each, subjects=other, comparison=made)
                            for each in main
                            if isinstance(each, Claim) and seen[0] in each.subjects
                        )
                        yield end, None, (*echoed, *said)


def subjects_of(said: Said) -> Subject:
    """Return all that the claims in `said` may be about."""
    return tuple(name for each in said if isinstance(each, Claim) for name in each.subjects)


def _compared(said: Said, comparison: Comparison | None) -> Said:
    if comparison and not any(map(_is_about_focus, said)):
        return (*said, comparison)  # It covers nothing here, and so spoils this reading.
    return tuple(
        replace(each, comparison=comparison)
        if comparison and isinstance(each, Claim) and FOCUS in each.subjects
        else each
        for each in said
    )


def _is_about_focus(each: object) -> bool:
    return isinstance(each, Claim) and FOCUS in each.subjects


def _is_link(said: Said) -> bool:
    return isinstance(said[0], Comparison)
