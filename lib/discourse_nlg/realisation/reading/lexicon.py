"""Reading a lexicon for the paper's metrics."""

import re
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.lexicon import Lexicon, is_content_terminal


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
