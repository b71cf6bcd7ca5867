"""Choosing between the published corpus and the built-in one."""

from collections.abc import Sequence

from discourse_nlg.common.downloads import CorpusChoice, published_files
from discourse_nlg.common.errors import DataUnavailableError, notice
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.museum import museum_corpus, museum_relexicaliser
from discourse_nlg.realisation.published import (
    CORPUS_FILES,
    published_corpus,
    published_relexicaliser,
)
from discourse_nlg.realisation.splits import Corpus


def load_corpus(choice: str = "auto") -> Corpus:
    """``auto`` takes the published corpus if it can be had, and else says that it cannot."""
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


def relexicalised(rows: Sequence[Item]) -> list[Item]:
    """Delexicalised rows of either corpus with their phrases put back."""
    relexicaliser = museum_relexicaliser()
    if relexicaliser.unknown_terminals(row.plan for row in rows):
        relexicaliser = published_relexicaliser()
    return [relexicaliser.item(row) for row in rows]
