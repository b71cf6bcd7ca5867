"""How the package speaks to its user."""

import sys


class UserError(Exception):
    """A mistake that the user can mend. The command line prints it without a traceback."""


class DataUnavailableError(UserError):
    """A published corpus is neither on disk nor downloadable."""


def notice(message: str) -> None:
    """Print a `message` that is not a result, and so stays off standard output."""
    print(f"Notice: {message}", file=sys.stderr, flush=True)


def first_line(error: BaseException) -> str:
    """Return the start of a library's `error`, whose whole message may fill a screen."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def cause_of(error: BaseException) -> str:
    """Return the message of `error`, after its kind unless it was written for the user."""
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
