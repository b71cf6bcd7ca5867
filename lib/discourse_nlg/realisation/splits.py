"""The shape that both corpora share."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.lexicon import Lexicon


def words_of(text: str) -> list[str]:
    """Lower-cased words and numbers, without punctuation."""
    return re.findall(r"[^\W_]+", text.lower())


@dataclass(frozen=True)
class Corpus:
    name: Literal["published", "builtin"]
    train: tuple[Item, ...]  # Zero-shot: no text opens with Like or Unlike.
    validation: tuple[Item, ...]
    standard: tuple[Item, ...]
    challenge: tuple[Item, ...]
    few_shot: tuple[Item, ...]  # Three texts that open with Like, and three with Unlike.
    ten_shot: tuple[Item, ...]  # Ten of each.
    lexicon: Lexicon

    @property
    def splits(self) -> dict[str, tuple[Item, ...]]:
        return {
            "train": self.train,
            "validation": self.validation,
            "standard": self.standard,
            "challenge": self.challenge,
            "few_shot": self.few_shot,
            "ten_shot": self.ten_shot,
        }

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word of every text, as ``words_of`` splits them."""
        texts = (item.text or "" for split in self.splits.values() for item in split)
        return frozenset(words_of(" ".join({word for text in texts for word in text.split()})))
