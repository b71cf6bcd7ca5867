"""Time `make setup` and `make book` in a fresh clone, with no stored run or cached embedding."""

import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

from measuring import megabytes, stopwatch, store_figures

from discourse_nlg.common.locations import PROJECT_ROOT


def main() -> None:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder) / "clone"
        subprocess.run(["git", "clone", "--quiet", PROJECT_ROOT, clone], check=True)
        environment = os.environ | {"DISCOURSE_NLG_CACHE": str(Path(folder) / "cache")}
        for target in ("setup", "book"):
            with stopwatch() as figures[target]:
                subprocess.run(["make", target], cwd=clone, env=environment, check=True)
        runs = [
            json.loads(path.read_text()) for path in clone.glob("_build/results/runs/*/*/run.json")
        ]
    # Of the largest process. Chapters run one at a time, so only the small driver comes on top.
    figures["book"]["peak_mb"] = megabytes(resource.getrusage(resource.RUSAGE_CHILDREN))
    store_figures("book", {"corpora": sorted({run["key"]["corpus"] for run in runs}), **figures})
    print(figures)


if __name__ == "__main__":
    main()
