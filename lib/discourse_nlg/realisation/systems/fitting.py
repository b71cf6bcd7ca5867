"""Fitting a system to a sample and testing it, as both `train` and a study do."""

from pathlib import Path
from typing import TYPE_CHECKING

from discourse_nlg.common.curves import Curve
from discourse_nlg.realisation.choosing import checker_for, chosen_texts
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.folders import notice_leaks
from discourse_nlg.realisation.corpora.sampling import Sample, rows_to_learn
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.plans import Plan, labels_of
from discourse_nlg.realisation.systems.interface import System
from discourse_nlg.realisation.systems.registry import REGISTRY

if TYPE_CHECKING:
    from discourse_nlg.common.resuming.checkpoints import Checkpoint


def fit_and_save(
    corpus: Corpus,
    config: RealisationConfig,
    sample: Sample,
    folder: Path,
    checkpoint: "Checkpoint",
) -> Curve:
    """Fit the system of `config` to a `sample` of `corpus`, and return its learning curve.

    It is saved in `folder`, with the corpus's planner if that has one.
    """
    if config.train_file:
        notice_leaks(sample.train, corpus.tests, Path(config.train_file))
    system: System = REGISTRY[config.system].kind(config, corpus.description)
    system.prepare(needed_labels(corpus, sample), _test_plans(sample))
    train = rows_to_learn(sample.train, corpus, config)
    curve = system.fit(train, rows_to_learn(sample.validation, corpus, config), checkpoint)
    system.save(folder)
    if not config.shuffle_facts and corpus.planner:
        corpus.planner.save(folder)
    return curve


def needed_labels(corpus: Corpus, sample: Sample) -> frozenset[str]:
    """Return the opening brackets that a tree variant needs for a `sample` of `corpus`."""
    return corpus.labels | labels_of(item.plan for item in sample.train)


def write_tests(system: System, sample: Sample) -> dict[str, list[str]]:
    """Return the texts that `system` writes for each test set of `sample`."""
    plans = _test_plans(sample)
    written = system.write(plans)
    if name := system.config.choose_with:
        checker = checker_for(system, plans, name)
        written = [each.text for each in chosen_texts(system, checker, plans, written)]
    texts = iter(written)
    return {name: [next(texts) for _ in rows] for name, rows in sample.tests.items()}


def _test_plans(sample: Sample) -> list[Plan]:
    return [item.plan for rows in sample.tests.values() for item in rows.values()]
