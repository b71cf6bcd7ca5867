"""Reading text files as people save them."""

import io
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from discourse_nlg.common.errors import UserError

MAX_BYTES = 256 * 2**20

_UNDECODED = re.compile("[\udc80-\udcff]")  # What "surrogateescape" leaves of a wrong byte.


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """Return a file's text with Unix line ends. It must be in UTF-8, UTF-16 or UTF-32."""
    return "".join(_lines_with_ends(path, max_bytes))


def read_lines(path: Path, max_bytes: int = MAX_BYTES) -> list[str]:
    """Return a file's lines, blank ones included."""
    return list(each_line(path, max_bytes))


def each_line(path: Path, max_bytes: int = MAX_BYTES) -> Iterator[str]:
    """As `read_lines`, but with only one line in memory."""
    return (line.removesuffix("\n") for line in _lines_with_ends(path, max_bytes) if line)


def _lines_with_ends(path: Path, max_bytes: int) -> Iterator[str]:
    too_large = UserError(f"{path}: larger than the limit of {max_bytes / 2**20:g} MB")
    try:
        with path.open("rb") as file:
            if path.stat().st_size > max_bytes:
                raise too_large
            # This tells Unicode's encodings apart, and guesses no other.
            encoding, left = json.detect_encoding(file.peek(4)[:4]), max_bytes
            text = io.TextIOWrapper(file, encoding, "surrogateescape")
            # A pipe has no size to ask for, so the reads are bounded too.
            for number, line in enumerate(iter(lambda: text.readline(max_bytes + 1), ""), 1):
                if (left := left - len(line)) < 0:
                    raise too_large
                yield _checked(line, path, number)
    except UnicodeError as error:
        raise UserError(f"{path}: not valid {encoding.upper()}; save it as UTF-8") from error
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from error


def _checked(line: str, path: Path, number: int) -> str:
    if "\0" in line:
        raise UserError(f"{path}: holds NUL bytes, so it is not text; save it as UTF-8 text")
    line = line.removesuffix("\x1a")  # DOS ends a file with Ctrl-Z.
    if line.isascii():
        return line
    if _UNDECODED.search(line):
        raise UserError(
            f"{path}, line {number}: not valid UTF-8, so it may be in an older encoding such as "
            'Windows-1252. Save it as UTF-8 (in Excel, "CSV UTF-8")'
        )
    # Joining files leaves byte-order marks in the middle, and some programs save "é" as two parts.
    return unicodedata.normalize("NFC", line.replace("\ufeff", ""))
