"""The file `corpus.toml`, in which a user describes a corpus of their own."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import convert
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.splits import Tokenize
from discourse_nlg.realisation.description import Description, described
from discourse_nlg.realisation.reading.columns import Layout

_MAX_BYTES = 2**20
_OF_RUNS = ("by_sentence", "placeholders_for")


class CorpusSettings(NamedTuple):
    """What the file says, or the defaults."""

    name: str
    tokenize: Tokenize | None
    lowercase: bool
    of_runs: dict[str, str]  # In place of a profile's.
    layout: Layout
    description: Description


def read_corpus_settings(path: Path | None, folder: Path, taken: Collection[str]) -> CorpusSettings:
    """Return the settings at `path` for the corpus in `folder`. Its name must not be `taken`."""
    text = read_text(path, _MAX_BYTES) if path else ""
    try:
        return _settings({"name": folder.resolve().name} | tomllib.loads(text), taken)
    except (ValueError, RecursionError, UserError) as error:
        raise UserError(f"{path or folder}: {error}") from None


def _settings(table: dict[str, Any], taken: Collection[str]) -> CorpusSettings:
    name = table.pop("name")
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise ValueError("name must be one line of text in quotes")
    if name.strip().lower() in taken:
        raise ValueError(f"name {name!r} is that of a ready corpus; set another in corpus.toml")
    tokenize = table.pop("tokenize", None)
    if tokenize not in (None, *get_args(Tokenize)):
        raise ValueError(f"tokenize must be one of {', '.join(get_args(Tokenize))}")
    lowercase = convert("lowercase", table.pop("lowercase", False), bool)
    types = get_type_hints(RealisationConfig)
    of_runs = {k: str(convert(k, table.pop(k), types[k])).lower() for k in _OF_RUNS if k in table}
    references = table.pop("reference_column", [])
    references = references if isinstance(references, list) else [references]
    layout = Layout(
        convert("input_column", table.pop("input_column", None), str | None),
        [convert("reference_column", each, str) for each in references],
        convert("language", table.pop("language", None), str | None),
    )
    return CorpusSettings(name.strip(), tokenize, lowercase, of_runs, layout, described(table))
