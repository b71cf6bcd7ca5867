"""A T5 checkpoint and its tokeniser, prepared for one variant."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AddedToken, AutoConfig, AutoTokenizer, T5ForConditionalGeneration

from discourse_nlg.common.errors import UserError, first_line, notice
from discourse_nlg.common.pretrained import check_vocabulary
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.labels import embed_labels_as_words

FORMAT_VERSION = 1
SETTINGS_FILE = "realiser.json"


class InputTooLongError(UserError):
    """An input has more tokens than the setting `max_input_tokens` allows."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index  # Of the input, from 0.

    def __reduce__(self) -> tuple[Any, ...]:  # A cluster's worker sends its errors back.
        return type(self), (str(self), self.index)


@dataclass
class Realiser:
    """A T5 with its tokeniser and settings, which can be saved and loaded."""

    config: RealisationConfig
    network: T5ForConditionalGeneration
    tokenizer: Any

    @classmethod
    def pretrained(cls, config: RealisationConfig, labels: Iterable[str]) -> "Realiser":
        """Return `config.model` before fine-tuning.

        A tree variant gains a token for each of `labels`.
        """
        network = _load_network(config.model, config.dropout)
        labels = sorted(labels) if config.variant.endswith("struct") else []
        tokenizer = load_tokenizer(config.model, labels)
        if len(tokenizer) > network.config.vocab_size:
            torch.manual_seed(config.seed)
            network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        if config.label_init == "words":
            embed_labels_as_words(network, tokenizer, labels)
        return cls(config, network, tokenizer)

    @classmethod
    def load(cls, folder: Path) -> "Realiser":
        """Return the model that `save` wrote to `folder`."""
        try:
            settings = json.loads((folder / SETTINGS_FILE).read_text(encoding="utf-8"))
            if settings["format"] != FORMAT_VERSION:
                raise UserError(
                    f"{folder}: saved in format {settings['format']}, but this version of the "
                    f"package reads format {FORMAT_VERSION}; upgrade it"
                )
            config = RealisationConfig(**settings["config"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{folder}: not a fine-tuned model, as it has no readable {SETTINGS_FILE}; "
                "the fine-tuning chapter saves one"
            ) from error
        return cls(config, _load_network(str(folder), config.dropout), load_tokenizer(str(folder)))

    def save(self, folder: Path) -> None:
        """Write a folder that plain transformers can load too."""
        self.network.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        settings = {"format": FORMAT_VERSION, "config": asdict(self.config)}
        (folder / SETTINGS_FILE).write_text(json.dumps(settings, indent=1) + "\n")

    def encode_inputs(self, inputs: Sequence[str]) -> list[list[int]]:
        """Return the tokens of `inputs`.

        One over the limit is refused, as cutting it drops facts.
        """
        encoded = self.encode(inputs)
        for index, tokens in enumerate(encoded):
            if len(tokens) > self.config.max_input_tokens:
                raise InputTooLongError(
                    f"the plan takes {len(tokens)} tokens, over the limit of "
                    f"{self.config.max_input_tokens}; split it, or raise the parameter "
                    f"'max_input_tokens'. It starts: {inputs[index][:60]}",
                    index,
                )
        return encoded

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Return the tokens of `texts`, with a notice of any character that the model lacks."""
        batch = self.tokenizer(list(texts), return_offsets_mapping=True, verbose=False)
        unknown = {
            text[start:end]
            for text, tokens, offsets in zip(
                texts, batch["input_ids"], batch["offset_mapping"], strict=True
            )
            for token, (start, end) in zip(tokens, offsets, strict=True)
            if token == self.tokenizer.unk_token_id
        }
        if unknown:
            notice(f"the model can neither read nor write: {' '.join(sorted(unknown)[:20])}")
        return batch["input_ids"]


def load_tokenizer(name: str, labels: Iterable[str] = ()) -> Any:
    """Return the tokenizer of the checkpoint `name`, with a token for each of `labels` and "]"."""
    with _loading(name):
        tokenizer = AutoTokenizer.from_pretrained(name)
    check_vocabulary(tokenizer, name)
    if tokens := sorted(labels):
        # T5 has "]", but spends a second token on the space before it unless it is added.
        tokenizer.add_tokens([AddedToken(t, lstrip=True, rstrip=True) for t in [*tokens, "]"]])
    return tokenizer


def _load_network(name: str, dropout: float | None) -> T5ForConditionalGeneration:
    with _loading(name):
        settings = AutoConfig.from_pretrained(name)
        if settings.model_type != "t5":
            raise UserError(f"the model {name!r} is a {settings.model_type}, not a T5")
        if dropout is not None:
            settings.dropout_rate = dropout
        return T5ForConditionalGeneration.from_pretrained(
            name, config=settings, use_safetensors=True, dtype=torch.float32
        )


@contextmanager
def _loading(name: str) -> Iterator[None]:
    transformers.logging.disable_progress_bar()
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # The hub's client raises many kinds, such as for a bad proxy.
        cause = re.split(r"(?<=\.) ", first_line(error))[0]
        raise UserError(
            f"cannot load the model {name!r}, which must be a folder or a Hugging Face name, "
            f"with safetensors weights: {cause}"
        ) from error
