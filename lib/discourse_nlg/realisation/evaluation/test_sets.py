"""What a run stores for its outputs on a corpus's test sets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.checking.registry import VALUES, new_checker
from discourse_nlg.realisation.corpora.new_values import NEW_VALUES
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.evaluation.openings import opening_outcome
from discourse_nlg.realisation.evaluation.overlap import OverlapSettings, overlap_scores
from discourse_nlg.realisation.evaluation.scoring import (
    has_one_case,
    paper_scores,
    with_misspelt_names,
    with_verdicts,
)
from discourse_nlg.realisation.items import Item

Row = dict[str, Any]


def scored_tests(
    corpus: Corpus,
    tests: Mapping[str, Mapping[int, Item]],
    outputs: Mapping[str, list[str]],
    chosen_with: str | None = None,
) -> tuple[dict[str, Row], dict[str, list[Row]]]:
    """Return what a run stores for its `outputs` on `tests`, rows of `corpus` by set and line.

    The checker that they were `chosen_with` would pass its own choices, and so scores nothing.
    """
    scores, items, description = {}, {}, corpus.description
    is_general = "values" in corpus.metrics
    context = corpus.items if is_general else []
    values = new_checker(VALUES, Context(context, corpus.tokenize))
    for name, rows in tests.items():
        own, texts, is_new = list(rows.values()), outputs[name], name == NEW_VALUES
        # The lexicon and the vocabulary do not have the new values.
        lexicon, words = (None, None) if is_new else (corpus.lexicon or None, corpus.vocabulary)
        scored = paper_scores(own, texts, lexicon, words, description, has_one_case(texts))
        if description.checker not in (VALUES, chosen_with):
            checker = new_checker(description.checker, Context(own if is_new else [*own, *context]))
            scored = with_verdicts(scored, checker, own, texts)
        if is_new and not chosen_with:  # Choosing looks at names too.
            scored = with_misspelt_names(scored, own, texts)
        if is_general and not is_new:
            scored = scored if chosen_with == VALUES else with_verdicts(scored, values, own, texts)
            scored = replace(scored, overall=_overlap(corpus, name, rows, texts))
        scores[name] = scored.totals
        has_openings = description.about_exhibits and chosen_with != description.checker
        items[name] = [
            {"line": line, "output": text, **counts}
            | {"opening": opening_outcome(rows[line].plan, text) if has_openings else None}
            for line, text, counts in zip(rows, texts, scored.per_item, strict=True)
        ]
    return scores, items


def _overlap(corpus: Corpus, name: str, rows: Mapping[int, Item], texts: Sequence[str]) -> Row:
    """BLEU and chrF, and the BLEU that a run on human plans can share, if there are such plans."""
    whole, settings = corpus.scored_rows(name), OverlapSettings(corpus.lowercase, corpus.tokenize)
    # A row may have been given another plan, and then fewer references.
    test_set = [rows.get(line, item) for line, item in enumerate(whole, 1)]
    scores = overlap_scores(list(rows.values()), texts, test_set, settings)
    # This leaves out each row's reference whose plan such a run is given.
    pairs = zip((whole[line - 1].with_human_plan for line in rows), texts, strict=True)
    if planned := [(item, text) for item, text in pairs if item]:
        items, texts = zip(*planned, strict=True)
        scores["bleu_other_references"] = overlap_scores(items, texts, items, settings)["bleu"]
    return scores
