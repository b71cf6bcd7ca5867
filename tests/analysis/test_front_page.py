"""The front page and "What to use" state findings in words. New runs must not outdate them."""

from statistics import fmean

from discourse_nlg.analysis import (
    FINE_TUNED_CLAIMS,
    FOLLOW_UPS,
    WEATHER_CLAIM,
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
    relations, _, with_all_data, flat, *_ = realisation_findings(stored)
    longer, sentences = realisation_findings(stored, [FOLLOW_UPS[3], FOLLOW_UPS[5]])
    assert relations.verdict == flat.verdict == "holds" and with_all_data.verdict == "undecided"
    assert fmean(longer.differences) < fmean(flat.differences) / 4
    assert min(sentences.differences) > 0
    on_weather = findings_by_form(weather_results(Store(STORED_RESULTS), "cpu"), WEATHER_CLAIM)
    assert on_weather[0].verdict == "holds"


def test_part_two_says_what_the_pages_say():
    for runs in study_runs(Store(STORED_RESULTS), "cpu").values():
        assert structuring_findings(runs)[0].verdict == "did not transfer"
        assert structuring_findings(runs, FINE_TUNED_CLAIMS)[2].verdict == "holds"
