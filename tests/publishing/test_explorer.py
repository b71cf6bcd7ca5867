import json
import re
import shutil
from itertools import pairwise
from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import expect

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments.storage import DEMO
from discourse_nlg.publishing.interactive.explorer import write_explorer_data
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


def opened(page, site, **view):
    page.goto((site / "explorer.html").as_uri() + f"#{urlencode(view)}")
    return page.locator("#explorer [role=status]")


@pytest.fixture(scope="module")
def pair():
    return stored("rstt2t-few-5-seed1"), stored("factt2t-few-5-seed1")


@pytest.mark.slow
def test_it_opens_on_the_best_run_and_loads_only_what_it_shows(site, any_page):
    loaded = []
    any_page.on("request", lambda each: "explorer-data" in each.url and loaded.append(each))
    runs = (run for run in Store(STORED_RESULTS).runs("realisation") if "standard" in run.scores)
    fewest = min(run.scores["standard"]["faulty_items"] for run in runs)
    expect(opened(any_page, site)).to_contain_text(f"Texts with any fault: {fewest} in A")
    assert len(loaded) == 3, "the index and two runs"
    assert any_page.locator("#explorer details").count() == 0, "this site has no published text"
    for test in data(site / "explorer-data", "index")["tests"]:
        assert len({(r["system"], r["data"], r["seed"]) for r in test["runs"]}) == len(test["runs"])


@pytest.mark.slow
def test_a_run_is_chosen_by_system_data_and_seed(site, any_page, pair):
    status = opened(any_page, site)
    for level, label in (("system", "factt2t:"), ("data", "few-shot, 5%:"), ("seed", "seed 1:")):
        expect(status).to_contain_text("Page 1 of")
        menu = any_page.locator(f"[name={level}-b]")
        menu.select_option(menu.get_by_text(re.compile(f"^{label}")).get_attribute("value"))
        any_page.wait_for_timeout(200)
    expect(status).to_contain_text(f"{pair[1].scores['standard']['faulty_items']} in B")
    assert f"b={pair[1].key.name}" in any_page.url


@pytest.mark.slow
def test_a_filter_counts_both_sides_and_survives_a_reload_and_the_skip_link(site, any_page, pair):
    a, b = (run.items["standard"] for run in pair)
    kept = [x for x, y in zip(a, b, strict=True) if y["relation_errors"] > x["relation_errors"]]
    status = opened(any_page, site, a=pair[0].key.name, b=pair[1].key.name, show="a")
    expect(status).to_contain_text("Page 1 of")
    assert any_page.locator("[name=by] option").count() <= 8
    any_page.select_option("[name=by]", "relation_errors")
    expect(status).to_contain_text(f"{len(kept)} of {len(a)} items")
    totals = (run.scores["standard"]["relation_errors"] for run in pair)
    expect(status).to_contain_text("{} in A, {} in B".format(*totals))
    any_page.get_by_text("Next page").click()
    any_page.locator("#pst-skip-link a").dispatch_event("click")
    any_page.wait_for_url(re.compile("page=2"))
    any_page.reload()
    expect(status).to_contain_text(f"{len(kept)} of {len(a)} items. Page 2 of")
    expect(any_page.locator("#explorer h2").first).to_have_text(f"Item {kept[15]['line']}")


@pytest.mark.slow
def test_the_runs_stay_chosen_on_another_test_set_and_an_item_has_an_address(site, any_page, pair):
    status = opened(any_page, site, a=pair[0].key.name, b=pair[1].key.name)
    expect(status).to_contain_text("Page 1 of")
    any_page.select_option("[name=test]", "texts-published-challenge")
    totals = (run.scores["challenge"]["faulty_items"] for run in pair)
    expect(status).to_contain_text("{} in A, {} in B".format(*totals))
    any_page.locator("#explorer .item").last.scroll_into_view_if_needed()
    expect(any_page.locator("#explorer .names")).to_be_in_viewport()
    any_page.fill("[name=item]", "200")
    any_page.keyboard.press("Enter")
    expect(any_page.locator("#explorer h2")).to_have_text("Item 200")
    any_page.reload()
    expect(any_page.locator("#explorer h2")).to_have_text("Item 200")


@pytest.mark.slow
@pytest.mark.published
def test_only_corpora_with_a_licence_show_their_inputs_and_each_is_credited(site, page):
    for test in data(site / "explorer-data", "index")["tests"]:
        corpus = test["id"].split("-")[1].lower()
        assert bool(test["sources"]) == (corpus in ("webnlg", "weather", "gum", "builtin"))
        assert ("CC BY" in " ".join(test["notes"])) == (corpus in ("webnlg", "weather", "gum"))
    opened(page, site, test="unseen")
    fact = load_corpus("webnlg").tests["unseen"][0].plan.facts[0]
    expect(page.locator("#explorer .given").first).to_contain_text(f"{fact.subject} | ")


