import numpy as np
import pytest
from scipy.spatial.distance import pdist

from discourse_nlg.analysis import label_figures, weather_figures
from discourse_nlg.experiments import corpus, labels, weather
from discourse_nlg.realisation import Item, parse_plan


def test_the_mean_cosine_is_that_of_all_pairs():
    vectors = np.random.default_rng(0).normal(0.3, size=(9, 4))
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert labels.mean_cosine(directions) == round(1 - pdist(vectors, "cosine").mean(), 4)


@pytest.mark.slow
@pytest.mark.published
def test_the_stored_cosines_are_those_of_the_checkpoint():
    computed, stored = labels.published_similarity(), label_figures()
    for start, cosines in stored.pop("cosines").items():
        assert np.array(computed["cosines"][start]) == pytest.approx(np.array(cosines), abs=0.011)
    losses = stored.pop("plain_loss")
    assert computed["plain_loss"] == pytest.approx(losses, abs=0.11)
    # The chapter says that the random rows raise the loss, and that starting from words does not.
    assert losses["checkpoint"] > losses["no labels"] + 1 > losses["words"]
    assert computed | stored == computed
    # The paper's model has 737,683,456 weights, and T5-large 737,668,096, in rows of 1,024.
    assert stored["labels"] - stored["on_spare_rows"] == (737_683_456 - 737_668_096) / 1024


def test_new_sentences_and_repeated_plans_are_found_by_line():
    def item(*values):
        facts = (f"[__fact_made_of [__arg1 entity0 ] [__arg2 {each} ] ]" for each in values)
        hint = "[__optional_type [__arg1 entity0 ] [__arg2 jug ] ]"
        return Item(parse_plan(f"[__content_plan {' '.join(facts)} {hint} ]"), "Text.")

    test = [item("tin"), item("clay", "gold"), item("clay", "tin"), item("tin")]
    assert corpus.novelty(test, [item("tin", "clay")]) == {
        "sentences": 6,
        "sentences_in_training": 5,
        "values": 3,
        "values_in_training": 2,
        "lines_with_a_new_sentence": [2],
    }
    assert corpus.repeated_plans({"a": test, "b": [item("tin")]}) == [["a 1", "a 4", "b 1"]]


@pytest.mark.published
def test_the_stored_counts_are_those_of_the_weather_corpus():
    assert weather.published_weather_figures() == weather_figures()
