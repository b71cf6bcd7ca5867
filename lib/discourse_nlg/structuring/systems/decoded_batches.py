"""Answers kept batch by batch, since a language model takes hours over a test set."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from discourse_nlg.common.files import write_files
from discourse_nlg.structuring.documents import Structure
from discourse_nlg.structuring.evaluation.predictions import from_record, to_record

Batch = Sequence[Sequence[str]]


class DecodedBatches:
    """A folder that belongs to one run, with a file for each batch that it has decoded."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.reused_seconds = 0.0  # What the answers that were read back first took.

    def decode(self, batch: Batch, decoder: Callable[[Batch], list[Structure]]) -> list[Structure]:
        """The answers on file for this batch, or else the decoder's, which are then filed."""
        path = self.folder / f"{hashlib.sha256(json.dumps(batch).encode()).hexdigest()}.json"
        try:
            kept = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):  # Not decoded yet, or damaged.
            started = time.perf_counter()
            answers = decoder(batch)
            records = [to_record(str(index), answer) for index, answer in enumerate(answers)]
            self.folder.mkdir(parents=True, exist_ok=True)
            seconds = time.perf_counter() - started
            write_files({path: json.dumps({"seconds": seconds, "answers": records})})
            return answers
        self.reused_seconds += kept["seconds"]
        return list(map(from_record, kept["answers"], map(len, batch)))
