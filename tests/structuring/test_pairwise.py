import json
import shutil
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
import torch

import discourse_nlg as dn
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.common.errors import UserError
from discourse_nlg.structuring import Document, best_order, new_model
from discourse_nlg.structuring.algorithms.pair_search import scored_orders
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.corpora.readers.plain import read_passages
from discourse_nlg.structuring.corpora.treebanks import from_folder
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.systems import pairwise as module
from discourse_nlg.structuring.systems.saving import load_model, save_model
from discourse_nlg.structuring.systems.training import linear_factor, train
from discourse_nlg.study import Store, StructuringJob
from discourse_nlg.study.grids import structuring_config
from discourse_nlg.study.store import read_run

SENTENCES = ["Dr. Lund found the jug in 1902.", "It was whole!", "Who had buried it?"]


def total(order, follows, precedes):
    steps = sum(follows[pair] for pair in pairwise([0, *order, 0]))
    return steps + sum(precedes[pair] for pair in combinations(order, 2))


@pytest.mark.parametrize("size", range(1, 8))
def test_the_search_finds_the_best_of_all_orders(size):
    for seed in range(5):
        scores = np.random.default_rng(seed).normal(size=(2, size + 1, size + 1))
        best = max(permutations(range(1, size + 1)), key=lambda order: total(order, *scores))
        # Seven units have 140 states of four units and a last one, and 5,040 orders.
        assert best_order(*scores, beam=140) == list(best)
        assert sorted(best_order(*scores, beam=1)) == sorted(best)


def test_a_beam_that_merges_nothing_can_hold_every_order_with_its_score():
    scores = np.random.default_rng(0).normal(size=(2, 6, 6))
    expected = {order: total(order, *scores) for order in permutations(range(1, 6))}
    assert scored_orders(*scores, beam=120, merge=False) == pytest.approx(expected)


def test_a_narrow_beam_follows_clear_scores_through_a_long_text():
    order = np.random.default_rng(0).permutation(120) + 1
    place = np.argsort([0, *order])
    precedes = np.where(place[:, None] < place, 0.0, -1.0)
    assert best_order(np.zeros_like(precedes), precedes, beam=2) == order.tolist()


@pytest.mark.parametrize("fine_tune", [False, True])
def test_it_learns_an_order_and_a_tree_and_is_saved_whole(tiny, toy_documents, tmp_path, fine_tune):
    rates = {"decay": "linear", "learning_rate": 0.01, "encoder_learning_rate": 0.003}
    model = new_model(tiny(system="pairwise", fine_tune=fine_tune, epochs=12, patience=12, **rates))
    train(model, toy_documents[:50], toy_documents[50:])
    answers = model.predict(toy_documents[50:])
    scores = metrics.average(map(metrics.score, toy_documents[50:], answers))
    assert scores["tau"] > 95 and scores["uas"] > 95
    save_model(model, tmp_path)
    assert load_model(tmp_path).predict(toy_documents[50:]) == answers


@torch.no_grad()
def test_the_scores_follow_their_units_and_do_not_depend_on_chunks(tiny, monkeypatch):
    model, units = new_model(tiny(system="pairwise", fine_tune=True)), ["jug", "jug bell", "drum"]
    scores = torch.stack(model.pair_scores([units]))[:, 0]
    monkeypatch.setattr(module, "_FLOATS_AT_ONCE", 1)
    back = [0, 3, 2, 1]
    reversed_scores = torch.stack(model.pair_scores([units[::-1]]))[:, 0]
    torch.testing.assert_close(reversed_scores[:, back][:, :, back], scores, atol=1e-4, rtol=1e-4)
    precedes = scores[2].exp()
    torch.testing.assert_close(precedes + precedes.T, torch.ones(4, 4))


