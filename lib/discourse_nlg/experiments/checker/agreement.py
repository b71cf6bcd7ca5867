"""How well the entailment checker agrees with the people who rated WebNLG 2020's entrants."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from sacrebleu import BLEU, CHRF

from discourse_nlg.common.settings import convert
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.checking.entailment.checker import EntailmentChecker
from discourse_nlg.realisation.checking.interface import FAITHFULNESS, Context
from discourse_nlg.realisation.corpora.webnlg2020 import Rating, ratings, webnlg2020_items
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.words import words_of
from discourse_nlg.study.store import Record

CRITERIA = ["correctness", "coverage", "relevance"]
#: A bad text has correctness or coverage under the first. A good one has both at the second.
BAD, GOOD = 60, 90
_RESAMPLES = 1000


def rated_texts(split: str) -> list[Rating]:
    """Return the ratings of "development", which has every third input, or of "test"."""
    rated = ratings()
    development = set(sorted({rating.entry for rating in rated})[::3])
    return [each for each in rated if (each.entry in development) == (split == "development")]


def correlations(frame: pd.DataFrame, metric: str) -> list[float]:
    """Return Pearson's r between the column `metric` of `frame` and each of the `CRITERIA`."""
    return [round(frame[metric].corr(frame[criterion]), 4) for criterion in CRITERIA]


def flag_counts(frame: pd.DataFrame) -> Record:
    """Return how many texts in `frame` are bad and good, and how many of each are flagged."""
    worst = frame[["correctness", "coverage"]].min(axis="columns")
    groups = {"bad": frame["flagged"][worst < BAD], "good": frame["flagged"][worst >= GOOD]}
    return {name: {"texts": len(g), "flagged": int(g.sum())} for name, g in groups.items()}


def intervals(frame: pd.DataFrame) -> list[list[float]]:
    """Return a 95% interval for each of the checker's correlations, by resampling whole inputs."""
    rows = list(frame.groupby("entry").indices.values())
    draws = np.random.default_rng(0).integers(len(rows), size=(_RESAMPLES, len(rows)))
    samples = (frame.iloc[np.concatenate([rows[n] for n in draw])] for draw in draws)
    found = [correlations(sample, FAITHFULNESS) for sample in samples]
    return np.percentile(found, [2.5, 97.5], axis=0).T.round(4).tolist()


def other_metrics(items: Sequence[Item], texts: Sequence[str]) -> dict[str, list[float]]:
    """Return, for each of `texts`, two metrics that need references and one that needs no model."""
    pairs = list(zip(items, texts, strict=True))
    scores = {
        name: [metric.sentence_score(text, item.texts).score for item, text in pairs]
        for name, metric in (("bleu", BLEU(effective_order=True)), ("chrf++", CHRF(word_order=2)))
    }
    wanted = [set(words_of(" ".join(fact.value for fact in item.plan.facts))) for item in items]
    shares = [len(w & set(words_of(text))) / len(w) for w, text in zip(wanted, texts, strict=True)]
    return scores | {"value_words": shares}


def run(split: str) -> None:
    """Given development or test, compare the entailment checker with people's ratings."""
    rated = rated_texts(convert("split", split, Literal["development", "test"]))
    items, texts = [webnlg2020_items()[r.entry - 1] for r in rated], [r.text for r in rated]
    checker = EntailmentChecker(Context(items))
    scores = [checker.scores(checked) for checked in checker.check(items, texts)]
    metrics = {FAITHFULNESS: [row[FAITHFULNESS] for row in scores], **other_metrics(items, texts)}
    frame = pd.DataFrame(rated).assign(**metrics, flagged=[row["faulty_items"] for row in scores])
    means = frame.groupby("system")[[*CRITERIA, *metrics, "flagged"]].mean()
    figures = {
        "checker": checker.version,
        "texts": len(frame),
        "inputs": frame["entry"].nunique(),
        "over_texts": {metric: correlations(frame, metric) for metric in metrics},
        "over_systems": {metric: correlations(means, metric) for metric in metrics},
        "intervals": intervals(frame),
        "flags": flag_counts(frame),
        "systems": means[["correctness", FAITHFULNESS, "flagged"]].round(3).to_dict("index"),
        # Our own scores, without the texts or their ratings.
        "scores": frame[["system", "entry", FAITHFULNESS, "flagged"]].round(2).to_dict("list"),
    }
    store_figures(f"checker/{split}", figures, indent=None)
