"""The hidden folder in which `train` works, beside the one that it saves a model in."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import SafetensorError

from discourse_nlg.common.errors import UserError, first_line
from discourse_nlg.common.files import is_disk_full


@contextmanager
def work_folder(target: Path) -> Iterator[Path]:
    """Yield the folder for making `target`, which only one process at a time may have.

    It is on the target's disk, so that a model can arrive whole, in one rename. It outlives the
    block only after a failure, and only if it holds something to resume from.
    """
    folder = target.with_name(f".{target.name}.training")
    try:
        # The lock is freed if its process dies, so one that was left behind blocks nothing.
        with FileLock(folder / "lock", blocking=False):
            try:
                yield folder
            except BaseException:
                if not any(path.suffix in (".safetensors", ".json") for path in folder.rglob("*")):
                    shutil.rmtree(folder, ignore_errors=True)
                raise
            shutil.rmtree(folder, ignore_errors=True)
    except Timeout:
        raise UserError(
            f"{target}: another command is training a model for this folder; "
            "wait for it, or choose another folder"
        ) from None
    except Exception as error:  # The libraries that save a model report a failed write in words.
        if not (isinstance(error, OSError | SafetensorError) or is_disk_full(error)):
            raise
        raise UserError(
            f"{target}: training stopped: {first_line(error)}. Once that is put right, the same "
            "command resumes"
        ) from error
