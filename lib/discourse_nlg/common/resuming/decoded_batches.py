"""Answers kept batch by batch, since a large model takes hours over a test set."""

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from discourse_nlg.common.files import write_files

Batch = TypeVar("Batch")


class DecodedBatches:
    """A `folder` that belongs to one run, with a file for each batch that it has decoded.

    With no folder, nothing is kept.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.reused_seconds = 0.0  # What the answers that were read back first took.

    def decode(self, batch: Batch, decoder: Callable[[Batch], list[Any]]) -> list[Any]:
        """Return the answers on file for `batch`, or else the `decoder`'s, which are then filed.

        Both the batch and the answers must be what JSON can hold.
        """
        if self.folder is None:
            return decoder(batch)
        path = self.folder / f"{hashlib.sha256(json.dumps(batch).encode()).hexdigest()}.json"
        try:
            kept = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):  # Not decoded yet, or damaged.
            started = time.perf_counter()
            answers = decoder(batch)
            self.folder.mkdir(parents=True, exist_ok=True)
            seconds = time.perf_counter() - started
            write_files({path: json.dumps({"seconds": seconds, "answers": answers})})
            return answers
        self.reused_seconds += kept["seconds"]
        return kept["answers"]


KEEP_NOTHING = DecodedBatches()
