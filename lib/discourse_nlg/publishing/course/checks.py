"""A guard for an exercise's check, which would otherwise crash on an answer of the wrong type."""

from collections.abc import Callable
from functools import wraps
from numbers import Real
from typing import Any

_NAMES = {float: "one number", bool: "True or False", str: "a string", list: "a list or a tuple"}


def expect(function: Callable[..., Any], kind: type) -> Callable[..., Any]:
    """Return `function`, which now fails with a hint unless it returns this `kind` of value.

    `float` stands for any single number, even in a tensor, and `list` for a tuple too.
    """

    @wraps(function)
    def guarded(*arguments: Any, **named: Any) -> Any:
        answer = function(*arguments, **named)
        if kind in (float, bool):
            fits = isinstance(answer, Real) or getattr(answer, "ndim", None) == 0
        else:
            fits = isinstance(answer, list | tuple if kind is list else kind)
        wanted = _NAMES.get(kind, f"a {kind.__name__}")
        assert fits, f"`{function.__name__}` must return {wanted}, and you gave {answer!r:.80}."
        return answer

    return guarded
