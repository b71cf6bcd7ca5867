"""The built site, opened from disk in a real browser that can reach no host."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
import yaml
from playwright.sync_api import sync_playwright

from discourse_nlg.plots.charts.style import VEGA_LITE
from discourse_nlg.publishing import repository
from discourse_nlg.publishing.building import build_book
from discourse_nlg.publishing.chapters import CONTENTS, chapter_names, read_committed

pytestmark = pytest.mark.slow

PAGES = ["index", *re.findall(r"file: (\S+)", CONTENTS.read_text(encoding="utf-8"))]
# Code may hold backslashes and dollars, so only the prose is searched.
PROSE = """() => {
    const page = document.querySelector("article").cloneNode(true);
    page.querySelectorAll("pre, code, script, style, mjx-container").forEach(e => e.remove());
    return page.textContent;
}"""
CHARTS = """charts => charts.map(chart => ({
    marks: chart.querySelectorAll(".role-mark > *").length,
    label: chart.getAttribute("aria-label") ?? chart.querySelector("[aria-label]")?.ariaLabel,
    described: JSON.parse(chart.dataset.spec).description,
    tooltip: chart.dataset.spec.includes('"tooltip"'),
}))"""


@pytest.fixture(scope="module")
def browser():
    # Chrome first: on Ubuntu 24.04, AppArmor allows its sandbox and not that of a bare Chromium.
    names = ("google-chrome", "chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the site is not tested in a browser, as neither Chromium nor Chrome is on the PATH")
    flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=flags, chromium_sandbox=not is_root
        )


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    return build_book(None, {}, {}, tmp_path_factory.mktemp("site")).parent


@pytest.fixture
def page(browser):
    """A phone's screen, on which an error in the console or a request to a host fails the test."""
    page, problems = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("requestfailed", lambda request: problems.append(request.url))
    yield page
    page.close()
    assert not problems


def is_broken(link):
    address = urlsplit(link)
    path = Path(url2pathname(address.path))
    if not path.is_file():
        return True
    return address.fragment and f'id="{unquote(address.fragment)}"' not in path.read_text("utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole(site, page, name):
    page.goto((site / f"{name}.html").as_uri())
    page.evaluate("window.MathJax?.startup?.promise")
    page.wait_for_function("!document.querySelector('.chart:not(:has(svg.marks))')")

    charts = page.eval_on_selector_all(".chart", CHARTS)
    cells = read_committed(name).cells if name in chapter_names() else []
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert len(charts) == sum(VEGA_LITE in output.get("data", ()) for output in outputs)
    for chart in charts:
        assert chart["marks"] and chart["tooltip"] and chart["label"] == chart["described"], chart

    assert not re.findall(r"\\[A-Za-z(\[]+|\$\S|\{(?:glue|cite|term)", page.evaluate(PROSE))
    assert page.locator("mjx-merror, .math:not(:has(mjx-container))").count() == 0
    links = page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")
    assert not [link for link in set(links) if link.startswith("file:") and is_broken(link)]
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def test_search_finds_a_word(site, page):
    page.goto((site / "search.html").as_uri() + "?q=Blocked")
    page.wait_for_selector("#search-results a[href*='order_metrics.html']")


def test_a_phones_menu_button_opens_the_contents(site, page):
    page.goto((site / "index.html").as_uri())
    page.locator(".bd-header-article .primary-toggle").click()
    page.locator(".bd-sidenav a", has_text="Glossary").click()
    assert page.url.endswith("glossary.html")


def test_a_solution_is_folded_until_asked_for(site, page):
    page.goto((site / "introduction.html").as_uri())
    solution = page.locator("details", has_text="def label")
    assert not solution.locator("pre").is_visible()
    solution.locator("summary").click()
    assert solution.locator("pre").is_visible()


def test_a_page_has_launch_buttons_only_if_there_is_a_repository(site):
    has_button = "colab.research" in (site / "corpus.html").read_text("utf-8")
    assert has_button == bool(repository.site_settings()["repository"]["url"])


def test_buttons_and_downloads_lead_to_the_repository(tmp_path, monkeypatch):
    settings = yaml.safe_load(repository.SETTINGS.read_text("utf-8"))
    settings["repository"] |= {"url": "https://github.com/example/book", "branch": "main"}
    (tmp_path / "_config.yml").write_text(yaml.safe_dump(settings))
    monkeypatch.setattr(repository, "SETTINGS", tmp_path / "_config.yml")
    site = build_book(None, {}, {}, tmp_path).parent
    text = (site / "corpus.html").read_text("utf-8")
    assert "colab.research.google.com/github/example/book/blob/main/book/corpus.ipynb" in text
    assert "mybinder.org/v2/gh/example/book/main?urlpath=lab/tree/book/corpus.ipynb" in text
    training = (site / "finetuning.html").read_text("utf-8")
    assert "colab.research" in training and "mybinder" not in training
    download = (site / "_sources" / "corpus.ipynb").read_text("utf-8")
    assert "git+https://github.com/example/book@main" in download
