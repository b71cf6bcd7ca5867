"""Progress as a bar for someone watching, and as occasional lines in a log."""

import re
import sys
import time
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

_BAR = re.compile(r"([^\r\n|]+?): +\d+%\|[^|]*\| (\d+)/(\d+) \[[\d:]+<([\d:]+)")
_SECONDS_BETWEEN_LINES = 60
_SHORTEST_STAGE_SECONDS = 10


class StageLog:
    """A file for tqdm's bars, which prints a line for each long stage, and again each minute."""

    def __init__(self) -> None:
        self.stage, self.done, self.announced = "", 0, False
        self.printed_at = time.monotonic()

    def write(self, text: str) -> None:
        """Take `text` that may hold bars, and print the last one if a line is due."""
        if not (bars := _BAR.findall(text)):
            return
        stage, done, total, left = bars[-1]
        if stage != self.stage or int(done) < self.done:
            self.announced = False
        self.stage, self.done = stage, int(done)
        seconds = sum(int(part) * 60**power for power, part in enumerate(left.split(":")[::-1]))
        overdue = time.monotonic() - self.printed_at >= _SECONDS_BETWEEN_LINES
        if overdue or (not self.announced and seconds >= _SHORTEST_STAGE_SECONDS):
            line = f"      {stage}: {done} of {total}, about {duration(seconds)} left"
            print(line, file=sys.stderr, flush=True)
            self.announced, self.printed_at = True, time.monotonic()

    def flush(self) -> None:
        """Do nothing, since each line is flushed as it is printed."""


def duration(seconds: float) -> str:
    """Return `seconds` in round words, such as "40 s" or "3 min"."""
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def progress(steps: Iterable[Any] | None, description: str, **options: Any) -> tqdm:
    """Return `steps` in a progress bar with this `description` and tqdm's other `options`."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    file = sys.stderr if watched else StageLog()
    return tqdm(steps, description, file=file, leave=False, mininterval=1, **options)
