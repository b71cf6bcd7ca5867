"""Choosing among the ready corpora and a user's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from discourse_nlg.common.downloads import CorpusChoice, published_files
from discourse_nlg.common.errors import DataUnavailableError, UserError, notice
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.corpora.folders import read_corpus
from discourse_nlg.realisation.corpora.items import Item
from discourse_nlg.realisation.corpora.museum import (
    museum_corpus,
    museum_items,
    museum_relexicaliser,
)
from discourse_nlg.realisation.corpora.published import (
    CORPUS_FILES,
    delexicalised_split,
    published_corpus,
    published_relexicaliser,
)
from discourse_nlg.realisation.corpora.relexicalisation import Relexicaliser
from discourse_nlg.realisation.corpora.splits import WEATHER, Corpus
from discourse_nlg.realisation.corpora.weather.corpus import weather_corpus
from discourse_nlg.realisation.plans import Plan


def load_corpus(choice: str = "auto") -> Corpus:
    """Return the corpus of this `choice`: "published", "builtin", "auto", "weather" or a folder."""
    if str(choice).strip().lower() == WEATHER:
        return weather_corpus()
    if is_described_corpus(choice):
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


def is_described_corpus(choice: object) -> bool:
    """Return whether `choice` is "weather" or a folder, which serve Part I alone.

    The other ready corpora are about a museum. Any further choice is refused.
    """
    name, museums = str(choice).strip().lower(), get_args(CorpusChoice)
    if name not in (*museums, WEATHER) and not (name and Path(str(choice)).expanduser().is_dir()):
        raise UserError(
            f"parameter 'corpus' must be one of {', '.join(museums)}, {WEATHER} or a folder, "
            f"not {str(choice)!r}"
        )
    return name not in museums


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
