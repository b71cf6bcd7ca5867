"""Our outputs on WebNLG beside the published ones: BLEU on all categories, and their faults.

The judge of faults is not the checker that repaired our texts.
"""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

from discourse_nlg.common.progress import progress
from discourse_nlg.experiments.describing.webnlg import JUDGE, PEOPLE, is_faulty
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.experiments.webnlg import our_runs, published_texts, texts_in
from discourse_nlg.realisation.corpora.cleaning import without_qualifiers
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus
from discourse_nlg.realisation.evaluation.overlap import OverlapSettings, overlap_scores
from discourse_nlg.study.grids.realisation import ALL_OF_WEBNLG
from discourse_nlg.study.store import Record

#: By test set and line.
Texts = dict[str, dict[int, str]]

_is_faulty = cache(is_faulty)  # Repair leaves most texts as they were.


def overall_bleu(outputs: Sequence[Texts]) -> float:
    """Return the mean BLEU of several `outputs`, each on both test sets as one."""
    corpus = webnlg_corpus()
    items = [item for rows in corpus.tests.values() for item in rows]
    settings, scores = OverlapSettings(corpus.lowercase, corpus.tokenize), []
    for texts in outputs:
        joined = [text for name in corpus.tests for text in texts[name].values()]
        scores.append(overlap_scores(items, joined, items, settings)["bleu"])
    return round(fmean(scores), 2)


def faults(texts: Texts) -> Record:
    """Return how many of the unseen `texts` the judge flags, and how many copy a disambiguator."""
    pairs = list(zip(webnlg_corpus().tests["unseen"], texts["unseen"].values(), strict=True))
    return {
        "faulty": sum(_is_faulty(*pair) for pair in progress(pairs, "Judging")),
        "disambiguators": sum(without_qualifiers(text, item.plan) != text for item, text in pairs),
    }


def run() -> None:
    """Score WebNLG's outputs on all categories at once, and judge those on the unseen ones."""
    runs, unseen = our_runs(), webnlg_corpus().tests["unseen"]
    published = {model: published_texts(model) for model in ("t5-small", "t5-large")}
    ours = {name: list(map(texts_in, runs[name].values())) for name in runs}
    bleu = {name: overall_bleu(ours[name]) for name in ("predicted plan", *ALL_OF_WEBNLG)}
    bleu |= {model: overall_bleu([texts]) for model, texts in published.items()}
    judged = {name: ours[name][0] for name in ALL_OF_WEBNLG} | published
    judged[PEOPLE] = {"unseen": {line: item.text or "" for line, item in enumerate(unseen, 1)}}
    found = {name: faults(texts) for name, texts in judged.items()}
    about = {"judge": JUDGE, "entries": len(unseen)}
    store_figures("webnlg_outputs", about | {"bleu": bleu, "faults": found})
