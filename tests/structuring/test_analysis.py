"""The tables and drawings of the error analysis, on cases small enough to count."""

from itertools import permutations
from statistics import fmean

import pandas as pd
import pytest

from discourse_nlg.plots.drawings import block_drawing, dependency_drawing
from discourse_nlg.structuring.documents import Document, Structure
from discourse_nlg.structuring.evaluation.metrics import blocked_tau


def drawn(chart, field):
    # Altair moves data that several layers share up to the chart.
    tables = [part.data.values for part in (chart, *chart.layer) if hasattr(part.data, "values")]
    return [row for rows in tables for row in rows if field in row]


def test_neighbours_are_counted_over_all_pairs(helpers):
    rows = pd.DataFrame({"system": "s", "order": [[3, 4, 5, 1, 2], [1, 3, 2]], "units": [5, 3]})
    assert helpers("structurer_errors").neighbour_table(rows).loc["s"].tolist() == [50, 50, 0]


def test_attachments_are_grouped_by_the_true_heads_distance(helpers):
    document = Document("d", tuple("abcde"), (0, 1, 1, 1, 1))
    table = helpers("structurer_errors").attachment_table(
        [document], [Structure((), (0, 1, 1, 3, 4))]
    )
    assert table.to_numpy().tolist() == [[1, 100], [1, 100], [2, 50], [1, 0]]


def test_examples_are_ranked_by_the_lead_among_the_longer_documents(helpers):
    cases = [("a", 9, 5), ("b", 9, -5), ("c", 9, 20), ("short", 4, 90)]
    rows = pd.DataFrame(
        {"id": name, "units": units, "seed": 1, "system": system, "blocked_tau": score}
        for name, units, lead in cases
        for system, score in [("DepStructurer", lead), ("Pointer network", 0)]
    )
    assert helpers("structurer_errors").telling_documents(rows) == {
        "best": "c",
        "median": "a",
        "worst": "b",
    }


def test_sampled_chance_is_near_the_mean_of_all_orders(helpers):
    exact = 100 * fmean(map(blocked_tau, permutations(range(1, 6))))
    assert helpers("order_metrics").chance_table([5], 2000).loc[5, "Blocked τ"] == pytest.approx(
        exact, abs=3
    )


def test_blocks_share_a_colour_and_only_arcs_inside_them_are_drawn():
    answers = {"a": Structure((4, 5, 3, 1, 2), (2, 0, 2, 3, 4)), "b": Structure((5, 4, 3, 2, 1))}
    chart = block_drawing(answers, "title")
    colour = {row["unit"]: row["colour"] for row in drawn(chart, "colour") if row["order"] == "a"}
    assert colour[4] == colour[5] != colour[1] == colour[2] != colour[3]
    assert {(row["head"], row["dependent"]) for row in drawn(chart, "path")} == {(2, 1), (4, 5)}


def test_an_arcs_label_follows_the_order_drawn():
    chart = dependency_drawing("abc", (2, 0, 2), "title", order=(3, 2, 1))
    labels = {row["dependent"]: row["label"] for row in drawn(chart, "label")}
    assert labels == {1: "R", 2: "root", 3: "L"}
