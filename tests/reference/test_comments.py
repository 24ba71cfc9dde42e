"""Which comment describes a declaration, and that it reaches the page whole."""

import sys

import pytest

from orbuilder.compiler.descriptors.comments import read_comments
from tests.cli.harness import run as run_process
from tests.reference.harness import Site, run, site_of
from tests.support.descriptors import PROTO2, PROTO3, compile_set, write_tree
from tests.support.shared import shared_path


def _comments(tmp_path, body):
    root = write_tree(tmp_path / "protos", {"a.proto": PROTO3 + body})
    (file,) = compile_set(root, tmp_path / "set")
    return read_comments(file)


def test_comment_markers_do_not_show(tmp_path):
    cases = {
        "/// One\n///\n///   two": "One\n\n  two",
        "//! One\n//! two": "One\ntwo",
        "//////\n/// One\n//////": "One",
        "/** One\n * two\n */": "One\ntwo",
        "/**\n * One\n * * two\n */": "One\n* two",
        "/** One */": "One",
        "/** One **/": "One",
        "/*! One */": "One",
        "/// One\r\n/// two\r": "One\ntwo",
        # These only look like markers.
        "// /usr/bin\n// /usr/lib": "/usr/bin\n/usr/lib",
        "// * one": "* one",
        "//* one\n//* two": "* one\n* two",
        "/* Matches a * */": "Matches a *",
        "//!= 0": "!= 0",
    }
    body = "".join(f"\n{comment}\nmessage M{i} {{}}\n" for i, comment in enumerate(cases))
    assert list(_comments(tmp_path, body).values()) == list(cases.values())


def test_directives_are_no_description(tmp_path):
    directives = [
        "next: 6",
        "Next ID: 11",
        "Next available tag: 4.",
        "LINT.IfChange",
        "LINT.IfChange(kinds)",
        "LINT.ThenChange(\n//   //a/b.cc)",
        "buf:lint:ignore FIELD_LOWER_SNAKE_CASE",
        "protolint:disable:next MAX_LINE_LENGTH",
        "(-- api-linter: core::0131::request-name=disabled\n//     aip.dev/not-precedent: No. --)",
        "(== suppress_warning documentation-presence ==)",
    ]
    prose = ["Next page to fetch: 6", "The next: 6", "Next: 6 more are planned", "Lint rules."]
    lines = [f"{directive}\n// Text." for directive in directives] + prose + directives
    body = "".join(f"\n// {line}\nmessage M{i} {{}}\n" for i, line in enumerate(lines))
    assert list(_comments(tmp_path, body).values()) == ["Text."] * len(directives) + prose


def test_a_type_takes_the_comment_above_a_blank_line(tmp_path):
    body = """
    // Copyright 2020 Someone.

    // First.

    // Second.

    // next: 2
    message A {
      int32 id = 2;

      // Sizes

      int32 size = 1;

      // Inner.

      message Inner {}
    }

    // Not this.

    // Its own.
    message B {}

    // =========
    // Options

    // All of the types below are options.

    message C {}

    // message Old {}

    // This file has more.

    message D {}

    // A kind.

    enum E { ZERO = 0; }

    // A desk.

    service S {}
    """
    assert _comments(tmp_path, body) == {
        (4, 0): "First.\n\nSecond.",
        (4, 0, 3, 0): "Inner.",
        (4, 1): "Its own.",
        (5, 0): "A kind.",
        (6, 0): "A desk.",
    }


def test_the_only_field_of_a_oneof_takes_its_comment(tmp_path):
    body = """message A { message B {
      // Lone.
      oneof x { int32 a = 1; }
      // Either.
      oneof y { int32 b = 2; int32 c = 3; }
      // Outer.
      oneof z {
        // Its own.
        int32 d = 4;
      }
    } }"""
    fields = {p[-1]: text for p, text in _comments(tmp_path, body).items() if p[-2] == 2}
    assert fields == {0: "Lone.", 3: "Its own."}


def test_descriptions_reach_summaries_and_docstrings(tmp_path):
    body = """package a;

    // Describes it.

    // next: 2
    message Sample {
      // The budget.
      oneof optional_budget { int32 budget = 1; }
    }"""
    site = site_of(tmp_path, {"a.proto": body})
    assert site.pages["a/index.html"].texts("td")[0] == "Describes it."
    page = site.pages["a/Sample.html"]
    assert page.all("div", "comment")[0].texts("p") == ["Describes it.", "next: 2"]
    assert page.by_id("budget").texts("div", "comment") == ["The budget."]

    run(tmp_path, "generate", "protos", "--out", "generated")
    script = """from generated import Sample
assert Sample.__doc__ == "Describes it."
assert Sample.budget.__doc__.startswith("The budget.")"""
    run_process(sys.executable, "-c", script, cwd=tmp_path)


