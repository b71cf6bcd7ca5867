"""The English test set of the WebNLG+ 2020 challenge, and people's ratings of its entrants."""

import json
from functools import cache
from typing import NamedTuple

from discourse_nlg.common.downloads import published_files
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.corpora.splits import DescribedCorpus
from discourse_nlg.realisation.description import TRIPLES
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.reading.webnlg import entries_in

WEBNLG_2020 = "webnlg2020"
#: By the challenge's name for a type of entry, its test set.
_TEST_SETS = {"type1": "seen", "type2": "new_entities", "type3": "unseen"}
_ENTRIES = (
    "factspotter/webnlg-human-judgement/datasets/webnlg2020/"
    "rdf-to-text-generation-test-data-with-refs-en.xml"
)
_TYPES = "webnlg-2020/evaluation/references/ref2types-en.json"
_RATINGS = "webnlg-2020/evaluation/human-evaluation/results/en/english_humeval_data_all_teams.json"


class Rating(NamedTuple):
    """A system's text for an entry, and the means of crowd workers' ratings, from 0 to 100."""

    system: str
    entry: int  # From 1.
    text: str
    correctness: float
    coverage: float
    relevance: float


@cache
def webnlg2020_items() -> tuple[Item, ...]:
    """Return all the test entries, in the order of the entrants' files."""
    return tuple(entries_in(published_files([_ENTRIES])))


@cache
def webnlg2020_corpus() -> DescribedCorpus:
    """Return the corpus, which has only test sets."""
    (path,) = published_files([_TYPES])
    types = json.loads(path.read_bytes())
    entries = list(enumerate(webnlg2020_items(), 1))
    tests = {
        name: tuple(item for number, item in entries if types[f"Id{number}"] == kind)
        for kind, name in _TEST_SETS.items()
    }
    return DescribedCorpus(
        WEBNLG_2020,
        train=(),
        validation=(),
        standard=tests["seen"],
        challenge=(),
        few_shot=(),
        ten_shot=(),
        lexicon=(),
        description=TRIPLES,
        test_sets=tests,
    )


@cache
def entrant_texts(system: str) -> list[str]:
    """Return the text that the entrant `system`, such as "bt5", wrote for each entry."""
    (path,) = published_files([f"webnlg-2020/submissions/rdf2text/en/{system}/primary.en"])
    return [line.strip() for line in read_lines(path)]


def ratings() -> list[Rating]:
    """Return the ratings of the entrants' texts, by entry. Those of the references are left out."""
    (path,) = published_files([_RATINGS])
    rated = []
    for row in json.loads(path.read_bytes()):
        system, entry = row["submission_id"], int(row["sample_id"])
        if system != "WebNLG-2020-reference":
            means = (row[name] for name in ("Correctness", "DataCoverage", "Relevance"))
            rated.append(Rating(system, entry, entrant_texts(system)[entry - 1], *means))
    return sorted(rated, key=lambda rating: (rating.entry, rating.system))
