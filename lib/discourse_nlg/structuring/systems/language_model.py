"""Ordering by a masked language model, with no training (LMD in section 3.4)."""

from collections.abc import Sequence

import torch
import transformers

from discourse_nlg.common.devices import find_device, mixed_precision
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.systems.embeddings import pretrained, pretrained_network
from discourse_nlg.structuring.systems.interface import Groups, Units

_ROWS_PER_PASS = 16


class LanguageModel:
    """ALBERT fills gaps and gives no probability to a text, so we score by pseudo-likelihood.

    A candidate is appended to the text so far. Every k-th of its tokens is masked and predicted, in
    k passes that cover them all (k is `lm_passes`). Its score is their mean log probability. With k
    as large as the candidate, this is the pseudo-log-likelihood of Salazar et al. (2020).
    """

    def __init__(self, config: StructuringConfig) -> None:
        self.config = config
        name, revision = config.encoder, config.encoder_revision
        self.tokenizer = pretrained(transformers.AutoTokenizer, name, revision=revision)
        self.network = pretrained_network(transformers.AutoModelForMaskedLM, name, revision)
        self.network.to(find_device()).eval()

    def order(self, texts: Sequence[str]) -> list[int]:
        """Return indices into `texts`: at each step, the likeliest unit to come next."""
        tokens = self.tokenize(texts)
        remaining = list(range(len(texts)))
        order: list[int] = []
        while len(remaining) > 1:
            context = [token for index in order for token in tokens[index]]
            scores = self.score(context, [tokens[index] for index in remaining])
            order.append(remaining.pop(scores.index(max(scores))))
        return order + remaining

    def order_groups(self, batch: Sequence[Units], groups: Groups) -> list[list[int]]:
        """Return the order of each of the `groups` of siblings in `batch`."""
        return [self.order([batch[index][unit - 1] for unit in units]) for index, units in groups]

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Return the tokens of `texts`, without the opening and closing ones."""
        rows = self.tokenizer(list(texts), truncation=True, max_length=self.config.unit_tokens)
        return [row[1:-1] or [self.tokenizer.unk_token_id] for row in rows.input_ids]

    @torch.no_grad()
    def score(self, context: list[int], candidates: Sequence[list[int]]) -> list[float]:
        """Return the mean log probability of the tokens of each of `candidates` after `context`."""
        passes, tokenizer = self.config.lm_passes, self.tokenizer
        opening = [
            tokenizer.cls_token_id,
            *context[max(0, len(context) - self.config.lm_context) :],
        ]
        rows = [
            (index, first)
            for index in sorted(range(len(candidates)), key=lambda index: len(candidates[index]))
            for first in range(min(passes, len(candidates[index])))
        ]
        totals = [0.0] * len(candidates)
        for start in range(0, len(rows), _ROWS_PER_PASS):
            chunk = rows[start : start + _ROWS_PER_PASS]
            texts = [[*opening, *candidates[index], tokenizer.sep_token_id] for index, _ in chunk]
            batch = tokenizer.pad({"input_ids": texts}, return_tensors="pt", padding_side="right")
            batch = batch.to(self.network.device)
            tokens = batch["input_ids"]  # [rows, tokens]
            hidden = torch.zeros(tokens.shape, dtype=torch.bool)  # Filled in on the CPU.
            for row, (_, first) in enumerate(chunk):
                hidden[row, len(opening) + first : len(texts[row]) - 1 : passes] = True
            masked = tokens.masked_fill(hidden.to(tokens.device), tokenizer.mask_token_id)
            with mixed_precision(self.network.device):
                logits = self.network(masked, batch["attention_mask"]).logits
            losses = torch.nn.functional.cross_entropy(
                logits[hidden].float(), tokens[hidden], reduction="none"
            ).cpu()  # One wait for a GPU, and not one for each row.
            for (index, _), loss in zip(chunk, losses.split(hidden.sum(1).tolist()), strict=True):
                totals[index] -= loss.sum().item()
        return [total / len(tokens) for total, tokens in zip(totals, candidates, strict=True)]
