"""Paths as the front takes them."""

import os
from collections.abc import Iterable
from pathlib import Path

PathLike = str | os.PathLike[str]


def optional_path(path: PathLike | None) -> Path | None:
    """Return `path` as a `Path`, or None if it is None."""
    return None if path is None else Path(path)


def path_list(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    """Return `paths`, which may be one path or several, as a list."""
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]
