"""Version 1.6 of the enriched WebNLG corpus, in English."""

from dataclasses import replace
from functools import cache

from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.realisation.corpora.splits import (
    FOR_TRIPLES,
    WEBNLG,
    WEBNLG_DEV,
    DescribedCorpus,
)
from discourse_nlg.realisation.description import TRIPLES
from discourse_nlg.realisation.items import Item, one_text_each
from discourse_nlg.realisation.reading.webnlg import entries_in

SEEN_ENTRIES = 971  # The first test entries are from the categories of training.
#: The categories that stand for unseen ones while settings are chosen. Like the test set's, they
#: share some predicates with the rest.
HELD_OUT = ("ComicsCharacter", "SportsTeam", "WrittenWork")


@cache
def webnlg_items(split: str) -> tuple[Item, ...]:
    """Return the entries of the `split` "train", "dev" or "test" that have a text."""
    files = published_files(published_names(f"webnlg/data/v1.6/en/{split}/"))
    return tuple(item for item in entries_in(files) if item.texts)


@cache
def webnlg_corpus() -> DescribedCorpus:
    """Return the corpus. It trains on each text whose plan has every triple."""
    test = webnlg_items("test")
    return DescribedCorpus(
        WEBNLG,
        train=one_text_each(webnlg_items("train")),
        validation=one_text_each(webnlg_items("dev")),
        standard=test[:SEEN_ENTRIES],
        challenge=(),
        few_shot=(),
        ten_shot=(),
        lexicon=(),
        description=TRIPLES,
        settings=FOR_TRIPLES,
        tokenize=WEBNLG,
        development=webnlg_items("dev"),
        test_sets={"seen": test[:SEEN_ENTRIES], "unseen": test[SEEN_ENTRIES:]},
    )


@cache
def webnlg_dev_corpus() -> DescribedCorpus:
    """Return the corpus for choosing settings, which has none of WebNLG's test entries.

    Its test set `seen` is the development entries of the seven categories that it trains on.
    `unseen` is the training and development entries of the three that are `HELD_OUT`.
    """
    train, dev = webnlg_items("train"), webnlg_items("dev")
    seen = tuple(item for item in dev if item.category not in HELD_OUT)
    unseen = tuple(item for item in train + dev if item.category in HELD_OUT)
    return replace(
        webnlg_corpus(),
        name=WEBNLG_DEV,
        train=one_text_each(item for item in train if item.category not in HELD_OUT),
        validation=one_text_each(seen),
        standard=seen,
        development=seen,
        test_sets={"seen": seen, "unseen": unseen},
    )
