from dataclasses import replace

import pytest

from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.realisation.corpora.published import lexicalised_split, published_corpus
from discourse_nlg.scoring.resources import default_resources, vocabulary_of


def test_rows_with_our_values_but_other_wording_are_not_ours():
    rows = museum_corpus().standard[:5]
    assert default_resources(rows, []).corpus == "builtin"
    assert default_resources([replace(row, text="Voici un vase.") for row in rows], []) is None


@pytest.mark.published
def test_the_quick_vocabulary_judges_every_word_as_the_whole_corpus_does():
    rows, whole = lexicalised_split("standard")[:3], published_corpus().vocabulary
    quick = default_resources(rows, [])
    assert quick.corpus == "published"
    assert (
        quick.vocabulary < whole <= quick.vocabulary | vocabulary_of(dict(quick.lexicon).values())
    )
    assert default_resources(rows, [min(whole - quick.vocabulary)]).vocabulary == whole
