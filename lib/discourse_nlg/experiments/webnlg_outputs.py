"""Our outputs on WebNLG beside the published ones: BLEU on all categories, and disambiguators."""

from collections.abc import Sequence
from statistics import fmean

from discourse_nlg.experiments.judging import PEOPLE
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.experiments.webnlg import Texts, our_runs, texts_by_system, texts_in
from discourse_nlg.realisation.corpora.cleaning import without_qualifiers
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus
from discourse_nlg.realisation.evaluation.overlap import OverlapSettings, overlap_scores


def overall_bleu(outputs: Sequence[Texts]) -> float:
    """Return the mean BLEU of several `outputs`, each on both test sets as one."""
    corpus = webnlg_corpus()
    items = [item for rows in corpus.tests.values() for item in rows]
    settings, scores = OverlapSettings(corpus.lowercase, corpus.tokenize), []
    for texts in outputs:
        joined = [text for name in corpus.tests for text in texts[name].values()]
        scores.append(overlap_scores(items, joined, items, settings)["bleu"])
    return round(fmean(scores), 2)


def copied_disambiguators(texts: Texts) -> int:
    """Return how many of the unseen `texts` copy a disambiguator, such as "(band)"."""
    pairs = zip(webnlg_corpus().tests["unseen"], texts["unseen"].values(), strict=True)
    return sum(without_qualifiers(text, item.plan) != text for item, text in pairs)


def run() -> None:
    """Score WebNLG's outputs on all categories at once, and count their copied disambiguators."""
    systems = texts_by_system()
    outputs = {name: [texts] for name, texts in systems.items() if name != PEOPLE}
    outputs["predicted plan"] = list(map(texts_in, our_runs()["predicted plan"].values()))
    figures = {
        "bleu": {name: overall_bleu(seeds) for name, seeds in outputs.items()},
        "entries": len(webnlg_corpus().tests["unseen"]),
        "disambiguators": {name: copied_disambiguators(texts) for name, texts in systems.items()},
    }
    store_figures("webnlg_outputs", figures)
