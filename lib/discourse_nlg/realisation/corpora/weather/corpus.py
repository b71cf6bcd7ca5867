"""The weather corpus's splits, and how it words its relations."""

import random
from functools import cache

from discourse_nlg.common.downloads import published_files
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.corpora.splits import WEATHER, DescribedCorpus
from discourse_nlg.realisation.corpora.weather.rows import WeatherRow, read_weather_row
from discourse_nlg.realisation.description import Description, RelationWording

#: The publishers' validation set, which is our source of training rows; their test set; and the
#: part of that in which relations are common, on which we score.
SOURCE, WHOLE_TEST, WEATHER_TEST = "val", "test", "disc_test"
WEATHER_FILES = {
    name: f"treenlg/data/weather/{name}.tsv" for name in (SOURCE, WHOLE_TEST, WEATHER_TEST)
}
VALIDATION_ROWS = 300

#: The cues were chosen on `SOURCE`. The relation `join` has none, and stays in the FACT variants,
#: as Methodius's `joint` does.
WEATHER_DESCRIPTION = Description(
    {
        "contrast": RelationWording("however", ("but", "however", "although", "though")),
        "justify": RelationWording("because", ("because", "since", "so")),
    }
)


@cache
def weather_rows(name: str) -> tuple[WeatherRow, ...]:
    """Return the rows of the published file with this `name`, one of `WEATHER_FILES`."""
    return tuple(map(read_weather_row, read_lines(published_files([WEATHER_FILES[name]])[0])))


@cache
def weather_corpus() -> DescribedCorpus:
    """Return the corpus. It trains and validates on no plan of the test set, and no unsure text."""
    tested = {row.item.plan for row in weather_rows(WHOLE_TEST)}
    certain = (row.item for row in weather_rows(SOURCE) if row.filling == "certain")
    usable = [item for item in certain if item.plan not in tested]
    random.Random(WEATHER).shuffle(usable)
    test = tuple(row.item for row in weather_rows(WEATHER_TEST))
    return DescribedCorpus(
        WEATHER,
        train=tuple(usable[VALIDATION_ROWS:]),
        validation=tuple(usable[:VALIDATION_ROWS]),
        standard=test,
        challenge=(),
        few_shot=(),
        ten_shot=(),
        lexicon=(),
        description=WEATHER_DESCRIPTION,
        test_sets={WEATHER_TEST: test},
    )
