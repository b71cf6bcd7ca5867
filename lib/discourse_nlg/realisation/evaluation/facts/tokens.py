"""Words with their places in the text, stripped of what carries no fact."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

Words = tuple[str, ...]
T = TypeVar("T")

#: "B.C." and "A.D." end a date, and their last full stop may end the sentence too.
ERAS = frozenset({"bc", "ad"})

_TOKEN = re.compile(
    r"""(?P<era> \b(?: b\.\ ?c | a\.\ ?d )\b (?:\ ?\.)? )
      | \d+(?:[.,]\d+)+ | \w+(?:['’]\w+)* | [^\s\w"“”'‘’-]""",
    re.IGNORECASE | re.VERBOSE,
)
_ARTICLES = frozenset({"a", "an", "the", "some"})
# Agreement is a matter of grammar, not of fact.
_SAME_AS = {"are": "is", "were": "was", "have": "has", "!": "."}


class Token(NamedTuple):
    """A word or a punctuation mark, with its span in the text."""

    word: str
    start: int  # Of its article, if it has one.
    end: int
    has_article: bool


def tokenise(text: str) -> list[Token]:
    """Return the lower-cased words and punctuation of `text`.

    Hyphens and quotes go, and an article joins the next word.
    """
    tokens = []
    article_start = None
    for match in _TOKEN.finditer(text):
        word = match[0].lower().replace("’", "'")
        if word in _ARTICLES and article_start is None:
            article_start = match.start()
            continue
        if match.lastgroup:
            word = re.sub(r"\W", "", word)
        start = match.start() if article_start is None else article_start
        tokens.append(Token(_SAME_AS.get(word, word), start, match.end(), start < match.start()))
        article_start = None
    if article_start is not None:
        tokens.append(Token(text[article_start:].strip().lower(), article_start, len(text), False))
    return tokens


@lru_cache(maxsize=2**14)
def words_of(phrase: str) -> Words:
    """A phrase in the form in which phrases are compared."""
    return tuple(token.word for token in tokenise(phrase) if token.word != ",")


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
