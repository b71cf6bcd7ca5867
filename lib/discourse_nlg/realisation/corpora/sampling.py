"""The rows that one run trains, validates and is tested on."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import convert
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.cleaning import cleaned
from discourse_nlg.realisation.corpora.new_values import NEW_VALUES
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.description import MUSEUM, Description
from discourse_nlg.realisation.items import Item, one_text_each
from discourse_nlg.realisation.planning import shuffled
from discourse_nlg.realisation.plans import Fact, Relation, walk
from discourse_nlg.realisation.reading.rows import read_inputs
from discourse_nlg.realisation.variants import model_input

#: A model's input and the text that it should write.
Pair = tuple[str, str]


@dataclass(frozen=True)
class Sample:
    """The rows that one run trains, validates and is tested on."""

    train: list[Item]
    validation: list[Item]
    tests: dict[str, dict[int, Item]]  # By test set, then by line in the whole set, from 1.


def draw_sample(corpus: Corpus, config: RealisationConfig) -> Sample:
    """Return the rows of `corpus` for a run of `config`.

    The variant plays no part, so that one seed's four runs pair up.
    """
    if not corpus.train:
        raise UserError(
            f"the {corpus.name} corpus has only test sets, so nothing can be trained on it. Train "
            "on another corpus, and give that model's outputs to `score`"
        )
    source = _users_rows(Path(config.train_file), corpus) if config.train_file else corpus.train
    train = _portion(source, "training", config, config.max_train_rows)
    shots: Sequence[Item]
    if config.shots != "zero" and not (
        corpus.ten_shot if config.shots == "ten" else corpus.few_shot
    ):
        file = "ten.tsv" if config.shots == "ten" else "few.tsv"
        raise UserError(
            f"the {corpus.name} corpus has no {file}; set the parameter 'shots' to zero"
        )
    if config.shots == "short":
        shots = _rows_as_short_as(corpus.few_shot, source, train, config.seed)
    else:
        shots = {"zero": (), "few": corpus.few_shot, "ten": corpus.ten_shot}[config.shots]
    tests = {name: _test_rows(corpus, name, config) for name in corpus.tests}
    if config.new_values:
        if not corpus.new_values:
            raise UserError(f"the {corpus.name} corpus is not a museum's, and has no new_values")
        # The same rows as the Standard test's, so that the two compare.
        tests[NEW_VALUES] = {
            line: corpus.new_values[line - 1] for line in next(iter(tests.values()))
        }
    if config.test_set == "validation":
        tests = {config.test_set: _test_rows(corpus, config.test_set, config)}
    elif config.test_set:
        only = convert("test_set", config.test_set, Literal[(*tests, "validation")])
        tests = {only: tests[only]}
    train += shots
    validation = _portion(corpus.validation, "validation", config, config.max_validation_rows)
    if config.shuffle_facts:
        train, validation = ([_shuffled(i, config) for i in rows] for rows in (train, validation))
    return Sample(
        train, validation, {n: _planned(some, corpus, config) for n, some in tests.items()}
    )


def rows_to_learn(rows: Sequence[Item], corpus: Corpus, config: RealisationConfig) -> list[Item]:
    """Return training or validation `rows` of `corpus` as a run of `config` shows them a model."""
    rows = [cleaned(row) if config.clean_texts else row for row in rows]
    if not config.other_plans or config.shuffle_facts:
        return rows
    if not corpus.planner:
        raise UserError(f"'other_plans' needs triples with human plans, which {corpus.name} lacks")
    predicted = cache(corpus.planner.plan)  # An entry's texts share their facts.
    rng = random.Random(f"plans {config.seed}")
    for index in rng.sample(range(len(rows)), round(config.other_plans * len(rows))):
        row = rows[index]
        if rng.random() < 0.5:
            rows[index] = replace(row, plan=predicted(shuffled(row.plan.facts).facts))
        else:
            rows[index] = _shuffled(row, config)
    return rows


def as_pairs(
    items: Sequence[Item], config: RealisationConfig, description: Description = MUSEUM
) -> list[Pair]:
    """Return the input and the text of each of `items`, under `config` and `description`."""
    return [
        (model_input(item.plan, config.variant, config.erase, description), item.text or "")
        for item in items
    ]


def portion_size(rows: int, percent: float) -> int:
    """Return how many of this many `rows` make this `percent`, as the authors count."""
    return min(rows, int(rows * percent / 100) + 1)


def _planned(rows: dict[int, Item], corpus: Corpus, config: RealisationConfig) -> dict[int, Item]:
    """Test rows with the plans that the model is to get."""
    if config.shuffle_facts:
        return {line: _shuffled(item, config) for line, item in rows.items()}
    if config.human_plans:
        if human := {line: own for line, item in rows.items() if (own := item.with_human_plan)}:
            return human
        raise UserError(f"'human_plans' needs references with plans, which {corpus.name} lacks")
    if planner := corpus.planner:
        return {line: replace(i, plan=planner.plan(i.plan.facts)) for line, i in rows.items()}
    return rows


def _shuffled(item: Item, config: RealisationConfig) -> Item:
    if not all(isinstance(node, Fact | Relation) for node in walk(item.plan)):
        raise UserError(
            "'shuffle_facts' needs plans of facts and relations alone, such as WebNLG's"
        )
    return replace(item, plan=shuffled(item.plan.facts, (config.seed, item.text)))


def _rows_as_short_as(
    shots: Sequence[Item], source: Sequence[Item], train: Sequence[Item], seed: int
) -> list[Item]:
    """For each shot, a row with as many facts that does not open with a comparison."""
    pool = [item for item in source if not item.plan.opens_with_comparison]
    if not pool:
        raise UserError("short shots need training rows that do not open with a comparison")
    random.Random(f"short {seed}").shuffle(pool)
    seen, rows = {item.plan for item in train}, []
    for size in (len(shot.plan.facts) for shot in shots):
        # Like the shots, the rows should be new to the model, where the corpus allows it.
        rows.append(min(pool, key=lambda row: (abs(len(row.plan.facts) - size), row.plan in seen)))
        seen.add(rows[-1].plan)
    return rows


def _users_rows(path: Path, corpus: Corpus) -> Sequence[Item]:
    rows = read_inputs(path, corpus.description).items
    if not any(row.texts for row in rows):
        raise UserError(f"{path}: holds plans alone, but training needs a text after each")
    return one_text_each(rows)


def _portion(
    items: Sequence[Item], name: str, config: RealisationConfig, limit: int | None
) -> list[Item]:
    # Taking it from one shuffle makes smaller portions part of larger ones.
    count = portion_size(len(items), config.portion)
    rows = list(_short_rows(items, name, config).values())
    random.Random(f"{name} {config.seed}").shuffle(rows)
    return rows[:count][:limit]


def _test_rows(corpus: Corpus, name: str, config: RealisationConfig) -> dict[int, Item]:
    rows = _short_rows(corpus.scored_rows(name), name, config)
    lines = list(rows)
    random.Random(name).shuffle(lines)  # No seed: every run is tested on the same rows.
    return {line: rows[line] for line in sorted(lines[: config.max_test_rows])}


def _short_rows(items: Sequence[Item], name: str, config: RealisationConfig) -> dict[int, Item]:
    rows = {
        line: item
        for line, item in enumerate(items, 1)
        if config.max_facts is None or len(item.plan.facts) <= config.max_facts
    }
    if not rows:
        raise UserError(
            f"no {name} plan has {config.max_facts} facts or fewer; raise the parameter 'max_facts'"
        )
    return rows
