"""Counts that describe the weather corpus."""

from collections import Counter

from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.corpora.weather.corpus import (
    SOURCE,
    WEATHER_DESCRIPTION,
    WEATHER_TEST,
    weather_corpus,
    weather_rows,
)
from discourse_nlg.realisation.evaluation.scoring import cued_relations
from discourse_nlg.study.store import Record


def published_weather_figures() -> Record:
    """Compute the splits' sizes, and the test lines whose plan or reference has each relation."""
    corpus = weather_corpus()
    lines = dict(enumerate(corpus.tests[WEATHER_TEST], 1))
    found = {
        "planned": {line: item.plan.relation_names for line, item in lines.items()},
        "cued": {
            line: cued_relations(i.text or "", WEATHER_DESCRIPTION) for line, i in lines.items()
        },
    }
    return {
        "rows": {"train": len(corpus.train), "validation": len(corpus.validation)}
        | {"test": len(lines)},
        "fillings": {
            role: dict(Counter(row.filling for row in weather_rows(name)))
            for role, name in (("source", SOURCE), ("test", WEATHER_TEST))
        },
        **{
            kind: {
                name: [n for n in lines if name in has[n]] for name in WEATHER_DESCRIPTION.relations
            }
            for kind, has in found.items()
        },
    }


def run() -> None:
    """Count the weather corpus's rows, relations and cues."""
    store_figures("weather_corpus", published_weather_figures(), indent=None)
