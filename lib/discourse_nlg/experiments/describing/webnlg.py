"""`describe` on WebNLG 2020's unseen categories, with repair and without, beside the entrants.

Faults are counted on a sample, by another model than the one that chose our sentences. A text is
faulty if that model finds any fact not stated, or finds that the facts do not imply the text.
"""

from collections.abc import Sequence
from itertools import compress
from random import Random

from discourse_nlg.common.downloads import published_names
from discourse_nlg.common.locations import STORED_RESULTS, stored_figures
from discourse_nlg.experiments.judging import PEOPLE, are_faulty, case_of
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.corpora.webnlg2020 import entrant_texts, webnlg2020_corpus
from discourse_nlg.realisation.describing.describer import Describer
from discourse_nlg.realisation.describing.writers import (
    DEFAULT_MODEL,
    CheckpointWriter,
    load_writer,
)
from discourse_nlg.realisation.evaluation.overlap import OverlapSettings, overlap_scores
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.records import Record, topics_of

NAME, JUDGE, SAMPLE = "describing/webnlg", "cross-encoder/nli-MiniLM2-L6-H768", 100
REPAIRED, UNREPAIRED = "describe", "Flan-T5 alone"


def texts_of(system: str, items: Sequence[Item]) -> list[str]:
    """Return the texts of one of our two systems, of people, or of an entrant, for `items`."""
    if system == PEOPLE:
        return [item.text or "" for item in items]
    if system == REPAIRED:
        records = (Record("", topics_of(item.plan.facts)) for item in items)
        described = Describer(load_writer).describe(records)
        return [" ".join(each.text for each in sentences) for _, sentences in described]
    if system == UNREPAIRED:
        found = CheckpointWriter(DEFAULT_MODEL).candidates([item.plan.facts for item in items], 1)
        return [first for first, *_ in found]
    return [entrant_texts(system)[(item.entry or 0) - 1] for item in items]


def run(*systems: str) -> None:
    """Score `describe` and the entrants on WebNLG 2020. It does those named, or those missing."""
    items = webnlg2020_corpus().tests["unseen"]
    sample = sorted(Random(0).sample(range(len(items)), SAMPLE))
    entrants = [name.split("/")[-2] for name in published_names("webnlg-2020/submissions/")]
    done = stored_figures(NAME)["systems"] if (STORED_RESULTS / f"{NAME}.json").exists() else {}
    missing = [each for each in (*entrants, UNREPAIRED, REPAIRED, PEOPLE) if each not in done]
    for system in systems or missing:
        texts = texts_of(system, items)
        bleu = overlap_scores(items, texts, items, OverlapSettings())
        verdicts = are_faulty(JUDGE, [case_of(items[n], texts[n]) for n in sample])
        done[system] = {
            "bleu": None if system == PEOPLE else bleu["bleu"],
            "faulty": [n + 1 for n in compress(sample, verdicts)],
            "texts": texts if system in (REPAIRED, UNREPAIRED) else None,
        }
        about = {"entries": len(items), "sample": SAMPLE, "judge": JUDGE}
        store_figures(NAME, about | {"bleu_signature": bleu["bleu_signature"], "systems": done})
