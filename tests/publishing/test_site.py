"""The built site, opened from disk in a real browser that can reach no host."""

import ast
import doctest
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe

from discourse_nlg.plots.style import VEGA_LITE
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
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# A folded chart is drawn when it is opened.
ALL_DRAWN = """![...document.querySelectorAll(".chart:not([data-drawn])")]
    .some(chart => chart.parentElement.clientWidth)"""
SMALLEST_CHART_TEXT = """Math.min(99, ...[...document.querySelectorAll(".chart .marks text")].map(
    text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(
        text.getScreenCTM().a, text.getScreenCTM().b)))"""
# Whatever reaches past the article's edge or its own box, with nothing around it that scrolls.
CLIPPED = """() => {
    const article = document.querySelector("article");
    const scrolls = (e) => e !== article
        && (/auto|scroll/.test(getComputedStyle(e).overflowX) || scrolls(e.parentElement));
    const edge = article.getBoundingClientRect().right + 1;
    return [...article.querySelectorAll("p, pre, table, svg.marks, mjx-container, select, dt")]
        .filter(e => e.checkVisibility() && !scrolls(e))
        .filter(e => e.getBoundingClientRect().right > edge
            || (e.clientWidth && e.scrollWidth > e.clientWidth + 1 && e.matches("p, pre, dt")))
        .map(e => e.outerHTML.slice(0, 150));
}"""
# The lightness, from 0 to 255, of every text of a chart that stands on the page's background.
CHART_INK = """[...document.querySelectorAll(".chart .marks text:not([fill=black], [fill=white])")]
    .map(text => +getComputedStyle(text).fill.match(/\\d+/g)[1])"""


def is_broken(link):
    address = urlsplit(link)
    path = Path(url2pathname(address.path))
    if not path.is_file():
        return True
    is_anchor = address.fragment and path.name != "explorer.html"  # There it holds a view.
    return is_anchor and f'id="{unquote(address.fragment)}"' not in path.read_text("utf-8")


def visit(page, site, name):
    page.goto((site / f"{name}.html").as_uri())
    page.evaluate("window.MathJax?.startup?.promise")
    page.wait_for_function(ALL_DRAWN)


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_legible_in_both_themes(site, page, name, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, site, name)
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    # Only colours differ between the themes, so the second needs only the rules about colour.
    for theme, rules in [("light", {}), ("dark", {"runOnly": COLOUR_RULES})]:
        page.emulate_media(color_scheme=theme)
        page.wait_for_selector(f"html[data-theme={theme}]")
        page.wait_for_function("!document.getAnimations().length")  # Colours fade between themes.
        assert page.evaluate(CLIPPED) == []
        assert page.evaluate(SMALLEST_CHART_TEXT) >= 11
        assert all((ink > 128) == (theme == "dark") for ink in page.evaluate(CHART_INK))
        # Preloading would fetch the style sheets, which a page on disk may not do.
        options = {"resultTypes": ["violations"], "preload": False, **rules}
        found = Axe().run(page, options=options).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], theme, each["nodes"][0]["html"][:200]) for each in serious] == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole(site, page, name):
    visit(page, site, name)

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


@pytest.mark.parametrize(
    ("word", "place"),
    [
        ("Blocked", "order_metrics.html#blocked"),
        ("mistID", "glossary.html#term-Mistaken-identity"),
        ("RSTT2T", "glossary.html#term-Variant"),
        ("PtrNet", "glossary.html#term-Pointer-network"),
        ("log_partition", "api.html#discourse_nlg.structuring.log_partition"),
        ("dn.score", "api.html#discourse_nlg.score"),
        ("Figure 9", "realisation_results.html#does-more-data-help"),
    ],
)
def test_search_leads_to_the_section_that_has_a_word(site, page, word, place):
    page.goto((site / "search.html").as_uri() + f"?q={word}")
    result = page.wait_for_selector(f"#search-results li:has(a[href*='{place}'])")
    assert word.lower() in result.inner_text().lower()
    result.query_selector("a").click()
    page.wait_for_function("scrollY > 200")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("weather", "weather.html"),
        ("WebNLG", "webnlg.html"),
        ("discourse_nlg.score", "reference/api.html#discourse_nlg.score"),
        ("10-shot", ""),
        ('"teacher forcing"', ""),
    ],
)
def test_search_puts_a_chapter_first_and_takes_a_query_as_people_type_it(site, page, query, first):
    page.goto((site / "search.html").as_uri() + f"?q={query}")
    assert page.locator("#search-results li a").first.get_attribute("href").startswith(first)


def test_an_example_is_copied_as_the_code_that_its_doctest_runs(site, page):
    visit(page, site, "reference/api")
    blocks = page.locator("div.highlight", has_text=">>>")
    shown = blocks.locator("pre").all_inner_texts()
    page.evaluate("copied = []; addEventListener('copy', (e) => copied.push(e.target.value))")
    for button in blocks.locator("button").all():
        button.click(force=True)
    copied = page.evaluate("copied")
    assert len(copied) > 10
    for text, code in zip(shown, copied, strict=True):
        tested = "".join(each.source for each in doctest.DocTestParser().get_examples(text))
        assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(tested))


def test_on_a_phone_both_levels_of_row_names_and_a_heat_maps_names_are_in_view(site, page):
    visit(page, site, "pairwise")
    names = page.locator("#on-the-test-sets table.dataframe tbody .row-name")
    before = "all => all.map(e => getComputedStyle(e, '::before').content)"
    assert names.evaluate_all(before) == ['"GUM"'] * 7 + ['"SciDTB"'] * 7
    visit(page, site, "audit")
    for chart in page.locator(".chart[data-spec*=narrowStep] svg.marks").all() or [None]:
        box = chart.bounding_box()
        assert box["x"] + box["width"] <= 390


