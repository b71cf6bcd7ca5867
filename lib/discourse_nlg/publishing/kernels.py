"""The Jupyter kernels that execute chapters."""

import os
import sys
from pathlib import Path
from typing import Any
from weakref import WeakSet

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec

from discourse_nlg.common.interpreter import SPEED_UP
from discourse_nlg.common.progress import BOOK_KERNEL

_MANAGERS: WeakSet[AsyncKernelManager] = WeakSet()


def kernel_manager(chapter: str, folder: Path, threads: int | None) -> type[AsyncKernelManager]:
    """Return what starts a kernel for `chapter`, with at most these `threads` if any are given."""
    # Sockets in a private folder, in place of open ports.
    private = {"transport": "ipc", "ip": str(folder / "kernel")} if os.name == "posix" else {}
    variables = {BOOK_KERNEL: chapter} | ({"OMP_NUM_THREADS": str(threads)} if threads else {})

    class OwnKernelManager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options, **private)
            _MANAGERS.add(self)

        @property
        def kernel_spec(self) -> KernelSpec:
            """This interpreter, whichever one the user has installed as the kernel "python3"."""
            command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
            command.append("--IPKernelApp.capture_fd_output=False")  # Progress goes by this route.
            command.append(f"--IPKernelApp.exec_lines={SPEED_UP}")
            return KernelSpec(argv=command, language="python", env=variables)

    return OwnKernelManager


def kill_kernels() -> None:
    """End every kernel that is running, which makes its chapter fail."""
    for manager in list(_MANAGERS):
        if process := getattr(manager.provisioner, "process", None):
            process.kill()
