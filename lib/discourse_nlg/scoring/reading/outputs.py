"""Reading a system's outputs, from plain lines, a table or a stored run."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import Row, read_rows
from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.realisation.corpora.new_values import NEW_VALUES
from discourse_nlg.realisation.corpora.published import lexicalised_split
from discourse_nlg.realisation.corpora.splits import checksum
from discourse_nlg.realisation.items import Item, bare_text
from discourse_nlg.scoring.reading.cleaning import visible, visible_item, without_special_tokens
from discourse_nlg.scoring.reading.columns import entries_of
from discourse_nlg.scoring.reading.placing import place

if TYPE_CHECKING:
    from discourse_nlg.study.store import Run

MAX_BYTES = 64 * 2**20
MAX_CHARACTERS = 20_000  # Of one text; some twenty times the longest that a model here writes.


class Outputs(NamedTuple):
    """A system's texts, and where they came from."""

    path: Path
    texts: dict[int, str]  # By the item's position in the corpus file, from 1.
    run: "Run | None" = None  # If the path is a stored run's.


def read_outputs(
    path: Path,
    items: Sequence[Item],
    corpus_path: Path,
    column: str | None = None,
    trust_order: bool = False,
) -> Outputs:
    """Return the texts at `path` for `items`, which were read from `corpus_path`.

    `column` names the column of a table that holds them, if that is not evident. Texts that are
    plainly out of step are refused, unless `trust_order`.
    """
    if path.is_dir():
        return _from_run(path, items, corpus_path)
    rows = [_visible_row(row) for row in read_rows(path, MAX_BYTES)]
    plans = [visible_item(item).plan for item in items]
    entries = entries_of(rows, path, (len(plans), len(set(plans))), column)
    for entry in entries:
        if len(entry.text or "") > MAX_CHARACTERS:
            raise UserError(
                f"{path}, line {entry.line}: longer than the limit of {MAX_CHARACTERS:,} characters"
            )
    placed = place(entries, plans, path, corpus_path, trust_order)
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


def _from_run(folder: Path, items: Sequence[Item], corpus_path: Path) -> Outputs:
    from discourse_nlg.study.store import read_run  # Only a stored run needs the study's code.

    run = read_run(folder)
    if run.key.task != "realisation":
        raise UserError(f"{folder}: a {run.key.task} run holds no texts to score")
    plans = [item.plan for item in items]
    own_sum = checksum(items)
    for name in run.items:
        if name == NEW_VALUES:
            matches = run.key.data.get(name) == own_sum
        elif run.key.corpus == "builtin":
            matches = plans == [item.plan for item in museum_corpus().splits[name]]
        elif run.key.corpus == "published":
            matches = plans == [item.plan for item in lexicalised_split(name)]
        else:
            matches = run.key.data.get(name) == own_sum
        if run.items[name] and matches:
            texts = {row["line"]: bare_text(row["output"]) for row in run.items[name]}
            if len(texts) < len(items):
                notice(f"{folder}: holds outputs for {len(texts)} of the {len(items)} rows")
            return Outputs(folder, texts, run)
    museums = run.key.corpus in ("builtin", "published")  # These have two test sets.
    raise UserError(
        f"{folder}: holds outputs for the test sets of the {run.key.corpus} corpus, "
        f"and {corpus_path} has the plans of {'neither' if museums else 'none'}"
    )
