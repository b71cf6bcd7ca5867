"""The four metrics of Neural Methodius Revisited, counted as its released scripts count them.

Their quirks are kept on purpose, so that our figures compare with the paper's. The fourth,
`words.unseen_words`, stands apart so that this module runs in a browser, on the standard library.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from discourse_nlg.realisation.lexicon import Lexicon, is_content_terminal
from discourse_nlg.realisation.plans import ENTITIES, Plan

# The scripts rename this type, so that it is not found as a "relief".
_LONG_TYPE, _ITS_TERMINAL = "relief tomb stele", "grave"


class ContentErrors(NamedTuple):
    """The three counts whose sum is RHO."""

    repetitions: int
    omissions: int
    hallucinations: int


def normalise(texts: Sequence[str], lexicon: Lexicon) -> list[list[str]]:
    """Return the lower-cased tokens of `texts`, with the phrases of `lexicon` as their terminals.

    Phrases match in the lexicon's order and case, even inside a word, and their full stops match
    any character.
    """
    joined = "\n".join(text.replace("\n", " ") for text in texts)  # One pass a phrase, for speed.
    for terminal, phrase in lexicon:
        joined = re.sub(".".join(map(re.escape, phrase.split("."))), terminal, joined)
    for mark in ".,;":
        joined = joined.replace(mark, f" {mark}")
    return [line.split() for line in joined.lower().split("\n")] if texts else []


def content_errors(reference: Sequence[str], output: Sequence[str]) -> ContentErrors:
    """RHO: how often each terminal occurs in the normalised output, against the reference."""
    return ContentErrors(*map(len, wrong_terminals(reference, output).values()))


def wrong_terminals(reference: Sequence[str], output: Sequence[str]) -> dict[str, list[str]]:
    """Return the terminals that `content_errors` counts, under the name of each of its counts."""
    wanted, found = (Counter(filter(is_content_terminal, tokens)) for tokens in (reference, output))
    surplus = list((found - wanted).elements())
    return {
        "repetitions": [terminal for terminal in surplus if terminal in wanted],
        "omissions": list((wanted - found).elements()),
        "hallucinations": [terminal for terminal in surplus if terminal not in wanted],
    }


def relation_error(reference: Sequence[str], output: Sequence[str]) -> bool:
    """Whether the output lacks the reference's one "like" or "unlike", or adds to it."""

    def count(tokens: Sequence[str], word: str) -> int:
        return sum(token.startswith(word) for token in tokens)

    connectives = count(output, "like"), count(output, "unlike")
    contrast = count(reference, "unlike") and connectives == (0, 1)
    similarity = count(reference, "like") and connectives == (1, 0) and not count(output, "however")
    return not (contrast or similarity or "like" not in " ".join([*reference, *output]))


def mistaken_identity(plan: Plan, output: str, ignore_case: bool = False) -> bool:
    """Return whether `output` first names two exhibits' types in another order than `plan`.

    With `ignore_case`, the types are found in any letter case.
    """
    exhibits = dict.fromkeys(fact.subject for fact in plan.facts if fact.subject in ENTITIES)
    types = [plan.types.get(exhibit, "").replace(_LONG_TYPE, _ITS_TERMINAL) for exhibit in exhibits]
    if len(types) != 2 or "" in types or types[0] == types[1]:
        return False
    output = output.replace(_LONG_TYPE, _ITS_TERMINAL)
    first, second = (output.find(name.lower() if ignore_case else name) for name in types)
    return first >= second >= 0
