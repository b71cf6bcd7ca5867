"""What a fine-tuning run did: its losses, its errors, and its texts against the references."""

import difflib
import html
import re
from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd
from IPython.display import HTML

from discourse_nlg.plots.charts.style import variant_colour
from discourse_nlg.plots.tables.texts import html_rows
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.realisation.evaluation.values import VALUE_METRICS
from discourse_nlg.study.store import Record, Run

_ERRORS = {
    "relation_errors": "Relation errors",
    "rho": "RHO errors",
    "lexical_hallucinations": "Unseen words",
    "mistaken_identity": "Mistaken identity",
    **{metric: metric.replace("_", " ").capitalize() for metric in VALUE_METRICS},
    "bleu": "BLEU",
}
# Inline, so that the differences show in Jupyter as well as on the site.
_MISSING = '<del style="background: #d55e0033; text-decoration: none">{}</del>'
_ADDED = '<ins style="background: #56b4e944">{}</ins>'
_MOST_POINTS = 200  # A curve; the paper's runs take tens of thousands of steps.


def fine_tuning_curves(curves: Mapping[str, list[Record]], subtitle: str) -> alt.LayerChart:
    """Return a chart of each variant's learning curve in `curves`, with this `subtitle`."""
    batches, epochs = [], []
    for variant, curve in curves.items():
        losses = [loss for epoch in curve for loss in epoch["batch_losses"]]
        stride = -(-len(losses) // _MOST_POINTS)
        for start in range(0, len(losses), stride):
            window = losses[start : start + stride]
            done = len(curve) * (start + len(window)) / len(losses)
            batches.append((variant, round(done, 3), round(sum(window) / len(window), 4)))
        epochs += [(variant, e["epoch"], round(e["validation_loss"], 4)) for e in curve]
    columns = ["variant", "epoch", "loss"]
    channels = (
        alt.X("epoch:Q", title="Epochs", axis=alt.Axis(tickMinStep=0.5)),
        alt.Y(
            "loss:Q",
            title="Loss per token (nats, log scale)",
            scale=alt.Scale(type="log", nice=False, padding=10),
        ),
        variant_colour(),
        alt.Tooltip(columns),
    )
    training = alt.Chart(pd.DataFrame(batches, columns=columns)).mark_line(strokeWidth=1.5)
    validation = alt.Chart(pd.DataFrame(epochs, columns=columns)).mark_point(
        shape="diamond", size=130, filled=True, opacity=1, stroke="white"
    )
    return (training.encode(*channels) + validation.encode(*channels)).properties(
        title=alt.Title("Training loss (lines) and validation loss (diamonds)", subtitle=subtitle),
        description="The loss of each variant against the epochs trained, on a logarithmic scale.",
    )


def error_table(runs: Sequence[Run]) -> pd.DataFrame:
    """Return the errors of `runs` on each test set.

    A clean item has no relation or RHO error, and no wrong value if those were checked.
    """
    rows = [
        {
            "Test": name,
            "Variant": run.key.config["variant"],
            "Items": len(items),
            "Clean": sum(not _error_count(item) for item in items),
            **{
                _ERRORS[m]: n for m, n in run.scores[name].items() if m in _ERRORS and n is not None
            },
        }
        for name in runs[0].items
        for run in runs
        for items in [run.items[name]]
    ]
    return pd.DataFrame(rows).set_index(["Test", "Variant"])


def clean_shares(runs: Sequence[Run], subtitle: str) -> alt.Chart:
    """Return a bar chart of the share of clean items in `runs`, with this `subtitle`."""
    table = error_table(runs).reset_index().rename(columns=str.lower)
    table["share"] = (table["clean"] / table["items"]).round(3)
    return (
        alt.Chart(table[["test", "variant", "items", "clean", "share"]])
        .mark_bar()
        .encode(
            alt.X("share:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%")),
            alt.Y("variant:N", title=None, sort=list(VARIANTS)),
            alt.Row("test:N", title=None, sort="descending"),
            variant_colour().legend(None),
            tooltip=["variant", "test", "clean", "items"],
        )
        .properties(
            title=alt.Title("Test items free of errors of relation and content", subtitle=subtitle),
            description="Bars for the share of clean items, by variant and test set.",
        )
    )


def word_diff(reference: str, output: str) -> str:
    """Return HTML: `output` with its own words marked, then what only `reference` has."""
    wanted, found = (re.findall(r"\s*(?:\w+|[^\w\s])", text) for text in (reference, output))
    parts, lacking = [], []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, wanted, found, False).get_opcodes():
        missing, added = html.escape("".join(wanted[a:b])), html.escape("".join(found[c:d]))
        parts.append(_ADDED.format(added) if added and kind != "equal" else added)
        if kind != "equal" and re.search(r"\w", missing):
            lacking.append(_MISSING.format(missing))
    # Apart from the output, which can then be read as the model wrote it.
    return "".join(parts) + f"<br><i>Only in the reference:</i> {' … '.join(lacking)}" * bool(
        lacking
    )


def output_diffs(reference: str, outputs: Mapping[str, str]) -> HTML:
    """Return a table of the named `outputs`, each with its differences from `reference` marked."""
    rows = {"reference": html.escape(reference)}
    rows |= {name: word_diff(reference, output) for name, output in outputs.items()}
    return html_rows(rows)


def hardest_item(runs: Sequence[Run], test: str) -> int:
    """The position in a test sample at which the runs made the most errors."""
    errors = [
        sum(_error_count(item) for item in items)
        for items in zip(*(run.items[test] for run in runs), strict=True)
    ]
    return errors.index(max(errors))


def _error_count(item: Record) -> int:
    return sum(item.get(metric) or 0 for metric in ("relation_errors", "rho", *VALUE_METRICS))