@pytest.mark.parametrize("name", ["differences", "finetuning", "reference/realisation"])
def test_on_a_phone_a_table_of_prose_is_in_view_and_no_name_runs_over(site, page, name):
    visit(page, site, name)
    cells = page.locator("article table.prose td, article .row-name")
    assert cells.count() > 10
    cut = """all => all.filter(e => e.scrollWidth > e.clientWidth + 1
        || e.getBoundingClientRect().right > innerWidth).map(e => e.textContent)"""
    assert cells.evaluate_all(cut) == []


def test_on_a_phone_a_row_keeps_its_name_and_the_front_plan_shows_its_values(site, page):
    visit(page, site, "pipeline")
    table = page.locator(".text_html", has_text="More texts that omit").first
    name = table.locator("tbody th").first
    before = name.bounding_box()["x"]
    assert "gradient" in table.evaluate("box => getComputedStyle(box).maskImage"), "a cut fades"
    assert table.evaluate("box => (box.scrollLeft = 1000, box.scrollLeft)") > 50
    assert name.bounding_box()["x"] == pytest.approx(before, abs=8)
    visit(page, site, "index")
    for value in ("ireland", "norway"):
        box = page.locator(".chart tspan", has_text=value).bounding_box()
        assert box["x"] + box["width"] < 390


@pytest.mark.parametrize("number", range(1, 7))
def test_a_classs_slides_have_every_figure_and_need_no_network(site, page, number):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto((site / f"slides/class-{number}.html").as_uri())
    page.wait_for_selector(".reveal.ready")
    source = (CONTENTS.parent / f"book/slides/class-{number}.md").read_text("utf-8")
    widths = page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth)")
    assert len(widths) == source.count("![](") > 0 and all(widths)
    assert "{glue" not in page.content()
    page.evaluate("MathJax.startup.promise")
    assert page.locator(".math mjx-container").count() == page.locator(".math").count() > 0
    assert page.locator("mjx-merror").count() == 0
    assert page.locator("aside.notes").count() == source.count("\n## ")


def test_a_term_links_to_the_glossary_and_numbers_stand_flush_right(site, page):
    visit(page, site, "order_metrics")
    assert page.locator("a[href^='glossary.html#term-Blocked']").count() == 1
    cell = page.locator("table.dataframe td").first
    assert cell.evaluate("cell => getComputedStyle(cell).textAlign") == "right"


@pytest.mark.parametrize("name", ["corpus", "treebanks", "reference/building"])
def test_on_a_laptop_code_and_tables_need_no_scrolling_and_no_word_of_code_breaks(site, page, name):
    page.set_viewport_size({"width": 1280, "height": 800})
    visit(page, site, name)
    scrolling = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
    assert page.eval_on_selector_all("article :is(pre, div:has(> table))", scrolling) == []
    broken = """all => all
        .filter(e => e.offsetHeight > 2 * parseFloat(getComputedStyle(e).fontSize))
        .map(e => e.innerText)"""
    assert page.eval_on_selector_all("article code .pre", broken) == []


def test_the_api_page_shows_no_raw_signature_and_takes_no_sentence_for_a_type(site, page):
    visit(page, site, "reference/api")
    signatures = page.locator("dt.sig").all_inner_texts()
    assert any("Realiser(" in each for each in signatures)
    assert [each for each in signatures if re.search("[~<{]|_SupportsArray", each)] == []
    assert page.get_by_text("Alias for field number").count() == 0
    # Napoleon reads whatever precedes a colon in an attribute's first line as its type.
    assert page.locator(".field-list > dt", has_text="Type").count() == 0


def test_a_phones_menu_button_opens_the_contents(site, page):
    page.goto((site / "index.html").as_uri())
    page.locator(".bd-header-article .primary-toggle").click()
    page.locator(".bd-sidenav a", has_text="Glossary").click()
    assert page.url.endswith("glossary.html")


def test_a_solution_and_its_check_are_folded_until_asked_for(site, page):
    page.goto((site / "introduction.html").as_uri())
    assert page.locator("pre:visible", has_text="def label").count() == 1, "the function to finish"
    assert not page.locator("pre", has_text="assert label").is_visible()
    solution = page.locator("details", has_text="def label")
    assert not solution.locator("pre").is_visible()
    page.keyboard.press("Tab")
    solution.locator("summary").focus()
    ring = "e => [getComputedStyle(e).outlineStyle, parseFloat(getComputedStyle(e).outlineOffset)]"
    style, offset = solution.locator("summary").evaluate(ring)
    assert style == "solid" and offset < 0, "the ring is inside the box, which would clip it"
    page.keyboard.press("Enter")
    assert solution.locator("pre").is_visible()


def test_one_link_opens_a_tables_code_and_says_what_it_hides(site, page):
    page.goto((site / "structuring_results.html").as_uri())
    section = page.locator("#do-the-other-claims-hold")
    links = section.locator("summary .collapsed").all_inner_texts()
    assert links == ["Show the code", "Show the scores", "Show the scores"]
    section.get_by_text("Show the scores").first.click()
    assert section.get_by_text("MEGA-DT (cited)", exact=True).is_visible()
    assert "def paper_table" in section.locator("details[open]").inner_text()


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
