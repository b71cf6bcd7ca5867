"""The two ways to reach a chat model. Both choose the likeliest token at each step."""

import copy
import math
import os
import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from discourse_nlg.common.errors import UserError, first_line
from discourse_nlg.common.pretrained import load_pretrained, load_weights

Message = dict[str, str]  # A role and its content.
Reply = tuple[str, bool]  # A text, and whether it ended before the limit on tokens.

_RETRIES = 5  # After a rate limit or a server's error. The client waits as long as it is told to.
# An endpoint's own tokens are unknown to us, but most models' have this form.
_USUAL_CONTROL_TOKEN = r"<\|[^|<>]*\|>"


class LocalModel:
    """The chat model `name`, a folder or a Hugging Face name, which writes up to `limit` tokens."""

    def __init__(self, name: str, limit: int) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        from discourse_nlg.common.devices import find_device

        self.tokenizer, self.limit = load_pretrained(AutoTokenizer, name), limit
        if not self.tokenizer.chat_template:
            raise UserError(
                f"the model {name!r} has no chat template; set the parameter 'model' to a chat "
                "model, such as HuggingFaceTB/SmolLM2-1.7B-Instruct"
            )
        self.network = load_weights(AutoModelForCausalLM, name).to(find_device())
        # A sliding window would count the padding in the middle of a prompt as text.
        self.batch_size = 1 if getattr(self.network.config, "sliding_window", None) else 8
        self._opening: tuple[list[int], Any] = [], None  # Tokens, and the cache after them.

    def replies(self, chats: list[list[Message]]) -> list[Reply]:
        """Return the model's next turn in each of `chats`."""
        import torch

        from discourse_nlg.common.devices import mixed_precision

        prompts, ends = list(map(self._tokens, chats)), self.network.generation_config.eos_token_id
        # The instructions and examples are most of each prompt, so they are read only once.
        no_input = self._tokens([*chats[0][:-1], {"role": "user", "content": ""}])
        columns = zip(*(prompt[:-1] for prompt in (no_input, *prompts)), strict=False)
        shared = [same[0] for same in takewhile(lambda tokens: len(set(tokens)) == 1, columns)]
        width, start = max(map(len, prompts)), len(shared)
        rows = [[*shared, *[-1] * (width - len(each)), *each[start:]] for each in prompts]
        inputs = torch.tensor(rows, device=self.network.device)  # [chats, width], -1 for padding
        with torch.no_grad(), mixed_precision(self.network.device):
            if self._opening[0] != shared:
                read = self.network.base_model(inputs[:1, :start], use_cache=True)
                self._opening = shared, read.cache
            cache = copy.deepcopy(self._opening[1])  # Writing adds to it.
            cache.batch_repeat_interleave(len(chats))
            written = self.network.generate(
                inputs.clamp(min=0),
                attention_mask=(inputs >= 0).long(),
                cache=cache,
                max_new_tokens=self.limit,
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,  # A checkpoint's own would discourage copying a value.
                pad_token_id=self.tokenizer.eos_token_id,
            )[:, width:]
        finished = torch.isin(written, torch.tensor(ends).to(written)).any(dim=1).tolist()
        texts = self.tokenizer.batch_decode(written, skip_special_tokens=True)
        return list(zip(texts, finished, strict=True))

    def _tokens(self, chat: list[Message]) -> list[int]:
        added = self.tokenizer.added_tokens_decoder.values()
        _refuse_control_tokens(chat, (token.content for token in added if token.special))
        tokens = self.tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        room = getattr(self.network.config, "max_position_embeddings", math.inf)
        if len(tokens) + self.limit > room:
            raise UserError(
                f"the prompt takes {len(tokens)} tokens and the reply up to {self.limit}, but the "
                f"model has room for {room}; lower the parameter 'examples' or 'max_output_tokens'"
            )
        return tokens


class Endpoint:
    """The model `name` at the address in OPENAI_BASE_URL, which writes up to `limit` tokens."""

    batch_size = 1  # So that an interruption loses no reply that was paid for.

    def __init__(self, name: str, limit: int) -> None:
        try:
            import openai
        except ImportError as error:
            raise UserError('an endpoint needs openai: pip install ".[endpoint]"') from error
        # The client's default would send the user's plans to a host that they never named.
        if not (address := os.environ.get("OPENAI_BASE_URL")):
            raise UserError(
                "set OPENAI_BASE_URL to the endpoint's address, such as http://127.0.0.1:8000/v1, "
                "and OPENAI_API_KEY if it needs a key"
            )
        self.name, self.limit = name, limit
        # The client insists on a key, though a local server needs none.
        self.key = os.environ.get("OPENAI_API_KEY", "").strip() or "no-key-was-set"
        self.client: Any = openai.OpenAI(base_url=address, api_key=self.key, max_retries=_RETRIES)

    def replies(self, chats: list[list[Message]]) -> list[Reply]:
        """Return the model's next turn in each of `chats`."""
        return list(map(self._reply, chats))

    def _reply(self, chat: list[Message]) -> Reply:
        import openai

        _refuse_control_tokens(chat, ())
        try:
            answer = self.client.chat.completions.create(
                model=self.name, messages=chat, temperature=0, max_tokens=self.limit
            )
        except (openai.OpenAIError, ValueError) as error:
            # A server may quote the key, and a study stores its failures.
            cause = first_line(error).replace(self.key, "[key]")
            raise UserError(f"the endpoint gave no reply from {self.name!r}: {cause}") from None
        if not getattr(answer, "choices", None):
            raise UserError("OPENAI_BASE_URL answered, but not with a chat; it often ends in /v1")
        choice = answer.choices[0]
        return choice.message.content or "", choice.finish_reason != "length"


def _refuse_control_tokens(chat: list[Message], tokens: Iterable[str]) -> None:
    """One in a plan or an example could end its turn, and pass what follows as instructions."""
    pattern = "|".join([_USUAL_CONTROL_TOKEN, *map(re.escape, tokens)])
    for message in chat:
        if found := re.search(pattern, message["content"], re.IGNORECASE):
            raise UserError(
                f"a chat model would read {found[0]!r} as a control token, and not as text; "
                f"remove it from the row that starts: {message['content'][:60]}"
            )
