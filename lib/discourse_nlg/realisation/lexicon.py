"""The lexicon with which the paper's metrics find content in a text."""

import re

#: Pairs of a terminal and its phrase. The order matters: phrases are replaced one after another.
Lexicon = tuple[tuple[str, str], ...]

_LETTER_THEN_DIGIT = re.compile(r"[A-Za-z][0-9]")


def is_content_terminal(token: str) -> bool:
    """Whether a token stands for content, as `region0` does: a letter, then a digit."""
    return _LETTER_THEN_DIGIT.search(token) is not None


def format_lexicon(lexicon: Lexicon) -> str:
    """Return `lexicon` as the text that `read_lexicon` reads."""
    return "".join(f"{terminal} {phrase}\n" for terminal, phrase in lexicon)
