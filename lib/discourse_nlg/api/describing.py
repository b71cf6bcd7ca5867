"""Describing records. The function imports its work when it is called."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from discourse_nlg.api.paths import PathLike, check_targets, optional_path
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.tables import Source

if TYPE_CHECKING:
    import pandas as pd

    from discourse_nlg.realisation.records import Record


def describe(
    records: Source,
    *,
    subject: str | None = None,
    id: str | None = None,
    skip: str | Sequence[str] = (),
    model: PathLike | None = None,
    endpoint: bool = False,
    wording: PathLike | None = None,
    out: PathLike | None = None,
) -> "pd.DataFrame":
    """Write a text for each record, with every value as it was given. It needs no training.

    Args:
        records: A data frame, a list of dicts, or a file: CSV, TSV, Excel, JSON, JSON Lines,
            Turtle, N-Triples, or lines of triples.
        subject: The column that names what a record is about. By default `name` or `title`.
        id: The column that identifies a record, and is not said. By default `id`.
        skip: Any other columns that are not to be said.
        model: What drafts the sentences, in place of Flan-T5-base: a saved realiser, another
            checkpoint, or a chat model.
        endpoint: Whether `model` is at the address in OPENAI_BASE_URL.
        wording: A TOML file of patterns. Those that it has are used, and new ones are added to it.
        out: Where to write the table with a column of texts, as .csv, .tsv or .xlsx.

    Returns:
        A row for each record, with its `id`, its `text` and its `sentences`. Each of those has a
        `text`, the `fields` that it states, and a `source`: "model", "rule" or "wording".

    >>> import discourse_nlg as dn
    >>> records = [{"name": "Oat Bar", "containsNuts": "no"}, {"name": "Kettle", "inStock": True}]
    >>> dn.describe(records)["text"].tolist()
    ['Oat Bar does not contain nuts.', 'Kettle is in stock.']
    """
    import pandas as pd

    if isinstance(records, Iterator):  # It is read twice.
        records = list(records)
    rows = list(descriptions(records, subject, id, skip, model, endpoint, wording, out))
    return pd.DataFrame(rows, index=records.index if isinstance(records, pd.DataFrame) else None)


def descriptions(
    source: Source,
    subject: str | None,
    id: str | None,
    skip: str | Sequence[str],
    model: PathLike | None,
    endpoint: bool,
    wording: PathLike | None,
    out: PathLike | None,
) -> Iterator[dict[str, Any]]:
    """As `describe`, but yield each row as it is written, so that memory stays flat."""
    from discourse_nlg.common.progress import progress
    from discourse_nlg.common.spreadsheets import WRITTEN_SUFFIXES, table_writer
    from discourse_nlg.realisation.describing.describer import Describer
    from discourse_nlg.realisation.describing.wording_file import add_wording, read_wording
    from discourse_nlg.realisation.describing.writers import DEFAULT_MODEL, load_writer
    from discourse_nlg.realisation.reading.records import Roles, read_records

    table = optional_path(out)
    check_targets([wording, out], [source])
    if table and table.suffix.lower() not in WRITTEN_SUFFIXES:
        raise UserError(f"{table}: its suffix must be one of {', '.join(WRITTEN_SUFFIXES)}")
    if endpoint and not model:
        raise UserError("name the endpoint's model with --model")
    roles = Roles(subject, id, [skip] if isinstance(skip, str) else skip)
    count, columns = _survey(read_records(source, roles))  # So a bad last row wastes no work.
    # With no file of wording, one beside the table lets an interrupted command resume.
    kept = Path(wording) if wording else table and table.with_name(f".{table.name}.wording.toml")
    describer = Describer(
        partial(load_writer, str(model or DEFAULT_MODEL), endpoint),
        read_wording(kept, keep_authors=not wording) if kept and kept.exists() else (),
        partial(add_wording, kept) if kept else lambda patterns: None,
    )
    heading = "text"
    while heading in map(str.lower, columns):
        heading = f"generated_{heading}"
    with table_writer(table) as write:
        write([*columns, heading])
        described = describer.describe(read_records(source, roles))
        for record, sentences in progress(described, "Describing", total=count):
            text = " ".join(sentence.text for sentence in sentences)
            write([*(record.cells.get(column, "") for column in columns), text])
            listed = [each._asdict() | {"fields": list(each.fields)} for each in sentences]
            yield {"id": record.id, "text": text, "sentences": listed}
    if kept and not wording:
        kept.unlink(missing_ok=True)


def _survey(records: Iterator["Record"]) -> tuple[int, list[str]]:
    """How many `records` there are, and all their columns."""
    count, columns = 0, dict[str, str]()
    for record in records:
        count += 1
        columns.update(record.cells)
    return count, list(columns)
