"""BLEU and chrF, by sacreBLEU, with all of each plan's references."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import regex

from discourse_nlg.common.errors import UserError, first_line, notice
from discourse_nlg.realisation.corpora.items import Item
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.words import UNSPACED

OVERLAP_METRICS = ("bleu", "chrf")
SIGNATURES = ("bleu_signature", "chrf_signature")

_MOST_UNSPACED = 0.1  # Of the references' letters. A few names in such a script do little harm.


def overlap_scores(
    items: Sequence[Item],
    texts: Sequence[str],
    test_set: Iterable[Item],
    lowercase: bool = False,
    tokenize: str | None = None,
) -> dict[str, Any]:
    """Return the scores of `texts`, one for each of `items`, and their signatures.

    Each plan counts once, with the references of all its rows in `test_set`. `tokenize` names
    sacreBLEU's tokeniser. Without one there is no BLEU for a script that has no spaces.
    """
    scores = dict.fromkeys(OVERLAP_METRICS + SIGNATURES)
    if any(item.text is None for item in items):
        return scores
    outputs = _one_for_each_plan(items, texts)
    references: dict[Plan, list[str]] = {}
    for item in test_set:
        references.setdefault(item.plan, []).extend(item.texts)
    # A stream for each plan's first reference, its second and so on, with None where it has fewer.
    streams = list(zip_longest(*(references[plan] for plan in outputs)))

    from sacrebleu import CHRF  # Slow to import.

    metrics: dict[str, Any] = {"chrf": CHRF(lowercase=lowercase)}
    if tokenize or not _is_unspaced("".join(streams[0])):
        metrics["bleu"] = _bleu(lowercase, tokenize)
    else:
        notice(
            "BLEU is null, since its default tokeniser cannot split a script without spaces. Name "
            'another, such as zh or char, with --tokenize or as tokenize = "zh" in corpus.toml'
        )
    for name, metric in metrics.items():
        scores[name] = round(metric.corpus_score(list(outputs.values()), streams).score, 2)
        scores[f"{name}_signature"] = str(metric.get_signature())
    return scores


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

    try:
        return BLEU(lowercase=lowercase, tokenize=tokenize)
    except RuntimeError as error:  # Those for Japanese and Korean are extras of sacreBLEU.
        raise UserError(f"the tokeniser {tokenize} cannot be used: {first_line(error)}") from error
