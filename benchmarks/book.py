"""Time `make setup` and `make book` in a fresh clone, with no stored run or cached embedding."""

import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from measuring import name_for_precision, stopwatch, store_figures

from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.common.progress import BOOK_KERNEL
from discourse_nlg.publishing.chapters import chapter_names
from discourse_nlg.study.store import Record

POLL_SECONDS = 0.5


def megabytes_by_chapter(builder: psutil.Process) -> Counter[str]:
    """The memory of the builder's descendants. Those that belong to no chapter count under ""."""
    used: Counter[str] = Counter()
    with contextlib.suppress(psutil.Error):  # One has just ended.
        for child in builder.children(recursive=True):
            used[child.environ().get(BOOK_KERNEL, "")] += round(child.memory_info().rss / 2**20)
    return used


def build(clone: Path, environment: dict[str, str], log: Path) -> Record:
    """Each chapter's time as the build prints it, and its peak memory as sampled meanwhile."""
    peaks: Counter[str] = Counter()
    peak = 0
    with log.open("w") as file, stopwatch() as figures:
        command = [clone / ".venv" / "bin" / "discourse-nlg", "book", "-p", "rivals", "false"]
        builder = psutil.Popen(command, cwd=clone, env=environment, stderr=file)
        while builder.poll() is None:
            used = megabytes_by_chapter(builder)
            peaks, peak = peaks | used, max(peak, used.total())
            time.sleep(POLL_SECONDS)
    if builder.returncode:
        raise SystemExit(log.read_text())
    times = dict(re.findall(r"(\w+) took (\d+) s$", log.read_text(), re.M))
    chapters = {
        name: {"seconds": int(times[name]), "peak_mb": peaks[name]} for name in chapter_names()
    }
    return figures | {"peak_mb": peak, "chapters": chapters}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder) / "clone"
        subprocess.run(["git", "clone", "--quiet", PROJECT_ROOT, clone], check=True)
        environment = os.environ | {"DISCOURSE_NLG_CACHE": str(Path(folder) / "cache")}
        with stopwatch() as setup:
            subprocess.run(["make", "setup"], cwd=clone, env=environment, check=True)
        book = build(clone, environment, Path(folder) / "log")
        if changed := subprocess.check_output(["git", "status", "--short"], cwd=clone, text=True):
            raise SystemExit(f"The build changed the checkout:\n{changed}")
        runs = clone.glob("_build/results/runs/*/*/run.json")
        corpora = sorted({json.loads(path.read_text())["key"]["corpus"] for path in runs})
    store_figures(name_for_precision("book"), {"corpora": corpora, "setup": setup, "book": book})
    print(f"The build took {book['seconds'] / 60:.1f} minutes, and {book['peak_mb']} MB.")


if __name__ == "__main__":
    main()
