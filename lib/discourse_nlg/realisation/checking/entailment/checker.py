"""Judging texts by the model's scores and the exact rules."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import ClassVar

import torch

from discourse_nlg.common.devices import find_device
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import stored_figures
from discourse_nlg.common.progress import progress
from discourse_nlg.realisation.checking.entailment import rules
from discourse_nlg.realisation.checking.entailment.language import other_language, own_words
from discourse_nlg.realisation.checking.entailment.network import (
    ADAPTER,
    BASE_MODEL,
    REVISION,
    Network,
    Reading,
    TokenScores,
    soft_minimum,
)
from discourse_nlg.realisation.checking.entailment.parts import Part, parts_of
from discourse_nlg.realisation.checking.entailment.wording import statement
from discourse_nlg.realisation.checking.interface import (
    Checked,
    Checker,
    FactVerdict,
    Fault,
    SentenceVerdict,
    Span,
)
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Fact, facts_of
from discourse_nlg.realisation.words import FUNCTION_WORDS, sentence_spans, words_of

PASSED, FLAGGED = "passed", "flagged"
#: The least probabilities at which a fact is stated, and a sentence supported. They were chosen on
#: the development ratings, where higher ones flag more good texts and hardly any more bad ones.
STATED, SUPPORTED = 0.1, 0.03
MAX_FACT_TOKENS, BATCH_TOKENS = 512, 640
#: The kinds of fault that the report explains.
MEANINGS = {
    "omitted": "The text does not state this fact, or states it wrongly.",
    "unsupported": "No fact supports these words.",
    "wrong_number": "No fact has this date or number.",
    "wrong_answer": "The text says yes where the fact says no, or no where it says yes.",
    "repeated": "The sentence repeats an earlier one word for word.",
    "empty": "The text has no words.",
    "not_english": "The text is in a language that the checker cannot read, so it has no score.",
}


@cache
def trained_network(device: torch.device) -> Network:
    """Return the network with the package's adapter, which is loaded only once."""
    return Network.trained().to(device)


class EntailmentChecker(Checker):
    """Says whether a text states each fact, and whether the facts support each sentence."""

    meanings: ClassVar = MEANINGS

    @property
    def explanation(self) -> str:  # type: ignore[override]
        """What it does, and how often it was wrong about the texts that were kept for its test."""
        flags = stored_figures("checker/test")["flags"]
        bad, good = flags["bad"], flags["good"]
        return (
            "A model judged whether the text states each fact, and whether the facts support each "
            "sentence. Rules checked dates, numbers and yes/no fields. A text that passes can "
            f"still be false. On WebNLG, it missed {bad['texts'] - bad['flagged']} of the "
            f"{bad['texts']} texts that people rated bad, and flagged {good['flagged']} of the "
            f"{good['texts']:,} that they rated good."
        )

    @property
    def version(self) -> str:
        """The base model, its revision, and the start of the adapter's SHA-256."""
        adapter = hashlib.sha256(ADAPTER.read_bytes()).hexdigest()
        return f"{BASE_MODEL}@{REVISION[:12]}+adapter:{adapter[:12]}"

    def check(self, items: Sequence[Item], texts: Sequence[str]) -> list[Checked]:
        """Return what it finds in each of `texts`, which were written from the plans of `items`."""
        facts = [facts_of(item.plan) for item in items]
        own = [own_words(text, some) for text, some in zip(texts, facts, strict=True)]
        if language := other_language(" ".join(own)):
            raise UserError(
                f"the entailment checker reads only English, and these texts seem to be in "
                f"another language ({language}), so it gives them no score"
            )
        languages = list(map(other_language, own))
        network = trained_network(find_device())
        statements, parts = [], []
        for n, (item, text) in enumerate(zip(items, texts, strict=True)):
            statements.append([statement(fact, item.plan, text) for fact in facts[n]])
            if max(map(network.length, statements[n]), default=0) > MAX_FACT_TOKENS:
                raise UserError(
                    f"item {n + 1}: has a fact of more than {MAX_FACT_TOKENS} tokens, which is "
                    "the most that the entailment checker reads; divide it into several"
                )
            is_readable = facts[n] and words_of(text) and not languages[n]
            parts.append(
                parts_of(text, facts[n], statements[n], network.length) if is_readable else []
            )
        scores = read_all(network, (part.reading for some in parts for part in some))
        return [
            _unread(text, facts[n], language)
            if (language := languages[n])
            else _judged(text, facts[n], statements[n], [(p, scores[p.reading]) for p in parts[n]])
            for n, text in enumerate(texts)
        ]


