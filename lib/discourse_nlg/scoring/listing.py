"""Stored runs as a data frame, and as text: a table for the terminal or for LaTeX, CSV or JSON."""

from collections.abc import Sequence

import pandas as pd

from discourse_nlg.realisation.evaluation.overlap import SIGNATURES
from discourse_nlg.realisation.evaluation.scoring import METRICS, MISSPELT, UNJUDGED
from discourse_nlg.realisation.evaluation.values import VALUE_METRICS
from discourse_nlg.study.identity import digest
from discourse_nlg.study.settings import differing, settings_of
from discourse_nlg.study.store import Record, Run

_ALWAYS = ("task", "corpus", "system")
_VERSIONS = ("test_version", "data_version")
_COUNTS = (*METRICS, UNJUDGED, MISSPELT, *VALUE_METRICS, "same_plan")
_FORMULA = tuple("=+-@")


def run_frame(runs: Sequence[Run]) -> pd.DataFrame:
    """Return a row for each of `runs` and its test sets. `attrs["scores"]` names the scores."""
    frame = pd.DataFrame([row for run in runs for row in _rows(run)]).convert_dtypes()
    frame.attrs["scores"] = sorted(_score_names(runs))
    return frame


def formatted_runs(runs: Sequence[Run], form: str) -> str:
    """Return `runs` in this `form`: "json", "csv", "table" or "latex"."""
    if form == "json":
        frame = run_frame(runs)
        return frame.to_json(orient="records", indent=2, force_ascii=False, double_precision=15)
    if form == "csv":
        frame = run_frame(runs).astype(object).map(_never_a_formula)
        return frame.to_csv(index=False, lineterminator="\n")
    rows, names = [row for run in runs for row in _rows(run)], _score_names(runs)
    labels, scores = _labels(rows, names), _scores(rows, names)
    table = labels.join(scores)
    if form == "table":
        return table.to_string(index=False)
    table.columns = [column.replace("_", " ") for column in table]
    alignment = "l" * len(labels.columns) + "r" * len(scores.columns)
    return table.to_latex(index=False, escape=True, column_format=alignment)


def _rows(run: Run) -> list[Record]:
    key = run.key
    about = {"run": key.name, "task": key.task, "profile": key.profile, "corpus": key.corpus}
    about["system"] = key.task  # For a pipeline. The others have it among their settings.
    return [
        {**about, "precision": run.precision, **settings_of(key), "set": name}
        | {"test_version": key.data.get(name, "")[:8] or None}
        | {"data_version": digest([key.data, key.recipe])[:8], **scores}
        for name, scores in run.scores.items()
    ]


def _score_names(runs: Sequence[Run]) -> list[str]:
    return list({name: None for run in runs for some in run.scores.values() for name in some})


def _labels(rows: list[Record], scores: list[str]) -> pd.DataFrame:
    """The settings in which the runs differ, and whatever else it takes to tell them apart."""
    # None is a setting's value, but an unknown precision is no value at all.
    rows = [{k: v for k, v in row.items() if v is not None or k != "precision"} for row in rows]
    by_task: dict[str, list[Record]] = {}
    by_test: dict[tuple[str, str], list[Record]] = {}
    for row in rows:
        by_task.setdefault(row["task"], []).append(row)
        by_test.setdefault((row["corpus"], row["set"]), []).append(row)
    hidden = {"run", "set", *_ALWAYS, *_VERSIONS, *scores}
    varied = {"variant", "seed", *(name for some in by_task.values() for name in differing(some))}
    names = {name: None for row in rows for name in row if name in varied - hidden}
    columns = [*_ALWAYS, *names, "set"]
    for name in ("test_version", *SIGNATURES):
        if any(len({row.get(name) for row in some} - {None}) > 1 for some in by_test.values()):
            columns.append(name)
    cells = pd.DataFrame([{name: _cell(row, name) for name in columns} for row in rows])
    if cells.duplicated().any():
        cells["data_version"] = [row["data_version"] for row in rows]
    return cells


def _cell(row: Record, name: str) -> str:
    if name not in row:
        return ""
    return "none" if row[name] is None else str(row[name])


def _scores(rows: list[Record], names: list[str]) -> pd.DataFrame:
    """The scores that any run has. Counts over test sets of different sizes become rates."""
    shown = [n for n in names if n not in SIGNATURES and any(r.get(n) is not None for r in rows)]
    as_rates = "items" in differing(rows)
    columns = {}
    for name in shown:
        values = [row.get(name) for row in rows]
        if as_rates and name in _COUNTS:
            sizes = (row.get("items", 0) for row in rows)
            values = [v if v is None else 100 * v / n for v, n in zip(values, sizes, strict=True)]
            name += "_per_100"
        columns[name] = ["" if value is None else str(round(value, 1)) for value in values]
    return pd.DataFrame(columns)


def _never_a_formula(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA)
    return f"'{value}" if is_formula else value
