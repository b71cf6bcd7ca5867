"""Paths, and data in place of them, as the front takes them."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.tables import Source, path_of

PathLike = str | os.PathLike[str]


def optional_path(path: PathLike | None) -> Path | None:
    """Return `path` as a `Path`, or None if it is None."""
    return None if path is None else Path(path)


def path_list(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    """Return `paths`, which may be one path or several, as a list."""
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]


def source_list(given: Any) -> list[Source]:
    """Return `given`, which may be one source or several, as a list of sources.

    A list of strings is several files if all of them name one, and otherwise the texts themselves.
    """
    if path_of(given) or hasattr(given, "columns") or not isinstance(given, Iterable):
        return [given]
    if isinstance(given, Mapping) or hasattr(given, "dtype"):  # Columns, a series or an array.
        return [given]
    parts = list(given)
    return parts if all(map(_is_source, parts)) else [parts]


def _is_source(part: object) -> bool:
    if isinstance(part, str):
        is_named_so = re.fullmatch(r"\S+\.(txt|out|csv|tsv|jsonl?)", part, re.IGNORECASE)
        return bool(is_named_so) or (bool(part.strip(".")) and os.path.exists(part))  # noqa: PTH110
    return isinstance(part, os.PathLike | Iterable) and not isinstance(part, Mapping)


def check_targets(targets: list[PathLike | None], sources: list[Any]) -> None:
    """Refuse, before any work, `targets` that cannot be written or would replace `sources`."""
    taken = {path.resolve() for path in map(path_of, sources) if path}
    for path in map(Path, filter(None, targets)):
        if path.resolve() in taken:
            raise UserError(f"{path} is given twice, and would be overwritten")
        if not path.parent.is_dir():
            raise UserError(f"{path}: No such file or directory as {path.parent}")
        taken.add(path.resolve())
