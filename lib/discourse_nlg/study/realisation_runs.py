"""One Part I run, from its rows to its stored result. Each step reuses what is already stored."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.evaluation.openings import opening_outcome
from discourse_nlg.realisation.evaluation.scoring import score_outputs
from discourse_nlg.realisation.plans import labels_of
from discourse_nlg.realisation.sampling import Sample, as_pairs, draw_sample
from discourse_nlg.realisation.splits import Corpus, checksum
from discourse_nlg.study.identity import recorded_settings
from discourse_nlg.study.store import Record, Run, RunKey, Scored, Store, model_checksums

TASK = "realisation"
RECIPE = 1  # Raise it when templates, tokenisation, sampling or training change.
_CURVE_FILE = "curve.json"


@dataclass
class RealisationJob:
    """Train, decode and score one variant, reusing whatever a store holds."""

    profile: str
    corpus: Corpus
    config: RealisationConfig
    _decoding_seconds: float = field(default=0.0, init=False, repr=False)

    @cached_property
    def sample(self) -> Sample:
        return draw_sample(self.corpus, self.config)

    @cached_property
    def key(self) -> RunKey:
        config, data = self.config, self.corpus.checksums | model_checksums(self.config.model)
        if config.train_file:
            data["train"] = checksum(self.sample.train)
        label = f"{config.variant}-{config.shots}-{config.portion:g}-seed{config.seed}"
        settings = recorded_settings(TASK, config)
        return RunKey(TASK, label, self.profile, self.corpus.name, settings, data, RECIPE)

    @property
    def labels(self) -> frozenset[str]:
        return self.corpus.labels | labels_of(item.plan for item in self.sample.train)

    def train(self, store: Store) -> list[Record]:
        """Fine-tune into ``store.model_folder(key)``, and return the learning curve."""
        folder = store.model_folder(self.key)
        if stored := store.get(self.key):
            return stored.curve
        if folder.is_dir():
            return json.loads((folder / _CURVE_FILE).read_text())

        # Listing a study's runs should not wait for torch.
        from discourse_nlg.common.checkpoints import Checkpoint
        from discourse_nlg.realisation.model import Realiser
        from discourse_nlg.realisation.training import fine_tune

        config, sample = self.config, self.sample
        realiser = Realiser.pretrained(config, self.labels)
        for rows in sample.tests.values():  # A test plan that is too long should fail early.
            realiser.encode_inputs([text for text, _ in as_pairs(list(rows.values()), config)])
        checkpoint = Checkpoint(store.work_folder(self.key) / "checkpoint.safetensors")
        curve = fine_tune(
            realiser,
            as_pairs(sample.train, config),
            as_pairs(sample.validation, config),
            checkpoint,
        )
        draft = store.new_draft(self.key)
        realiser.save(draft)
        (draft / _CURVE_FILE).write_text(json.dumps(curve))
        store.publish(draft, folder)
        return curve

    def decode(self, store: Store) -> dict[str, list[str]]:
        """The trained model's texts for each test set."""
        if stored := store.get(self.key):
            return stored_texts(stored)

        from discourse_nlg.realisation.decoding import realise
        from discourse_nlg.realisation.model import Realiser

        started, tests = time.perf_counter(), self.sample.tests
        plans = [item.plan for rows in tests.values() for item in rows.values()]
        texts = iter(realise(Realiser.load(store.model_folder(self.key)), plans))
        self._decoding_seconds = time.perf_counter() - started
        return {name: [next(texts) for _ in rows] for name, rows in tests.items()}

    def score(self, store: Store, outputs: Mapping[str, list[str]]) -> Run:
        """Score the decoded texts and store the run."""
        if stored := store.get(self.key):
            return stored
        curve = self.train(store)
        timings = {
            "training": sum(epoch["seconds"] for epoch in curve),
            "decoding": self._decoding_seconds,
        }
        run = Run(self.key, curve, timings, *self._scored(outputs))
        store.put(run)
        return run

    def run(self, store: Store) -> Run:
        self.train(store)
        return self.score(store, self.decode(store))

    def rescore(self, run: Run) -> Scored:
        return self._scored(stored_texts(run))

    def _scored(self, outputs: Mapping[str, list[str]]) -> Scored:
        scores, items = {}, {}
        for name, rows in self.sample.tests.items():
            texts, corpus = outputs[name], self.corpus
            scored = score_outputs(list(rows.values()), texts, corpus.lexicon, corpus.vocabulary)
            scores[name] = scored.totals
            items[name] = [
                {"line": line, "output": text, **counts}
                | {"opening": opening_outcome(rows[line].plan, text)}
                for line, text, counts in zip(rows, texts, scored.per_item, strict=True)
            ]
        return scores, items


def stored_texts(run: Run) -> dict[str, list[str]]:
    return {name: [row["output"] for row in rows] for name, rows in run.items.items()}


def keep_best_model(runs: list[Run], store: Store) -> Path | None:
    """Copy the model of least validation loss to a name that is easy to type.

    Returns None if none of the runs has kept its weights.
    """
    kept = [run for run in runs if store.model_folder(run.key).is_dir()]
    if not kept:
        return None
    best = min(kept, key=lambda run: min(epoch["validation_loss"] for epoch in run.curve))
    return store.copy_model(best.key, "realiser")
