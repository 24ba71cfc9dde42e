"""Every method shown exists on the generated class with that signature, and none is left out."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.reference.harness import Site, run
from tests.support.shared import ROOT, shared_path


def _expression(site, path, piece):
    """A linked type becomes the class that the page at the end of its link tells how to import."""
    if isinstance(piece, str):
        return piece
    if piece.tag == "a":
        target, _ = site.follow(path, piece.attributes["href"])
        if not target.startswith("orbuilder-runtime/"):
            return f"linked({target!r}, {piece.text!r})"
    return "".join(_expression(site, path, child) for child in piece.children)


def _members(site, path):
    for group in site.pages[path].all("div", "group"):
        owner = group.texts("p", "owner")[0].partition("(")[0]
        if owner == "orbuilder.runtime":  # its functions, which test_pages.py checks
            continue
        members = {}
        for term in group.all("dt"):
            name, *pieces = term.all("code")[0].children
            form = "".join(_expression(site, path, piece) for piece in pieces)
            members.setdefault((name.text, "".join(term.texts("i"))), []).append(form)
        for (name, tag), forms in members.items():
            yield path, owner, name, forms, tag


def _inherited(site, path):
    page = site.pages[path]
    heirs = [name for box in page.all("div", "classes") for name in box.texts("h3")]
    for table in page.all("table", "inherited"):
        for heir, row in zip(heirs or page.texts("h1"), table.all("td"), strict=True):
            yield from ((path, heir, method) for method in row.texts("a"))


def _shown(site):
    return {
        "imports": {
            p: line for p, page in site.pages.items() for line in page.texts("pre", "import")
        },
        "members": [member for path in site.pages for member in _members(site, path)],
        "inherited": [method for path in site.pages for method in _inherited(site, path)],
    }


def _compare(shown, folder):
    result = subprocess.run(
        [sys.executable, "-c", Path(__file__).with_name("compare.py").read_text(encoding="utf-8")],
        input=json.dumps(shown),
        capture_output=True,
        text=True,
        cwd=folder,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.slow
def test_tensorflow(tensorflow, tmp_path):
    run(tmp_path, "generate", shared_path("protos", "tensorflow"), "--out", "generated", "--grpc")
    result = _compare(_shown(tensorflow), tmp_path)
    assert result["differences"] == []
    assert result["compared"] > 10_000


def test_every_kind_of_member(examples):
    result = _compare(_shown(examples), ROOT)
    assert result["differences"] == []
    assert result["compared"] > 1000


@pytest.mark.slow
def test_every_kind_of_member_in_javas_naming(java_examples, tmp_path):
    run(tmp_path, "generate", ROOT / "protos", "--out", "generated", "--grpc", "--naming", "java")
    result = _compare(_shown(java_examples), tmp_path)
    assert result["differences"] == []
    assert result["compared"] > 1000


def test_the_ways_to_edit(edits, tmp_path):
    site, naming, _ = edits
    source = site.folder.with_name("protos")
    run(tmp_path, "generate", source, "--out", "generated", "--naming", naming)
    result = _compare(_shown(site), tmp_path)
    assert result["differences"] == []
    assert result["compared"] > 300


@pytest.mark.parametrize("case", ["accessor-clashes", "generated-type-clashes", "keyword-paths"])
def test_names_that_the_generator_had_to_change(case, tmp_path):
    source = shared_path("cases", "valid", case)
    run(tmp_path, "generate", source, "--out", "generated")
    result = _compare(_shown(Site(tmp_path, source)), tmp_path)
    assert result["differences"] == []
    assert result["compared"] > 100


def test_the_comparison_notices_a_wrong_type_and_a_missing_method(examples):
    shown, page = _shown(examples), "examples.shop/Card.html"
    shown["members"] = [(page, "CardOrBuilder", "get_last_four", ["() -> int"], "")]
    differences = _compare(shown, ROOT)["differences"]
    assert differences[0].startswith("CardOrBuilder.get_last_four: shown as")
    assert "CardOrBuilder.get_last_four_bytes is not shown" in differences
