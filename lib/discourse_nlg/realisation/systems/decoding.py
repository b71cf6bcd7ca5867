"""From plans to texts, with a fine-tuned model."""

from collections.abc import Callable, Sequence

import torch

from discourse_nlg.common.devices import find_device, mixed_precision, tf32_products
from discourse_nlg.common.errors import notice
from discourse_nlg.common.progress import progress
from discourse_nlg.common.resuming.decoded_batches import KEEP_NOTHING, DecodedBatches
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.systems.beam import beam_search
from discourse_nlg.realisation.systems.model import Realiser
from discourse_nlg.realisation.systems.stepping import T5Stepper, has_fast_path
from discourse_nlg.realisation.systems.training import padded
from discourse_nlg.realisation.variants import model_input

BATCH_SIZE = 32
# Fewer launches for a GPU. With more, T5-large's caches could outgrow what its training took.
GPU_BATCH_SIZE = 64

#: From inputs and their mask, both [items, input], to each item's tokens.
_Search = Callable[[torch.Tensor, torch.Tensor], list[list[int]]]


def realise(
    realiser: Realiser, plans: Sequence[Plan], kept: DecodedBatches = KEEP_NOTHING
) -> list[str]:
    """Return a text for each of `plans`, which `realiser` reads in the variant that it learned."""
    form = realiser.config.variant, realiser.config.erase, realiser.description
    return decode(realiser, [model_input(plan, *form) for plan in plans], kept)


@torch.no_grad()
def decode(
    realiser: Realiser, inputs: Sequence[str], kept: DecodedBatches = KEEP_NOTHING
) -> list[str]:
    """Return the text that `realiser` writes by beam search for each of `inputs`.

    Batches already in `kept` are not decoded again.
    """
    limit, end = realiser.output_limit, realiser.tokenizer.eos_token_id
    encoded = [tuple(tokens) for tokens in realiser.encode_inputs(inputs)]
    # Each distinct input once, beside others of its length.
    distinct = sorted(set(encoded), key=lambda tokens: (len(tokens), tokens))
    device = realiser.network.to(find_device()).device
    on_cuda = device.type == "cuda"
    is_fast = realiser.network.config.model_type == "t5" and (on_cuda or has_fast_path(device))
    search = _own_search(realiser) if is_fast else _library_search(realiser)
    size = GPU_BATCH_SIZE if is_fast and on_cuda else BATCH_SIZE
    outputs: dict[tuple[int, ...], list[int]] = {}
    with progress(None, "Decoding", total=len(distinct)) as bar, tf32_products(device):
        for start in range(0, len(distinct), size):
            batch = distinct[start : start + size]
            found = kept.decode(batch, lambda rows: search(*padded(rows, device)))
            outputs.update(zip(batch, found, strict=True))
            bar.update(len(batch))
    if cut_off := sum(end not in outputs[tokens] for tokens in encoded):
        notice(
            f"{cut_off} of {len(inputs)} texts stop unfinished at the limit of {limit} tokens "
            "(the parameter 'max_output_tokens')"
        )
    return [realiser.text_of(outputs[tokens]) for tokens in encoded]


@torch.no_grad()
def best_texts(realiser: Realiser, source: str) -> list[str]:
    """Return all the texts that the beam finishes for the input `source`, best first."""
    device = realiser.network.to(find_device()).device
    search = _library_search(realiser, texts=realiser.config.beam)
    return list(map(realiser.text_of, search(*padded(realiser.encode_inputs([source]), device))))


def _own_search(realiser: Realiser) -> _Search:
    beam, limit = realiser.config.beam, realiser.output_limit
    stepper = T5Stepper(realiser.network, beam, limit)

    def search(inputs: torch.Tensor, mask: torch.Tensor) -> list[list[int]]:
        stepper.start(inputs, mask)
        return beam_search(stepper, len(inputs), beam, limit, realiser.tokenizer.eos_token_id)

    return search


def _library_search(realiser: Realiser, texts: int = 1) -> _Search:
    network = realiser.network.eval()
    realiser.replace_generation_settings()

    def search(inputs: torch.Tensor, mask: torch.Tensor) -> list[list[int]]:
        if realiser.is_causal:  # Each text must follow straight on, so the padding goes first.
            padding_first = mask.int().argsort(dim=1, stable=True)  # [items, input]
            inputs, mask = inputs.gather(1, padding_first), mask.gather(1, padding_first)
        with mixed_precision(network.device):
            tokens = network.generate(
                inputs, attention_mask=mask.long(), num_return_sequences=texts
            )
        return tokens[:, inputs.shape[1] if realiser.is_causal else 1 :].tolist()

    return search
