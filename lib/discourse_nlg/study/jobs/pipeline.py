"""One Part III run: one realiser writes from the true plans, a structurer's, and random ones."""

import random
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from discourse_nlg.common.errors import UserError
from discourse_nlg.pipeline.fact_trees import as_document, as_plan, random_structure
from discourse_nlg.pipeline.rule_planner import RulePlanner
from discourse_nlg.realisation.checking.grammar.adapter import UNJUDGED
from discourse_nlg.realisation.checking.grammar.checker import stated_order
from discourse_nlg.realisation.checking.registry import GRAMMAR
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.evaluation.scoring import CHECKER, score_outputs
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.structuring.documents import Structure, read_out
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.systems.registry import REGISTRY
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.identity import MODEL_SETTINGS, RunKey, digest
from discourse_nlg.study.jobs.base import BaseJob, training_seconds
from discourse_nlg.study.jobs.realisation import RealisationJob, stored_texts
from discourse_nlg.study.jobs.structuring import StructuringJob
from discourse_nlg.study.profiles import Profile, checked_profile
from discourse_nlg.study.store import DamagedRunError, Record, Run, Scored, Store, read_run

TASK = "pipeline"
RECIPE = 1  # Raise it when the conversions between plans and trees change.
#: "rebuilt" is the true plan after a trip through its tree: the best that a structurer could do.
SOURCES = ("gold", "rebuilt", "predicted", "random")
RULE = "rule"  # As a planner's system: `RulePlanner`, in place of a structurer.

# The demo borrows the fine-tuning chapter's best learner, which reads only order and comparisons.
# The others read the whole tree.
_REALISERS: dict[Profile, Mapping[str, object]] = {
    "demo": {"variant": "rstt2t"},
    "cpu": {"variant": "rststruct", "portion": 50},
    "paper": {"variant": "rststruct"},
}
_stated_order = lru_cache(maxsize=4096)(stated_order)  # Each source has the same references.
_CPU_PLANNER_EPOCHS = 10  # At most. Plans follow rules, and are learned sooner than abstracts.


def pipeline_job(
    profile: str, corpus: Corpus, realiser: Mapping[str, object], planner: Mapping[str, object]
) -> "PipelineJob":
    """Return Part III's job under `profile` on `corpus`.

    `realiser` and `planner` hold changes to the settings of its two models.
    """

    def chosen(defaults: Mapping[str, object], changes: Mapping[str, object]) -> dict[str, object]:
        # The fine-tuning chapter's variant may be "all", which names no one realiser.
        named = {name: value for name, value in changes.items() if value not in (None, "all")}
        return {**defaults, **named}

    profile = checked_profile(profile)
    writing = realisation_config(profile, **chosen(_REALISERS[profile], realiser))
    if writing.choose_with:
        raise UserError(
            "Part III is scored by the fact checker alone, so it takes no 'choose_with'"
        )
    changes = chosen({}, planner)
    if str(changes.get("system")).lower() == RULE:
        return PipelineJob(RealisationJob(profile, corpus, writing), None)
    planning = structuring_config(profile, treebank=f"{corpus.name}-plans", **changes)
    if not REGISTRY[planning.system].trained:
        raise UserError(f"a planner must be a system that is trained, and {planning.system} is not")
    if profile == "cpu" and "epochs" not in changes:
        planning = replace(planning, epochs=min(planning.epochs, _CPU_PLANNER_EPOCHS))
    return PipelineJob(RealisationJob(profile, corpus, writing), StructuringJob(profile, planning))


