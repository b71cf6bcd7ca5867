"""The built-in corpus as a treebank: its rule-based realiser knows each text's clauses and tree."""

from discourse_nlg.realisation.corpora.museum import museum_items
from discourse_nlg.structuring.corpora.treebanks import SHORT, Treebank
from discourse_nlg.structuring.documents import Document

_SPLITS = {"train": "train", "validation": "dev", "standard": "test"}


def museum_treebank() -> Treebank:
    """Every description long enough to be worth ordering. None is long enough for a long set."""
    items = museum_items()
    return Treebank.of(
        "builtin",
        (
            (split, Document(f"{split}-{number}", item.clauses, item.heads))
            for source, split in _SPLITS.items()
            for number, item in enumerate(items[source], 1)
            if len(item.clauses) >= SHORT[0]
        ),
    )
