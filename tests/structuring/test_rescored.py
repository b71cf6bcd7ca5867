import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from discourse_nlg.structuring import new_model
from discourse_nlg.structuring.systems import rescored
from discourse_nlg.structuring.systems.saving import load_model, save_model
from discourse_nlg.structuring.systems.training import mean_loss, train

SYSTEM = "pairwise_rescored"


def true_place(first, second):
    gap = int(second) - int(first)
    if gap > 0:
        return rescored.NEXT if gap == 1 else rescored.LATER
    return rescored.PREVIOUS if gap == -1 else rescored.EARLIER


@pytest.mark.parametrize("size", [1, 2, 3, 200])
def test_training_pairs_have_their_true_places(size):
    drawn = rescored.drawn_pairs(list(map(str, range(size))), random.Random(0))
    assert len(drawn) == size // 2
    assert all(place == true_place(*pair) for pair, place in drawn)
    assert size < 200 or {place for _, place in drawn} == set(rescored.PLACES)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, (2, 3, 1)), ({"rescoring_weight": 0}, (1, 2, 3)), ({"rescored_orders": 1}, (1, 2, 3))],
)
def test_a_sure_reader_overrules_a_doubtful_search(tiny, monkeypatch, settings, expected):
    def places(pairs):
        true = torch.tensor([true_place(*pair) for pair in pairs])
        return (9.0 * torch.nn.functional.one_hot(true, 4)).log_softmax(dim=1)

    model = new_model(tiny(system=SYSTEM, beam=6, **settings))
    monkeypatch.setattr(model, "places", places)
    as_given = np.log(np.where(np.triu(np.ones((4, 4))), 0.55, 0.45))
    assert model.order(["2", "0", "1"], np.zeros((4, 4)), as_given) == expected
    assert model.order(["0"], np.zeros((2, 2)), np.zeros((2, 2))) == (1,)


@torch.no_grad()
def test_the_reader_takes_each_units_mean_where_the_tokenizer_puts_it(tiny):
    reader = new_model(tiny(system=SYSTEM)).reader
    reader.tokenizer.model_input_names = ["input_ids", "token_type_ids", "attention_mask"]
    pairs = [("jug bell", "drum"), ("horn lamp jug", "bell mask")]
    theirs = reader.tokenizer(pairs[:1], return_tensors="pt")
    (states,) = reader.network(**theirs).last_hidden_state
    first, second = (states[theirs["token_type_ids"][0] == unit].mean(dim=0) for unit in (0, 1))
    torch.testing.assert_close(reader(pairs)[0], torch.cat([first, second, first * second]))


def test_both_encoders_learn_at_their_own_rate_and_are_saved(tiny, toy_documents, tmp_path):
    config = tiny(system=SYSTEM, fine_tune=True, epochs=1, encoder_learning_rate=0.01)
    for rate in (0.0, 0.01):
        model = new_model(replace(config, encoder_learning_rate=rate))
        before = [weights.clone() for weights in model.reader.parameters()]
        train(model, toy_documents[:20], toy_documents[50:])
        assert all(map(torch.equal, before, model.reader.parameters())) == (rate == 0)
    save_model(model, tmp_path)
    assert mean_loss(load_model(tmp_path), toy_documents) == mean_loss(model, toy_documents)
