"""The faults of our outputs on WebNLG's unseen categories, beside those of the published T5-large.

The judge is not the checker that repaired our texts, and was trained on MNLI alone. Our aim is that
it flags at most half as many of the repaired t5-base's texts as of T5-large's.
"""

from collections.abc import Mapping, Sequence

import pandas as pd

from discourse_nlg.common.locations import STORED_RESULTS, stored_figures
from discourse_nlg.experiments.checker.agreement import BAD, GOOD, flag_counts, rated_texts
from discourse_nlg.experiments.judging import PEOPLE, Case, are_faulty, plain_case
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.experiments.webnlg import Texts, texts_by_system
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus
from discourse_nlg.realisation.corpora.webnlg2020 import webnlg2020_items
from discourse_nlg.study.grids.realisation import ALL_DATA, REPAIRED, T5_BASE, T5_BASE_REPAIRED
from discourse_nlg.study.identity import digest
from discourse_nlg.study.store import Record

NAME, JUDGE = "webnlg_faults", "FacebookAI/roberta-large-mnli"
SYSTEMS = ("t5-large", PEOPLE, ALL_DATA, REPAIRED, T5_BASE, T5_BASE_REPAIRED)


def unseen_cases(texts: Texts) -> list[Case]:
    """Return what the judge reads of a system's `texts`."""
    return list(map(plain_case, webnlg_corpus().tests["unseen"], texts["unseen"].values()))


def known_verdicts(cases: Mapping[str, Sequence[Case]], stored: Record) -> dict[Case, bool]:
    """Return the `stored` verdicts of the systems whose `cases` have not changed since."""
    return {
        case: line in stored[name]["flagged"]
        for name, own in cases.items()
        if name in stored and stored[name]["digest"] == digest(own)
        for line, case in enumerate(own, 1)
    }


def agreement() -> Record:
    """Return how many of the texts that people rated bad, and good, the judge flags."""
    rated = [
        rating
        for rating in rated_texts("development")
        if not BAD <= min(rating.correctness, rating.coverage) < GOOD
    ]
    cases = [plain_case(webnlg2020_items()[rating.entry - 1], rating.text) for rating in rated]
    return flag_counts(pd.DataFrame(rated).assign(flagged=are_faulty(JUDGE, cases)))


def run() -> None:
    """Judge the texts for WebNLG's unseen categories that are new since the last time."""
    figures = stored_figures(NAME) if (STORED_RESULTS / f"{NAME}.json").exists() else {}
    if figures.get("judge") != JUDGE:
        figures = {"judge": JUDGE, "agreement": agreement(), "systems": {}}
    texts = texts_by_system()
    cases = {name: unseen_cases(texts[name]) for name in SYSTEMS if name in texts}
    verdicts = known_verdicts(cases, figures["systems"])
    for name, own in cases.items():
        new = [case for case in own if case not in verdicts]
        verdicts |= dict(zip(new, are_faulty(JUDGE, new), strict=True))
        flagged = [line for line, case in enumerate(own, 1) if verdicts[case]]
        figures["systems"][name] = {"digest": digest(own), "flagged": flagged}
        store_figures(NAME, figures, indent=None)
