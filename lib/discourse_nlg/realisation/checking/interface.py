"""What all checkers share: plans and texts go in, and a verdict on each text comes out.

The playgrounds run this in a browser, so it may need only the standard library.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, ClassVar, NamedTuple

from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Fact, Plan, facts_of

#: The start and the end of some words, in characters.
Span = tuple[int, int]
#: What a checker reports, unless it has metrics of its own. The last is a mean, from 0 to 100.
FACT_METRICS = OMITTED_FACTS, UNSUPPORTED_SENTENCES, FAITHFULNESS = (
    "omitted_facts",
    "unsupported_sentences",
    "faithfulness",
)


class Fault(NamedTuple):
    """`text[start:end]` is at fault. What is missing has an empty span."""

    kind: str
    start: int
    end: int
    detail: str

    def touches(self, span: Span) -> bool:
        """Return whether any of its words are within `span`."""
        return span[0] < self.end and self.start < span[1]

    def as_record(self) -> dict[str, Any]:
        """Return it as plain values, as a stored run and `realise_checked` give it."""
        return self._asdict() | {"kind": str(self.kind)}


class FactVerdict(NamedTuple):
    """Whether a text states a `fact`, and where. `stated` is None if the checker cannot tell."""

    fact: Fact
    stated: bool | None
    span: Span | None = None
    probability: float | None = None


class SentenceVerdict(NamedTuple):
    """Whether the facts support a sentence. `supported` is None if the checker cannot tell."""

    span: Span
    supported: bool | None
    probability: float | None = None


@dataclass(frozen=True)
class Checked:
    """What a checker found in one text. The text passes if it has no `faults`."""

    verdict: str  # In a word, such as "passed" or "flagged".
    faults: Sequence[Fault] = ()
    facts: Sequence[FactVerdict] = ()
    sentences: Sequence[SentenceVerdict] = ()


@dataclass(frozen=True)
class Context:
    """What a checker may know besides the texts that it judges."""

    #: The rows of the corpus or file, with their references if they have any.
    items: Sequence[Item] = ()
    #: The corpus's tokeniser for BLEU, which says how its texts may have been split.
    tokenize: str | None = None
    #: From a label and a value, whether the system's training texts had it word for word.
    is_verbatim: Callable[[str, str], bool] | None = None

    def reworded(self, plan: Plan) -> list[str]:
        """Return the values of `plan` that a true text may give in other words."""
        test = self.is_verbatim
        return [f.value for f in facts_of(plan) if not test(f.predicate, f.value)] if test else []


class Checker(ABC):
    """Judges texts against their plans. A subclass needs only `check`."""

    #: What it does and what it cannot see, for a report.
    explanation: ClassVar[str] = "Each text was checked against the facts of its plan."
    #: What each kind of fault means, for a report.
    #:
    #: :meta hide-value:
    meanings: ClassVar[Mapping[str, str]] = {}

    #: Whether it takes a name only as the plan spells it. Its verdict on a fault is then "wrong".
    is_literal: ClassVar[bool] = False
    #: Its name in the registry, which `new_checker` sets.
    name = ""

    def __init__(self, context: Context) -> None:
        self.context = context

    @abstractmethod
    def check(self, items: Sequence[Item], texts: Sequence[str]) -> list[Checked]:
        """Return what it finds in each of `texts`, which were written from the plans of `items`."""

    @property
    def version(self) -> str:
        """What a score records after the checker's name, such as its model and revision."""
        return ""

    @property
    def signature(self) -> str:
        """Its name and version, as a score records them."""
        return f"{self.name} ({self.version})" if self.version else self.name

    def scores(self, checked: Checked) -> dict[str, Any]:
        """Return an item's scores, from what `check` found in its text."""
        judged = [(each.stated, each.probability) for each in checked.facts]
        judged += [(each.supported, each.probability) for each in checked.sentences]
        chances = [float(ok) if p is None else p for ok, p in judged if ok is not None]
        return {
            "faulty_items": int(bool(checked.faults)),
            OMITTED_FACTS: sum(each.stated is False for each in checked.facts),
            UNSUPPORTED_SENTENCES: sum(each.supported is False for each in checked.sentences),
            FAITHFULNESS: 100 * fmean(chances) if chances else None,
            "verdict": checked.verdict,
            "faults": [fault.as_record() for fault in checked.faults],
        }
