"""The front page and "What to use" state findings in words. New runs must not outdate them."""

from statistics import fmean

from discourse_nlg.analysis import (
    FINE_TUNED_CLAIMS,
    FOLLOW_UPS,
    WEATHER_CLAIM,
    by_name,
    findings_by_form,
    realisation_findings,
    realisation_results,
    structuring_findings,
    weather_results,
)
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.study import Store, study_runs


def test_part_one_says_what_the_pages_say():
    stored = realisation_results(Store(STORED_RESULTS), "cpu")
    found = by_name(realisation_findings(stored) + realisation_findings(stored, FOLLOW_UPS))
    flat, longer = found["flat_beats_trees"], found["flat_beats_longer_trees"]
    assert found["relations_help"].verdict == flat.verdict == "holds"
    assert found["level_with_all_data"].verdict == "undecided"
    assert fmean(longer.differences) < fmean(flat.differences) / 4
    assert min(found["sentences_beat_whole_texts"].differences) > 0
    on_weather = findings_by_form(weather_results(Store(STORED_RESULTS), "cpu"), WEATHER_CLAIM)
    assert by_name(on_weather)["flat"].verdict == "holds"


def test_part_two_says_what_the_pages_say():
    for runs in study_runs(Store(STORED_RESULTS), "cpu").values():
        found = by_name(structuring_findings(runs) + structuring_findings(runs, FINE_TUNED_CLAIMS))
        assert found["tree_beats_pointer"].verdict == "did not transfer"
        assert found["minilm_pairwise_beats_pointer"].verdict == "holds"
