import pytest

from discourse_nlg.analysis.figures import corpus_figures, paper_figures
from discourse_nlg.common.errors import DataUnavailableError, UserError
from discourse_nlg.experiments.corpus import published_figures
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora import published
from discourse_nlg.realisation.corpora.museum import museum_items
from discourse_nlg.realisation.corpora.registry import aligned_rows, load_corpus
from discourse_nlg.realisation.corpora.relexicalisation import learn_relexicaliser
from discourse_nlg.realisation.corpora.sampling import draw_sample
from discourse_nlg.realisation.evaluation.paper_metrics import normalise
from discourse_nlg.realisation.lexicon import format_lexicon, is_content_terminal
from discourse_nlg.realisation.plans import RELATIONS, Relation, walk
from discourse_nlg.realisation.reading.lexicon import read_lexicon


def test_the_museum_has_thousands_of_plans_and_no_split_shares_one(museum):
    plans = [item.plan for split in museum.splits.values() for item in split]
    assert len(set(plans)) == len(plans) > 3000


def test_the_museum_has_every_relation_and_compares_with_one_exhibit_and_with_many(museum):
    nodes = [node for item in museum.train for node in walk(item.plan)]
    assert {node.name for node in nodes if isinstance(node, Relation)} == set(RELATIONS)
    kinds = {
        (relation.name, list(walk(relation.children[0]))[-1].subject)
        for item in museum.train
        for relation in item.plan.comparisons
    }
    assert kinds == {
        (r, e) for r in ("similarity", "contrast") for e in ("entity1", "entityplural")
    }


def test_only_the_shots_and_the_challenge_set_open_with_a_comparison(museum):
    openings = {
        name: [sum(item.text.startswith(word) for item in split) for word in ("Like", "Unlike")]
        for name, split in museum.splits.items()
    }
    expected = {"challenge": [7, 7], "few_shot": [3, 3], "ten_shot": [10, 10]}
    assert openings == {name: expected.get(name, [0, 0]) for name in openings}
    for item in museum.challenge:
        assert item.plan.opens_with_comparison == item.text.startswith(("Like", "Unlike"))


def test_the_museums_lexicon_finds_exactly_the_terminals_that_a_text_was_made_from(museum):
    rows = museum_items()["train"]
    for row, found in zip(
        rows, normalise([row.item.text for row in rows], museum.lexicon), strict=True
    ):
        wanted = filter(is_content_terminal, row.delexicalised.text.replace("-", "_").split())
        assert list(filter(is_content_terminal, found)) == list(wanted)


def test_phrases_learned_from_the_test_sets_rebuild_the_museums_training_set(museum):
    relexicaliser = learn_relexicaliser(*aligned_rows(museum))
    rebuilt = tuple(relexicaliser.item(row.delexicalised) for row in museum_items()["train"])
    assert rebuilt == museum.train


def test_a_lexicon_survives_a_spreadsheet(museum, tmp_path):
    rows = "".join(f"{terminal}\t{phrase}\r\n" for terminal, phrase in museum.lexicon)
    (tmp_path / "saved").write_bytes(f"Terminal\tPhrase\r\n{rows}\r\n".encode("utf-16"))
    assert format_lexicon(read_lexicon(tmp_path / "saved")) == format_lexicon(museum.lexicon)
    (tmp_path / "saved").write_text("town0,Bergen")
    with pytest.raises(UserError, match="line 1: expected a terminal, a space"):
        read_lexicon(tmp_path / "saved")


def test_only_auto_falls_back_and_it_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("DISCOURSE_NLG_DATA", raising=False)
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path))
    assert load_corpus("auto").name == "builtin"
    assert "using the built-in corpus" in capsys.readouterr().err
    with pytest.raises(DataUnavailableError):
        load_corpus("published")


@pytest.mark.published
def test_the_test_sets_phrases_alone_rebuild_standard_and_validation():
    relexicaliser = published.relexicaliser_from_test_sets()
    standard = map(relexicaliser.item, published.delexicalised_split("standard"))
    assert tuple(standard) == published.lexicalised_split("standard")
    rebuilt = {
        relexicaliser.item(row)
        for row in published.delexicalised_split("validation")
        if not relexicaliser.unknown_terminals([row.plan])
    }
    assert sum(row in rebuilt for row in published.lexicalised_split("validation")) == 413


@pytest.mark.published
def test_no_terminal_is_left_in_the_training_set():
    train = load_corpus("published").train
    words = {word for item in train for word in str(item).split() if not word.startswith("[")}
    assert set(filter(is_content_terminal, words)) == {"entity0", "entity1"}


@pytest.mark.published
def test_the_stored_counts_are_those_of_the_corpus():
    assert corpus_figures() == published_figures()


@pytest.mark.parametrize("split", ["validation", "standard", "challenge"])
def test_the_stored_counts_equal_the_papers_table_1(split):
    printed = paper_figures("methodius")["table_1"][split]
    assert printed.items() <= corpus_figures()["splits"][split].items()


@pytest.mark.published
def test_short_shots_are_new_rows_as_long_as_the_few_shots_without_their_opening():
    corpus = load_corpus("published")
    zero, short = (
        draw_sample(corpus, RealisationConfig(portion=5, shots=shots)).train
        for shots in ("zero", "short")
    )
    assert short[:-6] == zero
    added = [item.plan for item in short[-6:]]
    assert [len(plan.facts) for plan in added] == [len(i.plan.facts) for i in corpus.few_shot]
    assert not any(plan.opens_with_comparison for plan in added)
    assert len(set(added) - {item.plan for item in zero}) == 6
