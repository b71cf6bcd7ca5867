"""Counts that describe a corpus."""

from collections.abc import Iterable, Mapping, Sequence

from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.corpora.published import delexicalised_split, published_relexicaliser
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Node, OptionalType, Plan
from discourse_nlg.study.store import Record

TABLE_SPLITS = ("train", "validation", "challenge", "standard")


def describe_corpus(corpus: Corpus) -> dict[str, Record]:
    """Return the paper's Table 1 for each split of `corpus`, and its overlap with training."""
    trained_on = {item.plan for item in corpus.train}
    names = TABLE_SPLITS if corpus.challenge else ("train", "validation", *corpus.tests)
    return {
        name: _counts(corpus.splits[name], corpus.description.relations)
        | {"plan_in_training": sum(item.plan in trained_on for item in corpus.splits[name])}
        for name in names
    }


def published_figures() -> Record:
    """Compute the published corpus's counts, and how many rows relexicalisation reproduces."""
    corpus, relexicaliser = load_corpus("published"), published_relexicaliser()
    rebuilt = {}
    for name in ("standard", "challenge", "validation"):
        ours = {relexicaliser.item(item) for item in delexicalised_split(name)}
        plans, theirs = {item.plan for item in ours}, corpus.splits[name]
        rebuilt[name] = {
            "rows": len(theirs),
            "same_plan": sum(item.plan in plans for item in theirs),
            "same_plan_and_text": sum(item in ours for item in theirs),
        }
    return {
        "splits": describe_corpus(corpus),
        "relexicalisation": rebuilt,
        "novelty": {name: novelty(test, corpus.train) for name, test in corpus.tests.items()},
        "repeated_plans": repeated_plans(corpus.tests),
    }


def novelty(test: Sequence[Item], train: Sequence[Item]) -> Record:
    """Count a test set's sentence plans and distinct values, and those that training has too."""
    known = {sentence for item in train for sentence in _sentences(item.plan)}
    seen = [[sentence in known for sentence in _sentences(item.plan)] for item in test]
    values, trained_on = ({f.value for i in each for f in i.plan.facts} for each in (test, train))
    return {
        "sentences": sum(map(len, seen)),
        "sentences_in_training": sum(map(sum, seen)),
        "values": len(values),
        "values_in_training": len(values & trained_on),
        "lines_with_a_new_sentence": [n for n, flags in enumerate(seen, 1) if not all(flags)],
    }


def repeated_plans(tests: Mapping[str, Sequence[Item]]) -> list[list[str]]:
    """Return each group of test items that share a plan. An item is named as in "standard 12"."""
    groups: dict[Plan, list[str]] = {}
    for name, items in tests.items():
        for line, item in enumerate(items, 1):
            groups.setdefault(item.plan, []).append(f"{name} {line}")
    return [group for group in groups.values() if len(group) > 1]


def _sentences(plan: Plan) -> list[Node]:
    return [node for node in plan.children if not isinstance(node, OptionalType)]


def _counts(items: Sequence[Item], relations: Iterable[str]) -> Record:
    used = [item.plan.relation_names for item in items]
    return {
        "rows": len(items),
        "mean_tokens": round(sum(len(str(item).split()) for item in items) / len(items)),
        **{name: sum(name in found for found in used) for name in relations},
        "distinct_plans": len({item.plan for item in items}),
        "open_with_comparison": sum(item.plan.opens_with_comparison for item in items),
    }


def run() -> None:
    """Count the published corpus, and check its relexicalisation."""
    store_figures("methodius_corpus", published_figures(), indent=None)
