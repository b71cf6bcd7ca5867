"""Words with their places in the text, stripped of what carries no fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar
from unicodedata import normalize

from discourse_nlg.realisation.plans import Plan

Words = tuple[str, ...]
T = TypeVar("T")

#: "B.C." and "A.D." end a date, and their last full stop may end the sentence too.
ERAS = frozenset({"bc", "ad"})

_TOKEN = re.compile(
    r"""(?P<era> \b(?: b\.\ ?c | a\.\ ?d )\b (?:\ ?\.)? )
      | \d+(?:[.,]\d+)+
      | [\w\u0300-\u036f\u3099\u309a]+ (?:['’]\w+)*  # Accents may be characters of their own.
      | (?<![^\s(])-(?=\d) | (?<=\d)["”'’]           # A minus sign, feet or inches.
      | [^\s\w"“”„«»'‘’-]""",
    re.IGNORECASE | re.VERBOSE,
)
_ARTICLES = frozenset({"a", "an", "the", "some"})
# Before these, "A" is a name or the end of one.
_NEVER_AFTER_AN_ARTICLE = frozenset(
    {*".,;:?)&/+*", "", "and", "or", "which", "who", "that", "it", "you", "is", "was", "like"}
    | {"unlike", "in", "on", "at", "by", "from", "with", "during", "between", "tall"}
)
_OPENERS = _ARTICLES | {"it", "they", "he", "she", "this", "these", "here", "like", "unlike"}
# Agreement is a matter of grammar, not of fact.
_SAME_AS = {"are": "is", "were": "was", "have": "has", "!": "."}


class Token(NamedTuple):
    """A word or a punctuation mark, with its span in the text."""

    word: str
    start: int  # Of its article, if it has one.
    end: int
    has_article: bool = False
    in_value: bool = False  # A mark in one of the plan's values is not the sentence's own.

    def is_mark(self, *marks: str) -> bool:
        """Return whether it is one of `marks`, and punctuates the sentence."""
        return self.word in marks and not self.in_value


class _Spelling(NamedTuple):
    """A value without its opening article, its commas and its closing stop."""

    words: Words
    are_articles: tuple[bool, ...]
    has_stop: bool


def tokenise(text: str, plan: Plan) -> list[Token]:
    """Return the lower-cased words and punctuation of `text`.

    Hyphens and quotes go, and an article joins the next word. Where a value of `plan` stands in
    the text, it has the words that `phrase_words` gives it, whatever is around it.
    """
    pieces = _pieces(text)
    words = [piece.word for piece in pieces] + ["", ""]
    are_articles = _find_articles(text, pieces)
    values, inside, own_stops, end = _values(plan), set[int](), set[int](), 0
    for start in range(len(pieces)):
        if start < end or not (found := values.match(words, start)):
            continue
        end, value = found
        places = [place for place in range(start, end) if words[place] != ","]
        inside.update(places)
        for place, is_article in zip(places, value.are_articles, strict=True):
            are_articles[place] = is_article
        if start - 1 not in inside and words[start - 1] in _ARTICLES:
            # It is the value's own article, except in "An ran a school" or "Hall A in 997".
            before = text[pieces[start - 1].start : pieces[start - 1].end]
            is_letter = before == "A" and words[start] in _NEVER_AFTER_AN_ARTICLE
            subjects = (phrase_words(f.subject) for f in plan.facts if _spelling(f.value) == value)
            are_articles[start - 1] = not is_letter and (words[start - 1],) not in subjects
        if value.has_stop and words[end] in (".", "?"):
            if words[end + 1] and _goes_on(words[end + 1], text[pieces[end + 1].start]):
                own_stops.add(end)
            else:
                pieces[end] = pieces[end]._replace(word=".")

    tokens, article = [], None
    for place, piece in enumerate(pieces):
        if are_articles[place]:
            article = article or piece
        elif place not in own_stops:
            start = (article or piece).start
            tokens.append(Token(piece.word, start, piece.end, bool(article), place in inside))
            article = None
    return tokens


def sentences(tokens: Sequence[Token]) -> Iterator[tuple[Sequence[Token], str]]:
    """Yield the sentences of `tokens`, each with the mark that ends it, or "" if none does."""
    start = 0
    for end, token in enumerate(tokens):
        if token.is_mark(".", ";", ":"):
            if end > start:
                yield tokens[start:end], token.word
            start = end + 1
    if tokens[start:]:
        yield tokens[start:], ""


@lru_cache(maxsize=2**14)
def phrase_words(phrase: str) -> Words:
    """A phrase in the form in which phrases are compared."""
    words, are_articles, _ = _spelling(phrase)
    return tuple(word for word, skip in zip(words, are_articles, strict=True) if not skip)


def _pieces(text: str) -> list[Token]:
    pieces = []
    for match in _TOKEN.finditer(text):
        word = normalize("NFC", match[0].lower()).replace("’", "'").replace("”", '"')
        if match.lastgroup:
            word = re.sub(r"\W", "", word)
        pieces.append(Token(_SAME_AS.get(word, word), *match.span()))
    return pieces


def _find_articles(text: str, pieces: Sequence[Token]) -> list[bool]:
    """Which of `pieces` are articles. The "A" of "Room A-1" or "Block A West" is not."""
    found = [False] * len(pieces)
    for place, piece in enumerate(pieces[:-1]):
        if piece.word in _ARTICLES and pieces[place + 1].word not in _NEVER_AFTER_AN_ARTICLE:
            before = text[pieces[place - 1].start : piece.start] if place else ""
            in_a_name = text[piece.start : piece.end] == "A" and before.istitle()
            is_letter = text[piece.end] == "-" or (in_a_name and before.strip()[-1].islower())
            found[place] = not is_letter and not found[place - 1]
    return found


def _goes_on(word: str, initial: str) -> bool:
    """Whether a sentence goes on with `word` after a value such as "Acme Co."."""
    return word in (",", ".", ";", ")", "and") or (initial.islower() and word not in _OPENERS)


@lru_cache(maxsize=2**14)
def _spelling(phrase: str) -> _Spelling:
    pieces = _pieces(phrase)
    marked = zip(pieces, _find_articles(phrase, pieces), strict=True)
    kept = [(piece.word, is_article) for piece, is_article in marked if piece.word != ","]
    has_stop = len(kept) > 1 and kept[-1][0] in (".", "?")
    kept = kept[:-1] if has_stop else kept
    kept = kept[1:] if kept and kept[0][1] else kept
    return _Spelling(tuple(word for word, _ in kept), tuple(flag for _, flag in kept), has_stop)


def names_in(plan: Plan) -> set[str]:
    """Return the subjects, values and types of `plan`, as it spells them."""
    named = (name for fact in plan.facts for name in (fact.subject, fact.value))
    return {*named, *plan.types.values()}


@lru_cache(maxsize=2**10)
def _values(plan: Plan) -> "Phrases[_Spelling]":
    spellings = sorted(map(_spelling, names_in(plan)), reverse=True)
    # A value that is only "A" would be found in every article.
    return Phrases((each.words, each) for each in spellings if not _ARTICLES.issuperset(each.words))


class Phrases(Generic[T]):
    """Phrases with meanings, looked up by where they start in a text."""

    def __init__(self, entries: Iterable[tuple[Words, T]]) -> None:
        self._by_first_word: dict[str, list[tuple[Words, T]]] = {}
        for phrase, meaning in sorted(entries, key=lambda entry: -len(entry[0])):
            if phrase:
                self._by_first_word.setdefault(phrase[0], []).append((phrase, meaning))

    def match(self, words: Sequence[str], start: int) -> tuple[int, T] | None:
        """The end and the meaning of the longest phrase at `start`, with or without commas.

        `words` must end with something that is in no phrase.
        """
        for phrase, meaning in self._by_first_word.get(words[start], ()):
            position = start
            for word in phrase:
                position += words[position] == ","
                if words[position] != word:
                    break
                position += 1
            else:
                return position, meaning
        return None
