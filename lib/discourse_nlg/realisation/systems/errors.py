"""What a system may refuse."""

from typing import Any

from discourse_nlg.common.errors import UserError


class InputTooLongError(UserError):
    """An input has more tokens than the setting `max_input_tokens` allows."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index  # Of the input, from 0.

    def __reduce__(self) -> tuple[Any, ...]:  # A cluster's worker sends its errors back.
        return type(self), (str(self), self.index)
