"""The first paper's Table 2, and what became of the comparisons that open a text."""

from collections import Counter

import pandas as pd
from IPython.display import Markdown

from discourse_nlg.publishing.realisation_charts import Cell, cell_name
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.realisation.evaluation.openings import OUTCOMES
from discourse_nlg.study.paper_figures import paper_figures
from discourse_nlg.study.realisation_results import RealisationResults


def identity_table(results: RealisationResults) -> pd.DataFrame:
    """The most cases of mistaken identity in any one run on the Challenge test, and the paper's."""
    table = {}
    for column in paper_figures("methodius")["table_2"]:
        cell: Cell = (column["shots"], column["portion"])
        ours = {}
        for variant in VARIANTS:
            runs = results.seeds(variant, *cell).values()
            counts = [run.scores["challenge"]["mistaken_identity"] for run in runs]
            ours[variant] = f"{max(counts)} ({len(counts)})" if counts else "not run"
        table[cell_name(cell), "paper"] = {name: str(column[name]) for name in VARIANTS}
        table[cell_name(cell), "here"] = ours
    return pd.DataFrame.from_dict(table, orient="index")


def opening_table(results: RealisationResults) -> pd.DataFrame | Markdown:
    """By shots and variant, the percentage of opening comparisons that met each end.

    Rows are only comparable on the same training rows, so it takes the portion at which the most
    kinds of shots were run, and the largest of those.
    """
    shots_at: dict[float, set[str]] = {}
    for place in results.runs:
        shots_at.setdefault(place.portion, set()).add(place.shots)
    portion = max(shots_at, key=lambda size: (len(shots_at[size]), size), default=100.0)
    table = {}
    for shots in ("zero", "few", "ten"):
        for variant in VARIANTS:
            runs = results.seeds(variant, shots, portion).values()
            ends = Counter(row["opening"] for run in runs for row in run.items["challenge"])
            del ends[None]
            shares = {end: f"{ends[end] / ends.total():.0%}" for end in OUTCOMES if ends}
            counts = {"texts": str(ends.total()) if runs else "not run"}
            table[cell_name((shots, portion)), variant] = counts | shares
    if not results.runs:
        return Markdown("*Opening comparisons: not run.*")
    columns = ["texts", *OUTCOMES]
    return pd.DataFrame(list(table.values()), pd.MultiIndex.from_tuples(table), columns).fillna("")
