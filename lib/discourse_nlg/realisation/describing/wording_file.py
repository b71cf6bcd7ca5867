"""The patterns of a table as a TOML file, which a person can review and edit."""

import re
import tomllib
from pathlib import Path
from typing import Any

import tomlkit

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.realisation.describing.patterns import Pattern, slot_of
from discourse_nlg.realisation.records import SHAPES

_MAX_BYTES = 16 * 2**20
_HEADING = """\
# The wording of a table. Edit any text: it is used as it stands, and is not checked again.
# A sentence serves the rows that have all its fields, with values of the kinds under "when".
"""


def read_wording(path: Path, keep_authors: bool = False) -> list[Pattern]:
    """Return the patterns at `path`. They are the user's own, unless `keep_authors`."""
    try:
        table = tomllib.loads(read_text(path, _MAX_BYTES))
        if table.keys() - {"sentence"} or not isinstance(table.get("sentence", []), list):
            raise ValueError("it must hold only [[sentence]] tables")
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: not a file of wording ({error})") from None
    return [
        _pattern(entry, f"{path}, sentence {number}", keep_authors)
        for number, entry in enumerate(table.get("sentence", []), 1)
    ]


def add_wording(path: Path, patterns: list[Pattern]) -> None:
    """Put `patterns` at the end of the file at `path`. What it already has stays as it is."""
    text = read_text(path, _MAX_BYTES) if path.exists() else _HEADING
    for pattern in patterns:
        when = tomlkit.inline_table()
        when.update(pattern.when)
        entry = {"text": pattern.text, "fields": list(pattern.fields), "when": when}
        text += "\n[[sentence]]\n" + tomlkit.dumps(entry | {"by": pattern.source})
    write_files({path: text})


def _pattern(entry: Any, where: str, keep_authors: bool) -> Pattern:
    match entry:
        case {"text": str(text), "fields": [*fields], **rest} if (
            fields
            and all(isinstance(name, str) for name in fields)
            and rest.keys() <= {"when", "by"}
        ):
            when = rest.get("when", {})
        case _:
            raise UserError(f'{where}: needs a text and a list of fields, and may have "when"')
    if (
        not isinstance(when, dict)
        or when.keys() - {*fields}
        or not all(map(SHAPES.__contains__, when.values()))
    ):
        raise UserError(f'{where}: "when" must give some of its fields one of {", ".join(SHAPES)}')
    author: Any = rest.get("by", "wording") if keep_authors else "wording"
    pattern = Pattern(
        re.sub(r"\s*\n\s*", " ", text.strip()), tuple(dict.fromkeys(fields)), when, author
    )
    for name in fields:
        # The sentence for a yes or a no says its value in its own words.
        if slot_of(name) not in pattern.pieces[1::2] and when.get(name) not in ("yes", "no"):
            raise UserError(f"{where}: lacks {slot_of(name)}, so that value would be lost")
    if unknown := re.search(r"\{[^{}]*\}", "".join(pattern.pieces[::2])):
        raise UserError(f"{where}: has {unknown[0]}, which is not among its fields")
    return pattern
