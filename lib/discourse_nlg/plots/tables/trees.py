"""Tables of Part II's treebanks, measures and runs."""

import random
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.evaluation import metrics
from discourse_nlg.structuring.systems.registry import SYSTEMS
from discourse_nlg.study.store import Record, Run

_TREE, _POINTER = SYSTEMS["depstructurer"], SYSTEMS["pointer"]
_LENGTH_EDGES = (0, 7, 11, 15, 19, 34, float("inf"))
_LENGTH_NAMES = ("up to 7", "8–11", "12–15", "16–19", "20–34", "35+")


def document_scores(runs: Iterable[Run], held_out: str, shared: bool = False) -> pd.DataFrame:
    """Return a row for each of `runs` and each document of the set `held_out`, such as "dev_short".

    With `shared`, only the documents that every run has answered, for some get only a sample.
    """
    runs = list(runs)
    kinds = {(run.key.profile, run.key.corpus, run.key.config["encoder"]) for run in runs}
    cells = {(run.key.config["system"], run.key.config["seed"]) for run in runs}
    if len(kinds) > 1 or len(cells) < len(runs):
        raise ValueError("a table pools only runs that differ in nothing but system and seed")
    rows = pd.DataFrame(
        {"system": SYSTEMS[run.key.config["system"]], "seed": run.key.config["seed"], **item}
        for run in runs
        for item in run.items[held_out]
    ).astype(dict.fromkeys(metrics.METRICS, float))
    rows["system"] = pd.Categorical(rows["system"], list(SYSTEMS.values()))
    rows["length"] = pd.cut(rows["units"], _LENGTH_EDGES, labels=_LENGTH_NAMES)
    return rows[rows.groupby("id")["id"].transform("size") == len(runs)] if shared else rows


def score_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the means of `rows` over documents and seeds, in percent, like the paper's Table 1."""
    by_system = rows.groupby("system", observed=True)
    means = by_system[list(metrics.METRICS)].mean().rename(columns=metrics.METRICS)
    counts = by_system.agg(Documents=("id", "nunique"), Seeds=("seed", "nunique"))
    shown = means.map(lambda value: "–" if pd.isna(value) else f"{value:.1f}")
    return counts.join(shown).rename_axis(None)


def structuring_caption(runs: Sequence[Run], held_out: str) -> str:
    """Return the encoder, the data and the set `held_out` of `runs`, of which one was trained."""
    run = next(run for run in runs if run.curve)
    config = run.key.config
    return (
        f"{config['encoder']} ({'fine-tuned' if config['fine_tune'] else 'frozen'}), "
        f"{run.key.corpus}: {run.curve[0]['documents']:,} training documents, {held_out} set"
    )


def rival_answers(rows: pd.DataFrame, document_id: str) -> dict[str, Structure]:
    """Return the two main models' answers in `rows` for `document_id`, under the lowest seed."""
    found = rows[rows["id"] == document_id].sort_values("seed").drop_duplicates("system")
    tree, pointer = (found.set_index("system").loc[name] for name in (_TREE, _POINTER))
    return {
        _TREE: Structure(tuple(tree["order"]), tuple(tree["heads"])),
        _POINTER: Structure(tuple(pointer["order"])),
    }


def telling_documents(rows: pd.DataFrame) -> dict[str, str]:
    """Return the ids of DepStructurer's best, median and worst `rows`, relative to the pointer.

    By Blocked τ under the lowest seed, among the longer half of the documents.
    """
    rows = rows[(rows["seed"] == rows["seed"].min()) & (rows["units"] >= rows["units"].median())]
    scores = rows.pivot(index="id", columns="system", values="blocked_tau")
    difference = (scores[_TREE] - scores[_POINTER]).dropna()
    ranked = difference.sort_values(kind="stable").index
    return {"best": ranked[-1], "median": ranked[len(ranked) // 2], "worst": ranked[0]}


def neighbour_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Return what each system in `rows` gets right locally, in percent of its chances."""
    orders = rows["order"]
    counts = pd.DataFrame(
        {
            "kept": rows["units"] - orders.map(lambda order: len(metrics.blocks(order))),
            "pairs": rows["units"] - 1,
            "first": orders.map(lambda order: order[0] == 1),
            "last": orders.map(lambda order: order[-1] == len(order)),
            "documents": 1,
        }
    )
    totals = counts.groupby(rows["system"], observed=True).sum()
    shares = {
        "Neighbours kept together": totals["kept"] / totals["pairs"],
        "Right first unit": totals["first"] / totals["documents"],
        "Right last unit": totals["last"] / totals["documents"],
    }
    return (100 * pd.DataFrame(shares)).round(1).rename_axis(None)


def attachment_table(documents: Sequence[Document], answers: Sequence[Structure]) -> pd.DataFrame:
    """Return how often `answers` give a unit of `documents` its true head, by its distance."""
    kinds = ["The root", "Head is next to it", "Head is 2 or 3 away", "Head is further"]
    units = pd.DataFrame(
        {
            "kind": kinds[0 if not true else 1 + (abs(true - unit) > 1) + (abs(true - unit) > 3)],
            "right": 100 * (head == true),
        }
        for document, answer in zip(documents, answers, strict=True)
        for unit, (true, head) in enumerate(zip(document.heads, answer.heads or (), strict=True), 1)
    )
    table = units.groupby("kind")["right"].agg(["size", "mean"]).round(1)
    table = table.loc[[kind for kind in kinds if kind in table.index]]
    return table.set_axis(["Units", "Right head (%)"], axis=1).rename_axis(None)


def chance_table(lengths: Iterable[int], draws: int, seed: int = 0) -> pd.DataFrame:
    """Return the mean τ and Blocked τ, in percent, of random orders of these `lengths`.

    Each mean is over `draws` orders, drawn by `seed`.
    """
    rng = random.Random(seed)
    orders = (rng.sample(range(1, n + 1), n) for n in lengths for _ in range(draws))
    scores = pd.DataFrame(
        (len(order), 100 * metrics.kendall_tau(order), 100 * metrics.blocked_tau(order))
        for order in orders
    ).set_axis(["units", metrics.METRICS["tau"], metrics.METRICS["blocked_tau"]], axis=1)
    return scores.groupby("units").mean().round(1)


def order_table(orders: Mapping[str, Sequence[int]]) -> pd.DataFrame:
    """Return POS, τ and Blocked τ, in percent, for each of the named `orders`."""
    measures = {
        "pos": metrics.position_accuracy,
        "tau": metrics.kendall_tau,
        "blocked_tau": metrics.blocked_tau,
    }
    columns = {
        metrics.METRICS[name]: [100 * measure(order) for order in orders.values()]
        for name, measure in measures.items()
    }
    return pd.DataFrame(columns, index=list(orders)).round(1)


def treebank_table(figures: Sequence[Record]) -> pd.DataFrame:
    """Return the `figures` from `treebank_figures` as a table, by treebank, rule and set."""
    table = pd.DataFrame(figures).round(1)
    table.columns = [metrics.METRICS.get(key, key.replace("_", " ").capitalize()) for key in table]
    return table.set_index(["Treebank", "Rule", "Set"])
