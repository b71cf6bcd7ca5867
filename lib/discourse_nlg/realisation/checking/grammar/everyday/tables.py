"""Looking up phrases that are written as alternatives, such as "made of|made from"."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Generic, TypeVar

T = TypeVar("T")


class Table(Generic[T]):
    """Meanings by their alternative phrases. An empty alternative is found everywhere."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        entries = [
            (phrase.split(), meaning)
            for alternatives, meaning in meanings.items()
            for phrase in dict.fromkeys(map(str.strip, alternatives.split("|")))
        ]
        entries.sort(key=lambda entry: -len(entry[0]))
        self._anywhere = [entry for entry in entries if not entry[0]]
        self._by_first_word: dict[str, list[tuple[list[str], T]]] = {}
        for phrase, meaning in entries:
            if phrase:
                self._by_first_word.setdefault(phrase[0], []).append((phrase, meaning))
        for some in self._by_first_word.values():
            some += self._anywhere

    def at(self, words: Sequence[str], start: int) -> list[tuple[int, T]]:
        """Return the end and the meaning of each phrase at `start` of `words`, longest first."""
        return [
            (start + len(phrase), meaning)
            for phrase, meaning in self._by_first_word.get(words[start], self._anywhere)
            if len(phrase) < 2 or words[start : start + len(phrase)] == phrase
        ]


def ends(words: Sequence[str], start: int, alternatives: str) -> list[int]:
    """Return where each of the `alternatives` that is at `start` of `words` ends."""
    return [end for end, _ in _table(alternatives).at(words, start)]


@cache
def _table(alternatives: str) -> Table[None]:
    return Table({alternatives: None})
