"""Stored runs as a data frame, and as text: a table for the terminal or for LaTeX, CSV or JSON."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from statistics import fmean

import pandas as pd

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.spreadsheets import never_a_formula
from discourse_nlg.realisation.checking.grammar.adapter import UNJUDGED
from discourse_nlg.realisation.checking.values import VALUE_COUNTS, VALUE_METRICS
from discourse_nlg.realisation.evaluation.overlap import OVERLAP_METRICS, SIGNATURES
from discourse_nlg.realisation.evaluation.scoring import CHECKER, METRICS, MISSPELT
from discourse_nlg.study.identity import digest
from discourse_nlg.study.settings import differing, settings_of
from discourse_nlg.study.store import Record, Run

_ALWAYS = ("task", "corpus", "system")
_VERSIONS = ("test_version", "data_version")
_COUNTS = (*METRICS, UNJUDGED, MISSPELT, *VALUE_METRICS, *VALUE_COUNTS, "same_plan")
_WORDS = (*SIGNATURES, CHECKER)  # Among the scores, those that say how the others were made.
_OF_ONE_RUN = re.compile(r"run|precision|(\w+\.)?seed")


@dataclass(frozen=True)
class View:
    """What a listing shows, where that is not every score of every run."""

    columns: Sequence[str] = ()  # Only these settings and scores.
    rates: bool = False  # Counts per 100 items.
    mean: bool = False  # A row for each system and test set, with the mean over its seeds.


_ALL = View()


def run_frame(runs: Sequence[Run], view: View = _ALL) -> pd.DataFrame:
    """Return a row for each of `runs` and its test sets. `attrs["scores"]` names the scores."""
    rows, names = _viewed(runs, view)
    frame = pd.DataFrame(rows).convert_dtypes()
    frame = frame[_chosen(view, frame.columns)]
    frame.attrs["scores"] = sorted(name for name in names if name in frame)
    return frame


def formatted_runs(runs: Sequence[Run], form: str, view: View = _ALL) -> str:
    """Return this `view` of `runs` in this `form`: "json", "csv", "table" or "latex"."""
    if form == "json":
        frame = run_frame(runs, view)
        return frame.to_json(orient="records", indent=2, force_ascii=False, double_precision=15)
    if form == "csv":
        frame = run_frame(runs, view).astype(object).map(never_a_formula)
        return frame.to_csv(index=False, lineterminator="\n")
    rows, names = _viewed(runs, view)
    if view.columns:
        chosen = _chosen(view, {name for row in rows for name in row})
        scores = _scores(rows, [name for name in chosen if name in names])
        labels = [name for name in chosen if name not in names or name in _WORDS]
        table = pd.DataFrame([{name: _cell(row, name) for name in labels} for row in rows])
    else:
        scores, table = _scores(rows, names), _labels(rows, names)
    table = table.join(scores)
    signatures = [
        f"{key}: {signature}"
        for metric, key in zip(OVERLAP_METRICS, SIGNATURES, strict=True)
        if metric in table
        for signature in sorted({row.get(key) for row in rows} - {None}, key=str)
    ]
    if form == "table":
        return "\n".join([table.to_string(index=False), *([""] if signatures else []), *signatures])
    alignment = "".join("r" if column in scores else "l" for column in table)
    table.columns = [column.replace("_", " ") for column in table]
    latex = table.to_latex(index=False, escape=True, column_format=alignment)
    return latex + "".join(f"% {signature}\n" for signature in signatures)


def _viewed(runs: Sequence[Run], view: View) -> tuple[list[Record], list[str]]:
    """The rows of `runs`, and the names of their scores."""
    rows, names = [row for run in runs for row in _rows(run)], _score_names(runs)
    if view.rates:
        rows = [_as_rates(row) for row in rows]
        names = [_rate_name(name) for name in names]
    return (_means(rows, names) if view.mean else rows), names


def _as_rates(row: Record) -> Record:
    return {
        _rate_name(name): 100 * value / row["items"] if name in _COUNTS and value else value
        for name, value in row.items()
    }


def _rate_name(name: str) -> str:
    return f"{name}_per_100" if name in _COUNTS else name


def _means(rows: list[Record], scores: list[str]) -> list[Record]:
    """Runs are averaged only if nothing but the seed, and the precision, tells them apart."""
    numbers = [name for name in scores if name not in _WORDS]
    groups: dict[str, list[Record]] = {}
    for row in rows:
        # A run that names no checker had the same one as its later seeds.
        others = (*numbers, CHECKER)
        shared = {k: v for k, v in row.items() if k not in others and not _OF_ONE_RUN.fullmatch(k)}
        if row.get("train_file") or row["task"] == "pipeline":  # Their sums depend on the seed.
            del shared["data_version"]
        groups.setdefault(json.dumps(shared), []).append(row)
    means = []
    for shared_json, group in groups.items():
        columns: Record = {
            name: [row.get(name) for row in group] for name in numbers if name in group[0]
        }
        own: Record = {
            name: None if None in some else fmean(some) for name, some in columns.items()
        }
        if checker := next(filter(None, (row.get(CHECKER) for row in group)), None):
            own[CHECKER] = checker
        means.append({"data_version": "", **json.loads(shared_json), "seeds": len(group), **own})
    return means


def _chosen(view: View, known: Collection[str]) -> list[str]:
    names = [_rate_name(name) if view.rates else name for name in view.columns]
    for name in names:
        if name not in known:
            meant = get_close_matches(name, known, n=1)
            hint = f"did you mean {meant[0]}?" if meant else "--format csv shows them all"
            raise UserError(f"these runs have no column {name!r}; {hint}")
    return list(dict.fromkeys(names or known))


def _rows(run: Run) -> list[Record]:
    key, folder = run.key, run.folder_name or run.key.name
    about = {"run": folder, "task": key.task, "profile": key.profile, "corpus": key.corpus}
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
    varied = {
        "variant",
        "seed",
        "seeds",
        *(name for some in by_task.values() for name in differing(some)),
    }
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
    shown = [n for n in names if n not in _WORDS and any(r.get(n) is not None for r in rows)]
    as_rates = "items" in differing(rows)
    columns = {}
    for name in shown:
        values = [row.get(name) for row in rows]
        if as_rates and name in _COUNTS:
            sizes = (row.get("items", 0) for row in rows)
            values = [v if v is None else 100 * v / n for v, n in zip(values, sizes, strict=True)]
            name = _rate_name(name)
        columns[name] = ["" if value is None else str(round(value, 1)) for value in values]
    return pd.DataFrame(columns)
