import json
import shutil

import pytest

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.publishing.explorer import write_explorer_data
from discourse_nlg.realisation import load_corpus
from discourse_nlg.study.grids.realisation import CONTROLS
from discourse_nlg.study.outside import texts_run
from discourse_nlg.study.store import Store, read_run


def data(folder, name):
    return json.loads((folder / f"{name}.js").read_text().partition(" = ")[2].rstrip(";"))


def is_control(run):
    return any(changes.items() <= run.key.config.items() for changes in CONTROLS.values())


def stored(pattern):
    """The stored run with this label, and not its controls, which have the same one."""
    runs = map(read_run, STORED_RESULTS.glob(f"runs/*/{pattern}-*"))
    (run,) = (run for run in runs if not is_control(run))
    return run


@pytest.mark.published
def test_published_text_is_written_only_when_asked_for_and_at_hand(tmp_path, monkeypatch):
    store = Store(tmp_path / "results")
    store.put(stored("rstt2t-few-5-seed1"))
    store.put(stored("scidtb-pointer-100-seed1"))

    def sources(name, with_test_sets):
        write_explorer_data([store], tmp_path / name, with_test_sets)
        return [test["sources"] for test in data(tmp_path / name, "index")["tests"]]

    assert not any(sources("public", False))
    assert all(names := sources("own", True))
    assert data(tmp_path / "own", names[0])["1"]["reference"] == load_corpus().standard[0].text
    monkeypatch.setenv("DISCOURSE_NLG_DATA", str(tmp_path))
    assert not any(sources("absent", True))


@pytest.mark.slow
def test_a_view_has_its_own_address_and_loads_only_its_runs(site, page):
    loaded = []
    page.on("request", lambda request: "explorer-data" in request.url and loaded.append(request))
    page.goto((site / "explorer.html").as_uri())
    page.wait_for_selector("#explorer .item")
    assert len(loaded) == 3, "the index and two runs"
    assert page.locator("#explorer details").count() == 0, "this site has no published text"

    a, b = (stored(f"{name}-few-5-seed1").items["standard"] for name in ("rstt2t", "factt2t"))
    omit = [
        pair for pair in zip(a, b, strict=True) if "'omitted'" in str([r["faults"] for r in pair])
    ]
    page.select_option("[name=show]", "omitted")
    page.get_by_text("Next page").click()
    page.wait_for_selector("text=Page 2 of")
    page.reload()
    page.wait_for_selector(f"text={len(omit)} of {len(a)} items. Page 2 of")
    first = page.locator("#explorer .item").first
    assert f"Item {omit[15][0]['line']}" in first.inner_text()
    assert "A fact of the plan is missing." in first.inner_text()


@pytest.mark.slow
def test_a_text_that_the_fact_checker_cannot_read_shows_the_checks_that_it_had(site, page):
    page.goto((site / "explorer.html").as_uri())
    page.select_option("[name=test]", label="Part I, weather, disc test")
    page.wait_for_selector("text=Nothing here tests whether a text is true")
    assert "No fault found" not in page.locator("#explorer").inner_text()

    runs = Store(STORED_RESULTS).runs("realisation")
    weather = {run.key.label: run.items for run in runs if run.key.corpus == "weather"}
    a, b = (weather[f"{name}-zero-10-seed1"]["disc_test"] for name in ("rstt2t", "factt2t"))
    either = sum(any(row["relation_errors"] for row in pair) for pair in zip(a, b, strict=True))
    page.select_option("[name=show]", "relation_errors")
    page.wait_for_selector(f"text={either} of {len(a)} items")


@pytest.mark.slow
def test_a_predicted_tree_is_shown_in_its_order(site, page):
    page.goto((site / "explorer.html").as_uri())
    page.select_option("[name=test]", label="Part II, SciDTB, test short")
    units = page.locator("#explorer .sides > div").first.locator("li")
    page.wait_for_selector("#explorer ul")
    row = stored("scidtb-depstructurer-100-seed1").items["test_short"][0]
    heads = [f"under {head}" if head else "root" for head in row["heads"]]
    assert units.all_inner_texts() == [f"{unit} ({heads[unit - 1]})" for unit in row["order"]]


@pytest.mark.slow
def test_built_in_items_are_whole_and_texts_stay_text(site, page, museum, tmp_path):
    text, name = "🙂. <img src=x> </script> This is a zither.", "<i>Mine</i>"
    run = texts_run(name, 1, museum, {"standard": {1: text}})
    Store(tmp_path / "mine").put(run)
    copy = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("explorer-data"))
    write_explorer_data([Store(tmp_path / "mine")], copy / "explorer-data", with_test_sets=False)

    page.goto((copy / "explorer.html").as_uri())
    side = page.locator("#explorer .sides > div").first
    marked = "".join(side.locator("mark").all_text_contents() if side.inner_text() else [])
    spans = [range(fault["start"], fault["end"]) for fault in run.items["standard"][0]["faults"]]
    assert marked == "".join(c for n, c in enumerate(text) if any(n in span for span in spans))
    assert page.locator("#explorer img, #explorer i").count() == 0
    assert name in page.locator("[name=a]").inner_text()
    assert museum.standard[0].text in page.locator("#explorer details").text_content()
