"""The entailment checker on our WebNLG outputs, and on those that Ribeiro et al. published."""

from random import Random

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.experiments.webnlg import published_texts
from discourse_nlg.realisation.checking.entailment.checker import EntailmentChecker
from discourse_nlg.realisation.checking.interface import FACT_METRICS, Context
from discourse_nlg.realisation.corpora.splits import WEBNLG
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus
from discourse_nlg.study.jobs.realisation import TASK
from discourse_nlg.study.store import Store

ENTRIES = 200  # Of each test set, and the same for every system.


def our_texts() -> dict[str, dict[int, str]]:
    """Return the outputs of our stored run on all the data, by test set and line."""
    runs = Store(STORED_RESULTS).runs(
        TASK,
        lambda key: (
            key.corpus == WEBNLG and (key.config["portion"], key.config["seed"]) == (100, 1)
        ),
    )
    (stored,) = runs
    return {name: {r["line"]: r["output"] for r in rows} for name, rows in stored.items.items()}


def run() -> None:
    """Run the entailment checker on a sample of our WebNLG outputs and the published ones."""
    checker, rows = EntailmentChecker(Context()), []
    systems = {"ours": our_texts(), **{m: published_texts(m) for m in ("t5-small", "t5-large")}}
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
