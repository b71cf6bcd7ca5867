"""Judging texts with a pre-trained entailment model, which has had no part in choosing them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from discourse_nlg.common.pretrained import load_pretrained, load_weights
from discourse_nlg.common.progress import progress
from discourse_nlg.realisation.corpora.cleaning import without_qualifiers
from discourse_nlg.realisation.evaluation.overlap import webnlg_tokenised
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.words import without_accents

PEOPLE = "references"  # They show how often a judge flags texts that are mostly true.
_BATCH_SIZE = 16


class Case(NamedTuple):
    """A text, and a sentence for each fact that it should state."""

    text: str
    facts: tuple[str, ...]

    @property
    def implications(self) -> list[tuple[str, str]]:
        """The premises and hypotheses that all hold if the text is faithful."""
        return [*((self.text, fact) for fact in self.facts), (" ".join(self.facts), self.text)]


def case_of(item: Item, text: str) -> Case:
    """Return `text` and the facts of `item`, as they are written."""
    facts = item.plan.facts
    worded = (f"The {f.predicate.replace('_', ' ')} of {f.subject} is {f.value}." for f in facts)
    return Case(text, tuple(worded))


def plain_case(item: Item, text: str) -> Case:
    """As `case_of`, but the same whether or not `text` was tokenised and put in lower case.

    Accents and disambiguators go too, since a true text may leave them out.
    """
    text, facts = case_of(item, text)
    text, *plain_facts = (_plain(without_qualifiers(each, item.plan)) for each in (text, *facts))
    return Case(text, tuple(plain_facts))


def _plain(text: str) -> str:
    spaced = webnlg_tokenised(without_accents(text))
    # The judge was trained on ordinary spacing, so most of that is put back.
    spaced = re.sub(r"(?<=\d) ([.,]) (?=\d)", r"\1", spaced)
    spaced = re.sub(r" ([-'/]) ", r"\1", spaced)
    return re.sub(r" ([.,;:)])", r"\1", spaced).replace("( ", "(")


def are_faulty(judge: str, cases: Sequence[Case]) -> list[bool]:
    """Return, for each of `cases`, whether the model `judge` finds an omission or an addition."""
    pairs = dict.fromkeys(pair for case in cases for pair in case.implications)
    # By length, so that a batch needs little padding.
    ranked = sorted(pairs, key=lambda pair: sum(map(len, pair)))
    holds: dict[tuple[str, str], bool] = {}
    for start in progress(range(0, len(ranked), _BATCH_SIZE), "Judging"):
        batch = ranked[start : start + _BATCH_SIZE]
        holds |= dict(zip(batch, _entails(judge, batch), strict=True))
    return [not all(holds[pair] for pair in case.implications) for case in cases]


def _entails(judge: str, pairs: Sequence[tuple[str, str]]) -> list[bool]:
    import torch

    tokenizer, network = _loaded(judge)
    batch = tokenizer(list(pairs), padding=True, truncation=True, return_tensors="pt")
    with torch.inference_mode():
        labels = network(**batch.to(network.device)).logits.argmax(dim=1)  # [pairs]
    return [network.config.id2label[label].lower() == "entailment" for label in labels.tolist()]


@cache
def _loaded(judge: str) -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from discourse_nlg.common.devices import find_device, precision

    device, network = find_device(), load_weights(AutoModelForSequenceClassification, judge)
    return load_pretrained(AutoTokenizer, judge), network.to(device, precision(device)).eval()
