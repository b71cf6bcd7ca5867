"""The lexicon with which the paper's metrics find content in a text."""

import re
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_lines

#: Pairs of a terminal and its phrase. The order matters: phrases are replaced one after another.
Lexicon = tuple[tuple[str, str], ...]

_LETTER_THEN_DIGIT = re.compile(r"[A-Za-z][0-9]")


def is_content_terminal(token: str) -> bool:
    """Whether a token stands for content, as `region0` does: a letter, then a digit."""
    return _LETTER_THEN_DIGIT.search(token) is not None


def read_lexicon(path: Path) -> Lexicon:
    """Return the lexicon at `path`, whose lines have a terminal, white space and a phrase.

    Blank lines and a header are skipped.
    """
    entries: list[tuple[str, str]] = []
    for number, line in enumerate(read_lines(path), 1):
        words = line.split()
        if not words or (not entries and " ".join(words).lower() == "terminal phrase"):
            continue
        if not re.fullmatch(r"[\w-]+", words[0]) or len(words) == 1 or words[1].startswith('"'):
            raise UserError(
                f"{path}, line {number}: expected a terminal, a space and its phrase, "
                "without quotes, such as: town0 Bergen"
            )
        entries.append((words[0], " ".join(words[1:])))
    if not any(is_content_terminal(terminal) for terminal, _ in entries):
        raise UserError(f"{path}: holds no terminal with a letter before a digit, such as town0")
    return tuple(entries)


def format_lexicon(lexicon: Lexicon) -> str:
    """Return `lexicon` as the text that `read_lexicon` reads."""
    return "".join(f"{terminal} {phrase}\n" for terminal, phrase in lexicon)
