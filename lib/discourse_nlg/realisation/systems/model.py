"""A pre-trained checkpoint and its tokeniser, prepared for one variant."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from transformers import (
    AddedToken,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    GenerationConfig,
    PretrainedConfig,
)

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.pretrained import load_pretrained, load_weights
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.description import MUSEUM, Description
from discourse_nlg.realisation.systems.errors import InputTooLongError
from discourse_nlg.realisation.systems.labels import (
    embed_labels_as_words,
    grow_vocabulary,
    without_labels,
)
from discourse_nlg.realisation.systems.settings_file import load_settings, save_settings
from discourse_nlg.realisation.systems.t5_layers import streamlined

_END_OF_PROMPT = "\n=>"  # For a causal model, between the input and the text.
_ROWS_IN_A_NOTICE = 5
# The names that model families give to their rates of dropout.
_DROPOUTS = re.compile(r"(\w+_)?(dropout|pdrop)(_rate|_prob)?")


@dataclass
class Realiser:
    """A sequence-to-sequence or causal model, with its tokeniser and settings."""

    config: RealisationConfig
    network: Any
    tokenizer: Any
    description: Description = MUSEUM  # Of the corpus that it learns from.

    @property
    def is_causal(self) -> bool:
        """Whether one decoder reads the input and goes on to write the text."""
        return not self.network.config.is_encoder_decoder

    @property
    def output_limit(self) -> int:
        """The most tokens that it writes for one text."""
        return int(min(self.config.max_output_tokens, self.positions("decoder")))

    def positions(self, half: Literal["encoder", "decoder"]) -> float:
        """Return how many tokens this `half` of the network can hold, which may be infinite."""
        settings = getattr(self.network.config, half, self.network.config)  # Some have their own.
        return getattr(settings, "max_position_embeddings", None) or math.inf

    @classmethod
    def pretrained(
        cls, config: RealisationConfig, labels: Iterable[str], description: Description = MUSEUM
    ) -> "Realiser":
        """Return `config.model` before fine-tuning on a corpus of this `description`.

        A tree variant gains a token for each of `labels`.
        """
        network = _load_network(config.model, config.dropout)
        labels = sorted(labels) if config.variant.endswith("struct") else []
        tokenizer = load_tokenizer(config.model, labels)
        # It would turn "batted .312" into "batted.312". A saved model keeps its own setting.
        tokenizer.clean_up_tokenization_spaces = False
        if len(tokenizer) > network.get_input_embeddings().num_embeddings:
            torch.manual_seed(config.seed)
            grow_vocabulary(network, len(tokenizer))
        if config.label_init == "words":
            embed_labels_as_words(network, tokenizer, labels)
        return cls(config, network, tokenizer, description)

    @classmethod
    def load(cls, folder: str | Path) -> "Realiser":
        """Return the model that `save` wrote to a `folder`, or one of that name on Hugging Face."""
        folder, config, description = load_settings(folder)
        network = _load_network(str(folder), config.dropout)
        return cls(config, network, load_tokenizer(str(folder)), description)

    def save(self, folder: Path) -> None:
        """Write a folder that plain transformers can load too, and then decodes as we do."""
        self.replace_generation_settings()
        self.network.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_settings(folder, self.config, self.description)

    def replace_generation_settings(self) -> None:
        """Make `generate` a plain beam search, without the checkpoint's penalties and lengths."""
        network, tokenizer = self.network, self.tokenizer
        start = getattr(network.config, "decoder_start_token_id", None)
        # Not every family has in its settings the token that its decoder read first in training.
        if not self.is_causal and hasattr(network, "prepare_decoder_input_ids_from_labels"):
            any_text = torch.tensor(self.encode_texts(["a"]))  # [1, tokens]
            start = int(network.prepare_decoder_input_ids_from_labels(any_text)[0, 0])
        network.config.task_specific_params = None  # A pipeline would take settings from these.
        network.generation_config = GenerationConfig(
            decoder_start_token_id=start,
            eos_token_id=tokenizer.eos_token_id,
            pad_token_id=tokenizer.pad_token_id if tokenizer.pad_token else tokenizer.eos_token_id,
            num_beams=self.config.beam,
            max_new_tokens=self.output_limit,
        )

    def encode_inputs(self, inputs: Sequence[str]) -> list[list[int]]:
        """Return the tokens of `inputs`. One over the limit is refused, as cutting drops facts."""
        prompts, room, advice = inputs, self.positions("encoder"), ""
        if self.is_causal:
            prompts = [text + _END_OF_PROMPT for text in inputs]
            room = max(0, room - self.config.max_output_tokens)
            advice = ", or lower the parameter 'max_output_tokens'"
        encoded = self.encode(prompts)
        for index, tokens in enumerate(encoded):
            if len(tokens) > room:
                raise InputTooLongError(
                    f"the plan takes {len(tokens)} tokens, but the model has room for {room}; "
                    f"split it{advice}",
                    index,
                )
            if len(tokens) > self.config.max_input_tokens:
                raise InputTooLongError(
                    f"the plan takes {len(tokens)} tokens, over the limit of "
                    f"{self.config.max_input_tokens}; split it, or raise the parameter "
                    f"'max_input_tokens'. It starts: {inputs[index][:60]}",
                    index,
                )
        return encoded

    def encode_texts(self, texts: Sequence[str]) -> list[list[int]]:
        """Return the tokens that the model should write for `texts`, down to the closing one."""
        end = self.tokenizer.eos_token_id
        spaced = [f" {text}" for text in texts] if self.is_causal else texts
        rows = _encode(self._text_tokenizer, spaced, special_tokens=not self.is_causal)
        # Most encoder-decoders' tokenizers close a text, but Gemma's does not.
        return [tokens if end in tokens else [*tokens, end] for tokens in rows]

    def encode(self, texts: Sequence[str], special_tokens: bool = True) -> list[list[int]]:
        """Return the tokens of `texts`. Any character that the model lacks gets a notice."""
        return _encode(self.tokenizer, texts, special_tokens)

    def text_of(self, tokens: Sequence[int]) -> str:
        """Return the text that `tokens` spell, on one line."""
        return " ".join(self.tokenizer.decode(tokens, skip_special_tokens=True).split())

    def notice_changed_texts(self, texts: Sequence[str], encoded: Sequence[list[int]]) -> None:
        """Name those of `texts` that their `encoded` tokens do not spell."""
        changed = [
            f"\n  {text!r} becomes {spelt!r}"
            for text, tokens in dict(zip(texts, encoded, strict=True)).items()
            if (spelt := self.text_of(tokens)).split() != text.split()
        ]
        if changed:
            notice(
                f"the tokenizer changes {len(changed)} of {len(set(texts))} different texts, so "
                f"the model cannot learn to write them:{''.join(changed[:_ROWS_IN_A_NOTICE])}"
            )

    @cached_property
    def _text_tokenizer(self) -> Any:
        return without_labels(self.tokenizer)


