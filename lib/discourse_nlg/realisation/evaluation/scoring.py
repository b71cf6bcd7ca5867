"""Every metric on every item, and the totals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from discourse_nlg.realisation.checking.grammar.checker import judge
from discourse_nlg.realisation.checking.grammar.supertypes import museum_supertypes, supertypes_in
from discourse_nlg.realisation.corpora.lexicon import Lexicon
from discourse_nlg.realisation.description import MUSEUM, Description
from discourse_nlg.realisation.evaluation import paper_metrics
from discourse_nlg.realisation.evaluation.overlap import overlap_scores
from discourse_nlg.realisation.evaluation.values import (
    VALUE_METRICS,
    ValueChecker,
    has_any,
    misspelt_names,
)
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.words import unseen_words

PAPER_METRICS = (
    "relation_errors",
    "repetitions",
    "omissions",
    "hallucinations",
    "rho",
    "lexical_hallucinations",
    "mistaken_identity",
)
METRICS = (*PAPER_METRICS, "faulty_items")
#: The faulty items whose only trouble is wording that the fact checker cannot read.
UNJUDGED = "unjudged_items"
#: Counted on the test set `new_values`.
MISSPELT = "misspelt_names"


@dataclass(frozen=True)
class Scores:
    """`per_item` holds METRICS, UNJUDGED, and `faults`: dicts of kind, start, end and detail.

    A metric that lacks its reference, lexicon or vocabulary is None. A fault's offsets count
    characters in the output without its [text] markers, as `bare_text` gives it.
    """

    per_item: list[dict[str, Any]]
    ignored_case: bool = False
    overall: Mapping[str, Any] = field(default_factory=dict)  # Scores of all the texts together.

    def column(self, metric: str) -> list[Any]:
        """Return each item's value of `metric`."""
        return [row[metric] for row in self.per_item]

    @property
    def totals(self) -> dict[str, Any]:
        """The number of items, and each metric's sum, or None where it does not apply."""
        more = [
            m
            for m in (UNJUDGED, MISSPELT, *VALUE_METRICS)
            if self.per_item and m in self.per_item[0]
        ]
        columns = {metric: self.column(metric) for metric in (*METRICS, *more)}
        sums = {name: None if None in column else sum(column) for name, column in columns.items()}
        return {"items": len(self.per_item), **sums, **self.overall}


def verdict_of(row: Mapping[str, Any]) -> str:
    """Return "clean", "wrong" or "unjudged" for an item's `row`, or "" if it was not checked."""
    if row["faulty_items"] is None:
        return ""
    return "unjudged" if row.get(UNJUDGED) else "wrong" if row["faulty_items"] else "clean"


def score_outputs(
    items: Sequence[Item],
    outputs: Sequence[str],
    lexicon: Lexicon | None,
    vocabulary: frozenset[str] | None,
    context: Sequence[Item] = (),
    description: Description = MUSEUM,
) -> Scores:
    """Return the scores of `outputs`, one for each of `items`.

    RHO needs `lexicon`, and lexical hallucinations need `vocabulary`. Items without texts get the
    fact checker alone. It learns which types include which from `items` and their `context`. A
    corpus of another `description` gets neither it nor mistaken identity.
    """
    if len(outputs) != len(items):
        raise ValueError(f"{len(outputs)} outputs for {len(items)} items")
    outputs = [bare_text(output) for output in outputs]
    rows: list[dict[str, Any]] = [dict.fromkeys(PAPER_METRICS) for _ in items]
    ignore_case = False
    if all(item.text is not None for item in items):
        ignore_case = has_one_case(outputs)
        _add_paper_metrics(rows, items, outputs, lexicon, ignore_case, description)
        if vocabulary is not None:
            for row, output in zip(rows, outputs, strict=True):
                row["lexical_hallucinations"] = len(unseen_words(output, vocabulary))
    if "faulty_items" not in description.metrics:
        unchecked = {"faulty_items": None, UNJUDGED: None}
        return Scores([row | unchecked | {"faults": []} for row in rows], ignore_case)
    supertypes = supertypes_in((item.plan for item in (*items, *context)), museum_supertypes())
    for row, item, output in zip(rows, items, outputs, strict=True):
        faults, verdict = judge(item.plan, output, supertypes)
        row["faulty_items"], row[UNJUDGED] = int(bool(faults)), int(verdict == "unjudged")
        row["faults"] = [fault.as_record() for fault in faults]
    return Scores(rows, ignore_case)


