import shutil
from dataclasses import replace
from statistics import fmean

import pytest

from discourse_nlg.analysis import WHOLE, structuring_findings
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.plots import all_systems_table
from discourse_nlg.study.jobs.structuring import TASK, study_runs
from discourse_nlg.study.store import Store


@pytest.fixture
def store(tmp_path):
    shutil.copytree(STORED_RESULTS / "runs" / TASK, tmp_path / "runs" / TASK)
    return Store(tmp_path)


def test_a_row_is_the_mean_of_its_runs_and_follows_them_when_one_is_removed(store, helpers):
    def tables(store):
        runs = study_runs(store, "cpu")["SciDTB"]
        return helpers("structuring_results").our_table("cpu", runs, WHOLE), structuring_findings(
            runs
        )[0]

    runs = [run for run in store.runs(TASK) if run.key.label.startswith("scidtb-pointer-100")]
    scores = [row["tau"] for run in runs for rows in run.items.values() for row in rows]
    table, finding = tables(store)
    assert table.loc["Pointer network (100%)", "Kendall's τ"] == f"{sum(scores) / len(scores):.1f}"

    shutil.rmtree(store.run_folder(runs[0].key))
    fewer, again = tables(store)
    assert fewer.loc["Pointer network (100%)", "Seeds"] == str(len(runs) - 1)
    assert finding.differences != again.differences
    for run in runs[1:]:
        shutil.rmtree(store.run_folder(run.key))
    assert tables(store)[0].loc["Pointer network (100%)", "Blocked τ"] == "not run"


def test_runs_of_other_settings_or_data_are_never_pooled(store):
    before, run = study_runs(store, "cpu"), next(store.runs(TASK))
    store.put(replace(run, key=replace(run.key, config=run.key.config | {"beam": 1})))
    assert study_runs(store, "cpu") == before
    assert study_runs(store, "paper") == {}
    assert {each.verdict for each in structuring_findings([])} == {"not tested"}
    store.put(replace(run, key=replace(run.key, data={"train": "edited"})))
    with pytest.raises(UserError, match="two versions of GUM"):
        study_runs(store, "cpu")


def test_the_table_of_all_systems_has_the_papers_rows_and_an_interval_from_six_seeds(store):
    by_treebank = study_runs(store, "cpu")
    table = all_systems_table(by_treebank)
    assert table.loc[("MEGA-DT (cited)", "DepStructurer"), "Blocked τ"] == "52.7"
    taus = [
        fmean(row["tau"] for rows in run.items.values() for row in rows)
        for run in by_treebank["GUM"]
        if run.key.label.startswith("gum-pointer-100")
    ]
    cell = table.loc[("GUM", "Pointer network"), "Kendall's τ"]
    assert " ".join(cell.split()) == f"{fmean(taus):.1f} ({min(taus):.1f} to {max(taus):.1f})"
    assert "(" not in table.loc[("GUM", "Chance"), "Blocked τ"]


def test_an_outside_system_joins_the_rows_of_its_own_treebank(store):
    by_treebank = study_runs(store, "cpu")
    run = next(run for run in by_treebank["GUM"] if run.key.config["system"] == "gold_tree")
    config = {"system": "Mine", "seed": 1}
    store.put(replace(run, key=replace(run.key, profile="outside", config=config)))
    table = all_systems_table(by_treebank, store=store)
    assert [row for row in table.index if "Mine" in row[1]] == [("GUM", "Mine (outside)")]
    taus = [row["tau"] for rows in run.items.values() for row in rows]
    assert table.loc[("GUM", "Mine (outside)"), "Kendall's τ"] == f"{fmean(taus):.1f}"