def _encode(tokenizer: Any, texts: Sequence[str], special_tokens: bool) -> list[list[int]]:
    options = {"add_special_tokens": special_tokens, "verbose": False}
    if not tokenizer.is_fast:  # It cannot say where a token came from.
        return tokenizer(list(texts), **options)["input_ids"]
    batch = tokenizer(list(texts), return_offsets_mapping=True, **options)
    unknown = {
        text[start:end]
        for text, tokens, offsets in zip(
            texts, batch["input_ids"], batch["offset_mapping"], strict=True
        )
        for token, (start, end) in zip(tokens, offsets, strict=True)
        if token == tokenizer.unk_token_id and end > start
    }
    if unknown:
        notice(f"the model can neither read nor write: {' '.join(sorted(unknown)[:20])}")
    return batch["input_ids"]


def load_tokenizer(name: str, labels: Iterable[str] = ()) -> Any:
    """Return the tokenizer of the checkpoint `name`, with a token for each of `labels` and "]"."""
    tokenizer = load_pretrained(AutoTokenizer, name)
    if tokens := sorted(labels):
        # T5 has "]", but spends a second token on the space before it unless it is added.
        tokenizer.add_tokens([AddedToken(t, lstrip=True, rstrip=True) for t in [*tokens, "]"]])
    return tokenizer


def _load_network(name: str, dropout: float | None) -> Any:
    settings = load_pretrained(AutoConfig, name)
    # BERT and its kin load as causal models too, but would see the text that they predict.
    looks_ahead = type(settings) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    if looks_ahead and not (settings.is_encoder_decoder or getattr(settings, "is_decoder", 0)):
        raise UserError(
            f"the model {name!r} is a {settings.model_type} encoder, and cannot write texts"
        )
    if dropout is not None:
        _set_dropout(settings, float(dropout))
    kind = AutoModelForSeq2SeqLM if settings.is_encoder_decoder else AutoModelForCausalLM
    return streamlined(load_weights(kind, name, config=settings))


def _set_dropout(settings: PretrainedConfig, rate: float) -> None:
    for name, value in vars(settings).items():
        if isinstance(value, PretrainedConfig):
            _set_dropout(value, rate)
        elif _DROPOUTS.fullmatch(name):
            setattr(settings, name, rate)
