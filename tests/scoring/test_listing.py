"""The table of `results` tells different runs apart, and compares like with like."""

import re

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.scoring.listing import View, formatted_runs, run_frame
from discourse_nlg.study import Run, Store
from discourse_nlg.study.identity import RunKey


def run(precision="fp32", items=8, errors=2, data=None, signature="tok:13a", **settings):
    config = {"variant": "rstt2t", "seed": 1, **settings}
    data = {"train": "1" * 64, "test": "2" * 64} | (data or {})
    key = RunKey("realisation", "x", "cpu", "own", config, data, 1)
    scores = {"items": items, "omitted_values": errors, "bleu": 50.0, "bleu_signature": signature}
    return Run(key, [], {}, {"test": scores}, {}, {"hardware": {"precision": precision}})


def columns(runs):
    lines = [line for line in formatted_runs(runs, "latex").splitlines() if "&" in line]
    rows = [re.split(" ?& ?", line.removesuffix(r" \\")) for line in lines]
    return {name: cells for name, *cells in zip(*rows, strict=True)}


@pytest.mark.parametrize(
    ("other", "name", "cells"),
    [
        (run(max_facts=3), "max facts", ["none", "3"]),
        (run("bf16"), "precision", ["fp32", "bf16"]),
        (run(data={"test": "3" * 64}), "test version", ["2" * 8, "3" * 8]),
        (run(signature="tok:zh"), "bleu signature", ["tok:13a", "tok:zh"]),
    ],
)
def test_the_one_difference_between_two_runs_gets_a_column(other, name, cells):
    usual, table = columns([run(), run(seed=2)]), columns([run(), other])
    assert {column: table[column] for column in table.keys() - usual.keys()} == {name: cells}


def test_runs_on_edited_training_data_are_told_apart():
    assert len(set(columns([run(), run(data={"train": "4" * 64})])["data version"])) == 2


def test_counts_over_sets_of_different_sizes_become_rates():
    assert columns([run(), run(seed=2)])["omitted values"] == ["2", "2"]
    table = columns([run(), run(seed=2, items=630, errors=63)])
    assert table["omitted values per 100"] == ["25.0", "10.0"] and "omitted values" not in table
    assert (table["items"], table["bleu"]) == (["8", "630"], ["50.0", "50.0"])


def test_no_two_shipped_runs_have_the_same_label():
    store = Store(STORED_RESULTS)
    table = columns([*store.runs("pipeline"), *store.runs("realisation")])
    labels = list(table.values())[: list(table).index("items")]
    assert len(set(zip(*labels, strict=True))) == len(labels[0])


def test_hidden_folders_are_no_runs(cli, tmp_path):
    (tmp_path / "out.csv").write_text("line,text\n1,A jug.")
    arguments = ["--results", tmp_path]
    cli("add", "Mine", f"standard={tmp_path / 'out.csv'}", "--corpus", "builtin", *arguments)
    for folder in ("runs/realisation", "runs"):
        (tmp_path / folder / ".ipynb_checkpoints/x").mkdir(parents=True)
    assert "Mine" in cli("results", *arguments).stdout
    assert cli("rescore", *arguments).stdout.endswith("same 1\n")


def test_a_table_for_a_paper_has_chosen_columns_rates_means_and_the_signature():
    runs = [run(), run("bf16", errors=4, seed=2), run(errors=0, variant="factt2t")]
    view = View(["variant", "seeds", "omitted_values", "bleu"], rates=True, mean=True)
    assert run_frame(runs, view).to_dict("list") == {
        "variant": ["rstt2t", "factt2t"],
        "seeds": [2, 1],
        "omitted_values_per_100": [37.5, 0],
        "bleu": [50, 50],
    }
    latex = formatted_runs(runs, "latex", view)
    assert r"rstt2t & 2 & 37.5 & 50.0 \\" in latex and latex.endswith("% bleu_signature: tok:13a\n")
    with pytest.raises(UserError, match="did you mean bleu"):
        formatted_runs(runs, "table", View(["blue"]))


def test_runs_on_other_data_are_never_averaged():
    runs = [run(), run(seed=2, data={"train": "3" * 64}), run(seed=3, signature="tok:zh")]
    assert list(run_frame(runs, View(mean=True)).seeds) == [1, 1, 1]
