"""Every metric on every item, and the totals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from discourse_nlg.realisation.checking.grammar.adapter import UNJUDGED
from discourse_nlg.realisation.checking.interface import (
    FACT_METRICS,
    FAITHFULNESS,
    Checker,
    Context,
)
from discourse_nlg.realisation.checking.registry import VALUES, new_checker
from discourse_nlg.realisation.checking.spelling import misspelt_names
from discourse_nlg.realisation.checking.values import (
    CHECKED_VALUES,
    VALUE_COUNTS,
    VALUE_METRICS,
    has_any,
)
from discourse_nlg.realisation.description import MUSEUM, Description
from discourse_nlg.realisation.evaluation import paper_metrics
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.lexicon import Lexicon
from discourse_nlg.realisation.plans import values_of
from discourse_nlg.realisation.words import unseen_words, words_of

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
#: Counted on the test set `new_values`.
MISSPELT = "misspelt_names"
#: Among the totals, the names and versions of the checkers that judged the texts.
CHECKER = "checker"


@dataclass(frozen=True)
class Scores:
    """`per_item` holds METRICS, UNJUDGED, and `faults`: dicts of kind, start, end and detail.

    A metric that lacks its reference, lexicon or vocabulary is None. A fault's offsets count
    characters in the output without its [text] markers, as `bare_text` gives it.
    """

    per_item: list[dict[str, Any]]
    ignored_case: bool = False
    overall: Mapping[str, Any] = field(default_factory=dict)  # Scores of all the texts together.
    checkers: tuple[Checker, ...] = field(default=(), compare=False)

    def column(self, metric: str) -> list[Any]:
        """Return each item's value of `metric`."""
        return [row[metric] for row in self.per_item]

    @property
    def totals(self) -> dict[str, Any]:
        """The number of items, and each metric's sum, or None where it does not apply."""
        others = (UNJUDGED, MISSPELT, *FACT_METRICS, *VALUE_METRICS, *VALUE_COUNTS)
        names = (*METRICS, *(name for name in others if self.per_item and name in self.per_item[0]))
        totals: dict[str, Any] = {"items": len(self.per_item)}
        for name in names:
            column = self.column(name)
            totals[name] = None if None in column else sum(column)
        if totals.get(FAITHFULNESS) is not None:
            totals[FAITHFULNESS] = round(fmean(self.column(FAITHFULNESS)), 2)
        if totals.get(CHECKED_VALUES) == 0:  # A count of 0 would say that they were looked for.
            totals |= {name: totals[name] or None for name in VALUE_METRICS}
        if self.checkers:
            totals[CHECKER] = " + ".join(checker.signature for checker in self.checkers)
        return totals | dict(self.overall)


def verdict_of(row: Mapping[str, Any]) -> str:
    """Return the verdict on an item's `row`, or "" if its truth was not checked.

    The museum's fact checker gives "clean", "wrong" or "unjudged".
    """
    if row["faulty_items"] is None or "verdict" in row:
        return row.get("verdict", "")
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
    scores = paper_scores(items, outputs, lexicon, vocabulary, description, has_one_case(outputs))
    if description.checker == VALUES:
        return scores
    checker = new_checker(description.checker, Context([*items, *context]))
    return with_verdicts(scores, checker, items, outputs)


def paper_scores(
    items: Sequence[Item],
    outputs: Sequence[str],
    lexicon: Lexicon | None,
    vocabulary: frozenset[str] | None,
    description: Description,
    ignore_case: bool,
) -> Scores:
    """As `score_outputs`, but with no checker. The paper's metrics may `ignore_case`."""
    if len(outputs) != len(items):
        raise ValueError(f"{len(outputs)} outputs for {len(items)} items")
    outputs = [bare_text(output) for output in outputs]
    rows: list[dict[str, Any]] = [
        dict.fromkeys((*METRICS, UNJUDGED)) | {"faults": []} for _ in items
    ]
    if any(item.text is None for item in items):
        return Scores(rows)
    _add_paper_metrics(rows, items, outputs, lexicon, ignore_case, description)
    if vocabulary is not None:
        for row, item, output in zip(rows, items, outputs, strict=True):
            given = words_of(" ".join(values_of(item.plan)))  # People may spell a name otherwise.
            unseen = [word for word in unseen_words(output, vocabulary) if word not in given]
            _count(row, "lexical_hallucinations", unseen)
    return Scores(rows, ignore_case)


def with_verdicts(
    scores: Scores, checker: Checker, items: Sequence[Item], outputs: Sequence[str]
) -> Scores:
    """Return `scores` with what `checker` finds in `outputs`, one for each of `items`."""
    found = checker.check(items, [bare_text(output) for output in outputs])
    rows = [row | checker.scores(each) for row, each in zip(scores.per_item, found, strict=True)]
    return replace(scores, per_item=rows, checkers=(*scores.checkers, checker))


def has_one_case(texts: Iterable[str]) -> bool:
    """Return whether `texts` are all in one case, in which every name would count as an error."""
    joined = "".join(map(bare_text, texts))
    return joined.islower() or joined.isupper()


def with_misspelt_names(scores: Scores, items: Sequence[Item], outputs: Sequence[str]) -> Scores:
    """Return `scores` with a count of the names that `outputs` do not spell as their plans do."""
    rows = [dict(row) for row in scores.per_item]
    for row, item, text in zip(rows, items, outputs, strict=True):
        _count(row, MISSPELT, misspelt_names(item.plan, text))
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
    phrase_of = {terminal.lower(): phrase for terminal, phrase in reversed(lexicon or ())}
    for row, item, output, *pair in zip(rows, items, outputs, wanted, found, strict=True):
        if "mistaken_identity" in description.metrics:  # The paper's own scripts apply.
            mistaken = paper_metrics.mistaken_identity(item.plan, output, ignore_case)
            row["relation_errors"] = int(paper_metrics.relation_error(*pair))
            row["mistaken_identity"] = int(mistaken)
            if mistaken:
                _name(row, "mistaken_identity", list(dict.fromkeys(item.plan.types.values())))
        elif "relation_errors" in description.metrics:
            meant, said = (cued_relations(text, description) for text in (item.text or "", output))
            row["relation_errors"] = int(meant != said)
        if row["relation_errors"]:
            cues = (cue for wording in description.relations.values() for cue in wording.cues)
            differ = [c for c in cues if has_any(output, [c]) != has_any(item.text or "", [c])]
            _name(row, "relation_errors", differ)
        if lexicon is not None:
            for kind, terminals in paper_metrics.wrong_terminals(*pair).items():
                _count(row, kind, [phrase_of.get(each, each) for each in terminals])
            row["rho"] = sum(row[kind] for kind in paper_metrics.ContentErrors._fields)


def _count(row: dict[str, Any], metric: str, words: list[str]) -> None:
    row[metric] = len(words)
    _name(row, metric, words)


def _name(row: dict[str, Any], metric: str, words: list[str]) -> None:
    """Keep the `words` that `metric` counted, so that a report can mark them."""
    if words:
        row["words"] = row.get("words", {}) | {metric: list(dict.fromkeys(words))}
