"""Reading a system's outputs, from plain lines, a table or a stored run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import Row, read_rows
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.realisation.museum import museum_corpus
from discourse_nlg.realisation.published import lexicalised_split
from discourse_nlg.realisation.splits import checksum
from discourse_nlg.scoring.alignment import PlanMatcher
from discourse_nlg.scoring.cleaning import visible, without_special_tokens
from discourse_nlg.scoring.columns import Entry, entries_of

MAX_BYTES = 64 * 2**20
MAX_CHARACTERS = 20_000  # Of one text; some twenty times the longest that a model here writes.


@dataclass(frozen=True)
class Outputs:
    """A system's texts, and where they came from."""

    path: Path
    texts: dict[int, str]  # By the item's position in the corpus file, from 1.
    seed: int | None = None  # Known for a stored run.


def read_outputs(
    path: Path, items: Sequence[Item], corpus_path: Path, column: str | None = None
) -> Outputs:
    """Return the texts at `path` for `items`, which were read from `corpus_path`.

    `column` names the column of a table that holds them, if that is not evident.
    """
    if path.is_dir():
        return _from_run(path, items, corpus_path)
    rows = [_visible_row(row) for row in read_rows(path, MAX_BYTES)]
    entries, matcher = entries_of(rows, path, len(items), column), PlanMatcher(items)
    for entry in entries:
        if len(entry.text or "") > MAX_CHARACTERS:
            raise UserError(
                f"{path}, line {entry.line}: longer than the limit of {MAX_CHARACTERS:,} characters"
            )
    if any(entry.position is not None for entry in entries):
        placed = _by_line_column(entries, len(items), path)
    else:
        placed = _numbered(_without_surplus(entries, matcher, len(items), path))
        if len(placed) != len(items):
            hint = _out_of_step(dict(islice(placed.items(), len(items))), matcher)
            raise UserError(
                f"{path}: has {len(placed)} lines, but {corpus_path} has {len(items)} "
                f"rows; expected one text per line, in the corpus's order{hint and f'; {hint}'}"
            )
    if warning := _out_of_step(placed, matcher):
        notice(f"{path}: {warning}. Is there a header, a line break in a text, or another order?")
    texts = without_special_tokens({n: entry.text or "" for n, entry in placed.items()}, path)
    if empty := [position for position, text in texts.items() if not text]:
        notice(
            f"{path}: scoring {len(empty)} empty line(s) as empty texts, "
            f"the first for item {empty[0]}"
        )
    return Outputs(path, texts)


def _visible_row(row: Row) -> Row:
    cells = [visible(cell).strip() for cell in row.cells]
    return Row(row.line, cells if any(cells) else [])


def _by_line_column(entries: list[Entry], count: int, path: Path) -> dict[int, Entry]:
    placed: dict[int, Entry] = {}
    for entry in entries:
        if entry.position is None:
            continue
        where = f"{path}, line {entry.line}: its 'line' is {entry.position}"
        if not 1 <= entry.position <= count:
            raise UserError(f"{where}, but the corpus's rows count from 1 to {count}")
        if placed.setdefault(entry.position, entry) is not entry:
            raise UserError(f"{where}, as on line {placed[entry.position].line}")
    if len(placed) < count:
        notice(f"{path}: holds outputs for {len(placed)} of the {count} rows")
    return dict(sorted(placed.items()))


def _without_surplus(
    entries: list[Entry], matcher: PlanMatcher, count: int, path: Path
) -> list[Entry]:
    """Drop the blank rows that are not empty texts, where it is clear which those are."""
    written = [entry for entry in entries if entry.text is not None]
    if len(entries) <= count:
        return entries
    if len(written) > count:
        return written
    if len(written) < count and all(entry.text is None for entry in entries[count:]):
        return entries[:count]  # The others keep their places, as in a file with no surplus.
    if len(written) == count and written == entries[:count]:
        return written
    placed = _numbered(written)
    double_spaced = all(entry.text is None for entry in entries[1::2])
    problem = _out_of_step(placed, matcher)
    # A header in place of an empty text has the right count too, but nothing of the first plan.
    fitting = len(written) == count and not problem and matcher.fit(1, written[0].text or "")
    if fitting or (len(written) == count and double_spaced):
        return written
    blank = next(entry.line for entry in entries if entry.text is None)
    raise UserError(
        f"{path}, line {blank}: cannot tell which blank lines are empty texts, as there are "
        f"{len(entries)} lines for {count} rows{problem and f'; without them {problem}'}. Leave "
        "exactly one line for each row, with no header"
    )


def _numbered(entries: list[Entry]) -> dict[int, Entry]:
    return dict(enumerate(entries, 1))


def _out_of_step(placed: Mapping[int, Entry], matcher: PlanMatcher) -> str:
    """A description of the texts that fit other plans, or "" if they seem to be in step."""
    displaced = matcher.displaced({n: entry.text or "" for n, entry in placed.items()})
    if not displaced:
        return ""
    position, fits = displaced[0]
    return (
        f"the texts are out of step with the corpus: {len(displaced)} fit other plans far better "
        f"than their own, first on line {placed[position].line}, which fits row {fits}"
    )


def _from_run(folder: Path, items: Sequence[Item], corpus_path: Path) -> Outputs:
    from discourse_nlg.study.store import read_run  # Only a stored run needs the study's code.

    run = read_run(folder)
    if run.key.task != "realisation":
        raise UserError(f"{folder}: a {run.key.task} run holds no texts to score")
    plans = [item.plan for item in items]
    own_sum = checksum(items)
    for name in run.items:
        if run.key.corpus == "builtin":
            matches = plans == [item.plan for item in museum_corpus().splits[name]]
        elif run.key.corpus == "published":
            matches = plans == [item.plan for item in lexicalised_split(name)]
        else:
            matches = run.key.data.get(name) == own_sum
        if run.items[name] and matches:
            texts = {row["line"]: bare_text(row["output"]) for row in run.items[name]}
            if len(texts) < len(items):
                notice(f"{folder}: holds outputs for {len(texts)} of the {len(items)} rows")
            return Outputs(folder, texts, run.key.config.get("seed"))
    museums = run.key.corpus in ("builtin", "published")  # These have two test sets.
    raise UserError(
        f"{folder}: holds outputs for the test sets of the {run.key.corpus} corpus, "
        f"and {corpus_path} has the plans of {'neither' if museums else 'none'}"
    )
