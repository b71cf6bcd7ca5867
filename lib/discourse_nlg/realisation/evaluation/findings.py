"""Which checks a scored text has had, and what they found. Reports and the explorer show these."""

from collections.abc import Mapping, Sequence
from typing import Any

from discourse_nlg.realisation.checking.interface import Checker, Context, Fault
from discourse_nlg.realisation.checking.registry import GRAMMAR, VALUES, new_checker
from discourse_nlg.realisation.checking.values import EMPTY, VALUE_METRICS, value_fault

Row = Mapping[str, Any]  # An item's scores.

#: By the metric that it leaves in a row, what each of the paper's checks does.
_CHECKS = {
    "relation_errors": "The words that signal a relation were compared with the reference's.",
    "rho": "The lexicon's phrases were counted against the reference (RHO).",
    "lexical_hallucinations": "Each word was looked up in the corpus's vocabulary.",
    "mistaken_identity": "The order in which two exhibits are named was compared with the plan's.",
}
_NO_FACT_CHECKER = (
    "Nothing here tests whether a text is true. A text that denies a value, or swaps two, passes "
    "these checks, and some true texts are flagged. To test that, score with --checker entailment."
)
_COUNTED = {
    "relation_errors": "It signals other relations than the reference does.",
    "repetitions": "It has a phrase of the lexicon more often than the reference does.",
    "omissions": "It lacks a phrase of the lexicon that the reference has.",
    "hallucinations": "It has a phrase of the lexicon that the reference lacks.",
    "lexical_hallucinations": "It has a word that no text of the corpus has.",
    "mistaken_identity": "It names two exhibits in another order than the plan does.",
    "misspelt_names": "It does not spell a name as the plan gives it.",
}


def stored_checkers(row: Row) -> list[Checker]:
    """Return the checkers that judged a stored run, from the scores that they left in its `row`."""
    marks = {GRAMMAR: "faulty_items", VALUES: "omitted_values"}
    return [new_checker(name, Context()) for name in marks if row.get(marks[name]) is not None]


def checks_made(row: Row, checkers: Sequence[Checker]) -> list[str]:
    """Return a sentence for each check that gave `row`, and a warning if none tested its truth."""
    made = [checker.explanation for checker in checkers]
    made += [sentence for metric, sentence in _CHECKS.items() if row.get(metric) is not None]
    return made if row["faulty_items"] is not None else [*made, _NO_FACT_CHECKER]


def findable(row: Row, checkers: Sequence[Checker]) -> dict[str, str]:
    """Return the meaning of each kind of finding that the checks of `row` can make."""
    meanings = {kind: text for checker in checkers for kind, text in checker.meanings.items()}
    counted = {kind: text for kind, text in _COUNTED.items() if row.get(kind) is not None}
    return meanings | counted | ({} if row["faulty_items"] is not None else {EMPTY: "It is empty."})


def findings(row: Row, text: str) -> list[Fault]:
    """Return the findings in the `row` of `text`. Each marks its words, or names those it lacks.

    The fact checker's faults come first.
    """
    found = [Fault(**fault) for fault in row["faults"]]
    if row["faulty_items"] is None and not any(map(str.isalnum, text)):
        found.append(Fault(EMPTY, 0, 0, ""))
    words = row.get("words", {}) | {f"{k}_values": v for k, v in row.get("values", {}).items()}
    for kind in (*_COUNTED, *VALUE_METRICS):
        if row.get(kind):
            found += [value_fault(kind, each, text) for each in words.get(kind, [""])]
    return found
