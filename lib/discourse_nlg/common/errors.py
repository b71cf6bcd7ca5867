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
