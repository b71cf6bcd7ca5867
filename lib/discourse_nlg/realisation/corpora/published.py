"""The Methodius corpus as its authors released it, in 2020 and in 2021."""

from functools import cache
from pathlib import Path

from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.corpora.relexicalisation import (
    Relexicaliser,
    completed,
    learn_relexicaliser,
)
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.description import MUSEUM
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.lexicon import Lexicon
from discourse_nlg.realisation.reading.brackets import parse_plan
from discourse_nlg.realisation.reading.lexicon import read_lexicon
from discourse_nlg.realisation.reading.rows import read_items

LEXICALISED = {
    "validation": "methodius-2021/corpus/valid.tsv",
    "standard": "methodius-2021/corpus/test.tsv",
    "challenge": "methodius-2021/corpus/237test.mr-ar.tsv",
    "few_shot": "methodius-2021/corpus/few.tsv",
    "ten_shot": "methodius-2021/corpus/10UnlikeLike.tsv",
}
DELEXICALISED = {
    "validation": "methodius-2020/data/RST-SM-data/valid.tsv",
    "standard": "methodius-2020/data/RST-SM-data/test.tsv",
    "challenge": "methodius-2020/data/RST-SM-data/challengetest.tsv",
}
TRAINING_PLANS = "methodius-2020/RST-SM-data/train.mr-ar.mr"
TRAINING_TEXTS = "methodius-2020/RST-SM-data/train.mr-ar.ar"
LEXICON = "methodius-2021/evaluation_scripts/substnewwords.txt"
CORPUS_FILES = (
    *LEXICALISED.values(),
    *DELEXICALISED.values(),
    TRAINING_PLANS,
    TRAINING_TEXTS,
    LEXICON,
)


@cache
def published_corpus() -> Corpus:
    """The 2021 splits, and a training set relexicalised from the 2020 release."""
    relexicaliser, rows = published_relexicaliser(), delexicalised_split("train")
    plan_of = cache(relexicaliser.plan)
    train = tuple(Item(plan_of(row.plan), relexicaliser.text(row.text or "")) for row in rows)
    splits = {name: lexicalised_split(name) for name in LEXICALISED}
    return Corpus(
        "published",
        train,
        lexicon=published_lexicon(),
        tokenize=None,
        description=MUSEUM,
        settings={},
        lowercase=False,
        **splits,
    )


@cache
def lexicalised_split(name: str) -> tuple[Item, ...]:
    """Return the rows of the 2021 release's split with this `name`."""
    return tuple(read_items(published_files([LEXICALISED[name]])[0]))


@cache
def delexicalised_split(name: str) -> tuple[Item, ...]:
    """Return the rows of the 2020 release's split with this `name`."""
    if name != "train":
        return tuple(read_items(published_files([DELEXICALISED[name]])[0]))
    plans, texts = map(read_lines, published_files([TRAINING_PLANS, TRAINING_TEXTS]))
    parsed = cache(parse_plan)
    return tuple(
        Item(parsed(plan), bare_text(text)) for plan, text in zip(plans, texts, strict=True)
    )


def published_lexicon() -> Lexicon:
    """Return the lexicon of the authors' metrics."""
    return read_lexicon(*published_files([LEXICON]))


def relexicaliser_from_test_sets() -> Relexicaliser:
    """Learned from the two sets that align row for row, which leaves validation as a check."""
    return learn_relexicaliser(
        delexicalised_split("standard") + delexicalised_split("challenge"),
        lexicalised_split("standard") + lexicalised_split("challenge"),
    )


@cache
def published_relexicaliser() -> Relexicaliser:
    """Return phrases for all the terminals of the 2020 release's training set."""
    # By identity, since equal plans were parsed once and hashing a tree is slow.
    plans = {id(row.plan): row.plan for row in delexicalised_split("train")}
    return completed(
        relexicaliser_from_test_sets(),
        list(plans.values()),
        lexicalised_split("validation"),
        published_lexicon(),
    )


def released_outputs() -> list[Path]:
    """The authors' ten T5-large outputs on the Standard test; `F…` had no relations."""
    return published_files(published_names("methodius-2021/stat_sign/"))