def test_comments_that_markdown_would_change(tmp_path):
    page = Site(tmp_path, shared_path("faults", "comments")).pages["faults/Sample.html"]

    def shown(anchor):
        return page.by_id(anchor).all("div", "comment")[0]

    assert page.texts("div", "comment")[0].startswith("This comment describes Sample")
    for anchor, text in {
        "pattern": "Must match ^[a-z]*, or [1-9][0-9]*.",
        "speed": "The speed:\n0. off\n2. slow\n4. fast",
        "size": "The size of the buffer.\n> 0 means that many bytes",
        "direction": "+ moves forward\n- moves backward",
        "link": "[Required]: https://example.com/required",
        "devices": "For example:\n  device 0 -> 1 GB\n  device 1 -> 2 GB",
        "slashes": "Three slashes, and https://example.com/bare",
        "block": "A block whose first line has text,\nand whose second has a star.",
        "budget": "Describes the one field of this oneof.",
    }.items():
        assert shown(anchor).text == text
    assert shown("slashes").all("a")[0].attributes["href"] == "https://example.com/bare"
    assert page.by_id("set_old").texts("span", "deprecated") == ["deprecated"]


def _outline(page):
    """The page's notes, and the anchors of the declarations among them, in order."""
    return [
        " ".join(each.texts("p"))
        if each.attributes.get("class") == "note"
        else each.attributes["id"]
        for each in page.walk()
        if each.attributes.get("class") == "note"
        or (each.tag in ("section", "tr") and "id" in each.attributes)
    ]


def test_lines_and_stars_stay_as_written(kilns):
    page = kilns.pages["k/Kiln.html"]
    (burners,) = page.by_id("burners").all("div", "comment")[0].all("p")
    assert burners.text.split("\n")[2] == "  a third is refused."
    assert page.by_id("usage").texts("div", "comment")[0].endswith(")\nprint(kiln.burners)")
    assert "*glaze*" in page.by_id("pattern").text
    assert _outline(page)[2:5] == ["usage", "Give one of the next two.", "pattern"]
    top = 'This file is about kilns, such as\n  shelf: "top"'
    assert _outline(kilns.pages["k/file-kiln_proto.html"]) == [top]


_EVERYWHERE = """// Copyright 2020 Someone.

// Above syntax.
syntax = "proto2";
package a;
// Imported.
import "b.proto";
// Chosen.
option java_package = "//not.a.comment";

// Above M.

// Describes M.
message M {

  // Copyright 2021 is the usual value.

  optional int32 one = 1 [
    // In brackets.
    deprecated = true
  ];
  reserved 2;  // Was two.

  // Above the oneof.

  oneof choice {
    int32 three = 3;

    // In the oneof.

    int32 four = 4;
  }

  // Above N.

  enum N {
    ZERO = 0;

    // Above ONE.

    ONE = 1;

    /* Ends
     *   N. */
  }  // After N.
  optional int32 five = 5;
  // For others.
  extensions 10 to 20;

  // Ends M.
}

// Extends M.
extend M { optional int32 ten = 10; }

service S {

  // Above Go.

  rpc Go(M) returns (M) {
    // Is old.
    option deprecated = true;
  }

  // Ends S.
}

// Ends the file, in Ελληνικά.
"""


@pytest.mark.parametrize(
    "text", [_EVERYWHERE, "\ufeff" + _EVERYWHERE.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_a_comment_that_describes_no_declaration_is_shown_where_it_stands(tmp_path, text):
    only_comments = PROTO2 + "package b;\n\n// All that b has.\n"
    write_tree(tmp_path / "protos", {"a.proto": text, "b.proto": only_comments})
    site = Site(tmp_path, "protos")
    assert _outline(site.pages["a/file-a_proto.html"]) == [
        "Above syntax.",
        "On import: Imported.",
        "On option: Chosen.",
        "Above M.",
        "On extend: Extends M.",
        "Ends the file, in Ελληνικά.",
    ]
    assert _outline(site.pages["a/M.html"]) == [
        "Above M.",
        "Above N.",
        *("Copyright 2021 is the usual value.", "In brackets.", "one"),
        *("On reserved: Was two.", "Above the oneof.", "three"),
        *("In the oneof.", "four"),
        *("After N.", "five"),
        *("On extensions: For others.", "Ends M.", "choice"),
    ]
    in_enum = ["Above N.", "ZERO", "Above ONE.", "ONE", "Ends\n  N."]
    assert _outline(site.pages["a/M.N.html"]) == in_enum
    assert _outline(site.pages["a/S.html"]) == ["Above Go.", "On option: Is old.", "go", "Ends S."]
    assert _outline(site.pages["a/index.html"]) == ["On extend: Extends M.", "extension-ten"]
    assert _outline(site.pages["b/file-b_proto.html"]) == ["All that b has."]
    assert site.faults() == []


def test_a_comment_is_shown_though_another_says_the_same(tmp_path):
    body = """package a;
    // Unused.
    message A {
      oneof choice {
        int32 one = 1;  // Unused.
      }  // Unused.
      // Unused.
      int32 two = 2;  // Unused.

      // Unused.
    }
    // Unused.
    message B {}"""
    site = site_of(tmp_path, {"a.proto": body})
    assert _outline(site.pages["a/A.html"]) == ["one", "Unused.", "two", "Unused.", "choice"]
    assert _outline(site.pages["a/B.html"]) == _outline(site.pages["a/file-a_proto.html"]) == []


def test_a_descriptor_set_has_the_comments_that_protoc_kept(tmp_path):
    root = write_tree(tmp_path / "protos", {"a.proto": _EVERYWHERE, "b.proto": PROTO2})
    compile_set(root, tmp_path / "all.binpb")
    site = Site(tmp_path, "all.binpb")
    assert _outline(site.pages["a/M.N.html"]) == ["Above N.", "ZERO", "Above ONE.", "ONE"]
