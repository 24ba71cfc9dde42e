import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.reference.harness import DESKTOP, Site, site_of
from tests.support.shared import ROOT, shared_path, unavailable

_PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}

_KILN = """package k;
import "google/protobuf/field_mask.proto";

// This file is about kilns, such as
//   shelf: "top"

// A kiln.
message Kiln {
  // - With two burners, the first one warms the floor (for the slow start of a
  //   firing) and the second one warms the roof (for the last hundred degrees);
  //   a third is refused.
  int32 burners = 1;

  // Light it like this:
  // kiln = Kiln.parse_from(the_bytes_that_the_thermostat_sent_this_morning)
  // print(kiln.burners)
  string usage = 2;

  // Give one of the next two.

  // A name such as *glaze* matches any part.
  string pattern = 3;
  int32 cones = 4 [deprecated = true];
  map<string, google.protobuf.FieldMask> masks_by_the_name_of_the_shelf = 5;
  repeated string all_paths = 6;
  string field_mask_name = 7;
  string message_of_the_day = 8;
}
message TemperatureCurveOfTheSecondFiringRequest {}
enum Fuel {
  // Burns quickly, and leaves ash on the pots, which some potters want and others do not.
  WOOD = 0;
  FUEL_GAS = 1;
}
message Pit { option deprecated = true; int32 depth = 1; enum Lining { CLAY = 0; } }
service Kilns { rpc GetKiln(Kiln) returns (Kiln); }"""
_RETIRED = "package k; option deprecated = true; message Clamp { int32 bricks = 1; }"


# Playwright runs an event loop while it is open, which must end before other tests start theirs.
@pytest.fixture(scope="module", params=["chromium", "firefox"])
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


@pytest.fixture(scope="module")
def _tab(browser, tmp_path_factory):
    """One tab for a module's tests, as each new one starts a process, and what goes wrong in it."""
    blank = tmp_path_factory.mktemp("blank") / "blank.html"
    blank.write_text("<!doctype html>", encoding="utf-8")
    with browser.new_context(offline=True) as context:
        tab, faults = context.new_page(), []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
        tab.on("console", lambda message: message.type != "error" or faults.append(message.text))
        yield tab, faults, blank.as_uri()


@pytest.fixture
def page(_tab):
    """A blank tab in which no script may fail, and nothing may be loaded but files that exist."""
    tab, faults, blank = _tab
    tab.goto(blank)
    tab.set_viewport_size(DESKTOP)
    tab.emulate_media(color_scheme="light")
    faults.clear()
    yield tab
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
    """For slow tests."""
    return Site(tmp_path_factory.mktemp("tensorflow"), shared_path("protos", "tensorflow"))


@pytest.fixture(scope="session")
def googleapis(tmp_path_factory):
    """For slow tests."""
    return Site(tmp_path_factory.mktemp("googleapis"), shared_path("protos", "googleapis"))


@pytest.fixture(scope="session")
def kilns(tmp_path_factory):
    """A small site with comments in every place, long names, and much that is deprecated."""
    folder = tmp_path_factory.mktemp("kilns")
    return site_of(folder, {"kiln.proto": _KILN, "retired.proto": _RETIRED})


@pytest.fixture(scope="session")
def escapes(tmp_path_factory):
    source = shared_path("cases", "valid", "comment-escapes")
    return Site(tmp_path_factory.mktemp("escapes"), source)
