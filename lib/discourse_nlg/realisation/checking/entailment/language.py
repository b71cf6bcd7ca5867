"""Telling English, which the model reads, from other languages."""

from collections.abc import Sequence

import py3langid

from discourse_nlg.realisation.plans import Fact
from discourse_nlg.realisation.words import words_of

#: By how much, in log probability, another language must beat English. A few words are often a
#: little more likely in some other language.
_MARGIN = 10


def own_words(text: str, facts: Sequence[Fact]) -> str:
    """Return `text` without the words of its subjects and values, which may be in any language."""
    copied = set(words_of(" ".join(f"{fact.subject} {fact.value}" for fact in facts)))
    return " ".join(word for word in words_of(text) if word not in copied and not word.isdigit())


def other_language(words: str) -> str | None:
    """Return the code of the language of these `words`, if that is clearly not English."""
    ranked = py3langid.rank(words)
    code, best = ranked[0]
    # "zxx" stands for no language at all, and a garbled text should be flagged like any other.
    return code if code != "zxx" and best - dict(ranked)["en"] > _MARGIN else None
