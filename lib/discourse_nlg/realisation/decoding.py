"""From plans to texts, with a fine-tuned model."""

from collections.abc import Sequence

import torch

from discourse_nlg.common.devices import find_device
from discourse_nlg.common.errors import notice
from discourse_nlg.common.progress import progress
from discourse_nlg.realisation.beam import beam_search
from discourse_nlg.realisation.model import Realiser
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.stepping import T5Stepper
from discourse_nlg.realisation.training import padded
from discourse_nlg.realisation.variants import model_input

BATCH_SIZE = 32


def realise(realiser: Realiser, plans: Sequence[Plan]) -> list[str]:
    """Return a text for each of `plans`, which `realiser` reads in the variant that it learned."""
    config = realiser.config
    return decode(realiser, [model_input(plan, config.variant, config.erase) for plan in plans])


@torch.no_grad()
def decode(realiser: Realiser, inputs: Sequence[str]) -> list[str]:
    """Return the text that `realiser` writes by beam search for each of `inputs`."""
    config, tokenizer = realiser.config, realiser.tokenizer
    beam, limit, end = config.beam, config.max_output_tokens, tokenizer.eos_token_id
    encoded = [tuple(tokens) for tokens in realiser.encode_inputs(inputs)]
    # Each distinct input once, beside others of its length.
    distinct = sorted(set(encoded), key=lambda tokens: (len(tokens), tokens))
    stepper = T5Stepper(realiser.network.to(find_device()), beam, limit)
    outputs: dict[tuple[int, ...], list[int]] = {}
    with progress(None, "Decoding", total=len(distinct)) as bar:
        for start in range(0, len(distinct), BATCH_SIZE):
            batch = distinct[start : start + BATCH_SIZE]
            stepper.start(*padded(batch, stepper.device))
            found = beam_search(stepper, len(batch), beam, limit, end)
            outputs.update(zip(batch, found, strict=True))
            bar.update(len(batch))
    if cut_off := sum(end not in outputs[tokens] for tokens in encoded):
        notice(
            f"{cut_off} of {len(inputs)} texts stop unfinished at the limit of {limit} tokens "
            "(the parameter 'max_output_tokens')"
        )
    texts = (tokenizer.decode(outputs[tokens], skip_special_tokens=True) for tokens in encoded)
    return [" ".join(text.split()) for text in texts]
