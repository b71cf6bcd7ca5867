"""One whole Part I run of the cpu profile, with this checkout and with an earlier commit.

The two run at once, on one thread each, so they share whatever else the machine is doing. Nothing
is stored: the figures are for judging a change.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import megabytes

from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.study.store import Record

# These settings must select exactly one run in each commit's grid.
RUN = {"part": "realisation", "variant": "factt2t", "shots": "few", "portion": 20, "seed": 1}


def measure(source: Path, results: Path) -> Record:
    """Do the run with the package in `source`, and return its times, memory and loss."""
    command = [sys.executable, "-c", "from discourse_nlg.cli import main; main()", "study"]
    command += ["--profile", "cpu", "--results", str(results)]
    command += [f"--only={key}={value}" for key, value in RUN.items()]
    settings = {"PYTHONPATH": str(source), "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    _, status, usage = os.wait4(subprocess.Popen(command, env=os.environ | settings).pid, 0)
    if status:
        raise SystemExit(f"The run failed with the package in {source}.")
    (path,) = results.glob("runs/*/*/run.json")
    run = json.loads(path.read_text())
    return {
        "training, seconds": run["timings"]["training"],
        "decoding, seconds": run["timings"]["decoding"],
        "both, seconds": sum(run["timings"].values()),
        "peak memory, MB": megabytes(usage),
        "least validation loss": min(epoch["validation_loss"] for epoch in run["curve"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    commit = parser.parse_args().commit
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(2) as pool:
        folder = Path(name)
        earlier = folder / "earlier"
        subprocess.run(["git", "clone", "-q", "--no-checkout", PROJECT_ROOT, earlier], check=True)
        subprocess.run(["git", "checkout", "-q", "--detach", commit], cwd=earlier, check=True)
        sources = earlier / "lib", PROJECT_ROOT / "lib"
        before, now = pool.map(measure, sources, (folder / "before", folder / "now"))
    print(f"{'':24}{commit:>12}{'checkout':>12}{'ratio':>8}")
    for name in before:
        print(f"{name:24}{before[name]:12.3f}{now[name]:12.3f}{before[name] / now[name]:8.2f}")


if __name__ == "__main__":
    main()
