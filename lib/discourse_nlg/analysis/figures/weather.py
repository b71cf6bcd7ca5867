"""Counts that describe the weather corpus. Run as a module, it stores them."""

import json
from collections import Counter

from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.evaluation.scoring import cued_relations
from discourse_nlg.realisation.weather.corpus import (
    SOURCE,
    WEATHER_DESCRIPTION,
    WEATHER_TEST,
    weather_corpus,
    weather_rows,
)
from discourse_nlg.study.store import Record

STORED = STORED_RESULTS / "weather_corpus.json"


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


def weather_figures() -> Record:
    """Return the stored counts of the weather corpus, which need no download."""
    return json.loads(STORED.read_text())


if __name__ == "__main__":
    write_files({STORED: json.dumps(published_weather_figures()) + "\n"})
