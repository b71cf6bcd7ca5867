"""A chat model that runs here, and takes the likeliest token at each step."""

import copy
import math
from functools import cached_property
from itertools import takewhile
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from discourse_nlg.common.devices import find_device, mixed_precision
from discourse_nlg.common.errors import UserError, first_line
from discourse_nlg.common.pretrained import load_pretrained, load_weights
from discourse_nlg.realisation.systems.prompted.chats import (
    END_THINK,
    THINK,
    Message,
    Reply,
    refuse_control_tokens,
    without_system_role,
)


class LocalModel:
    """The chat model `name`, a folder or a Hugging Face name, which writes up to `limit` tokens."""

    def __init__(self, name: str, limit: int) -> None:
        self.name, self.limit = name, limit
        self.tokenizer = load_pretrained(AutoTokenizer, name)
        if not self.tokenizer.chat_template:
            raise UserError(
                f"the model {name!r} has no chat template; set the parameter 'model' to a chat "
                "model, such as HuggingFaceTB/SmolLM2-1.7B-Instruct"
            )
        added = self.tokenizer.added_tokens_decoder.items()
        self._special = {number: token.content for number, token in added if token.special}
        self._opening: tuple[list[int], Any] = [], None  # Tokens, and the cache after them.

    @cached_property
    def network(self) -> Any:
        """Its weights, which are loaded on first use."""
        return load_weights(AutoModelForCausalLM, self.name).to(find_device())

    @property
    def batch_size(self) -> int:
        """How many chats `replies` takes at once."""
        # A sliding window or a recurrent state would count the padding in a prompt as text.
        has_window = getattr(self.network.config, "sliding_window", None)
        return 8 if self._can_repeat_cache and not has_window else 1

    def replies(self, chats: list[list[Message]]) -> list[Reply]:
        """Return the model's next turn in each of `chats`."""
        prompts = list(map(self._tokens, chats))
        # The instructions and examples are most of each prompt, so they are read only once.
        no_input = self._tokens([*chats[0][:-1], {"role": "user", "content": ""}])
        columns = zip(*(prompt[:-1] for prompt in (no_input, *prompts)), strict=False)
        shared = [same[0] for same in takewhile(lambda tokens: len(set(tokens)) == 1, columns)]
        width, start = max(map(len, prompts)), len(shared)
        rows = [[*shared, *[-1] * (width - len(each)), *each[start:]] for each in prompts]
        inputs = torch.tensor(rows, device=self.network.device)  # [chats, width], -1 for padding
        with torch.no_grad(), mixed_precision(self.network.device):
            has_cache = shared and self._can_repeat_cache
            cache = {"cache": self._cache_after(shared, len(chats))} if has_cache else {}
            written = self.network.generate(
                inputs.clamp(min=0),
                attention_mask=(inputs >= 0).long(),
                max_new_tokens=self.limit,
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,  # A checkpoint's own would discourage copying a value.
                pad_token_id=self.tokenizer.eos_token_id,
                **cache,
            )[:, width:]
        ends = torch.tensor(self.network.generation_config.eos_token_id).to(written)
        finished = torch.isin(written, ends).any(dim=1).tolist()
        return list(zip(map(self._text, prompts, written.tolist()), finished, strict=True))

    @cached_property
    def _can_repeat_cache(self) -> bool:
        """Whether its cache holds only keys and values. A recurrent layer's state is neither."""
        cache = self._read([0])
        layers = {DynamicLayer, DynamicSlidingWindowLayer}
        return type(cache) is DynamicCache and set(map(type, cache.layers)) <= layers

    @torch.no_grad()
    def _read(self, tokens: list[int]) -> Any:
        inputs = torch.tensor([tokens], device=self.network.device)  # [1, tokens]
        return self.network.base_model(inputs, use_cache=True).get("cache")

    def _cache_after(self, tokens: list[int], copies: int) -> Any:
        if self._opening[0] != tokens:
            self._opening = tokens, self._read(tokens)
        cache = copy.deepcopy(self._opening[1])  # Writing adds to it.
        cache.batch_repeat_interleave(copies)
        return cache

    def _text(self, prompt: list[int], written: list[int]) -> str:
        """With the marks around any reasoning, even if they are special or the prompt opened it."""
        hidden = {n for n, token in self._special.items() if token not in (THINK, END_THINK)}
        text = self.tokenizer.decode([token for token in written if token not in hidden])
        is_thinking = self.tokenizer.decode(prompt).rstrip().endswith(THINK)
        return THINK + text if is_thinking else text

    @cached_property
    def _has_system_role(self) -> bool:
        """A template without it either raises an error or leaves the instructions out."""
        chat = [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Hello"}]
        try:
            return "Be brief" in self.tokenizer.apply_chat_template(chat, tokenize=False)
        except TemplateError:
            return False

    def _tokens(self, chat: list[Message]) -> list[int]:
        refuse_control_tokens(chat, self._special.values())
        turns = chat if self._has_system_role else without_system_role(chat)
        try:
            encoded = self.tokenizer.apply_chat_template(turns, add_generation_prompt=True)
        except TemplateError as error:
            raise UserError(
                f"the chat template of {self.name!r} refuses the prompt: {first_line(error)}"
            ) from error
        tokens = encoded["input_ids"]
        room = getattr(self.network.config, "max_position_embeddings", math.inf)
        if len(tokens) + self.limit > room:
            raise UserError(
                f"the prompt takes {len(tokens)} tokens and the reply up to {self.limit}, but the "
                f"model has room for {room}; lower the parameter 'examples' or 'max_output_tokens'"
            )
        return tokens
