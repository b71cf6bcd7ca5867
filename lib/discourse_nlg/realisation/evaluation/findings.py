"""Which checks a scored text has had, and what they found. Reports and the explorer show these."""

from collections.abc import Mapping
from typing import Any

from discourse_nlg.realisation.checking.grammar.checker import MEANINGS

Row = Mapping[str, Any]  # An item's scores.

#: By the metric that it leaves in a row, what each check does and what it cannot see.
_CHECKS = {
    "faulty_items": "The fact checker read each text back into facts, and compared them with its "
    "plan. A text whose only trouble is wording that it cannot read is unjudged, and may be true.",
    "relation_errors": "The words that signal a relation were compared with the reference's.",
    "rho": "The lexicon's phrases were counted against the reference (RHO).",
    "lexical_hallucinations": "Each word was looked up in the corpus's vocabulary.",
    "mistaken_identity": "The order in which two exhibits are named was compared with the plan's.",
    "omitted_values": "The plan's values were looked for word for word.",
}
_NO_FACT_CHECKER = (
    "Nothing here tests whether a text is true, since the fact checker knows only museums. A text "
    "that denies a value, or swaps two, passes these checks, and some true texts are flagged."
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
_OF_VALUES = {
    "omitted_values": "A value of the plan is missing.",
    "repeated_values": "A value is said too often.",
    "foreign_values": "It has the words of another plan's value.",
}


def checks_made(row: Row) -> list[str]:
    """Return a sentence for each check that gave `row`, and a warning if none tested its truth."""
    made = [sentence for metric, sentence in _CHECKS.items() if row.get(metric) is not None]
    return made if row["faulty_items"] is not None else [*made, _NO_FACT_CHECKER]


def findable(row: Row) -> dict[str, str]:
    """Return the meaning of each kind of finding that the checks of `row` can make."""
    of_facts = MEANINGS.items() if row["faulty_items"] is not None else ()
    others = ((k, text) for k, text in (_COUNTED | _OF_VALUES).items() if row.get(k) is not None)
    return {str(kind): meaning for kind, meaning in (*of_facts, *others)}


def findings(row: Row) -> list[dict[str, Any]]:
    """Return the findings in `row`, each with a kind, a detail and a span, which may be empty.

    The fact checker's faults come first.
    """
    counted = {kind: "" for kind in _COUNTED if row.get(kind)}
    values = {f"{k}_values": ", ".join(v) for k, v in row.get("values", {}).items() if v}
    return row["faults"] + [
        {"kind": kind, "detail": detail, "start": 0, "end": 0}
        for kind, detail in (counted | values).items()
    ]
