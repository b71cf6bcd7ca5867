"""Writing files whole or not at all, and setting damaged ones aside."""

import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from uuid import uuid4

_OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a name to write to, which becomes `path` only if the block ends without an error."""
    with _named_errors(path):
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which cannot be replaced.
            yield path
            return
        target = path.resolve()  # A link goes on leading to the file.
        draft = target.with_name(f".{target.name[:40]}.{uuid4().hex[:8]}.draft")
        try:
            yield draft
            with draft.open("rb+") as file:  # Or a power cut could leave it empty.
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write `contents`, text as UTF-8. No file appears until all of them have been written."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            drafts.enter_context(replacing(path)).write_bytes(data)


def set_aside(path: Path, folder: Path) -> Path:
    """Move the damaged file or folder `path` into `folder`, and return its new path."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{path.name}.{number}" for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def is_disk_full(error: BaseException | str) -> bool:
    """Return whether `error` reports a full disk or quota, as some libraries do only in words."""
    return any(os.strerror(code) in str(error) for code in _OUT_OF_SPACE)


@contextmanager
def _named_errors(path: Path) -> Iterator[None]:
    """A failed write names no file, and a failed draft names one that the user never asked for."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(".draft")):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
