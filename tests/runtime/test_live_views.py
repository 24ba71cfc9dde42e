"""`get_x_or_builder` on a builder, and `field_builder`. test_model.py has random sequences."""

import pickle

import pytest

from generated.gallery import Leaf, Parcel, Stamp, Tree, TreeOrBuilder, customs, transit
from orbuilder.runtime import MessageBuilder, field_builder, wkt
from orbuilder.runtime._upb import upb


def test_a_view_follows_the_field_and_never_sets_it():
    builder = Tree(width=3).to_builder()
    view = builder.get_top_or_builder()
    assert (view.name, view.rings, view.get_graft_or_builder().counts.get("k")) == ("", [], None)
    assert builder.clear_top().build() == Tree(width=3)
    builder.get_top_builder().set_name("edited")
    assert view.name == "edited"
    assert builder.set_top(Tree(name="set")) and view.name == "set"
    assert builder.clear() and view == Tree()


def test_a_view_is_neither_a_message_nor_a_builder():
    builder = Tree(graft=Tree(name="n")).to_builder()
    view = builder.get_graft_or_builder()
    assert isinstance(view, TreeOrBuilder) and not isinstance(view, Tree | MessageBuilder)
    assert repr(view) == "TreeOrBuilder(name='n')"
    assert pickle.loads(pickle.dumps(view)) == Tree(name="n") == view
    with pytest.raises(TypeError, match="unhashable"):
        hash(view)


def test_a_view_is_copied_when_it_is_stored():
    builder = Tree(graft=Tree(name="n")).to_builder()
    builder.get_graft_builder().add_branches(builder.get_graft_or_builder())
    assert builder.build() == Tree(graft=Tree(name="n", branches=[Tree(name="n")]))


def test_reading_through_views_copies_nothing(monkeypatch):
    inner = Tree(seed=bytes(10**6), leaf=Leaf(size=1), branches=[Tree(small=2)])
    builder = Tree(graft=inner).to_builder()
    for name in ("deep_copy", "serialize", "copy_from"):
        monkeypatch.setattr(upb, name, None)
    view = builder.get_graft_or_builder()
    assert view.get_leaf_or_builder().size == 1
    assert view.get_branches_or_builder(0).small == 2
    assert [each.small for each in view.get_branches_or_builder_list()] == [2]


def test_a_messages_view_is_the_message():
    assert type(Tree(graft=Tree()).get_graft_or_builder()) is Tree


def test_field_builder_reaches_a_field_an_item_and_an_entry():
    builder = Tree(branches=[Tree(), Tree()]).to_builder()
    field_builder(builder, "leaf").set_field("size", 1)
    field_builder(builder, Tree.get_descriptor().fields_by_name["branches"], key=-1).clear()
    field_builder(builder, "branches", key=0).set_field("small", 2)
    field_builder(builder, "named", key="").set_field("small", 3)
    expected = Tree(leaf=Leaf(size=1), branches=[Tree(small=2), Tree()], named={"": Tree(small=3)})
    assert builder.build() == expected
    java_named = wkt.Api.newBuilder()
    assert field_builder(java_named, "source_context") == java_named.getSourceContextBuilder()


def test_field_builder_reaches_an_extension():
    builder = Parcel(id="p").to_builder().add_extension(transit, Stamp(office="a"))
    field_builder(builder, customs).set_field("office", "b")
    field_builder(builder, transit, key=0).set_field("office", "c")
    assert builder.build().get_extension(customs).office == "b"
    assert builder.get_extension(transit) == [Stamp(office="c")]


@pytest.mark.parametrize(
    ("field", "key", "error", "words"),
    [
        ("small", None, ValueError, "Tree.small is not a message field"),
        ("graft", 0, ValueError, "Tree.graft is not repeated"),
        ("branches", None, ValueError, "Tree.branches is not singular"),
        ("branches", 0, IndexError, "out of range"),
        ("named", 1, TypeError, "Tree.named: expected str"),
        ("crown", None, ValueError, "has no field 'crown'"),
    ],
)
def test_field_builder_refuses_what_does_not_fit(field, key, error, words):
    builder = Tree.new_builder()
    with pytest.raises(error, match=words):
        field_builder(builder, field, key=key)
    assert builder.build() == Tree()


@pytest.mark.parametrize("other", [Tree(), Tree.new_builder().get_graft_or_builder(), None])
def test_field_builder_needs_a_builder(other):
    with pytest.raises(TypeError, match="expected a builder"):
        field_builder(other, "graft")