@dataclass
class PipelineJob(BaseJob):
    """Plan with a structurer, write with a realiser, and score the texts."""

    realiser: RealisationJob
    planner: StructuringJob | None  # None plans by rule.
    #: The realiser's texts so far. Jobs with one realiser may share it, to write no plan twice.
    written: dict[Plan, str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def pretrained(self) -> list[str]:
        """Those of both models."""
        return self.realiser.pretrained + (self.planner.pretrained if self.planner else [])

    @cached_property
    def items(self) -> dict[int, Item]:
        """The Standard test's rows, by line."""
        return self.realiser.sample.tests["standard"]

    @cached_property
    def key(self) -> RunKey:
        """The keys of both models, joined."""
        own = self.realiser.key
        by_rule = RunKey(TASK, RULE, own.profile, own.corpus, {"system": RULE, "seed": 1}, {}, 1)
        other = self.planner.key if self.planner else by_rule
        config = {"realiser": own.config, "planner": other.config}
        # Each name covers data and recipe.
        data = {"realiser": own.first_name, "planner": other.first_name}
        if local := [
            key.data[MODEL_SETTINGS] for key in (own, other) if MODEL_SETTINGS in key.data
        ]:
            data[MODEL_SETTINGS] = digest(local)
        return RunKey(TASK, own.label, own.profile, own.corpus, config, data, RECIPE)

    def structures(self, store: Store) -> dict[str, list[Structure]]:
        """Return, by source, an order and a tree for each item's facts, reusing `store`."""
        if stored := self.stored(store) or self._planned_before(store):
            return self._stored_structures(stored)

        documents = [as_document(item.plan) for item in self.items.values()]
        if self.planner:
            predicted = self.planner.trained(store).predict(documents)
        else:
            rule = RulePlanner(dict.fromkeys(item.plan for item in self.realiser.corpus.train))
            predicted = [rule.structure(item.plan) for item in self.items.values()]
        rng = random.Random(self.key.config["planner"]["seed"])
        return self._true_structures() | {
            "predicted": predicted,
            "random": [random_structure(len(document), rng) for document in documents],
        }

    def plans(self, structures: Mapping[str, list[Structure]]) -> dict[str, list[Plan]]:
        """Return, by source, the plan that each of `structures` stands for."""
        gold = [item.plan for item in self.items.values()]
        rebuilt = {source: list(map(as_plan, gold, structures[source])) for source in SOURCES[1:]}
        return {"gold": gold, **rebuilt}

    def decode(self, store: Store, plans: Mapping[str, list[Plan]]) -> dict[str, list[str]]:
        """Return, by source, the realiser's text for each of `plans`, reusing `store`."""
        if stored := self.stored(store):
            return stored_texts(stored)

        realiser, started = self.realiser.trained(store), time.perf_counter()
        if new := [plan for each in SOURCES for plan in plans[each] if plan not in self.written]:
            self.written.update(zip(new, realiser.write(new), strict=True))
        self._decoding_seconds = time.perf_counter() - started
        return {source: [self.written[plan] for plan in plans[source]] for source in SOURCES}

    def score(
        self,
        store: Store,
        structures: Mapping[str, list[Structure]],
        texts: Mapping[str, list[str]],
    ) -> Run:
        """Score the `texts` written from `structures`, and return the run, now in `store`."""
        return self._stored_or_scored(store, structures, texts)

    def training_precision(self, store: Store) -> str | None:
        """Return what the realiser in `store` was trained in, since the texts are its work."""
        return self.realiser.training_precision(self.realiser.keeper(store))

    def _outputs(self, store: Store) -> tuple[dict[str, list[Structure]], dict[str, list[str]]]:
        structures = self.structures(store)
        return structures, self.decode(store, self.plans(structures))

    def _stored_outputs(self, run: Run) -> tuple[dict[str, list[Structure]], dict[str, list[str]]]:
        return self._stored_structures(run), stored_texts(run)

    def _training_record(self, store: Store) -> tuple[list[Record], dict[str, float]]:
        curves = {"realiser": self.realiser.train(store)}
        if earlier := self._planned_before(store):
            curves["planner"] = [epoch for epoch in earlier.curve if epoch["model"] == "planner"]
        elif self.planner:
            curves["planner"] = self.planner.train(store)
        curve = [epoch | {"model": name} for name in curves for epoch in curves[name]]
        return curve, {name: training_seconds(curves[name]) for name in curves}

    def _scored(
        self, structures: Mapping[str, list[Structure]], texts: Mapping[str, list[str]]
    ) -> Scored:
        """Hold every text to the true plan, whose facts the checker accepts in any order."""
        items, plans, rows = list(self.items.values()), self.plans(structures), {}
        for source in SOURCES:
            checked = score_outputs(items, texts[source], None, None).per_item
            rows[source] = [
                {"line": line, "output": texts[source][index]}
                | {name: checked[index][name] for name in ("faulty_items", UNJUDGED, "faults")}
                | {"same_plan": plans[source][index] == item.plan}
                | _tree_record(item, structures[source][index], source)
                | _closeness(item, texts[source][index])
                for index, (line, item) in enumerate(self.items.items())
            ]
        return {source: _totals(rows[source]) for source in SOURCES}, rows

    def _planned_before(self, store: Store) -> Run | None:
        """A run in `store` whose planner is this one's and has planned the same items."""
        for folder in store.folders(TASK) if self.planner else ():
            with suppress(DamagedRunError):
                run = read_run(folder)
                lines = [row["line"] for row in run.items["gold"]]
                is_alike = run.key.data["planner"] == self.key.data["planner"]
                if is_alike and run.key.recipe == RECIPE and lines == list(self.items):
                    return run
        return None

    def _stored_structures(self, run: Run) -> dict[str, list[Structure]]:
        return {
            source: [Structure(tuple(row["order"]), tuple(row["heads"]) or None) for row in rows]
            for source, rows in run.items.items()
            if source in ("predicted", "random")
        } | self._true_structures()

    def _true_structures(self) -> dict[str, list[Structure]]:
        true = [read_out(as_document(item.plan)) for item in self.items.values()]
        return {"gold": true, "rebuilt": true}


def _tree_record(item: Item, answer: Structure, source: str) -> Record:
    scores = metrics.score(as_document(item.plan), answer)
    # The true tree is the corpus's own, which is not ours to pass on.
    ours = source in ("predicted", "random")
    tree = {"order": list(answer.order), "heads": list(answer.heads or ())} if ours else {}
    return tree | {"facts": len(answer.order), "plan_tau": scores["tau"], "uas": scores["uas"]}


def _closeness(item: Item, text: str) -> Record:
    """The text's order against the reference's, over the facts that both state, in percent."""
    said = _stated_order(item.plan, text)
    shared = [fact for fact in _stated_order(item.plan, item.text or "") if fact in said]
    order = [shared.index(fact) + 1 for fact in said if fact in shared]
    if len(order) < 2:
        return {"tau": None, "blocked_tau": None}
    return {
        "tau": 100 * metrics.kendall_tau(order),
        "blocked_tau": 100 * metrics.blocked_tau(order),
    }


def _totals(rows: Sequence[Record]) -> Record:
    totals: Record = {"items": len(rows)}
    totals |= {name: sum(row[name] for row in rows) for name in ("faulty_items", "same_plan")}
    totals[CHECKER] = GRAMMAR
    for name in ("plan_tau", "uas", "tau", "blocked_tau"):
        values = [row[name] for row in rows if row[name] is not None]
        totals[name] = sum(values) / len(values) if values else None
    return totals
