"""What `realise` gains by choosing among the beam's texts, by metrics that play no part in it."""

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.choosing import checker_for, chosen_texts
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.evaluation.scoring import score_outputs
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.provenance import current_provenance
from discourse_nlg.study.store import Record, Store


def before_and_after(job: RealisationJob, store: Store) -> Record:
    """Return the totals of `job` on its test sets, as first written and after choosing.

    Its model is trained into `store`, unless it is there.
    """
    job.train(store)
    system, corpus = job.load(store), job.corpus
    items = [item for rows in job.sample.tests.values() for item in rows.values()]
    plans = [item.plan for item in items]
    first = system.write(plans)
    chosen = [each.text for each in chosen_texts(system, checker_for(system, plans), plans, first)]
    return {
        name: score_outputs(items, texts, corpus.lexicon, corpus.vocabulary).totals
        for name, texts in (("first", first), ("chosen", chosen))
    } | {"replaced": sum(a != b for a, b in zip(first, chosen, strict=True))}


def run() -> None:
    """Score two realisers' texts before and after the fact checker chooses among them."""
    store, figures = Store(STORED_RESULTS), {}
    for system in ("sentences", "finetuned"):
        config = realisation_config("cpu", system=system, portion=5, max_test_rows=200)
        job = RealisationJob("cpu", load_corpus("published"), config)
        figures[system] = before_and_after(job, store)
    store_figures("selection", {"systems": figures, "provenance": current_provenance()})
