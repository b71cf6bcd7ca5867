"""The museum's grammar as a `Checker`."""

from collections.abc import Iterator, Sequence
from typing import Any

from discourse_nlg.realisation.checking.grammar.checker import MEANINGS, judged_by_fact
from discourse_nlg.realisation.checking.grammar.supertypes import museum_supertypes, supertypes_in
from discourse_nlg.realisation.checking.grammar.tokens import sentences, tokenise
from discourse_nlg.realisation.checking.interface import (
    Checked,
    Checker,
    Context,
    Fault,
    SentenceVerdict,
    Span,
)
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Plan

#: The faulty items whose only trouble is wording that the grammar cannot read.
UNJUDGED = "unjudged_items"


class GrammarChecker(Checker):
    """Reads a museum's text back into facts. Its verdicts are "clean", "wrong" and "unjudged"."""

    explanation = (
        "The fact checker read each text back into facts, and compared them with its plan. A text "
        "whose only trouble is wording that it cannot read is unjudged, and may be true."
    )
    meanings = {str(kind): meaning for kind, meaning in MEANINGS.items()}  # noqa: RUF012
    is_literal = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._supertypes = supertypes_in((item.plan for item in context.items), museum_supertypes())

    def check(self, items: Sequence[Item], texts: Sequence[str]) -> list[Checked]:
        """Return what it finds in each of `texts`. It uses no reference of `items`."""
        results = []
        for item, text in zip(items, texts, strict=True):
            (faults, verdict), facts, unread = judged_by_fact(item.plan, text, self._supertypes)
            by_sentence = list(_sentence_verdicts(item.plan, text, faults, unread))
            results.append(Checked(verdict, faults, facts, by_sentence))
        return results

    def scores(self, checked: Checked) -> dict[str, Any]:
        """Return whether the text is faulty, whether it is unjudged, and its faults."""
        return {
            "faulty_items": int(bool(checked.faults)),
            UNJUDGED: int(checked.verdict == "unjudged"),
            "faults": [fault.as_record() for fault in checked.faults],
        }


def _sentence_verdicts(
    plan: Plan, text: str, faults: Sequence[Fault], unread: Sequence[Span]
) -> Iterator[SentenceVerdict]:
    for tokens, _ in sentences(tokenise(text, plan)):
        start, end = tokens[0].start, tokens[-1].end
        is_unread = any(start < last and first < end for first, last in unread)
        is_faulty = any(fault.touches((start, end)) for fault in faults)
        yield SentenceVerdict((start, end), None if is_unread else not is_faulty)
