from discourse_nlg.pipeline.museum_treebank import museum_treebank
from discourse_nlg.realisation.corpora.museum import museum_corpus


def test_each_document_is_one_tree_over_a_text_of_the_matching_split():
    corpus, sets = museum_corpus(), museum_treebank().sets
    for name, items in [
        ("train", corpus.train),
        ("dev_short", corpus.validation),
        ("test_short", corpus.standard),
    ]:
        texts = {item.text for item in items}
        assert len(sets[name]) > len(items) / 2
        for document in sets[name]:
            assert " ".join(document.edus) in texts
            assert document.heads.count(0) == 1
