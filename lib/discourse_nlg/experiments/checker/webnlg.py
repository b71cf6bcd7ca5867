"""The entailment checker on our WebNLG outputs, and on those that Ribeiro et al. published."""

from random import Random

from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.experiments.webnlg import our_runs, published_texts, texts_in
from discourse_nlg.realisation.checking.entailment.checker import EntailmentChecker
from discourse_nlg.realisation.checking.interface import FACT_METRICS, Context
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus
from discourse_nlg.study.grids.realisation import ALL_DATA

ENTRIES = 200  # Of each test set, and the same for every system.


def run() -> None:
    """Run the entailment checker on a sample of our WebNLG outputs and the published ones."""
    checker, rows = EntailmentChecker(Context()), []
    systems = {"ours": texts_in(our_runs()[ALL_DATA][1])}
    systems |= {model: published_texts(model) for model in ("t5-small", "t5-large")}
    for name, items in webnlg_corpus().tests.items():
        lines = sorted(Random(name).sample(range(1, len(items) + 1), ENTRIES))
        for system, texts in systems.items():
            found = checker.check([items[n - 1] for n in lines], [texts[name][n] for n in lines])
            for line, scores in zip(lines, map(checker.scores, found), strict=True):
                counts = {
                    metric: round(scores[metric], 2) for metric in ("faulty_items", *FACT_METRICS)
                }
                rows.append({"system": system, "test": name, "line": line, **counts})
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    store_figures("checker/webnlg", {"checker": checker.version, "scores": columns}, indent=None)
