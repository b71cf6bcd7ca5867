"""Time `discourse-nlg score`, start-up included, on the Standard test and on multiples of it.

It needs the published data. Each figure is the median of three runs.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.corpora.published import lexicalised_split, released_outputs

COMMAND = Path(sys.executable).with_name("discourse-nlg")


def timed(corpus: Path, outputs: Path) -> tuple[float, float]:
    """Seconds on the clock, and seconds of CPU."""
    before, start = os.times(), time.perf_counter()
    subprocess.run([COMMAND, "score", corpus, outputs], check=True, capture_output=True)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return time.perf_counter() - start, cpu


def main() -> None:
    rows, texts = lexicalised_split("standard"), read_lines(released_outputs()[0])
    print("items  wall (s)  CPU (s)")
    with tempfile.TemporaryDirectory() as folder:
        corpus, outputs = Path(folder) / "corpus.tsv", Path(folder) / "outputs.txt"
        for copies in (1, 2, 5, 10):
            # Equal plans are parsed only once, so each copy is spaced differently.
            spaced = (
                str(row).replace(" ", " " * (n + 1), 1) for n in range(copies) for row in rows
            )
            corpus.write_text("\n".join(spaced), encoding="utf-8")
            outputs.write_text("\n".join(texts * copies), encoding="utf-8")
            runs = [timed(corpus, outputs) for _ in range(3)]
            wall, cpu = map(statistics.median, zip(*runs, strict=True))
            print(f"{copies * len(rows):5}  {wall:8.2f}  {cpu:7.2f}")


if __name__ == "__main__":
    main()
