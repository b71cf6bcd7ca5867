"""Systems' answers as JSON Lines, and scoring a file of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.structuring.corpora.readers.dependencies import (
    errors_located,
    json_records,
    typed_list,
)
from discourse_nlg.structuring.documents import Document, Structure, depths
from discourse_nlg.structuring.evaluation import metrics


def to_record(name: str, answer: Structure) -> dict[str, Any]:
    """Return `answer` as the JSON object for the document `name`."""
    record = {"id": name, "order": list(answer.order)}
    return record if answer.heads is None else record | {"heads": list(answer.heads)}


def from_record(record: dict[str, Any], size: int) -> Structure:
    """Raises ValueError unless the record orders, and if it has heads connects, `size` units."""
    order = typed_list(record, "order", int)
    if sorted(order) != list(range(1, size + 1)):
        raise ValueError(f"'order' must hold each number from 1 to {size} once")
    if record.get("heads") is None:
        return Structure(tuple(order))
    heads = typed_list(record, "heads", int)
    if len(heads) != size:
        raise ValueError(f"the document has {size} units, but there are {len(heads)} heads")
    depths(heads)
    return Structure(tuple(order), tuple(heads))


def read_predictions(gold: Sequence[Document], path: Path) -> list[Structure]:
    """Return each document's answer. All need one, or leaving out hard ones would pay."""
    unanswered, answers = {document.id: document for document in gold}, {}
    for number, name, record in json_records(path):
        with errors_located(path, number):
            if name not in unanswered:
                raise ValueError(f"no gold document has the id {name!r}; one has {gold[0].id!r}")
            answers[name] = from_record(record, len(unanswered.pop(name)))
    if unanswered:
        raise UserError(
            f"{path}: has no line for {len(unanswered):,} of the {len(gold):,} gold documents, "
            f"such as {next(iter(unanswered))!r}"
        )
    if treeless := sum(answer.heads is None for answer in answers.values()):
        notice(f"no UAS or LAS, because {treeless:,} of {len(answers):,} lines have no 'heads'")
    return [answers[document.id] for document in gold]


def score_file(gold: Sequence[Document], path: Path) -> metrics.Scores:
    """Return the mean scores of the predictions at `path` for the documents `gold`."""
    return metrics.average(map(metrics.score, gold, read_predictions(gold, path)))
