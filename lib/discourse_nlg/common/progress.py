"""Progress as a bar for someone watching, and as occasional lines in a log."""

import os
import sys
import time
from collections.abc import Iterable
from typing import Any, TextIO

from tqdm import tqdm

#: Under `book`, names the chapter in its kernel, whose progress must stay out of the notebook.
BOOK_KERNEL = "DISCOURSE_NLG_BOOK_KERNEL"
_SECONDS_BETWEEN_LINES = 60
_SHORTEST_STAGE_SECONDS = 10


class _Lines(tqdm):
    """In place of a bar, a line for each long stage, and another each minute."""

    announced = False
    printed_at = time.monotonic()

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        """Print a line if one is due. tqdm passes a `msg` only to erase its bar."""
        rate = self.format_dict["rate"]
        if msg is not None or not (rate and self.total):
            return
        left = (self.total - self.n) / rate
        overdue = time.monotonic() - self.printed_at >= _SECONDS_BETWEEN_LINES
        if overdue or (not self.announced and left >= _SHORTEST_STAGE_SECONDS):
            line = f"      {self.desc}: {self.n} of {self.total}, about {duration(left)} left"
            print(line, file=self.fp, flush=True)
            self.announced, _Lines.printed_at = True, time.monotonic()


def duration(seconds: float) -> str:
    """Return `seconds` in round words, such as "40 s" or "3 min"."""
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def progress(steps: Iterable[Any] | None, description: str, **options: Any) -> tqdm:
    """Return `steps` in a progress bar, with tqdm's `options`."""
    file: TextIO | None
    if BOOK_KERNEL in os.environ:
        file, watched = sys.__stderr__, os.isatty(2)
    else:
        file, watched = sys.stderr, sys.stderr.isatty() or "ipykernel" in sys.modules
        _Lines.printed_at = time.monotonic()  # Only a chapter has no other sign of life.
    kind = tqdm if watched else _Lines
    return kind(steps, description, file=file, leave=False, mininterval=1, **options)
