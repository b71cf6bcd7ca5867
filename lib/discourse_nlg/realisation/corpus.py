"""Choosing among the published corpus, the built-in one and a user's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from discourse_nlg.common.downloads import CorpusChoice, published_files
from discourse_nlg.common.errors import DataUnavailableError, UserError, notice
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.folders import read_corpus
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.museum import museum_corpus, museum_items, museum_relexicaliser
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.published import (
    CORPUS_FILES,
    delexicalised_split,
    published_corpus,
    published_relexicaliser,
)
from discourse_nlg.realisation.relexicalisation import Relexicaliser
from discourse_nlg.realisation.splits import Corpus


def load_corpus(choice: str = "auto") -> Corpus:
    """Return the corpus of this `choice`: "published", "builtin", "auto" or a folder."""
    if is_own_corpus(choice):
        return read_corpus(Path(choice).expanduser())
    choice = convert("corpus", choice, CorpusChoice)
    if choice == "builtin":
        return museum_corpus()
    try:
        published_files(CORPUS_FILES)
    except DataUnavailableError as error:
        if choice == "published":
            raise
        notice(f"using the built-in corpus, as the published one cannot be had: {error}")
        return museum_corpus()
    return published_corpus()


def is_own_corpus(choice: object) -> bool:
    """Return whether `choice` is a user's folder and no ready corpus. Refuse it if neither."""
    ready = get_args(CorpusChoice)
    if str(choice).strip().lower() in ready:
        return False
    if not (str(choice) and Path(str(choice)).expanduser().is_dir()):
        raise UserError(
            f"parameter 'corpus' must be one of {', '.join(ready)} or a folder, not {str(choice)!r}"
        )
    return True


def relexicaliser_for(plans: Sequence[Plan]) -> Relexicaliser:
    """That of the corpus whose terminals these delexicalised plans use."""
    builtin = museum_relexicaliser()
    return published_relexicaliser() if builtin.unknown_terminals(plans[:1]) else builtin


def aligned_rows(corpus: Corpus) -> tuple[tuple[Item, ...], tuple[Item, ...]]:
    """Return both test sets of `corpus`, delexicalised and then with their words, row for row."""
    if corpus.name == "published":
        delexicalised = delexicalised_split("standard") + delexicalised_split("challenge")
    else:
        rows = museum_items()["standard"] + museum_items()["challenge"]
        delexicalised = tuple(row.delexicalised for row in rows)
    return delexicalised, corpus.standard + corpus.challenge
