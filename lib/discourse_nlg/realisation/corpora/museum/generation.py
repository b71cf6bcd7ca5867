"""Drawing the museum's splits from a seed."""

import random
from dataclasses import dataclass
from functools import cache

from discourse_nlg.realisation.corpora.museum.collection import PHRASES, invent_exhibit
from discourse_nlg.realisation.corpora.museum.planner import plan_description
from discourse_nlg.realisation.corpora.museum.realiser import Realiser
from discourse_nlg.realisation.corpora.relexicalisation import Relexicaliser
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.description import MUSEUM
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import COMPARISONS, Plan

SEED = 2021


@dataclass(frozen=True)
class MuseumItem:
    """A row of the built-in corpus, with its delexicalised form, its clauses and their tree."""

    item: Item
    delexicalised: Item
    clauses: tuple[str, ...]  # Joined by spaces, they are the item's text.
    heads: tuple[int, ...]  # Each clause's head, counting from 1; 0 for the root.


@dataclass(frozen=True)
class _Recipe:
    ordinary: int  # Items that introduce the exhibit first.
    openers: int  # Items that open with Like, and as many again with Unlike.
    most_topics: int


_RECIPES = {
    "train": _Recipe(3000, 0, 8),
    "validation": _Recipe(300, 0, 8),
    "standard": _Recipe(400, 0, 6),
    "challenge": _Recipe(106, 7, 3),
    "few_shot": _Recipe(0, 3, 2),
    "ten_shot": _Recipe(0, 10, 2),
}


def museum_relexicaliser() -> Relexicaliser:
    """Return the phrases for the built-in corpus's terminals."""
    return Relexicaliser(PHRASES)


@cache
def museum_corpus() -> Corpus:
    """Return the built-in corpus, which is the same on every machine."""
    splits = {name: tuple(row.item for row in rows) for name, rows in museum_items().items()}
    lexicon = tuple((terminal, _as_sought(phrase.in_text)) for terminal, phrase in PHRASES.items())
    return Corpus(
        "builtin",
        lexicon=lexicon,
        tokenize=None,
        description=MUSEUM,
        settings={},
        lowercase=False,
        **splits,
    )


@cache
def museum_items(seed: int = SEED) -> dict[str, tuple[MuseumItem, ...]]:
    """Return every split, by the names of `Corpus.splits`. No plan occurs twice."""
    rng = random.Random(seed)
    used: set[Plan] = set()

    def draw(recipe: _Recipe, comparison: str | None, opens: bool) -> MuseumItem:
        while True:
            topics = rng.randint(0 if opens else 1, recipe.most_topics)
            plan = plan_description(invent_exhibit(rng), rng, topics, comparison, opens)
            if plan not in used:
                used.add(plan)
                return _realised(plan, rng)

    splits = {}
    for name, recipe in _RECIPES.items():
        kinds = rng.choices([*COMPARISONS, None], weights=[9, 6, 5], k=recipe.ordinary)
        rows = [draw(recipe, kind, opens=False) for kind in kinds]
        rows += [draw(recipe, kind, opens=True) for kind in COMPARISONS * recipe.openers]
        rng.shuffle(rows)
        splits[name] = tuple(rows)
    return splits


def _realised(plan: Plan, rng: random.Random) -> MuseumItem:
    clauses = Realiser(plan, rng).realise()
    relexicaliser = museum_relexicaliser()
    worded: list[str] = []
    for clause in clauses:
        opens_sentence = not worded or worded[-1].endswith(".")
        worded.append(relexicaliser.text(clause.text, opens_sentence))
    return MuseumItem(
        Item(relexicaliser.plan(plan), " ".join(worded)),
        Item(plan, " ".join(clause.text for clause in clauses)),
        tuple(worded),
        tuple(clause.head for clause in clauses),
    )


def _as_sought(phrase: str) -> str:
    """The part of a phrase that stays the same wherever it stands in a sentence."""
    return phrase.removeprefix("it ").removeprefix("the ")
