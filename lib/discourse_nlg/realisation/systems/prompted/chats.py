"""The two ways to reach a chat model. Both choose the likeliest token at each step."""

import math
import os
import re
from collections.abc import Iterable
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

    def reply(self, chat: list[Message]) -> Reply:
        """Return the model's next turn in `chat`."""
        from discourse_nlg.common.devices import mixed_precision

        added = self.tokenizer.added_tokens_decoder.values()
        _refuse_control_tokens(chat, (token.content for token in added if token.special))
        prompt = self.tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        ).to(self.network.device)
        length = prompt["input_ids"].shape[1]  # Of [1, tokens].
        room = getattr(self.network.config, "max_position_embeddings", math.inf)
        if length + self.limit > room:
            raise UserError(
                f"the prompt takes {length} tokens and the reply up to {self.limit}, but the model "
                f"has room for {room}; lower the parameter 'examples' or 'max_output_tokens'"
            )
        with mixed_precision(self.network.device):
            tokens = self.network.generate(
                **prompt,
                max_new_tokens=self.limit,
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,  # A checkpoint's own would discourage copying a value.
            )[0, length:]
        return self.tokenizer.decode(tokens, skip_special_tokens=True), len(tokens) < self.limit


class Endpoint:
    """The model `name` at the address in OPENAI_BASE_URL, which writes up to `limit` tokens."""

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

    def reply(self, chat: list[Message]) -> Reply:
        """Return the model's next turn in `chat`."""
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
