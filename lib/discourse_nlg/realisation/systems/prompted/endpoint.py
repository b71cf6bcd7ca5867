"""A chat model behind an OpenAI-compatible endpoint."""

import os
import re
from typing import Any

from discourse_nlg.common.errors import UserError, first_line, notice
from discourse_nlg.realisation.systems.prompted.chats import (
    Message,
    Reply,
    refuse_control_tokens,
    without_system_role,
)

_RETRIES = 5  # After a rate limit or a server's error. The client waits as long as it is told to.


class Endpoint:
    """The model `name` at the address in OPENAI_BASE_URL, which writes up to `limit` tokens."""

    batch_size = 1  # So that an interruption loses no reply that was paid for.

    def __init__(self, name: str, limit: int) -> None:
        try:
            import openai
        except ImportError as error:
            raise UserError('an endpoint needs openai: pip install -e ".[endpoint]"') from error
        # The client's default would send the user's plans to a host that they never named.
        if not (address := os.environ.get("OPENAI_BASE_URL")):
            raise UserError(
                "set OPENAI_BASE_URL to the endpoint's address, such as http://127.0.0.1:8000/v1, "
                "and OPENAI_API_KEY if it needs a key"
            )
        self.name, self.has_system_role = name, True
        # Some servers know only the older name of the limit, and would ignore the newer.
        self.options: dict[str, int] = {"temperature": 0, "max_tokens": limit}
        # The client insists on a key, though a local server needs none.
        self.key = os.environ.get("OPENAI_API_KEY", "").strip() or "no-key-was-set"
        self.client: Any = openai.OpenAI(base_url=address, api_key=self.key, max_retries=_RETRIES)

    def replies(self, chats: list[list[Message]]) -> list[Reply]:
        """Return the model's next turn in each of `chats`."""
        return list(map(self._reply, chats))

    def _reply(self, chat: list[Message]) -> Reply:
        refuse_control_tokens(chat, ())
        choices = getattr(self._answer(chat), "choices", None)
        if not (choices and choices[0].message):
            raise UserError("OPENAI_BASE_URL answered, but not with a chat; it often ends in /v1")
        message, reason = choices[0].message, choices[0].finish_reason
        # Some servers give a list of parts, with the model's reasoning among them.
        content = message.content or ""
        parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
        text = "".join(part["text"] for part in parts if part.get("type") == "text")
        if reason == "content_filter":
            cause = "its reply was filtered"
        elif message.refusal or any(part.get("type") == "refusal" for part in parts):
            cause = "it refused"
        elif reason != "length" and not text.strip():
            cause = "its reply was empty"
        else:
            return text, reason != "length"
        raise UserError(
            f"{self.name!r} gave no text, as {cause}; try again, choose another model, or remove "
            f"the row that starts: {chat[-1]['content'][:60]}"
        )

    def _answer(self, chat: list[Message]) -> Any:
        import openai

        messages = chat if self.has_system_role else without_system_role(chat)
        try:
            return self.client.chat.completions.create(
                model=self.name, messages=messages, **self.options
            )
        except (openai.OpenAIError, ValueError) as error:
            if isinstance(error, openai.BadRequestError) and self._give_way(error):
                return self._answer(chat)
            # A server may quote the key, and a study stores its failures.
            cause = first_line(error).replace(self.key, "[key]")
            raise UserError(f"the endpoint gave no reply from {self.name!r}: {cause}") from None

    def _give_way(self, error: Any) -> bool:
        """Stop sending what `error` says that the model does not take. Return whether we did."""
        said = f"{error.param} {error.message}"
        if "max_completion_tokens" in said and "max_tokens" in self.options:
            self.options["max_completion_tokens"] = self.options.pop("max_tokens")
        elif "temperature" in said and "temperature" in self.options:
            del self.options["temperature"]
            notice(f"{self.name!r} takes no temperature of 0, so its replies vary from run to run")
        elif re.search(r"(?is)system.*role|role.*system", said) and self.has_system_role:
            self.has_system_role = False
        else:
            return False
        return True
