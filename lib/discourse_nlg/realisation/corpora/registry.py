"""The list of ready corpora, and choosing among those and a user's own."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from discourse_nlg.common.downloads import CorpusChoice, published_files
from discourse_nlg.common.errors import DataUnavailableError, UserError, notice
from discourse_nlg.realisation.corpora.folders import read_corpus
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
from discourse_nlg.realisation.corpora.splits import (
    WEATHER,
    WEBNLG,
    WEBNLG_DEV,
    Corpus,
    DescribedCorpus,
)
from discourse_nlg.realisation.corpora.weather.corpus import weather_corpus
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus, webnlg_dev_corpus
from discourse_nlg.realisation.corpora.webnlg2020 import WEBNLG_2020, webnlg2020_corpus
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Plan


def _published() -> Corpus:
    published_files(CORPUS_FILES)  # Each time, though the corpus is read only once.
    return published_corpus()


#: By name, the function that loads each ready corpus.
CORPORA: dict[str, Callable[[], Corpus]] = {
    "published": _published,
    "builtin": museum_corpus,
    WEATHER: weather_corpus,
    WEBNLG: webnlg_corpus,
    WEBNLG_DEV: webnlg_dev_corpus,
    WEBNLG_2020: webnlg2020_corpus,
}


def register_corpus(name: str, load: Callable[[], DescribedCorpus]) -> None:
    """Make `name`, in lower case, a choice of corpus. `load` returns a corpus of that name."""
    if name in CORPORA:
        raise ValueError(f"there is already a corpus called {name!r}")
    CORPORA[name] = load


def load_corpus(choice: str = "auto") -> Corpus:
    """Return the corpus of this `choice`: "auto", the name of a ready one, or a folder."""
    name = str(choice).strip().lower()
    if name in CORPORA:
        return CORPORA[name]()
    if is_described_corpus(choice):
        return read_corpus(Path(choice).expanduser(), taken=("auto", *CORPORA))
    try:
        return _published()
    except DataUnavailableError as error:
        notice(f"using the built-in corpus, as the published one cannot be had: {error}")
        return museum_corpus()


def is_described_corpus(choice: object) -> bool:
    """Return whether `choice` serves Part I alone, as all but the two museum corpora do.

    A choice that is neither a ready corpus nor a folder is refused.
    """
    name, ready = str(choice).strip().lower(), ("auto", *CORPORA)
    if name not in ready and not (name and Path(str(choice)).expanduser().is_dir()):
        raise UserError(
            f"parameter 'corpus' must be one of {', '.join(ready)} or a folder, not {str(choice)!r}"
        )
    return name not in get_args(CorpusChoice)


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
