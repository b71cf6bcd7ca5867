"""A results folder as text: a table for the terminal or for LaTeX, CSV or JSON."""

import pandas as pd

_ALWAYS = ("task", "corpus", "system")
_NEVER = ("run", "variant", "precision", "bleu_signature", "chrf_signature")
_FORMULA = tuple("=+-@")


def formatted_runs(runs: pd.DataFrame, scores: set[str], form: str) -> str:
    """Return `runs`, from `results`, in this `form`. `scores` names the columns that are scores."""
    if form == "json":
        return runs.to_json(orient="records", indent=2, force_ascii=False, double_precision=15)
    if form == "csv":
        return runs.astype(object).map(_never_a_formula).to_csv(index=False, lineterminator="\n")
    table = _readable(runs, scores)
    if form == "table":
        return table.to_string(index=False)
    table.columns = [column.replace("_", " ") for column in table]
    alignment = "".join("r" if column.replace(" ", "_") in scores else "l" for column in table)
    return table.to_latex(index=False, escape=True, column_format=alignment)


def _readable(runs: pd.DataFrame, scores: set[str]) -> pd.DataFrame:
    """With only the settings in which the runs differ, and the scores that any of them has."""
    runs = runs.drop(columns=list(_NEVER), errors="ignore").dropna(axis="columns", how="all")
    settings = [name for name in runs if name not in {*scores, *_ALWAYS, "set"}]
    differing = [name for name in settings if name == "seed" or runs[name].nunique() > 1]
    table = runs[[*_ALWAYS, *differing, "set", *(name for name in runs if name in scores)]]
    table = table.round(dict.fromkeys(scores, 1)).astype(object)
    return table.map(lambda value: "" if pd.isna(value) else str(value))


def _never_a_formula(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA)
    return f"'{value}" if is_formula else value
