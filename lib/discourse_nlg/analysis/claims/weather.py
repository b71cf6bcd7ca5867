"""The first paper's question, asked of texts that people wrote. It has the papers' claims' rule."""

from discourse_nlg.analysis.claims.realisation import WITHOUT_RELATIONS, Claim, other_variant
from discourse_nlg.realisation.corpora.weather.corpus import WEATHER_TEST

WEATHER_CLAIM = Claim(
    "relations_help_on_weather",
    "Relations in the input help when people wrote the texts",
    "relation_errors",
    other_variant(WITHOUT_RELATIONS, lambda _: True),
    test_sets=(WEATHER_TEST,),
    section="weather.ipynb#do-relations-help",
)
