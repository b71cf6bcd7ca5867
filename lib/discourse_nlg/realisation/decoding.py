"""Beam search: CTranslate2 on a CPU, transformers on a GPU."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ctranslate2
import torch
from ctranslate2.converters import TransformersConverter
from transformers import GenerationConfig

from discourse_nlg.common.devices import find_device, mixed_precision
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.progress import progress
from discourse_nlg.common.settings import override
from discourse_nlg.realisation.items import read_numbered_items
from discourse_nlg.realisation.model import InputTooLongError, Realiser
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.training import padded
from discourse_nlg.realisation.variants import model_input

BATCH_SIZE = 16

#: From a batch of inputs' tokens to their outputs' tokens, which end in </s> unless cut off.
Search = Callable[[list[list[int]]], list[list[int]]]


def realise(realiser: Realiser, plans: Sequence[Plan]) -> list[str]:
    """A text for each plan, read in the variant that the model was trained on."""
    config = realiser.config
    return decode(realiser, [model_input(plan, config.variant, config.erase) for plan in plans])


def realise_file(model: Path, plans: Path, **overrides: object) -> list[str]:
    rows = read_numbered_items(plans)
    realiser = Realiser.load(model)
    realiser.config = override(realiser.config, overrides)
    try:
        return realise(realiser, [item.plan for item in rows.values()])
    except InputTooLongError as error:
        raise UserError(f"{plans}, line {list(rows)[error.index]}: {error}") from None


def decode(realiser: Realiser, inputs: Sequence[str]) -> list[str]:
    encoded = [tuple(tokens) for tokens in realiser.encode_inputs(inputs)]
    # Each distinct input once, beside others of its length.
    distinct = sorted(set(encoded), key=lambda tokens: (len(tokens), tokens))
    outputs: dict[tuple[int, ...], list[int]] = {}
    backend = transformers_search if find_device().type == "cuda" else ctranslate2_search
    with backend(realiser) as search, progress(None, "Decoding", total=len(distinct)) as bar:
        for start in range(0, len(distinct), BATCH_SIZE):
            batch = distinct[start : start + BATCH_SIZE]
            outputs.update(zip(batch, search([list(tokens) for tokens in batch]), strict=True))
            bar.update(len(batch))
    tokenizer = realiser.tokenizer
    if cut_off := sum(tokenizer.eos_token_id not in outputs[tokens] for tokens in encoded):
        notice(
            f"{cut_off} of {len(inputs)} texts stop unfinished at the limit of "
            f"{realiser.config.max_output_tokens} tokens (the parameter 'max_output_tokens')"
        )
    texts = (tokenizer.decode(outputs[tokens], skip_special_tokens=True) for tokens in encoded)
    return [" ".join(text.split()) for text in texts]


@contextmanager
def transformers_search(realiser: Realiser) -> Iterator[Search]:
    device, config = find_device(), realiser.config
    network = realiser.network.to(device).eval()
    settings = GenerationConfig(
        num_beams=config.beam,
        max_new_tokens=config.max_output_tokens,
        # Stop once a beam's worth of texts has ended, as CTranslate2 does.
        early_stopping=config.beam > 1,
    )

    def search(batch: list[list[int]]) -> list[list[int]]:
        inputs, mask = padded(batch, device)
        with torch.no_grad(), mixed_precision(device):
            outputs = network.generate(inputs, settings, attention_mask=mask)  # [batch, 1 + text]
        return outputs[:, 1:].tolist()

    yield search


@contextmanager
def ctranslate2_search(realiser: Realiser) -> Iterator[Search]:
    config, tokenizer = realiser.config, realiser.tokenizer
    translator = as_translator(realiser)

    def search(batch: list[list[int]]) -> list[list[int]]:
        results = translator.translate_batch(
            [tokenizer.convert_ids_to_tokens(tokens) for tokens in batch],
            beam_size=config.beam,
            max_decoding_length=config.max_output_tokens,
            max_input_length=0,  # Its default cuts long inputs.
            return_end_token=True,
        )
        return [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]

    try:
        yield search
    finally:
        translator.unload_model()


def as_translator(realiser: Realiser) -> ctranslate2.Translator:
    """The same weights in CTranslate2, still in fp32: int8 is faster, but changes outputs."""

    class Converter(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return realiser.network

        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            return realiser.tokenizer

    with tempfile.TemporaryDirectory() as folder:
        realiser.network.config.save_pretrained(folder)
        converted = Converter(folder).convert(str(Path(folder) / "converted"))
        return ctranslate2.Translator(converted, intra_threads=torch.get_num_threads())
