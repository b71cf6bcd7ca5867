"""The lexicon and vocabulary of whichever corpus some rows come from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from discourse_nlg.common.downloads import published_files
from discourse_nlg.common.errors import DataUnavailableError, notice
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.corpora import published
from discourse_nlg.realisation.corpora.museum import museum_corpus, museum_relexicaliser
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.lexicon import Lexicon
from discourse_nlg.realisation.words import words_of


class Resources(NamedTuple):
    """What the paper's metrics need, and the name of the corpus that it comes from."""

    corpus: str
    lexicon: Lexicon
    vocabulary: frozenset[str]


def vocabulary_of(texts: Iterable[str]) -> frozenset[str]:
    """Return every word in `texts`."""
    return frozenset(words_of(" ".join(set(" ".join(texts).split()))))


def default_resources(items: Sequence[Item], outputs: Iterable[str]) -> Resources | None:
    """Return those of the corpus whose values and words `items` use, or None if neither fits.

    The vocabulary is only as complete as it must be to judge `outputs`.
    """
    if _uses(items, [phrase.in_plan for phrase in museum_relexicaliser().phrases.values()]):
        found = Resources("builtin", museum_corpus().lexicon, museum_corpus().vocabulary)
    else:
        try:
            lexicon = published.published_lexicon()
            phrases = [phrase for _, phrase in lexicon]
            if not _uses(items, phrases):
                return None
            found = Resources("published", lexicon, _published_vocabulary(phrases, outputs))
        except DataUnavailableError as error:
            notice(f"cannot tell whether the rows are from the published corpus: {error}")
            return None
    # A user's own corpus may share some values with ours, but hardly all its wording too.
    words = words_of(" ".join(item.text or "" for item in items))
    return found if sum(map(found.vocabulary.__contains__, words)) >= 0.99 * len(words) else None


def _uses(items: Sequence[Item], phrases: list[str]) -> bool:
    """Whether most of the plans' values hold one of the phrases."""
    values = [f.value.lower() for item in items for f in item.plan.facts if f.predicate != "type"]
    known = {value for value in set(values) if any(each.lower() in value for each in phrases)}
    return 2 * sum(value in known for value in values) > len(values)


def _published_vocabulary(phrases: list[str], outputs: Iterable[str]) -> frozenset[str]:
    # Rebuilding the training set would take longer than all the scoring, and it adds only a few
    # words of the lexicon to those of the 2021 files. So it is done only if an output has one.
    paths = published_files(list(published.LEXICALISED.values()))
    texts = (row.partition("\t")[2] for path in paths for row in read_lines(path))
    vocabulary = vocabulary_of(map(bare_text, texts))
    if (vocabulary_of(phrases) - vocabulary) & vocabulary_of(outputs):
        return published.published_corpus().vocabulary
    return vocabulary
