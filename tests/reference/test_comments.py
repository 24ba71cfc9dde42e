"""Which comment describes a declaration, and that it reaches the page whole."""

import functools
import json
import re
import sys
from collections import Counter

import pytest

from orbuilder.compiler.descriptors.comments import read_comments, read_directives
from orbuilder.compiler.descriptors.walk import declarations
from orbuilder.reference.links import link
from orbuilder.reference.prose import Prose
from tests.cli.harness import run as run_process
from tests.reference.harness import Element, Site, parse, run, site_of
from tests.support.descriptors import PROTO3, compile_set, write_tree
from tests.support.shared import shared_path

# Every name counts as declared, so that every cross-reference becomes a link.
PROSE = Prose(lambda full_name, label: link(label, f"#{full_name}"), {})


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


def test_tensorflows_descriptions(tensorflow):
    def summaries(path):
        rows = (row for row in tensorflow.pages[path].all("tr") if row.all("td"))
        return {row.all("th")[0].text: row.all("td")[-1].text for row in reversed(list(rows))}

    assert summaries("tensorflow/index.html")["Example"].startswith("An Example is a mostly")
    assert summaries("tensorflow/index.html")["BytesList"].startswith("Containers to hold")
    assert summaries("tensorflow.data/index.html")["AutotuneOptions"] == ""
    budget = summaries("tensorflow.data/AutotuneOptions.html")["cpu_budget"]
    assert budget.startswith("When autotuning is enabled")
    (grammar, *_) = tensorflow.pages["tensorflow/NodeDef.html"].by_id("device").texts("pre")
    assert '\n             | ("replica:" [1-9][0-9]*)\n' in grammar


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
        "slashes": "Three slashes, and https://example.com/bare",
        "block": "A block whose first line has text,\nand whose second has a star.",
        "budget": "Describes the one field of this oneof.",
    }.items():
        assert shown(anchor).text == text
    assert shown("devices").texts("pre") == ["device 0 -> 1 GB\ndevice 1 -> 2 GB"]
    assert shown("slashes").all("a")[0].attributes["href"] == "https://example.com/bare"
    assert page.by_id("set_old").texts("span", "deprecated") == ["deprecated"]


def _squeezed(text):
    return "".join(text.split())


def _source_pattern(node):
    """What a comment must have had, spaces aside, for a page to show this."""
    if isinstance(node, str):
        return re.escape(_squeezed(node))
    inner = "".join(map(_source_pattern, node.children))
    address = node.attributes.get("href", "")
    if node.tag == "a" and address.startswith("#"):
        return rf"\[{inner}\]\[(?:{re.escape(address[1:])})?\]"
    if node.tag == "a" and address.startswith("../"):
        return rf"\[{inner}\]\[[\w.]*\]"
    if node.tag == "a":
        spelled = rf"\[{inner}\]\({re.escape(address)}\)"
        return f"(?:{inner}|{spelled})" if node.text == address else spelled
    if node.tag == "pre":
        return f"(?:{inner}|```{re.escape(node.attributes.get('data-language', ''))}{inner}```)"
    if node.tag in ("em", "strong"):
        assert re.fullmatch(r"[A-Za-z][A-Za-z ,.:-]*", node.text), "stars around more than words"
    before, after = {
        "code": ("``?", "``?"),
        "em": (r"\*", r"\*"),
        "strong": (r"\*\*", r"\*\*"),
        "th": (r"\|?", r"\|?(?:[|:-]*--[|:-]*)?"),
        "td": (r"\|?", r"\|?"),
    }.get(node.tag, ("", ""))
    return before + inner + after


@pytest.fixture(scope="module", params=["tensorflow", "googleapis"])
def corpus(request, tmp_path_factory):
    return compile_set(shared_path("protos", request.param), tmp_path_factory.mktemp("set") / "set")


def test_reading_a_real_comment_loses_no_character(corpus):
    checked = 0
    for file in corpus:
        descriptions, directives = read_comments(file), read_directives(file)
        declared = {declaration.path for declaration in declarations(file)}
        for location in file.source_code_info.location:
            path = tuple(location.path)
            written = location.leading_comments + " " + location.trailing_comments
            if path not in declared or not written.strip():  # `reserved` declares nothing
                continue
            kept = descriptions.get(path, "") + "\n" + directives.get(path, "")
            if path in directives or location.leading_detached_comments:
                # Directives move to the end, and a detached comment may be added.
                assert Counter(written.split()) <= Counter(kept.split()), file.name
            else:
                assert kept.split() == written.split(), file.name
            checked += 1
    assert checked > 1200


def test_showing_a_real_comment_loses_no_character_and_joins_no_example(corpus):
    comments = {text for file in corpus for text in read_comments(file).values()}
    assert len(comments) > 1200
    for comment in comments:
        shown = parse(PROSE.block(comment))
        if _squeezed(shown.text) != _squeezed(comment):
            assert re.fullmatch(_source_pattern(shown), _squeezed(comment)), comment
        laid_out = {line.strip() for text in shown.texts("pre") for line in text.split("\n")}
        markers = shown.texts("span")
        for line in map(str.strip, comment.split("\n")):
            if line.endswith("{") or line in ("}", "},"):
                assert any(each and line.endswith(each) for each in laid_out), comment
            elif item := re.match(r"([-*+]|[0-9]{1,9}\.) ", line):
                assert line in laid_out or item[1] in markers, comment


def _shows(element, comment):
    """Whether the element has every character of the comment, in order, and no other."""
    shown = Element("", {})
    shown.children = [
        child
        for child in element.children
        if isinstance(child, str) or child.attributes.get("class") != "directives"
    ]
    written = _squeezed(comment)
    return _squeezed(shown.text) == written or bool(re.fullmatch(_source_pattern(shown), written))


@pytest.mark.parametrize(
    ("name", "at_least"),
    [("tensorflow", 1200), pytest.param("googleapis", 10_000, marks=pytest.mark.slow)],
)
def test_every_real_comment_is_whole_on_the_page_of_its_declaration(name, at_least, tmp_path):
    source = shared_path("protos", name)
    run(tmp_path, "docs", source, "--out", "site")
    index = (tmp_path / "site/site-assets/index.js").read_text(encoding="utf-8")
    paths = {
        f"{package}.{title}".lstrip("."): path
        for kind, title, package, _, path, *_ in json.loads(index.partition(" = ")[2].rstrip(";\n"))
        if kind in ("message", "enum", "service")
    }

    @functools.lru_cache(maxsize=8)
    def comments_on(path):
        return parse((tmp_path / "site" / path).read_text(encoding="utf-8")).all("div", "comment")

    checked = 0
    for file in compile_set(source, tmp_path / "set", ["--include_source_info"]):
        descriptions = read_comments(file)
        for path, full_name, _ in declarations(file):
            if comment := descriptions.get(path):
                scope = full_name.rpartition(".")[0]
                page = paths.get(full_name) or paths.get(scope) or f"{scope}/index.html"
                likely = sorted(comments_on(page), key=lambda e: abs(len(e.text) - len(comment)))
                assert any(_shows(element, comment) for element in likely), full_name
                checked += 1
    print(f"{checked} comments")
    assert checked > at_least
