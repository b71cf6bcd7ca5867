"""Reading text files as people save them."""

import json
import re
import unicodedata
from pathlib import Path

from discourse_nlg.common.errors import UserError

MAX_BYTES = 256 * 2**20


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """Return a file's text with Unix line ends. It must be in UTF-8, UTF-16 or UTF-32."""
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for, so the read is bounded too.
            too_large = path.stat().st_size > max_bytes
            data = b"" if too_large else file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from error
    if too_large or len(data) > max_bytes:
        raise UserError(f"{path}: larger than the limit of {max_bytes / 2**20:g} MB")
    encoding = json.detect_encoding(data)  # It tells Unicode's encodings apart, and guesses none.
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise UserError(
            f"{path}, line {line}: not valid {encoding.removesuffix('-sig').upper()}, so it may be "
            'in an older encoding such as Windows-1252. Save it as UTF-8 (in Excel, "CSV UTF-8")'
        ) from error
    if "\0" in text:
        raise UserError(f"{path}: holds NUL bytes, so it is not text; save it as UTF-8 text")
    # Joining files leaves byte-order marks in the middle too; DOS ends a file with Ctrl-Z.
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", "")).removesuffix("\x1a")
    return unicodedata.normalize("NFC", text)  # Some programs save "é" as a letter and an accent.


def read_lines(path: Path, max_bytes: int = MAX_BYTES) -> list[str]:
    """Return a file's lines, blank ones included."""
    text = read_text(path, max_bytes)
    # str.splitlines would also break at form feeds and Unicode separators inside a line.
    return text.removesuffix("\n").split("\n") if text else []
