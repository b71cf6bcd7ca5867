"""The tables that several chapters show."""

import html
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

import pandas as pd
from IPython.display import HTML, Markdown

from discourse_nlg.analysis.documents import WHOLE
from discourse_nlg.analysis.figures import paper_figures
from discourse_nlg.analysis.findings import Finding
from discourse_nlg.analysis.verdicts import MIN_SEEDS, confidence_interval
from discourse_nlg.structuring.evaluation.metrics import METRICS, average
from discourse_nlg.structuring.systems.registry import REGISTRY, SYSTEMS
from discourse_nlg.study.outside import outside_rivals
from discourse_nlg.study.store import Record, Run, Store

_MAIN = ("blocked_tau", "tau", "uas")


def labelled_texts(texts: Mapping[str, object]) -> HTML:
    """A table of named texts, shown whole."""
    return html_rows({name: html.escape(str(text)) for name, text in texts.items()})


def html_rows(cells: Mapping[str, str]) -> HTML:
    """A table of named cells, whose HTML is already escaped."""
    rows = "".join(
        f'<tr><th>{html.escape(name)}</th><td style="text-align: left">{cell}</td></tr>'
        for name, cell in cells.items()
    )
    return HTML(f'<table class="texts">{rows}</table>')


def findings_table(findings: Sequence[Finding]) -> Markdown:
    """A scoreboard, in which each claim links to its evidence and to its outputs."""
    intervals = ["Interval over seeds", "Over documents too"]
    rows = [["Claim", "Here", "Paper", *intervals, "Seeds ahead"], ["---"] * 6]
    for each in findings:
        claim = f"[{each.claim}]({each.link})" if each.link else each.claim
        claim += f" ({'; '.join(filter(None, [each.measure, each.basis]))})"
        here, evidence = f"**{each.verdict}**", ["", "", ""]
        if each.differences:
            ends = [_unbroken(f"{low:+z.1f} to {high:+z.1f}") for low, high in each.intervals]
            evidence = [*(ends or [f"needs {MIN_SEEDS} seeds", ""]), _unbroken(each.seeds_ahead)]
            address = html.escape(each.explorer_address)
            here += f'<br>{fmean(each.differences):+z.1f}<br><a href="{address}">outputs</a>'
        rows.append([claim, here, each.paper, *evidence])
    if not any(each.paper for each in findings):
        rows = [[*row[:2], *row[3:]] for row in rows]
    return Markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))


def paired_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """The two mean scores behind each finding, and each seed's difference."""
    rows = {
        each.claim: {
            "Favoured": round(each.favoured_score, 1),
            "Rival": round(each.rival_score, 1),
            "Advantage": round(fmean(each.differences), 1),
            "By seed": " ".join(f"{gap:+z.1f}" for gap in each.differences),
        }
        | ({"Favoured runs": each.basis} if each.basis else {})
        for each in findings
        if each.differences
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def all_systems_table(
    by_treebank: Mapping[str, Sequence[Run]],
    systems: Collection[str] | None = None,
    store: Store | None = None,
) -> pd.DataFrame:
    """The paper's Table 1 and our runs on all the data, as means with intervals over seeds.

    With `systems`, it has only our rows for those. The outside systems in `store` follow each
    treebank's rows.
    """
    table = {}
    cited = paper_figures("depstructurer")["table_1"]["whole"] if systems is None else {}
    for name, scores in cited.items():
        if "(100k)" not in name:
            shown = {METRICS[m]: f"{scores[m]:g}" for m in _MAIN if scores.get(m) is not None}
            table["MEGA-DT (cited)", name.removesuffix(" (215k)")] = shown
    for treebank, runs in by_treebank.items():
        on_all_data = [run for run in runs if run.key.config["train_share"] == 1]
        by_label = {
            SYSTEMS[system]: [run for run in on_all_data if run.key.config["system"] == system]
            for system in REGISTRY
            if systems is None or system in systems
        } | (outside_rivals(store, runs) if store else {})
        for label, some in by_label.items():
            if own := [[row for name in WHOLE for row in run.items.get(name, ())] for run in some]:
                shown = {METRICS[m]: _with_interval([average(r)[m] for r in own]) for m in _MAIN}
                counts = {"Seeds": str(len(own)), "Texts": str(len(own[0]))}
                table[treebank, label] = shown | counts
    columns = [*map(METRICS.get, _MAIN), "Seeds", "Texts"]
    index = pd.MultiIndex.from_tuples(table, names=[None, None])
    return pd.DataFrame(list(table.values()), index, columns).fillna("")


def score_table(rows: pd.DataFrame) -> pd.DataFrame:
    """The means of `document_scores`, in percent, like the paper's Table 1."""
    by_system = rows.groupby("system", observed=True)
    means = by_system[list(METRICS)].mean().rename(columns=METRICS)
    counts = by_system.agg(Documents=("id", "nunique"), Seeds=("seed", "nunique"))
    shown = means.map(lambda value: "–" if pd.isna(value) else f"{value:.1f}")
    return counts.join(shown).rename_axis(None)


def treebank_table(figures: Sequence[Record]) -> pd.DataFrame:
    """The counts of `treebank_figures`, by treebank, rule and set."""
    table = pd.DataFrame(figures).round(1)
    table.columns = [METRICS.get(key, key.replace("_", " ").capitalize()) for key in table]
    return table.set_index(["Treebank", "Rule", "Set"])


def cost_table(rows: dict[str, Record], against: str | None = None) -> pd.DataFrame:
    """Time and peak memory, and the speed relative to the row `against`."""
    measured = pd.DataFrame.from_dict(rows, orient="index")
    table = pd.DataFrame(
        {
            "Seconds": measured["seconds"].round().astype(int),
            "Peak memory (GB)": (measured["peak_mb"] / 1024).round(1),
        }
    )
    if against:
        table["Speed"] = (rows[against]["seconds"] / measured["seconds"]).map("{:.1f}×".format)
    return table


def _with_interval(by_seed: Sequence[float | None]) -> str:
    values = [value for value in by_seed if value is not None]
    if len(values) < MIN_SEEDS:
        return f"{fmean(values):z.1f}" if values else ""
    interval = "({:z.1f} to {:z.1f})".format(*confidence_interval(values))
    return f"{fmean(values):z.1f} " + _unbroken(interval)


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")
