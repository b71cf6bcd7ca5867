"""Splitting a text into words, in any script."""

import unicodedata
from functools import lru_cache

import regex

#: Scripts that put no space between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
#: Words that the wording of any text may bring in, whatever its plan.
FUNCTION_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "here", "in", "is", "it", "its", "no"}
    | {"not", "of", "on", "that", "the", "there", "this", "to", "was", "which", "who", "with"}
    | {"yes"}
)

_BY_CHARACTER = rf"[[{UNSPACED}\p{{Hangul}}]&&\p{{L}}]"  # Korean joins particles to a name.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_BY_CHARACTER}]"
_WORD = regex.compile(rf"{_BY_CHARACTER}\p{{M}}*|{_LETTER}+", regex.VERSION1)
# After a word or a unit, a hyphen is no minus sign: B-52, 20-25, 20°-25°.
_START = rf"(?<!{_LETTER}|[-.%°)])"
_VALUE_WORD = regex.compile(
    rf"""{_BY_CHARACTER}\p{{M}}*
      | (?:{_START}-)? \p{{Sc}} | [<>≤≥](?=\ ?\d)
      | (?:{_START}-?\.?)? \d+(?:[.,:/]\d+)* {_LETTER}*
      | {_LETTER}+ (?:[+\#]+(?!{_LETTER}))?
    """,
    regex.VERBOSE | regex.VERSION1,
)
_THOUSANDS = regex.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")
_MINUS_SIGNS = str.maketrans("−–－\u2010\u2011", "-----")


def words_of(text: str) -> list[str]:
    """Return the lower-cased words and numbers of `text`, without punctuation.

    In a script without spaces, each character is a word.
    """
    return _WORD.findall(text.lower())


def without_accents(text: str) -> str:
    """Return `text` with plain letters for accented ones. A letter such as "ø" stays."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def unseen_words(output: str, vocabulary: frozenset[str]) -> list[str]:
    """Return the words of `output` that are not in `vocabulary`."""
    return [word for word in words_of(output) if word not in vocabulary]


def value_words(text: str) -> tuple[str, ...]:
    """As `words_of(text)`, but a number keeps its sign and decimals, and a currency is a word."""
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    return tuple(_VALUE_WORD.findall(text.casefold().translate(_MINUS_SIGNS)))


def spans_of(phrase: str, text: str) -> list[tuple[int, int]]:
    """Return each place where `text` has the words of `phrase`, in any case and punctuation."""
    wanted, (words, spans) = words_of(phrase), _located_words(text)
    starts = (n for n in range(len(words)) if wanted and words[n : n + len(wanted)] == wanted)
    return [(spans[n][0], spans[n + len(wanted) - 1][1]) for n in starts]


@lru_cache(maxsize=16)
def _located_words(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    found = list(_WORD.finditer(text))
    return [match[0].lower() for match in found], [match.span() for match in found]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return where each sentence of `text` starts and ends."""
    from sentencex import segment

    spans, end = [], 0
    for sentence in filter(None, map(str.strip, segment("en", text))):
        start = text.index(sentence, end)
        spans.append((start, end := start + len(sentence)))
    return spans
