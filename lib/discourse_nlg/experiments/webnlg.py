"""Counts that describe WebNLG, and our scores of the outputs that Ribeiro et al. published."""

from discourse_nlg.common.downloads import published_files
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.experiments.judging import PEOPLE
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.corpora.webnlg import webnlg_corpus, webnlg_items
from discourse_nlg.study.grids.realisation import ALL_OF_WEBNLG
from discourse_nlg.study.jobs.realisation import webnlg_runs
from discourse_nlg.study.outside import texts_run
from discourse_nlg.study.store import Record, Run, Store

PUBLISHED = ("t5-small", "t5-large")
#: By test set and line.
Texts = dict[str, dict[int, str]]


def published_texts(model: str) -> Texts:
    """Return, by test set and line, the published outputs of `model`, such as "t5-small"."""
    (path,) = published_files([f"graph2text/generated_outputs/webnlg-all-{model}.txt"])
    lines = iter(read_lines(path))
    return {
        name: {line: next(lines) for line in range(1, len(rows) + 1)}
        for name, rows in webnlg_corpus().tests.items()
    }


def our_runs() -> dict[str, dict[int, Run]]:
    """Return the book's realisers on WebNLG, by control and seed."""
    return webnlg_runs(Store(STORED_RESULTS), "cpu")


def texts_in(stored: Run) -> Texts:
    """Return the outputs of a `stored` run, by test set and line."""
    return {name: {r["line"]: r["output"] for r in rows} for name, rows in stored.items.items()}


def texts_by_system() -> dict[str, Texts]:
    """Return people's first references, the published outputs, and ours from all the data."""
    tests, runs = webnlg_corpus().tests, our_runs()
    people = {
        name: {line: item.text or "" for line, item in enumerate(items, 1)}
        for name, items in tests.items()
    }
    published = {model: published_texts(model) for model in PUBLISHED}
    ours = {name: texts_in(run) for name in ALL_OF_WEBNLG for run in runs[name].values()}
    return {PEOPLE: people} | published | ours


def published_scores(model: str) -> dict[str, Record]:
    """Return, by test set, the totals of the published outputs of `model`."""
    return texts_run(model, 1, webnlg_corpus(), published_texts(model)).scores


def run() -> None:
    """Count WebNLG's entries and plans, and score the published t5-small and T5-large outputs."""
    trained = {item.plan for item in webnlg_items("train")}
    figures = {
        "training_texts": sum(len(item.texts) for item in webnlg_items("train")),
        "training_plans": len(webnlg_corpus().train),
        "test_entries": {name: len(rows) for name, rows in webnlg_corpus().tests.items()},
        "test_entries_in_training": sum(item.plan in trained for item in webnlg_items("test")),
        "outputs": {model: published_scores(model) for model in PUBLISHED},
    }
    store_figures("webnlg", figures)