def test_shared_words_are_scikit_learns_cosine():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.metrics.pairwise import cosine_similarity

    texts = ["the jug, the Jug", "the old bell", "an old jug fell", "..."]
    shared = module.SharedWords()
    shared.count(texts)
    present = CountVectorizer(binary=True).fit_transform(texts).toarray()
    expected = cosine_similarity(present * np.log(5 / (1 + present.sum(axis=0))))
    np.testing.assert_allclose(shared(texts), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("settings", "reads_trees"),
    [
        ({"system": "pairwise"}, True),
        ({"system": "pairwise", "tree_weight": 0}, False),
        ({"system": "depstructurer"}, True),
        ({"system": "chains"}, False),
    ],
)
def test_a_control_learns_nothing_from_the_true_trees(tiny, toy_documents, settings, reads_trees):
    model, true = new_model(tiny(**settings)), toy_documents[0]
    star = Document("star", true.edus, (0, *[1] * (len(true) - 1)))
    assert (model.loss([true]) != model.loss([star])) == reads_trees


def test_the_linear_decay_is_that_of_transformers():
    from transformers.optimization import _get_linear_schedule_with_warmup_lr_lambda as theirs

    for step in range(1, 21):
        assert linear_factor(step, 5, 20) == theirs(step, num_warmup_steps=5, num_training_steps=21)


def test_a_paragraph_is_split_into_sentences(tiny, cli, tmp_path):
    save_model(new_model(tiny(system="pairwise")), tmp_path)
    (tmp_path / "line.txt").write_text(" ".join(SENTENCES))
    (tmp_path / "wrapped.txt").write_text(" ".join(SENTENCES).replace("the ", "the\r\n"))
    assert dn.structure(tmp_path, tmp_path / "line.txt")[0]["units"] == SENTENCES
    assert len(dn.structure(tmp_path, tmp_path / "wrapped.txt")[0]["units"]) == 2
    printed = cli("structure", tmp_path, tmp_path / "wrapped.txt", "--sentences", "--json").stdout
    assert sorted(json.loads(printed)["order"]) == [1, 2, 3]


def test_a_long_text_is_cut_into_even_passages_and_a_title_stands_alone(tmp_path):
    (tmp_path / "text.txt").write_text("A title\n\n" + " ".join(SENTENCES * 3))
    passages = read_passages(tmp_path / "text.txt", "text", longest=4)
    assert [len(passage) for passage in passages] == [3, 3, 4]
    assert [unit for passage in passages for unit in passage.edus] == ["A title", *SENTENCES * 3]


@pytest.mark.parametrize(
    "names", [["train/a", "dev/a", "test/a"], ["train", "dev", "test"], ["a", "b", "c"]]
)
def test_a_folder_of_plain_texts_is_split_like_a_treebank(tmp_path, names):
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(" ".join([*SENTENCES, f"So ends {name}."]))
    texts = from_folder(tmp_path, "hirao")
    assert not texts.has_trees
    found = [texts.sets[name][0].id for name in ("train", "dev_short", "test_short")]
    assert (sorted(found) if "a" in names else found) == [f"{name}#1" for name in names]


def test_plain_texts_teach_an_order_and_no_tree(tiny, tmp_path):
    (tmp_path / "texts").mkdir()
    for number in range(5):
        (tmp_path / "texts" / f"{number}.txt").write_text(" ".join(SENTENCES))
    store, own = Store(tmp_path / "results"), {"treebank": str(tmp_path / "texts")}
    run = StructuringJob("cpu", tiny(system="pairwise", **own)).run(store)
    assert run.scores["test_short"]["uas"] is None and run.curve[0]["tree_weight"] == 0
    assert not run.items["test_short"][0].get("heads")
    with pytest.raises(UserError, match="holds plain texts, and depstructurer needs trees"):
        StructuringJob("cpu", tiny(**own)).run(store)


def test_a_run_on_neurips_that_recorded_a_tree_weight_is_read_with_the_one_it_used(tmp_path):
    file = min(STORED_RESULTS.glob("runs/structuring/neurips-pairwise-100-*/run.json"))
    old, record = shutil.copytree(file.parent, tmp_path / "old"), json.loads(file.read_bytes())
    record["key"]["config"]["tree_weight"] = 1.0
    (old / "run.json").write_text(json.dumps(record))
    used = StructuringConfig(**read_run(old).key.config)
    assert used.tree_weight == 0
    assert used == structuring_config("cpu", system="pairwise", treebank="neurips")
