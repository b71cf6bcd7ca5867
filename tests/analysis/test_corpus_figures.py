import numpy as np
import pytest
from scipy.spatial.distance import pdist

from discourse_nlg.experiments import labels, weather


def test_the_mean_cosine_is_that_of_all_pairs():
    vectors = np.random.default_rng(0).normal(0.3, size=(9, 4))
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert labels.mean_cosine(directions) == round(1 - pdist(vectors, "cosine").mean(), 4)


@pytest.mark.slow
@pytest.mark.published
def test_the_stored_cosines_are_those_of_the_checkpoint():
    computed, stored = labels.published_similarity(), labels.label_figures()
    for start, cosines in stored.pop("cosines").items():
        assert np.array(computed["cosines"][start]) == pytest.approx(np.array(cosines), abs=0.011)
    assert computed | stored == computed
    # The paper's model has 737,683,456 weights, and T5-large 737,668,096, in rows of 1,024.
    assert stored["labels"] - stored["on_spare_rows"] == (737_683_456 - 737_668_096) / 1024


@pytest.mark.published
def test_the_stored_counts_are_those_of_the_weather_corpus():
    assert weather.published_weather_figures() == weather.weather_figures()
