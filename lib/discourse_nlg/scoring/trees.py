"""Comparing two systems' orders and trees."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.evaluation.scoring import Scores
from discourse_nlg.scoring.comparison import Comparison, compare_scores
from discourse_nlg.scoring.pairing import Entrant, check_run_counts, partners
from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.evaluation.predictions import from_record, read_predictions

if TYPE_CHECKING:
    from discourse_nlg.study.store import Run


def compare_predictions(
    gold: Sequence[Document],
    a: Sequence[Path],
    b: Sequence[Path],
    paired: bool | None = None,
    pool: bool = False,
) -> Comparison:
    """Return `compare_scores` for the files or stored runs `a` and `b`, as means over `gold`.

    `paired` and `pool` are as for `partners`.
    """
    check_run_counts(len(a), len(b), paired)
    first, second = ([_read(gold, path) for path in paths] for paths in (a, b))
    if indices := partners(first, second, paired, pool):
        second = [second[index] for index in indices]
    one, other = ([_shares(gold, each.answers) for each in side] for side in (first, second))
    return compare_scores(one, other, bool(indices), list(metrics.METRICS))


def _read(gold: Sequence[Document], path: Path) -> Entrant:
    if not path.is_dir():
        return Entrant(path, read_predictions(gold, path), None)
    from discourse_nlg.study.store import read_run  # Only a stored run needs the study's code.

    run = read_run(path)
    if run.key.task != "structuring":
        raise UserError(f"{path}: a {run.key.task} run holds no orders or trees to compare")
    return Entrant(path, _stored_answers(gold, run, path), run)


def _stored_answers(gold: Sequence[Document], run: "Run", path: Path) -> list[Structure]:
    """A run holds no text, so only its treebank can say which documents it answered."""
    from discourse_nlg.study.outside import treebank_of

    try:
        treebank = treebank_of(run)
    except UserError as error:
        raise UserError(f"{path}: cannot tell which documents it answers: {error}") from error
    rows = {row["id"]: row for some in run.items.values() for row in some}
    answered = {each.id: each for name in run.items for each in treebank.sets[name]}
    answers = []
    for document in gold:
        if document.id not in rows:
            raise UserError(f"{path}: has no answer for the gold document {document.id!r}")
        own = answered[document.id]
        if own.edus != document.edus:
            raise UserError(
                f"{path}: its document {document.id!r} has other text than the gold one"
            )
        if own.heads != document.heads:
            raise UserError(
                f"{path}: its document {document.id!r} has another tree than the gold one; was it "
                "converted by another --rule?"
            )
        answer = from_record(rows[document.id], len(document))
        answers.append(answer if own.has_tree else Structure(answer.order))
    return answers


def _shares(gold: Sequence[Document], answers: Sequence[Structure]) -> Scores:
    """Each document's share of the mean, since the tests work on a run's total."""
    rows = map(metrics.score, gold, answers)
    return Scores([{name: v and v / len(gold) for name, v in row.items()} for row in rows])
