"""A run in a process of its own, so that several can share a device.

The process ends with its run, which frees its memory, and ends at once if its parent does.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import redirect_stdout, suppress
from typing import Any

from discourse_nlg.common.errors import UserError, cause_of
from discourse_nlg.study.grids.expansion import Job
from discourse_nlg.study.store import Run, Store

_children: set["subprocess.Popen[bytes]"] = set()


def run_in_slot(job: Job, store: Store, slots: int) -> Run:
    """Return `job.run(store)`. As one of several `slots`, it gets a process and fewer threads."""
    if slots == 1:
        return job.run(store)
    import torch

    threads = {"OMP_NUM_THREADS": str(max(1, torch.get_num_threads() // slots))}
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-P", "-m", __name__]
    child: Any  # Its pipes are never None.
    with subprocess.Popen(command, env=os.environ | threads, **pipes) as child:
        _children.add(child)
        with suppress(BrokenPipeError):  # It has died, and its status says so.
            child.stdin.write(pickle.dumps((job, store)))
            child.stdin.flush()
        for line in child.stderr:
            print(f"{job.key.label}:", line.decode(errors="replace").strip(), file=sys.stderr)
        cause, status = child.stdout.read().decode(errors="replace"), child.wait()
        _children.discard(child)
    if run := store.get(job.key):
        return run
    raise UserError(cause or f"its process ended with status {status}; try fewer --slots")


def stop_processes() -> None:
    """Kill the runs that are under way. Each will resume from its checkpoint."""
    for child in list(_children):
        child.kill()


def _run_for_parent() -> None:
    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # It returns once the other end is closed.
        os._exit(1)

    job, store = pickle.load(sys.stdin.buffer)  # From the parent, through its own pipe.
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        with redirect_stdout(sys.stderr):
            job.run(store)
    except Exception as error:  # The parent reports it, as it would for a run of its own.
        sys.stdout.buffer.write(cause_of(error).encode())
        sys.exit(1)


if __name__ == "__main__":
    _run_for_parent()
