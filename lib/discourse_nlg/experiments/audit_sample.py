"""A sample of the authors' outputs, to be labelled without sight of the fact checker's verdicts."""

import random

from discourse_nlg.common.settings import convert
from discourse_nlg.experiments.audit import released_texts
from discourse_nlg.realisation.checking.grammar.checker import check
from discourse_nlg.realisation.corpora.published import published_corpus


def draw_sample(seed: int, size: int = 100) -> list[tuple[str, int]]:
    """Return files and lines of `size` flagged and `size` passed outputs, shuffled by `seed`.

    All of them differ from their references.
    """
    pools: dict[bool, list[tuple[str, int]]] = {True: [], False: []}
    for name, texts in sorted(released_texts().items()):
        for line, (item, text) in enumerate(
            zip(published_corpus().standard, texts, strict=True), 1
        ):
            if text != item.text:
                pools[bool(check(item.plan, text))].append((name, line))
    rng = random.Random(seed)
    return rng.sample(
        [each for pool in pools.values() for each in rng.sample(pool, size)], 2 * size
    )


def run(seed: str) -> None:
    """Given a seed, print 200 of the authors' outputs to label, without verdicts."""
    texts = released_texts()
    for name, line in draw_sample(convert("seed", seed, int)):
        plan = published_corpus().standard[line - 1].plan
        print(f"{name} {line}\n{plan}\n{texts[name][line - 1]}\n")
