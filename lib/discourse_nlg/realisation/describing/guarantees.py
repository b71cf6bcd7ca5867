"""What `realise` promises for triples: the guarantees of `describe`, with any saved model."""

from collections.abc import Iterator, Sequence
from functools import partial

from discourse_nlg.common.errors import notice
from discourse_nlg.realisation.checking.entailment.language import other_language, own_words
from discourse_nlg.realisation.checking.interface import Checked, Checker, Fault
from discourse_nlg.realisation.checking.quantities import find_quantity, quantity_of
from discourse_nlg.realisation.choosing import Chosen
from discourse_nlg.realisation.describing.describer import Describer
from discourse_nlg.realisation.describing.writers import RealiserWriter
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.placeholders import finder
from discourse_nlg.realisation.plans import Fact, Plan
from discourse_nlg.realisation.records import Field, Record, topics_of
from discourse_nlg.realisation.systems.interface import System
from discourse_nlg.realisation.words import words_of

_GENDERED = frozenset(words_of("he she him her his hers"))


class AsGiven(Checker):
    """Another `checker`, which also wants each value as given, and trusts no model with a "no"."""

    def __init__(self, checker: Checker) -> None:
        super().__init__(checker.context)
        self.checker = checker

    def check(self, items: Sequence[Item], texts: Sequence[str]) -> list[Checked]:
        """Return what it finds in `texts`. Its checker reads only those that keep these rules."""
        broken = [
            list(_broken(item.plan.facts, text)) for item, text in zip(items, texts, strict=True)
        ]
        kept = [n for n, faults in enumerate(broken) if not faults]
        found = iter(
            self.checker.check([items[n] for n in kept], [texts[n] for n in kept]) if kept else ()
        )
        return [Checked("flagged", faults) if faults else next(found) for faults in broken]


def is_english(plans: Sequence[Plan], texts: Sequence[str]) -> bool:
    """Return whether `texts` are in English, which the checker and the rules need."""
    own = (own_words(text, plan.facts) for plan, text in zip(plans, texts, strict=True))
    return other_language(" ".join(own)) is None


def made_true(system: System, plans: Sequence[Plan], results: Sequence[Chosen]) -> list[Chosen]:
    """Return `results`, with each faulty text for its plan in `plans` written as `describe` would.

    The `system` drafts short sentences, and a fact that gets no true one is stated by rule.
    """
    faulty = [n for n, result in enumerate(results) if result.checked.faults]
    if faulty:
        notice(f"{len(faulty)} of {len(results)} texts failed a check, and are written again")
    records = [Record(str(n), topics_of(plans[n].facts)) for n in faulty]
    repaired = list(results)
    described = Describer(partial(RealiserWriter, system)).describe(records)
    for n, (_, sentences) in zip(faulty, described, strict=True):
        repaired[n] = Chosen(" ".join(each.text for each in sentences), Checked("passed"))
    return repaired


def _broken(facts: Sequence[Fact], text: str) -> Iterator[Fault]:
    for fact in facts:
        if Field(fact.predicate, (fact.value,)).shape in ("yes", "no"):
            yield Fault("answer_by_model", 0, 0, f"only a rule may word {fact.predicate}")
    for value in dict.fromkeys(name for fact in facts for name in (fact.subject, fact.value)):
        day = quantity_of(value) if Field("", (value,)).shape == "date" else None
        is_copied = any(match[0] == value for match in finder([value]).finditer(text))
        if not (is_copied or (day is not None and find_quantity(day, text))):
            yield Fault("changed_value", 0, 0, value)
    given = set(words_of(" ".join(f"{f.subject} {f.predicate} {f.value}" for f in facts)))
    if given.isdisjoint(["sex", "gender"]):
        for word in sorted(_GENDERED.intersection(words_of(text)) - given):
            yield Fault("unsupported", 0, 0, f"no fact says “{word}”")
