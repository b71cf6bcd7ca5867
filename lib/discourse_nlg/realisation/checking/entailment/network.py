"""The encoder that reads a text and all its facts in one pass, and gives each token a score."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from discourse_nlg.common.pretrained import load_pretrained, load_weights
from discourse_nlg.realisation.checking.interface import Span

BASE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
ADAPTER = Path(__file__).with_name("adapter.safetensors")
#: Of the base model's twelve layers, the first `LAYERS` are kept, and those from `FROZEN` adapted.
LAYERS, FROZEN, RANK = 11, 5, 16


class Reading(NamedTuple):
    """What the model reads in one pass: a text, and then facts in words."""

    text: str
    statements: Sequence[str]

    def __str__(self) -> str:
        return " ".join([self.text, *self.statements])


class TokenScores(NamedTuple):
    """For one reading, logits that are high where the text and the facts agree."""

    spans: list[Span]  # Of each token of the text.
    text: Tensor  # (text tokens,): that the facts support the token.
    facts: Tensor  # (statements,): that the text states the fact.

    def within(self, span: Span) -> Tensor:
        """Return the logits of the text's tokens that overlap `span`."""
        return self.text[
            [n for n, (start, end) in enumerate(self.spans) if start < span[1] and end > span[0]]
        ]


def soft_minimum(logits: Tensor) -> Tensor:
    """Return the logit that all is well, which is a little below the lowest of `logits`."""
    return -torch.logsumexp(-logits, dim=0)


class LowRank(nn.Module):
    """A frozen linear layer with a learned change of low rank, which starts at zero."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, RANK, bias=False)
        self.up = nn.Linear(RANK, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        """(..., in_features) to (..., out_features)."""
        return self.frozen(states) + self.up(self.down(states))

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        """Return the frozen layer with the change added, which is as fast as it was before."""
        self.frozen.weight.addmm_(self.up.weight, self.down.weight)
        return self.frozen


class Network(nn.Module):
    """The base model with an untrained adapter. Only the adapter's parameters need gradients."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = load_pretrained(AutoTokenizer, BASE_MODEL, revision=REVISION)
        classifier = load_weights(AutoModelForSequenceClassification, BASE_MODEL, revision=REVISION)
        self.base = classifier.deberta.requires_grad_(False)
        del self.base.encoder.layer[LAYERS:]
        adapted = self.base.encoder.layer[FROZEN:]
        for name, module in list(adapted.named_modules()):
            if isinstance(module, nn.Linear):
                adapted.set_submodule(name, LowRank(module))
        self.head = nn.Linear(self.base.config.hidden_size, 2)  # For the text, and for the facts.
        nn.init.normal_(self.head.weight, std=0.005)

    @classmethod
    def trained(cls, adapter: Path = ADAPTER) -> "Network":
        """Return the network with this `adapter`, ready to judge texts."""
        network = cls()
        weights = load_file(adapter)
        for name, parameter in network.named_parameters():
            if parameter.requires_grad:
                parameter.detach().copy_(weights[name])
        for name, module in list(network.named_modules()):
            if isinstance(module, LowRank):
                network.set_submodule(name, module.merged())
        return network.requires_grad_(False).eval()

    def length(self, words: str) -> int:
        """Return how many tokens these `words` are."""
        return len(self.tokenizer(words, add_special_tokens=False, verbose=False)["input_ids"])

    def forward(self, readings: Sequence[Reading]) -> list[TokenScores]:
        """Return the scores of each of `readings`, which make one batch."""
        texts = [reading.text for reading in readings]
        facts = [" ".join(reading.statements) for reading in readings]
        batch = self.tokenizer(
            texts, facts, padding=True, return_tensors="pt", split_special_tokens=True
        ).to(self.head.weight.device)
        states = self.encode(batch["input_ids"], batch["attention_mask"])
        logits = self.head(states)  # (readings, tokens, 2)
        scores = []
        for reading, tokens, row in zip(readings, batch.encodings, logits, strict=True):
            in_text = [n for n, side in enumerate(tokens.sequence_ids) if side == 0]
            in_facts = [(n, tokens.offsets[n][1]) for n, s in enumerate(tokens.sequence_ids) if s]
            stated, start = [], 0
            for statement in reading.statements:
                end = start + len(statement)
                stated.append(row[[n for n, last in in_facts if start < last <= end], 1].mean())
                start = end + 1
            spans = [tokens.offsets[n] for n in in_text]
            scores.append(TokenScores(spans, row[in_text, 0], torch.stack(stated)))
        return scores

    def encode(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """(readings, tokens) to (readings, tokens, hidden), as the base model's own `forward`.

        That projects all 512 relative positions in each layer. Leaving out those that are further
        apart than any two tokens gives the same result in much less time.
        """
        encoder = self.base.encoder
        states = self.base.embeddings(tokens, mask=mask)
        positions = encoder.get_rel_embedding()  # (512, hidden), with no distance in the middle.
        middle = len(positions) // 2
        reach = min(tokens.shape[1], middle)
        positions = positions[middle - reach : middle + reach]
        pairs, distances = encoder.get_attention_mask(mask), encoder.get_rel_pos(states)
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = reach
            states, _ = layer(states, pairs, relative_pos=distances, rel_embeddings=positions)
        return states
