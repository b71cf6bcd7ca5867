"""Telling a folder's documents from the other files that people keep beside them."""

import glob
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from discourse_nlg.common.errors import notice
from discourse_nlg.common.textfiles import read_text

_GENERAL_SUFFIXES = (".txt", ".json", ".jsonl")  # The others are used for nothing but trees.
_ABOUT_THE_FOLDER = re.compile(
    r"(read_?me|licen[cs]e|copying|changelog|citation|meta_?data)([\W_].*)?"
    r"|authors|contributors|copyright|notice|manifest|meta|requirements|splits?"
    r"|(md5|sha\d+|check)sums",
    re.IGNORECASE,
)
_KEY_OF_A_TREE = re.compile(r'"(root|edus)"\s*:\s*\[')


def visible_files(folder: Path) -> list[Path]:
    """Return the files in `folder` and its subfolders, linked ones included."""
    # Unlike Path.rglob, this follows links, and skips the hidden copies that editors leave about.
    names = glob.iglob("**/*", root_dir=folder, recursive=True)  # noqa: PTH207
    return sorted(filter(Path.is_file, (folder / name for name in names)))


def document_files(files: Sequence[Path], suffixes: Collection[str]) -> list[Path]:
    """Return the `files` with one of these `suffixes` that hold documents, and name the rest."""
    holds = {file: _holds_documents(file) for file in files if file.suffix.lower() in suffixes}
    if others := [str(file) for file in holds if not holds[file]]:
        more = f" and {len(others) - 3:,} more" if len(others) > 3 else ""
        notice(f"not read as documents: {', '.join(others[:3])}{more}")
    return [file for file in holds if holds[file]]


def _holds_documents(file: Path) -> bool:
    suffix = file.suffix.lower()
    if suffix in _GENERAL_SUFFIXES and _ABOUT_THE_FOLDER.fullmatch(file.stem):
        return False
    return suffix != ".json" or bool(_KEY_OF_A_TREE.search(read_text(file)))
