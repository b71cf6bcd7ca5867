"""The built site, and a real browser that opens it from disk and can reach no other machine."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from discourse_nlg.publishing.building import build_book


# Not for the whole session, since Playwright's event loop would be in the way of papermill's.
@pytest.fixture(scope="module")
def browser():
    # Chrome first: on Ubuntu 24.04, AppArmor allows its sandbox and not that of a bare Chromium.
    names = ("google-chrome", "chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the site is not tested in a browser, as neither Chromium nor Chrome is on the PATH")
    flags = [
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=flags, chromium_sandbox=not is_root
        )


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """As it is built to be published, with no published text."""
    return build_book(None, {"corpus": "builtin"}, {}, tmp_path_factory.mktemp("site")).parent


@pytest.fixture(params=[390, 1280])
def any_page(page, request):
    """`page`, as a phone and then as a laptop."""
    page.set_viewport_size({"width": request.param, "height": 800})
    return page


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
