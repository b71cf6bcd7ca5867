"""What tools leave in and around a text: invisible characters, and a model's special tokens."""

import re
from collections.abc import Mapping
from dataclasses import replace

import regex

from discourse_nlg.common.errors import notice
from discourse_nlg.realisation.items import Item, bare_text, with_references
from discourse_nlg.realisation.plans import reworded

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}|\x00|\x1b\[[0-9;]*m")
# These mark the ends of a text, or pad it.
_FRAMING = re.compile(r"</?s>|<(pad|bos|eos)>|\[(pad|cls|sep)\]|<\|\w+\|>", re.IGNORECASE)
# These stand in place of words, so removing them would hide an error.
_PLACEHOLDERS = re.compile(r"<(unk|mask|extra_id_\d+)>|\[(unk|mask)\]", re.IGNORECASE)


def visible(text: str) -> str:
    """Return `text` without zero-width spaces, a terminal's colours and other invisible marks."""
    return text if text.isascii() and text.isprintable() else _INVISIBLE.sub("", text)


def visible_item(item: Item) -> Item:
    """Return `item` without invisible characters in its plan or its text."""
    row = str(item)
    if visible(row) == row:
        return item
    plan = reworded(item.plan, lambda words: " ".join(visible(words).split()))
    return with_references(replace(item, plan=plan), map(visible, item.texts))


def without_special_tokens(texts: Mapping[int, str], name: str) -> dict[int, str]:
    """Return `texts` without tokens such as `<pad>`, and say which ones the source `name` had."""
    joined = "\n".join(texts.values())
    for pattern, treatment in (
        (_FRAMING, "ignoring the special tokens {}"),
        (_PLACEHOLDERS, "the special tokens {} stand in place of words, and count as faults"),
    ):
        if found := sorted({match[0] for match in pattern.finditer(joined)}):
            notice(f"{name}: {treatment.format(' '.join(found[:5]))}")
    return {line: bare_text(_FRAMING.sub(" ", text)) for line, text in texts.items()}
