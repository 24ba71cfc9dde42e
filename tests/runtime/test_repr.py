"""`repr` is bounded, counts what it leaves out, and is indented by IPython and rich."""

import re

import pytest
from IPython.lib.pretty import pretty
from rich.pretty import pretty_repr

from generated.gallery import Leaf, Season, Tree
from orbuilder.runtime._upb import upb
from orbuilder.runtime.wkt import Any, Duration, ListValue, Struct, Value
from tests.support.samples import full_tree, grafted, record

NAMES = {
    each.__name__: each for each in (Any, Duration, Leaf, ListValue, Season, Struct, Tree, Value)
}


def bushy(depth, width):
    branches = [bushy(depth - 1, width)] * width if depth else []
    return Tree(name="n" * 50, branches=branches, width=7)


LARGE = {
    "string": lambda: Tree(name="é" * 10**6, width=7),
    "bytes": lambda: Tree(seed=bytes(10**7), blobs=[bytes(10**5)] * 20, width=7),
    "list": lambda: Tree(rings=range(10**5), words=["\0" * 100] * 1000, width=7),
    "map": lambda: Tree(counts={f"{n:0200}": n for n in range(5000)}, width=7),
    "bushy": lambda: bushy(5, 6),
    "deep": lambda: Tree.parse_from(grafted(100, bytes(Tree(name="n" * 9000)))).replace(width=7),
    "unknown": lambda: Tree.parse_from(record(99, 1) * 10**4).replace(width=7),
}


@pytest.mark.parametrize("kind", LARGE)
def test_a_large_message_is_cut_and_still_shows_its_last_field(kind, view):
    message = view(LARGE[kind]())
    assert len(repr(message)) < 3200
    for show in (repr, pretty, pretty_repr):
        shown = show(message)
        assert "width=7" in shown
        assert re.search(r"\d+ more", shown)
        assert len("".join(shown.split())) < 3200


def test_what_is_left_out_is_counted():
    shown = repr(Tree(name="n" * 10_000, rings=[5] * 10_000))
    assert f"name='{'n' * 60}' + <9940 more characters>" in shown
    assert shown.count("5, ") + int(re.search(r"<(\d+) more items>\]\)$", shown)[1]) == 10_000
    assert str(Tree(rings=[5] * 10_000)).count("5") == 10_000


def test_the_work_does_not_grow_with_the_message(monkeypatch):
    counts, list_fields = [], upb.list_fields
    messages = [bushy(2, 200), Tree(branches=[Tree(seed=bytes(1 << 20))] * 30)]
    monkeypatch.setattr(upb, "list_fields", lambda raw: counts.append(1) or list_fields(raw))
    for message, most in zip(messages, (200, 3), strict=True):
        counts.clear()
        repr(message)
        assert 0 < len(counts) <= most


@pytest.mark.parametrize("show", [repr, pretty, pretty_repr])
def test_a_message_that_fits_is_its_constructor_call(show):
    for message in (full_tree(), Tree(name="n" * 2000, rings=range(100)), Any.pack(Leaf(size=1))):
        assert eval(show(message), NAMES) == message


@pytest.mark.parametrize("show", [pretty, pretty_repr])
def test_ipython_and_rich_indent_what_does_not_fit_a_line(show):
    assert show([Leaf(size=1)]) == "[Leaf(size=1)]"
    lines = show(Tree(name="n" * 60, leaf=Leaf(size=1, note="m" * 62))).splitlines()
    assert lines[:4] == ["Tree(", f"    name='{'n' * 60}',", "    leaf=Leaf(", "        size=1,"]


def test_a_field_may_have_the_name_of_ipythons_hook(bank):
    login = bank.Login(_repr_pretty_=3)
    assert (login._repr_pretty_, pretty(login)) == (3, "Login(_repr_pretty_=3)")


def test_a_large_list_or_map_is_cut_and_its_str_is_whole(view):
    counts = {f"{n:05}": n for n in range(5000)}
    tree = view(Tree(rings=range(5000), counts=counts, branches=[Tree(width=7)] * 5000))
    for items in (tree.rings, tree.counts, tree.branches):
        shown, left = re.fullmatch(r".(.*), <(\d+) more items>.", repr(items)).groups()
        assert len(shown) < 3100 and len(shown.split(", ")) + int(left) == 5000
    assert (str(tree.rings), f"{tree.counts}") == (str(list(range(5000))), str(counts))


def test_a_long_string_in_a_list_or_map_is_cut(view):
    tree = view(Tree(words=["w" * 10**5], blobs=[bytes(10**5)], counts={"k" * 10**5: 1}))
    assert repr(tree.words) == f"[{'w' * 3000!r} + <97000 more characters>]"
    assert repr(tree.blobs) == f"[{bytes(3000)!r} + <97000 more bytes>]"
    assert repr(tree.counts) == f"{{{'k' * 3000!r} + <97000 more characters>: 1}}"
