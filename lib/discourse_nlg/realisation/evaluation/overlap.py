"""BLEU and chrF, by sacreBLEU, with all of each plan's references."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import regex

from discourse_nlg.common.errors import UserError, first_line, notice
from discourse_nlg.realisation.corpora.splits import WEBNLG
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.words import UNSPACED

OVERLAP_METRICS = ("bleu", "chrf")
SIGNATURES = ("bleu_signature", "chrf_signature")

_MOST_UNSPACED = 0.1  # Of the references' letters. A few names in such a script do little harm.


class Overlap:
    """BLEU and chrF for `items`. Each plan counts once, with all its references in `test_set`.

    `tokenize` names sacreBLEU's tokeniser. Without one there is no BLEU for a script that has no
    spaces. "webnlg" lower-cases, and makes a token of each character that is not part of a word.
    """

    def __init__(
        self,
        items: Sequence[Item],
        test_set: Iterable[Item],
        lowercase: bool = False,
        tokenize: str | None = None,
    ) -> None:
        from sacrebleu import CHRF  # Slow to import.

        self.items, self.is_webnlg = items, tokenize == WEBNLG
        references: dict[Plan, list[str]] = {}
        for item in test_set:
            references.setdefault(item.plan, []).extend(map(self._split, item.texts))
        plans = dict.fromkeys(item.plan for item in items)
        # A stream for each plan's first reference, its second and so on, with None for too few.
        self.streams = list(zip_longest(*(references[plan] for plan in plans)))
        lowercase = lowercase or self.is_webnlg
        self.metrics: dict[str, Any] = {}
        if tokenize or not _is_unspaced("".join(self.streams[0])):
            self.metrics["bleu"] = _bleu(lowercase, tokenize)
        else:
            notice(
                "BLEU is null, since its default tokeniser cannot split a script without spaces. "
                'Name another, such as zh or char, with --tokenize or as tokenize = "zh" in '
                "corpus.toml"
            )
        self.metrics["chrf"] = CHRF(lowercase=lowercase)

    def hypotheses(self, texts: Sequence[str]) -> list[str]:
        """Return `texts`, which are one for each item, as the metrics take them."""
        return list(map(self._split, _one_for_each_plan(self.items, texts).values()))

    def scores(self, texts: Sequence[str]) -> dict[str, Any]:
        """Return the scores of `texts`, one for each item, and their signatures."""
        scores, hypotheses = dict.fromkeys(OVERLAP_METRICS + SIGNATURES), self.hypotheses(texts)
        for name, metric in self.metrics.items():
            scores[name] = round(metric.corpus_score(hypotheses, self.streams).score, 2)
            signature = str(metric.get_signature())
            if self.is_webnlg:
                signature = signature.replace("tok:none", f"tok:{WEBNLG}")
            scores[f"{name}_signature"] = signature
        return scores

    def _split(self, text: str) -> str:
        return " ".join(re.findall(r"\w+|\S", text.lower())) if self.is_webnlg else text


def overlap_scores(
    items: Sequence[Item],
    texts: Sequence[str],
    test_set: Iterable[Item],
    lowercase: bool = False,
    tokenize: str | None = None,
) -> dict[str, Any]:
    """As `Overlap(items, test_set, lowercase, tokenize).scores(texts)`, if there are references."""
    if any(item.text is None for item in items):
        return dict.fromkeys(OVERLAP_METRICS + SIGNATURES)
    return Overlap(items, test_set, lowercase, tokenize).scores(texts)


def _one_for_each_plan(items: Sequence[Item], texts: Sequence[str]) -> dict[Plan, str]:
    outputs: dict[Plan, str] = {}
    varied = set()
    for item, text in zip(items, texts, strict=True):
        if outputs.setdefault(item.plan, text) != text:
            varied.add(item.plan)
    if varied:
        notice(
            f"{len(varied)} plan(s) have different outputs in different rows; BLEU and chrF count "
            "each plan once, with its first output"
        )
    return outputs


def _is_unspaced(text: str) -> bool:
    return len(regex.findall(f"[{UNSPACED}]", text)) > _MOST_UNSPACED * sum(map(str.isalpha, text))


def _bleu(lowercase: bool, tokenize: str | None) -> Any:
    from sacrebleu import BLEU

    if tokenize == WEBNLG:
        return BLEU(lowercase=lowercase, tokenize="none", force=True)
    try:
        return BLEU(lowercase=lowercase, tokenize=tokenize)
    except RuntimeError as error:  # Those for Japanese and Korean are extras of sacreBLEU.
        raise UserError(f"the tokeniser {tokenize} cannot be used: {first_line(error)}") from error
