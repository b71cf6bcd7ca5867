"""A corpus's rows: a plan, and the text or texts written from it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from discourse_nlg.realisation.plans import Plan

MARKERS = re.compile(r"\[/?text\]", re.IGNORECASE)


@dataclass(frozen=True)
class Item:
    """A plan and the text written from it."""

    plan: Plan
    text: str | None  # Without [text] markers. None in a file of plans alone.
    other_texts: tuple[str, ...] = ()  # Further references in the same row.
    #: For each reference, the plan that it follows, where a corpus records that.
    text_plans: tuple[Plan | None, ...] = field(default=(), compare=False)
    #: Its number, in a file whose rows each have all their references, as WebNLG's entries do.
    entry: int | None = field(default=None, compare=False)
    #: What it is about, where a corpus records that.
    category: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return corpus_row(str(self.plan), self.texts)

    @property
    def texts(self) -> tuple[str, ...]:
        """All the row's references."""
        return () if self.text is None else (self.text, *self.other_texts)

    @property
    def key(self) -> tuple[Plan, int | None]:
        """What the rows of one input share. Two entries are two inputs, even with one plan."""
        return self.plan, self.entry

    @property
    def with_human_plan(self) -> "Item | None":
        """The plan of one reference, with the other references, or None if there are no such."""
        for index, plan in enumerate(self.text_plans):
            if plan and (others := self.texts[:index] + self.texts[index + 1 :]):
                return Item(plan, others[0], others[1:], entry=self.entry)
        return None


def with_references(item: Item, texts: Iterable[str]) -> Item:
    """Return `item` with those of `texts` that are not blank as its references, each once."""
    first, *others = dict.fromkeys(filter(None, map(bare_text, texts))) or [None]
    return replace(item, text=first, other_texts=tuple(filter(None, others)))


def corpus_row(source: str, texts: Iterable[str]) -> str:
    """Return a line of a corpus file with this `source` and these `texts`."""
    return "\t".join([source, *(f"[text] {text} [/text]" for text in texts)])


def one_text_each(items: Iterable[Item]) -> tuple[Item, ...]:
    """Return a row for each reference of `items`, as training needs.

    Where references have plans of their own, those that lack one are left out.
    """
    items = list(items)
    if any(any(item.text_plans) for item in items):
        pairs = (zip(item.text_plans, item.texts, strict=True) for item in items)
        return tuple(Item(plan, text) for some in pairs for plan, text in some if plan)
    return tuple(Item(item.plan, text) for item in items for text in item.texts)


def bare_text(text: str) -> str:
    """A text without its [text] markers, and with single spaces."""
    return " ".join(MARKERS.sub(" ", text).split())
