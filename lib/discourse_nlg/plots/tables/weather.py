"""The weather corpus: how often a text signals a relation, and what else it gets right."""

from collections.abc import Collection, Sequence
from statistics import fmean

import pandas as pd
from IPython.display import Markdown

from discourse_nlg.analysis.results import error_rate
from discourse_nlg.plots.charts.controls import Conditions
from discourse_nlg.realisation.corpora.weather.corpus import WEATHER_DESCRIPTION, WEATHER_TEST
from discourse_nlg.realisation.evaluation.scoring import cued_relations
from discourse_nlg.realisation.evaluation.values import VALUE_METRICS
from discourse_nlg.study.store import Record

_Text = tuple[int, Collection[str]]  # Its line in the test set, and the relations that it cues.


def cue_table(figures: Record, rows: Conditions) -> pd.DataFrame:
    """Return the share of test texts that cue each relation, where the plan has it and where not.

    The references' come from the corpus's `figures`. Those of `rows` are pooled over seeds.
    """
    cued = {name: set(lines) for name, lines in figures["cued"].items()}
    texts: dict[str, list[_Text]] = {
        "References": [
            (line, [name for name in cued if line in cued[name]])
            for line in range(1, figures["rows"]["test"] + 1)
        ]
    }
    for name, (_, runs) in rows.items():
        items = (item for run in runs for item in run.items[WEATHER_TEST])
        texts[name] = [(i["line"], cued_relations(i["output"], WEATHER_DESCRIPTION)) for i in items]
    return pd.DataFrame(
        {
            (relation.capitalize(), heading): {
                writer: _share([relation in cues for n, cues in some if (n in lines) == planned])
                for writer, some in texts.items()
            }
            for relation, lines in figures["planned"].items()
            for heading, planned in (("in the plan", True), ("not in the plan", False))
        }
    )


def content_table(rows: Conditions) -> pd.DataFrame | Markdown:
    """Return the errors in values per 100 items, BLEU and chrF of `rows`, as means over seeds."""
    table = {
        name: {"Seeds": len(runs)}
        | {
            metric.replace("_", " ").capitalize(): fmean(
                error_rate(r, metric, [WEATHER_TEST]) for r in runs
            )
            for metric in VALUE_METRICS
        }
        | {
            title: fmean(r.scores[WEATHER_TEST][title.lower()] for r in runs)
            for title in ("BLEU", "chrF")
        }
        for name, (_, runs) in rows.items()
        if runs
    }
    if not table:
        return Markdown("*Values, BLEU and chrF: not run.*")
    return pd.DataFrame.from_dict(table, orient="index").round(1)


def _share(found: Sequence[bool]) -> str:
    return f"{fmean(found):.0%}" if found else "not run"
