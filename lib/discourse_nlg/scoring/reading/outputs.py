"""Reading a system's outputs, from plain lines, a table or a stored run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import Row, Source, path_of, read_table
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

    name: str  # Their path, if they have one.
    texts: dict[int, str]  # By the item's position in the corpus file, from 1.
    run: "Run | None" = None  # If the path is a stored run's.


def read_outputs(
    source: Source,
    items: Sequence[Item],
    corpus: str,
    column: str | None = None,
    trust_order: bool = False,
    name: str = "outputs",
) -> Outputs:
    """Return the texts of `source` for `items`. Messages use its path or `name`, and `corpus`.

    `column` names the column of a table that holds them, if that is not evident. Texts that are
    plainly out of step are refused, unless `trust_order`.
    """
    if (path := path_of(source)) and path.is_dir():
        return _from_run(path, items, corpus)
    table = read_table(source, name, MAX_BYTES)
    table, items = (
        replace(table, rows=[*map(_visible_row, table.rows)]),
        [*map(visible_item, items)],
    )
    entries = entries_of(table, (len(items), len({item.key for item in items})), column)
    for entry in entries:
        if len(entry.text or "") > MAX_CHARACTERS:
            raise UserError(
                f"{table.where(entry.line)}: longer than the limit of {MAX_CHARACTERS:,} characters"
            )
    placed, name = place(entries, items, table, corpus, trust_order), table.name
    texts = without_special_tokens({n: entry.text or "" for n, entry in placed.items()}, name)
    if empty := [position for position, text in texts.items() if not text]:
        notice(
            f"{name}: scoring {len(empty)} empty line(s) as empty texts, "
            f"the first for item {empty[0]}"
        )
    return Outputs(name, texts)


def _visible_row(row: Row) -> Row:
    cells = [visible(cell).strip() if isinstance(cell, str) else cell for cell in row.cells]
    return Row(row.line, cells if any(cells) else [])


def _from_run(folder: Path, items: Sequence[Item], corpus: str) -> Outputs:
    from discourse_nlg.study.store import read_run  # Only a stored run needs the study's code.

    run = read_run(folder)
    if run.key.task != "realisation":
        raise UserError(f"{folder}: a {run.key.task} run holds no texts to score")
    # A corpus leaves out the entries that have no text, and numbers the rest.
    written = {line: item for line, item in enumerate(items, 1) if item.texts}
    lines = list(written) or range(1, len(items) + 1)
    plans, own_sum = [item.plan for item in items], checksum(written.values())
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
            texts = {lines[row["line"] - 1]: bare_text(row["output"]) for row in run.items[name]}
            if len(texts) < len(items):
                notice(f"{folder}: holds outputs for {len(texts)} of the {len(items)} rows")
            return Outputs(str(folder), texts, run)
    museums = run.key.corpus in ("builtin", "published")  # These have two test sets.
    raise UserError(
        f"{folder}: holds outputs for the test sets of the {run.key.corpus} corpus, "
        f"and {corpus} has the plans of {'neither' if museums else 'none'}"
    )
