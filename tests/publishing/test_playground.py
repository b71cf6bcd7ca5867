"""The playgrounds, in a real browser with a real Pyodide, served on the loopback address."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.publishing.interactive.playground import (
    PYODIDE_VERSION,
    check_pyodide,
    write_playground,
)
from discourse_nlg.realisation import VARIANTS, model_input, parse_plan

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pyodide():
    folder = PROJECT_ROOT / ".venv/node_modules/pyodide"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `make pyodide`")
    assert f'"version": "{PYODIDE_VERSION}"' in (folder / "package.json").read_text()
    return folder


@pytest.fixture(scope="module")
def served(site, pyodide, tmp_path_factory):
    """The address of the site with its own copy of Pyodide."""
    copy = tmp_path_factory.mktemp("served") / "site"
    shutil.copytree(site, copy, ignore=shutil.ignore_patterns("playground", "explorer-data"))
    write_playground(copy / "playground", pyodide)
    handler = partial(SimpleHTTPRequestHandler, directory=copy)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def started(page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
    page.goto(address)
    assert not [url for url in asked if "pyodide" in url or "package.js" in url]
    page.get_by_text("Start the playground").click()
    page.wait_for_selector(".playground .result", timeout=120_000)
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    return page.locator(".playground")


def cells(playground):
    return dict(row.split("\t") for row in playground.locator("tr").all_inner_texts())


def test_a_plan_gets_the_packages_own_inputs_and_a_malformed_one_a_message(any_page, served):
    playground = started(any_page, f"{served}/corpus.html")
    plan = "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 <img src=x> Łódź ] ] ]"
    playground.locator("textarea").fill(plan)
    assert cells(playground) == {name: model_input(parse_plan(plan), name) for name in VARIANTS}
    expect(playground.locator(".tree")).to_contain_text("type(entity0, <img src=x> Łódź)")
    assert playground.locator("img").count() == 0
    playground.locator("textarea").fill(plan[:-1])
    expect(playground.locator(".problem")).to_contain_text("1 more '[' than ']'")
    for example in playground.locator(".examples button").all():
        example.click()
        assert len(cells(playground)) == 4


def test_swapped_values_pass_the_papers_metrics_and_not_the_fact_checker(any_page, served):
    playground = started(any_page, f"{served}/audit.html")
    assert set(cells(playground).values()) == {"0"}
    expect(playground).to_contain_text("The fact checker: wrong")
    assert playground.locator("mark").count()
    playground.get_by_text("Like for unlike").click()
    assert cells(playground)["Relation errors"] == "1"
    playground.get_by_text("A true text").click()
    expect(playground).to_contain_text("The fact checker: clean")
    playground.locator("textarea").fill("<b id=mine>zymurgy</b>")
    assert any_page.locator("#mine").count() == 0 and cells(playground)["Omissions"] != "0"


def test_a_page_on_disk_takes_pyodide_from_its_cdn_and_scores_an_order(any_page, site, pyodide):
    def stand_in(route):
        path = pyodide / route.request.url.rpartition("/")[2]
        route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})

    any_page.route(f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/*", stand_in)
    playground = started(any_page, (site / "order_metrics.html").as_uri())
    # 5 6 1 2 3 4 has 8 of its 15 pairs backwards, and one pair of blocks.
    assert cells(playground) == {"Kendall's τ": "-6.7", "Blocked τ": "86.7", "Blocks": "2"}
    playground.get_by_label("Move clause 1 up").click()
    assert cells(playground)["Kendall's τ"] == "6.7"
    expect(playground.get_by_label("Move clause 1 up")).to_be_focused()


def test_a_load_that_fails_says_so_and_can_be_tried_again(browser, site):
    page = browser.new_page()
    page.route("https://**", lambda route: route.abort())
    page.goto((site / "corpus.html").as_uri())
    page.get_by_text("Start the playground").click()
    expect(page.locator(".playground")).to_contain_text("Python could not be loaded")
    expect(page.get_by_text("Start the playground")).to_be_enabled()
    page.close()


def test_a_folder_that_is_not_pyodide_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"has no pyodide\.mjs"):
        check_pyodide(tmp_path)
