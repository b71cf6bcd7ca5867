"""What a chat is, whether its model is here or at an endpoint."""

import re
from collections.abc import Iterable

from discourse_nlg.common.errors import UserError

Message = dict[str, str]  # A role and its content.
Reply = tuple[str, bool]  # A text, and whether it ended before the limit on tokens.

THINK, END_THINK = "<think>", "</think>"
# An endpoint's own tokens are unknown to us, but most models' have this form.
_USUAL_CONTROL_TOKEN = r"<\|[^|<>]*\|>"


def without_system_role(chat: list[Message]) -> list[Message]:
    """Return `chat` with its instructions at the start of the user's first turn."""
    system, first, *rest = chat
    return [{"role": "user", "content": f"{system['content']}\n\n{first['content']}"}, *rest]


def without_thoughts(reply: str) -> str:
    """Return what `reply` says after its reasoning, whose start may have been in the prompt."""
    return reply.rpartition(END_THINK)[2].partition(THINK)[0]


def refuse_control_tokens(chat: list[Message], tokens: Iterable[str]) -> None:
    """Refuse a `chat` that has one of these `tokens`, or one of the usual form.

    One in a plan or an example could end its turn, and pass what follows as instructions.
    """
    pattern = "|".join([_USUAL_CONTROL_TOKEN, THINK, END_THINK, *map(re.escape, tokens)])
    for message in chat:
        if found := re.search(pattern, message["content"], re.IGNORECASE):
            raise UserError(
                f"a chat model would read {found[0]!r} as a control token, and not as text; "
                f"remove it from the row that starts: {message['content'][:60]}"
            )
