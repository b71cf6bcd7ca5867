"""BLEU, chrF and TER, by sacreBLEU, with all of each input's references."""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import regex

from discourse_nlg.common.errors import UserError, first_line, notice
from discourse_nlg.realisation.corpora.splits import WEBNLG
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.words import UNSPACED

OVERLAP_METRICS = ("bleu", "chrf")
SIGNATURES = ("bleu_signature", "chrf_signature")
#: By the name that a user gives, the key of each further metric that is scored on request.
ON_REQUEST = {"chrf++": "chrf_plus_plus", "ter": "ter"}

_MOST_UNSPACED = 0.1  # Of the references' letters. A few names in such a script do little harm.


@dataclass(frozen=True)
class OverlapSettings:
    """One table's settings of sacreBLEU.

    Without a name in `tokenize` there is no BLEU for a script that has no spaces. "webnlg"
    lower-cases, and makes a token of each character that is not part of a word.
    """

    lowercase: bool = False
    tokenize: str | None = None
    further: Collection[str] = ()  # Of the keys in `ON_REQUEST`.


class Overlap:
    """BLEU and chrF for `items`. Each input counts once, with all its references in `test_set`."""

    def __init__(
        self, items: Sequence[Item], test_set: Iterable[Item], settings: OverlapSettings
    ) -> None:
        from sacrebleu import CHRF, TER  # Slow to import.

        self.items, self.is_webnlg = items, settings.tokenize == WEBNLG
        references: dict[Hashable, list[str]] = {item.key: [] for item in items}
        for item in test_set:
            references.get(item.key, []).extend(map(self._split, item.texts))
        # A stream for each input's first reference, its second and so on, with None for too few.
        self.streams = list(zip_longest(*references.values()))
        lowercase = settings.lowercase or self.is_webnlg
        self.metrics: dict[str, Any] = {}
        if settings.tokenize or not _is_unspaced("".join(self.streams[0])):
            self.metrics["bleu"] = _bleu(lowercase, settings.tokenize)
        else:
            notice(
                "BLEU is null, since its default tokeniser cannot split a script without spaces. "
                'Name another, such as zh or char, with --tokenize or as tokenize = "zh" in '
                "corpus.toml"
            )
        self.metrics["chrf"] = CHRF(lowercase=lowercase)
        if "chrf_plus_plus" in settings.further:
            self.metrics["chrf_plus_plus"] = CHRF(word_order=2, lowercase=lowercase)
        if "ter" in settings.further:
            is_unspaced = _is_unspaced("".join(self.streams[0]))
            self.metrics["ter"] = TER(normalized=is_unspaced, asian_support=is_unspaced)

    def hypotheses(self, texts: Sequence[str]) -> list[str]:
        """Return `texts`, which are one for each item, as the metrics take them."""
        return list(map(self._split, _one_for_each_input(self.items, texts)))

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
        return webnlg_tokenised(text) if self.is_webnlg else text


def webnlg_tokenised(text: str) -> str:
    """Return `text` as WebNLG's published outputs are: in lower case, with every mark apart."""
    return " ".join(re.findall(r"\w+|\S", text.lower()))


def overlap_scores(
    items: Sequence[Item], texts: Sequence[str], test_set: Iterable[Item], settings: OverlapSettings
) -> dict[str, Any]:
    """As `Overlap(items, test_set, settings).scores(texts)`, if there are references."""
    if any(item.text is None for item in items):
        return dict.fromkeys(OVERLAP_METRICS + SIGNATURES)
    return Overlap(items, test_set, settings).scores(list(map(bare_text, texts)))


def _one_for_each_input(items: Sequence[Item], texts: Sequence[str]) -> Iterable[str]:
    outputs: dict[Hashable, str] = {}
    varied = set()
    for item, text in zip(items, texts, strict=True):
        if outputs.setdefault(item.key, text) != text:
            varied.add(item.key)
    if varied:
        notice(
            f"{len(varied)} plan(s) have different outputs in different rows; BLEU and chrF count "
            "each plan once, with its first output"
        )
    return outputs.values()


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
