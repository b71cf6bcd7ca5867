"""Reading a system's outputs, from a text file or from a stored run."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.museum import museum_corpus
from discourse_nlg.realisation.published import lexicalised_split

MAX_BYTES = 64 * 2**20
MAX_CHARACTERS = 20_000  # Of one text; some twenty times the longest that a model here writes.
_HEADERS = {"output", "text", "prediction", "hypothesis", "hyp"}


@dataclass(frozen=True)
class Outputs:
    """A system's texts, and where they came from."""

    path: Path
    texts: dict[int, str]  # By the item's position in the corpus file, from 1.
    seed: int | None = None  # Known for a stored run.


def read_outputs(path: Path, items: Sequence[Item], corpus_path: Path) -> Outputs:
    """Return the texts at `path` for `items`, which were read from `corpus_path`."""
    if path.is_dir():
        return _from_run(path, items, corpus_path)
    rows = enumerate(read_lines(path, MAX_BYTES), 1)
    texts = _aligned([_text(line, f"{path}, line {number}") for number, line in rows], len(items))
    if len(texts) != len(items):
        raise UserError(
            f"{path}: has {len(texts)} lines, but {corpus_path} has {len(items)} rows; "
            "expected one text a line, in the corpus's order"
        )
    if "" in texts:
        notice(
            f"{path}: scoring {texts.count('')} empty line(s) as empty texts, "
            f"the first for item {texts.index('') + 1}"
        )
    return Outputs(path, dict(enumerate(texts, 1)))


def _text(line: str, where: str) -> str:
    if len(line) > MAX_CHARACTERS:
        raise UserError(f"{where}: longer than the limit of {MAX_CHARACTERS:,} characters")
    # A spreadsheet wraps a cell in quotes, and may leave empty columns beside it.
    cells = [cell for cell in next(csv.reader([line], delimiter="\t"), []) if cell.strip()]
    if len(cells) > 1:
        raise UserError(f"{where}: {len(cells)} tab-separated columns; expected one text a line")
    return bare_text("".join(cells))


def _aligned(lines: list[str], count: int) -> list[str]:
    """Surplus lines go if they are blank or a header. A blank line may also be an empty text."""
    if len(lines) > count and lines[0].lower().removesuffix("s") in _HEADERS:
        lines = lines[1:]
    if len(lines) <= count:
        return lines
    written = [line for line in lines if line]
    if len(written) == count:
        return written
    return lines if any(lines[count:]) else lines[:count]


def _from_run(folder: Path, items: Sequence[Item], corpus_path: Path) -> Outputs:
    from discourse_nlg.study.store import read_run  # Only a stored run needs the study's code.

    run = read_run(folder)
    if run.key.task != "realisation":
        raise UserError(f"{folder}: a {run.key.task} run holds no texts to score")
    plans = [item.plan for item in items]
    for name in ("standard", "challenge"):
        builtin = run.key.corpus == "builtin"
        split = museum_corpus().splits[name] if builtin else lexicalised_split(name)
        if run.items.get(name) and plans == [item.plan for item in split]:
            texts = {row["line"]: bare_text(row["output"]) for row in run.items[name]}
            if len(texts) < len(items):
                notice(f"{folder}: holds outputs for {len(texts)} of the {len(items)} rows")
            return Outputs(folder, texts, run.key.config.get("seed"))
    raise UserError(
        f"{folder}: holds outputs for the test sets of the {run.key.corpus} corpus, "
        f"and {corpus_path} has the plans of neither"
    )