@pytest.mark.slow
def test_each_row_of_the_scoreboard_opens_its_two_runs(site, any_page):
    any_page.goto((site / "scoreboard.html").as_uri())
    tested = any_page.locator("article tbody tr", has=any_page.locator("strong"))
    tested = tested.filter(has_not_text="not tested")
    links = tested.locator("a[href^='explorer.html#']")
    assert links.count() == tested.count() > 20
    box = links.first.bounding_box()
    assert box["x"] + box["width"] < any_page.viewport_size["width"], "our value is on the screen"
    for address in links.evaluate_all("all => all.map(link => link.href)"):
        any_page.goto(address)
        view = dict(parse_qsl(address.partition("#")[2]))
        for side in "ab":
            expect(any_page.locator(f"[name=seed-{side}]")).to_have_value(view[side])
        expect(any_page.locator("[name=by]")).to_have_value(view["by"])
        expect(any_page.locator("[name=show]")).to_have_value("all")  # Not one side's wins alone.
        expect(any_page.locator("#explorer [role=status]")).to_contain_text("Page 1 of")


@pytest.mark.slow
def test_a_missing_run_or_a_failed_load_says_so_and_shows_no_texts(site, browser, pair, tmp_path):
    (lost,) = (
        run["file"]
        for test in data(site / "explorer-data", "index")["tests"]
        for run in test["runs"]
        if (test["name"], run["id"]) == ("standard", pair[0].key.name)
    )
    site = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns(f"{lost}.js"))
    page = browser.new_page()
    expect(opened(page, site)).to_contain_text("Page 1 of")
    expect(opened(page, site, a="gone")).to_contain_text("no run called gone")
    assert page.locator("#explorer .item").count() == 0
    expect(opened(page, site)).to_contain_text("Page 1 of")
    expect(opened(page, site, a=pair[0].key.name)).to_contain_text("Could not load")
    assert page.locator("#explorer .item").count() == 0
    page.close()


@pytest.mark.slow
def test_a_text_that_the_fact_checker_cannot_read_shows_the_checks_that_it_had(site, page):
    opened(page, site, test="disc_test")
    page.wait_for_selector("text=Nothing here tests whether a text is true")
    assert "No fault found" not in page.locator("#explorer").inner_text()


@pytest.mark.slow
def test_part_twos_orders_and_trees_are_readable(site, any_page):
    run = stored("gum-depstructurer-100-seed1")
    expect(opened(any_page, site, test="test_long", a=run.key.name)).to_contain_text("Page 1 of")
    true, predicted, _ = any_page.locator("#explorer .item").first.locator("svg").all()
    order = run.items["test_long"][0]["order"]
    assert predicted.locator("text:not(.head)").all_text_contents() == list(map(str, order))
    assert true.locator("text:not(.head)").all_text_contents() == list(map(str, sorted(order)))
    breaks = sum(b != a + 1 for a, b in pairwise([0, *order]))
    assert (predicted.locator("rect.wrong").count(), true.locator(".wrong").count()) == (breaks, 0)
    paths = predicted.locator("path").evaluate_all("all => all.map(p => p.getAttribute('d'))")
    bars = [re.match(r"M(\S+) \S+ V(\S+) H(\S+)", path) for path in paths]
    spans = sorted((bar[2], *sorted(map(float, bar.group(1, 3)))) for bar in bars if bar)
    assert len(spans) == len(order) - 1
    assert all(a[0] != b[0] or a[2] <= b[1] for a, b in pairwise(spans)), "no two arcs coincide"
    assert any_page.evaluate("document.body.scrollHeight") < 8000
    assert any_page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")

    (run,) = (r for r in DEMO.runs("structuring") if r.key.config["system"] == "depstructurer")
    rows = [row for row in run.items["dev_short"] if row["uas"] < 100]
    assert rows
    for row in rows[:5]:
        opened(any_page, site, test="dev_short", a=run.key.name, item=row["id"])
        expect(any_page.locator("#explorer h2")).to_have_text(f"Item {row['id']}")
        item = any_page.locator("#explorer .item")
        wrong_heads = round(row["units"] * (1 - row["uas"] / 100))
        assert item.locator("svg").nth(1).locator("path.wrong").count() == wrong_heads
        assert re.search(r"\[1\] \w+ \w+", item.locator("details").text_content()), "its words"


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
    assert name in page.locator("[name=system-a]").inner_text()
    assert museum.standard[0].text in page.locator("#explorer details").text_content()
