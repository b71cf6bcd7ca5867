import random

import pytest
import torch

from discourse_nlg.structuring.documents import Document, depths
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.systems.baselines import new_baseline
from discourse_nlg.structuring.systems.models import new_model
from discourse_nlg.structuring.systems.registry import REGISTRY, SYSTEMS

SETS = [
    ["first jug", "second bell", "third", "fourth drum mask", "fifth bowl", "sixth horn"],
    ["lamp"],
    ["jug", "bell", "unknown", "words", "tie"],
    ["jug", "jug", "bell"],
]
REAL_SYSTEMS = [name for name in SYSTEMS if name != "gold_tree"]

TRAINED_SYSTEMS = [name for name, spec in REGISTRY.items() if spec.trained]


def build(config):
    return (new_model if config.system in TRAINED_SYSTEMS else new_baseline)(config)


def in_words(units, answer):
    names = ["ROOT", *units]
    heads = answer.heads and [names[answer.heads[unit - 1]] for unit in answer.order]
    return [names[unit] for unit in answer.order], heads


@pytest.mark.parametrize(
    "changes", [*({"system": name} for name in REAL_SYSTEMS), {"roots": 5}, {"fine_tune": True}]
)
def test_no_result_depends_on_the_order_in_which_units_arrive(tiny, changes):
    system = build(tiny(**changes))
    answers = system.structure(SETS)
    for units, answer in zip(SETS, answers, strict=True):
        assert sorted(answer.order) == list(range(1, len(units) + 1))
        assert answer.heads is None or depths(answer.heads).count(0) == 1
    rng = random.Random(0)
    for _ in range(3):
        mixed = [rng.sample(units, len(units)) for units in SETS]
        found = map(in_words, mixed, system.structure(mixed))
        assert list(found) == list(map(in_words, SETS, answers))


@pytest.mark.parametrize("name", REAL_SYSTEMS)
def test_where_every_score_ties_the_true_order_does_not_win(tiny, name):
    # The tiny vocabulary has none of these words, so all units look alike.
    documents = [
        Document(str(i), tuple(f"w{i}x{unit}" for unit in range(5)), (0, 1, 2, 3, 4))
        for i in range(30)
    ]
    answers = build(tiny(system=name)).predict(documents)
    assert abs(metrics.average(map(metrics.score, documents, answers))["tau"]) < 25


@pytest.mark.parametrize("name", TRAINED_SYSTEMS)
def test_a_documents_loss_is_the_same_alone_and_in_a_padded_batch(tiny, toy_documents, name):
    model = new_model(tiny(system=name))
    batch = [*toy_documents[:5], Document("one", ("jug",), (0,))]
    torch.testing.assert_close(model.loss(batch), sum(model.loss([one]) for one in batch))


def test_uti_joins_each_unit_to_the_one_most_like_it(tiny):
    system = new_baseline(tiny(system="uti"))
    vectors = system.embedder(SETS[0])
    cosines = torch.cosine_similarity(vectors[:, None], vectors[None], dim=-1).fill_diagonal_(-1)
    (answer,) = system.structure(SETS[:1])
    for unit, nearest in enumerate(cosines.argmax(dim=1).tolist()):
        assert answer.heads[unit] == nearest + 1 or answer.heads[nearest] == unit + 1
