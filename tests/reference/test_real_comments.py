"""Every comment of TensorFlow and of googleapis reaches a page, whole and line by line."""

import functools
import html
import re
from collections import Counter, defaultdict

import pytest

from orbuilder.compiler.descriptors.comments import read_comments, read_directives
from orbuilder.compiler.descriptors.walk import declarations
from orbuilder.reference.links import link
from orbuilder.reference.prose import Prose
from tests.reference.harness import Element, parse
from tests.support.descriptors import compile_set
from tests.support.shared import shared_path

pytestmark = pytest.mark.slow

# Every name counts as declared, so that every cross-reference becomes a link.
PROSE = Prose(lambda full_name, label: link(label, f"#{full_name}"), {})


def test_tensorflows_descriptions(tensorflow):
    def summaries(path):
        rows = (row for row in tensorflow.pages[path].all("tr") if row.all("td"))
        return {row.all("th")[0].text: row.all("td")[-1].text for row in reversed(list(rows))}

    assert summaries("tensorflow/index.html")["Example"].startswith("An Example is a mostly")
    assert summaries("tensorflow/index.html")["BytesList"].startswith("Containers to hold")
    assert summaries("tensorflow.data/index.html")["AutotuneOptions"] == ""
    budget = summaries("tensorflow.data/AutotuneOptions.html")["cpu_budget"]
    assert budget.startswith("When autotuning is enabled")
    (grammar,) = tensorflow.pages["tensorflow/NodeDef.html"].by_id("device").texts("div", "comment")
    assert '\n             | ("replica:" [1-9][0-9]*)\n' in grammar
    cluster = tensorflow.pages["tensorflow/file-tensorflow.core.protobuf.cluster_proto.html"]
    assert "1. A single-process cluster" in cluster.texts("div", "note")[0]
    notes = tensorflow.pages["tensorflow/FunctionDef.html"].texts("div", "note")
    assert notes[1].startswith("In both of the following fields")


def _squeezed(text):
    return "".join(text.split())


def _source_pattern(node):
    """What a comment must have had, spaces aside, for a page to show this."""
    if isinstance(node, str):
        return re.escape(_squeezed(node))
    inner = "".join(map(_source_pattern, node.children))
    address = node.attributes.get("href", "")
    # A link or a code span that was wrapped is an element on each of its lines.
    if node.tag == "a" and address.startswith("#"):
        return rf"\[?{inner}(?:\]\[(?:{re.escape(address[1:])})?\])?"
    if node.tag == "a" and address.startswith("../"):
        return rf"\[?{inner}(?:\]\[[\w.]*\])?"
    if node.tag == "a":
        return rf"\[?{inner}(?:\]\({re.escape(address)}\))?"
    if node.tag == "pre":
        return f"(?:{inner}|```{re.escape(node.attributes.get('data-language', ''))}{inner}```)"
    before, after = {
        "code": ("`{0,2}", "`{0,2}"),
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


def test_showing_a_real_comment_loses_no_character_and_no_indentation(corpus):
    comments = {text for file in corpus for text in read_comments(file).values()}
    assert len(comments) > 1200
    for comment in comments:
        shown = parse(PROSE.block(comment))
        if _squeezed(shown.text) != _squeezed(comment):
            assert re.fullmatch(_source_pattern(shown), _squeezed(comment)), comment
        if not (shown.all("pre") or shown.all("table")):
            assert _indents(shown.text) == _indents(comment), comment


def _indents(text):
    return [len(line) - len(line.lstrip()) for line in text.split("\n") if _plain(line)]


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


@pytest.mark.parametrize(("name", "at_least"), [("tensorflow", 1200), ("googleapis", 10_000)])
def test_every_description_is_whole_on_the_page_of_its_declaration(
    name, at_least, request, tmp_path
):
    source, site = shared_path("protos", name), request.getfixturevalue(name)
    paths = {
        f"{package}.{title}".lstrip("."): path
        for kind, title, package, _, path, *_ in site.search_index()
        if kind in ("message", "enum", "service")
    }

    @functools.lru_cache(maxsize=8)
    def comments_on(path):
        found = re.findall(r'<div class="comment">.*?</div>', site.read(path), re.DOTALL)
        return parse("".join(found)).children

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
    assert checked > at_least


def _plain(line):
    """A line without the marks of code spans, links and tables."""
    line = re.sub(r"\](?:\[[\w.]*\]|\((?:https?|mailto):(?:[^\s()]|\([^\s()]*\))+\))", "", line)
    return " ".join(re.sub(r"[`\[\]]", "", line).replace("|", " ").split())


def _lines_by_file(site):
    """The lines on the pages about each file: its own, its types' and its package's."""
    found = defaultdict(set)
    for path in (path for path in site.pages if not path.endswith("-uses.html")):
        page = site.read(path).replace("<wbr>", "")
        if path.endswith("index.html"):
            files = re.findall(r">([^<>]+\.proto)</a>", page)
        else:
            files = re.findall(r"(?:<title>|Declared in <code><a [^>]*>)([^<>]+\.proto)\b", page)
        shown = "\n".join(re.findall(r'<div class="comment">.*?</div>', page, re.DOTALL))
        lines = {_plain(html.unescape(line)) for line in re.sub("<[^>]*>", "", shown).split("\n")}
        for file in files:
            found[file] |= lines
    return found


@pytest.mark.parametrize(("name", "at_least"), [("tensorflow", 3500), ("googleapis", 68_000)])
def test_each_line_of_every_comment_in_the_sources_is_on_a_page(name, at_least, request):
    """The lines come from the text of the schemas, so those that protoc discards count too."""
    source, shown = shared_path("protos", name), _lines_by_file(request.getfixturevalue(name))
    checked, missing = 0, []
    for path in sorted(source.rglob("*.proto")):
        file, text = path.relative_to(source).as_posix(), path.read_text(encoding="utf-8")
        text = re.sub(r"\A(?s:/\* Copyright.*?\*/)|\A// Copyright.*\n(?://.*\n)*", "", text)
        found = re.findall(r'//+(.*)|/\*+((?s:.*?))\*/|"(?:[^"\\\n]|\\.)*"', text)
        for line in (line for a, b in found for line in (a or b).split("\n")):
            is_markup = re.fullmatch(r"\s*(```\w*|[ :-]*\|[ :|-]*)\s*", line)  # a fence, a rule
            if _plain(line) and not is_markup:
                checked += 1
                if _plain(line) not in shown[file]:
                    missing.append((file, line))
    assert missing == []
    assert checked > at_least