@torch.inference_mode()
def read_all(network: Network, readings: Iterable[Reading]) -> dict[Reading, TokenScores]:
    """Return the scores of `readings`, which are read once each, in batches of like length."""
    lengths = {each: network.length(str(each)) for each in readings}
    waiting = sorted(lengths, key=lengths.__getitem__, reverse=True)
    scores: dict[Reading, TokenScores] = {}
    with progress(None, "Checking", total=len(waiting)) as bar:
        while len(scores) < len(waiting):
            size = max(1, BATCH_TOKENS // lengths[waiting[len(scores)]])
            batch = waiting[len(scores) : len(scores) + size]
            scores.update(zip(batch, network(batch), strict=True))
            bar.update(len(batch))
    return scores


def _unread(text: str, facts: Sequence[Fact], language: str) -> Checked:
    fault = Fault("not_english", 0, len(text), f"seems to be in another language ({language})")
    return Checked(FLAGGED, [fault], [FactVerdict(fact, None) for fact in facts])


def _judged(
    text: str,
    facts: Sequence[Fact],
    statements: Sequence[str],
    read: Sequence[tuple[Part, TokenScores]],
) -> Checked:
    sentences = _sentences(text)
    faults = [] if sentences else [Fault("empty", 0, 0, "the text has no words")]
    for span in rules.stray_quantities(facts, text):
        faults.append(Fault("wrong_number", *span, f"no fact has {text[slice(*span)]}"))

    chances = [0.0] * len(facts)
    for part, scores in read:
        for n, chance in zip(part.facts, scores.facts.sigmoid().tolist(), strict=True):
            chances[n] = max(chances[n], chance)
    fact_verdicts, omissions = [], []
    for fact, worded, chance in zip(facts, statements, chances, strict=True):
        worded = worded.removesuffix(".")
        if opposite := rules.reversed_answer(fact, facts, text):
            faults.append(Fault("wrong_answer", *opposite, f"the fact is “{worded}”"))
        if opposite or rules.lacks_quantity(fact, text):
            chance = 0.0
        if chance < STATED and not opposite:
            omissions.append(Fault("omitted", 0, 0, f"does not state “{worded}”"))
        fact_verdicts.append(FactVerdict(fact, chance >= STATED, probability=chance))

    tokens, sentence_verdicts = _text_scores(read), []
    for start, end in sentences:
        logits = tokens.within((start, end))
        is_ruled_out = not len(logits) or any(start <= fault.start < end for fault in faults)
        chance = 0.0 if is_ruled_out else soft_minimum(logits).sigmoid().item()
        if chance < SUPPORTED:
            marks = _worst_words(text, (start, end), tokens) if len(logits) else [(start, end)]
            # A word such as "and" is marked only if nothing else in its sentence is.
            for span in sorted(marks, key=lambda span: _is_slight(text[slice(*span)])):
                around = (start, end) if _is_slight(text[slice(*span)]) else span
                if not any(fault.touches(around) for fault in faults):
                    detail = f"no fact supports “{text[slice(*span)]}”"
                    faults.append(Fault("unsupported", *span, detail))
        sentence_verdicts.append(SentenceVerdict((start, end), chance >= SUPPORTED, chance))
    for span in rules.repeated_sentences(text, sentences):
        faults.append(Fault("repeated", *span, "repeats an earlier sentence"))
    faults = sorted(faults, key=lambda fault: fault.start) + omissions
    return Checked(FLAGGED if faults else PASSED, faults, fact_verdicts, sentence_verdicts)


def _is_slight(words: str) -> bool:
    return FUNCTION_WORDS.issuperset(words_of(words))


def _sentences(text: str) -> list[Span]:
    """The sentences that have words. A tokenised number, such as "89. 5", does not end one."""
    spans: list[Span] = []
    for start, end in sentence_spans(text):
        if spans and re.search(r"\d ?\. \d$", text[spans[-1][0] : start + 1]):
            start = spans.pop()[0]
        spans.append((start, end))
    return [span for span in spans if words_of(text[slice(*span)])]


def _text_scores(read: Sequence[tuple[Part, TokenScores]]) -> TokenScores:
    """Each token of the whole text, with the most support that any part's facts give it."""
    best: dict[Span, float] = {}
    for part, scores in read:
        shift = part.span[1] - len(part.reading.text)
        for (start, end), logit in zip(scores.spans, scores.text.tolist(), strict=True):
            if end + shift > part.span[0]:
                span = max(start + shift, part.span[0]), end + shift
                best[span] = max(logit, best.get(span, logit))
    return TokenScores(list(best), torch.tensor(list(best.values())), torch.empty(0))


def _worst_words(text: str, sentence: Span, tokens: TokenScores) -> Iterator[Span]:
    """The runs of words in `sentence` that are probably unsupported, or else its worst word."""
    words = [match.span() for match in re.compile(r"\w(?:\S*\w)?").finditer(text, *sentence)]
    logits = [min(tokens.within(word).tolist(), default=torch.inf) for word in words]
    limit = max(min(logits), 0)
    for is_marked, run in groupby(zip(words, logits, strict=True), lambda pair: pair[1] <= limit):
        if is_marked:
            spans = [span for span, _ in run]
            yield spans[0][0], spans[-1][1]