def has_one_case(texts: Iterable[str]) -> bool:
    """Return whether `texts` are all in one case, in which every name would count as an error."""
    joined = "".join(texts)
    return joined.islower() or joined.isupper()


def with_general_metrics(
    scores: Scores,
    test_set: Sequence[Item],
    outputs: Mapping[int, str],
    checker: ValueChecker,
    lowercase: bool = False,
    tokenize: str | None = None,
) -> Scores:
    """Return `scores` with the metrics that suit any corpus: values, BLEU and chrF.

    `outputs` are by row of `test_set`, from 1. `lowercase` and `tokenize` are sacreBLEU's.
    """
    items, texts = [test_set[line - 1] for line in outputs], list(map(bare_text, outputs.values()))
    rows = []
    for row, item, text in zip(scores.per_item, items, texts, strict=True):
        found = checker.check(item, text)
        counts = dict(zip(VALUE_METRICS, map(len, found), strict=True))
        rows.append(row | counts | {"values": found._asdict()})
    overall = overlap_scores(items, texts, test_set, lowercase or scores.ignored_case, tokenize)
    return replace(scores, per_item=rows, overall=overall)


def with_other_references(
    scores: Scores, test_set: Sequence[Item], outputs: Mapping[int, str], tokenize: str | None
) -> Scores:
    """Return `scores` with the BLEU that a run on human plans can share, if there are such plans.

    It leaves out each row's reference whose plan such a run is given.
    """
    rows = {line: item for line in outputs if (item := test_set[line - 1].with_human_plan)}
    if not rows:
        return scores
    items, texts = list(rows.values()), [bare_text(outputs[line]) for line in rows]
    bleu = overlap_scores(items, texts, items, scores.ignored_case, tokenize)["bleu"]
    return replace(scores, overall={**scores.overall, "bleu_other_references": bleu})


def with_misspelt_names(scores: Scores, items: Sequence[Item], outputs: Sequence[str]) -> Scores:
    """Return `scores` with a count of the names that `outputs` do not spell as their plans do."""
    counts = (len(misspelt_names(i.plan, text)) for i, text in zip(items, outputs, strict=True))
    rows = [row | {MISSPELT: count} for row, count in zip(scores.per_item, counts, strict=True)]
    return replace(scores, per_item=rows)


def cued_relations(text: str, description: Description) -> set[str]:
    """Return the relations of `description` that `text` signals with any of their cues."""
    return {name for name, wording in description.relations.items() if has_any(text, wording.cues)}


def _add_paper_metrics(
    rows: list[dict[str, Any]],
    items: Sequence[Item],
    outputs: Sequence[str],
    lexicon: Lexicon | None,
    ignore_case: bool,
    description: Description,
) -> None:
    texts, phrases = [item.text or "" for item in items], lexicon or ()
    if ignore_case:
        texts, outputs = ([text.lower() for text in each] for each in (texts, outputs))
        phrases = tuple((terminal, phrase.lower()) for terminal, phrase in phrases)
    wanted, found = (paper_metrics.normalise(each, phrases) for each in (texts, outputs))
    for row, item, output, *pair in zip(rows, items, outputs, wanted, found, strict=True):
        if "mistaken_identity" in description.metrics:  # The paper's own scripts apply.
            mistaken = paper_metrics.mistaken_identity(item.plan, output, ignore_case)
            row["relation_errors"] = int(paper_metrics.relation_error(*pair))
            row["mistaken_identity"] = int(mistaken)
        elif "relation_errors" in description.metrics:
            meant, said = (cued_relations(text, description) for text in (item.text or "", output))
            row["relation_errors"] = int(meant != said)
        if lexicon is not None:
            errors = paper_metrics.content_errors(*pair)
            row.update(errors._asdict(), rho=sum(errors))
