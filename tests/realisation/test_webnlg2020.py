"""WebNLG 2020's test sets and ratings."""

import pytest

from discourse_nlg.experiments.checker.agreement import rated_texts
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.webnlg2020 import entrant_texts, webnlg2020_items
from discourse_nlg.realisation.evaluation.overlap import OverlapSettings, overlap_scores

pytestmark = pytest.mark.published


def test_the_test_sets_divide_the_entries_as_the_challenge_did():
    tests = load_corpus("webnlg2020").tests
    sizes = {name: len(items) for name, items in tests.items()}
    assert sizes == {"seen": 490, "new_entities": 393, "unseen": 896}
    assert {item for items in tests.values() for item in items} == set(webnlg2020_items())


def test_amazons_entry_has_its_published_bleu():
    items, texts = webnlg2020_items(), entrant_texts("Amazon_AI_(Shanghai)")
    corpus = load_corpus("webnlg2020")
    settings = OverlapSettings(corpus.lowercase, corpus.tokenize)
    assert overlap_scores(items, texts, items, settings)["bleu"] == 53.98


def test_nothing_can_be_trained_on_it(cli, tmp_path):
    result = cli("train", "realiser", tmp_path / "model", "--corpus", "webnlg2020")
    assert result.exit_code and "has only test sets" in result.stderr
    assert not any(tmp_path.iterdir())


def test_no_input_is_in_both_parts_of_the_ratings():
    development, test = rated_texts("development"), rated_texts("test")
    assert (len(development), len(test)) == (960, 1887)
    assert {each.entry for each in development}.isdisjoint(each.entry for each in test)
