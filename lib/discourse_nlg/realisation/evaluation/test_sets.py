"""What a run stores for its outputs on a corpus's test sets."""

from collections.abc import Mapping
from typing import Any

from discourse_nlg.realisation.corpora.new_values import NEW_VALUES
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.evaluation.openings import opening_outcome
from discourse_nlg.realisation.evaluation.scoring import (
    score_outputs,
    with_general_metrics,
    with_misspelt_names,
    with_other_references,
)
from discourse_nlg.realisation.evaluation.values import ValueChecker
from discourse_nlg.realisation.items import Item

Row = dict[str, Any]


def scored_tests(
    corpus: Corpus, tests: Mapping[str, Mapping[int, Item]], outputs: Mapping[str, list[str]]
) -> tuple[dict[str, Row], dict[str, list[Row]]]:
    """Return what a run stores for its `outputs` on `tests`, rows of `corpus` by set and line."""
    scores, items, is_museum = {}, {}, corpus.description.about_exhibits
    context = corpus.items if "values" in corpus.metrics else ()
    resources, checker = (
        (corpus.lexicon or None, corpus.vocabulary),
        ValueChecker(context, corpus.tokenize),
    )
    for name, rows in tests.items():
        own, texts = list(rows.values()), outputs[name]
        if name == NEW_VALUES:  # Which the lexicon and the vocabulary do not have.
            scored = with_misspelt_names(score_outputs(own, texts, None, None), own, texts)
        else:
            scored = score_outputs(own, texts, *resources, context, corpus.description)
        if context and name != NEW_VALUES:
            by_line = dict(zip(rows, texts, strict=True))
            whole = corpus.scored_rows(name)
            # A row may have been given another plan, and then fewer references.
            test_set = [rows.get(line, item) for line, item in enumerate(whole, 1)]
            scored = with_general_metrics(
                scored, test_set, by_line, checker, tokenize=corpus.tokenize
            )
            scored = with_other_references(scored, whole, by_line, corpus.tokenize)
        scores[name] = scored.totals
        items[name] = [
            {"line": line, "output": text, **counts}
            | {"opening": opening_outcome(rows[line].plan, text) if is_museum else None}
            for line, text, counts in zip(rows, texts, scored.per_item, strict=True)
        ]
    return scores, items
