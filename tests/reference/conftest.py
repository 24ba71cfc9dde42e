import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.reference.harness import Site, site_of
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


@pytest.fixture(scope="session", params=["python", "java"])
def edits(request, tmp_path_factory):
    """A site with each way to edit, and how its naming spells a method."""
    body = """package a;
    import "google/protobuf/duration.proto";
    import "google/protobuf/field_mask.proto";
    import "google/protobuf/struct.proto";
    import "google/protobuf/timestamp.proto";
    message Job {
      optional int32 size = 1;
      Job parent = 2;
      repeated Job steps = 3;
      google.protobuf.Timestamp start = 4;
      map<string, google.protobuf.Duration> limits = 5;
      google.protobuf.Struct data = 6;
      google.protobuf.FieldMask mask = 7;
    }"""
    site = site_of(tmp_path_factory.mktemp("edits"), {"a.proto": body}, "--naming", request.param)
    return site, request.param, _camel if request.param == "java" else str


def _camel(name):
    return re.sub("_(.)", lambda match: match[1].upper(), name)


@pytest.fixture(scope="session")
def tensorflow(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("tensorflow"), shared_path("protos", "tensorflow"))


@pytest.fixture(scope="session")
def escapes(tmp_path_factory):
    source = shared_path("cases", "valid", "comment-escapes")
    return Site(tmp_path_factory.mktemp("escapes"), source)
