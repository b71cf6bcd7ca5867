"""The entailment checker against the usual method: RoBERTa-large on each fact, in transformers.

It needs the published data. Both run on one thread, and their time is the processor's, so other
work on the machine changes it little. Loading a model is left out of the ratio.
"""

import os
import time
from random import Random

from measuring import in_fresh_process, store_figures

from discourse_nlg.experiments.judging import case_of
from discourse_nlg.experiments.webnlg import our_runs, texts_in
from discourse_nlg.realisation.checking.entailment.checker import EntailmentChecker
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus
from discourse_nlg.realisation.items import Item
from discourse_nlg.study.grids.realisation import ALL_DATA
from discourse_nlg.study.store import Record

USUAL_MODEL, SAMPLE = "FacebookAI/roberta-large-mnli", 48


def usual_method(items: list[Item], texts: list[str]) -> Record:
    """A pass for each fact, and one for whether the facts imply the text."""
    from transformers import pipeline

    classify = pipeline("text-classification", USUAL_MODEL, device="cpu")
    classify({"text": "It is ready.", "text_pair": "It is ready."})
    started = time.process_time()
    for item, text in zip(items, texts, strict=True):
        facts = case_of(item, text).facts
        classify([{"text": text, "text_pair": fact} for fact in facts], batch_size=len(facts))
        classify({"text": " ".join(facts), "text_pair": text})
    return {"seconds": round(time.process_time() - started, 2)}


def our_checker(items: list[Item], texts: list[str]) -> Record:
    checker = EntailmentChecker(Context(items))
    checker.check(items[:1], ["It is ready."])
    started = time.process_time()
    checker.check(items, texts)
    ended = time.process_time()
    return {"seconds": round(ended - started, 2), "seconds_with_start": round(ended, 2)}


def main() -> None:
    os.environ |= {"OMP_NUM_THREADS": "1", "DISCOURSE_NLG_DEVICE": "cpu"}
    items = list(webnlg_corpus().tests["seen"])
    texts = list(texts_in(our_runs()[ALL_DATA][1])["seen"].values())
    some = Random(0).sample(range(len(items)), SAMPLE)
    sample = [items[n] for n in some], [texts[n] for n in some]
    figures = {
        "checker": EntailmentChecker(Context()).version,
        "texts": SAMPLE,
        "usual": in_fresh_process("RoBERTa-large on each fact", usual_method, *sample),
        "ours": in_fresh_process("The entailment checker", our_checker, *sample),
        "test_set": in_fresh_process("A whole test set", our_checker, items, texts)
        | {"texts": len(texts)},
    }
    store_figures("checker", figures)


if __name__ == "__main__":
    main()
