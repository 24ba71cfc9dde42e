import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.reference.harness import Site
from tests.support.shared import ROOT, shared_path, unavailable

_PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="module", params=_PROGRAMS)
def browser(request):
    """The system's own browser, headless. Firefox is driven through WebDriver BiDi."""
    program = next(filter(None, map(shutil.which, _PROGRAMS[request.param])), None)
    if program is None:
        unavailable(f"there is no {request.param} on PATH")
    with sync_playwright() as playwright:
        if request.param == "firefox":
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            flags = ["--disable-gpu", "--disable-quic"]
            yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, and nothing may be loaded but files that exist."""
    context = browser.new_context(offline=True)
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
    tab.on("console", lambda message: message.type != "error" or faults.append(message.text))
    yield tab
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("examples"), ROOT / "protos")


@pytest.fixture(scope="session")
def java_examples(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("java"), ROOT / "protos", "--naming", "java")


@pytest.fixture(scope="session")
def tensorflow(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("tensorflow"), shared_path("protos", "tensorflow"))


@pytest.fixture(scope="session")
def escapes(tmp_path_factory):
    source = shared_path("cases", "valid", "comment-escapes")
    return Site(tmp_path_factory.mktemp("escapes"), source)
