"""T5-large through the paper profile's own code, on just enough rows to time it. Needs 20 GB."""

import tempfile

from measuring import in_fresh_process, stopwatch, store_figures

from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.jobs.realisation import RealisationJob
from discourse_nlg.study.store import Record, Store

SLICE = {"max_facts": 4, "max_train_rows": 8, "max_validation_rows": 2, "max_test_rows": 1}


def short_run() -> Record:
    config = realisation_config("paper", variant="rststruct", shots="zero", epochs=3, **SLICE)
    job = RealisationJob("paper", load_corpus("auto"), config)
    with tempfile.TemporaryDirectory() as folder, stopwatch() as figures:
        run = job.run(Store(folder))
    return figures | {
        "model": config.model,
        "corpus": run.key.corpus,
        "rows": len(job.sample.train),
        "steps": sum(len(epoch["batch_losses"]) for epoch in run.curve),
        "validation_losses": [round(epoch["validation_loss"], 3) for epoch in run.curve],
        "texts_decoded": sum(map(len, run.items.values())),
        "timings": {stage: round(seconds) for stage, seconds in run.timings.items()},
    }


if __name__ == "__main__":
    store_figures("paper_size", in_fresh_process("T5-large", short_run))
