"""`replace`, `edit_x`, `set_all_x`, and Python's own values in place of well-known types."""

import copy
from datetime import UTC, datetime, timedelta, timezone

import pytest

from generated.gallery import Awkward, Leaf, Parcel, Season, Tree
from generated.shop import Address, Card, Customer, Order
from orbuilder.runtime import UninitializedMessageError
from orbuilder.runtime.wkt import Duration, Struct, Timestamp, Value
from tests.support.samples import full_parcel, full_tree, record


def test_only_the_given_fields_change():
    tree = full_tree()
    changed = tree.replace(name="Oak", rings=[], counts={"z": 1}, leaf=Leaf(size=9))
    expected = tree.to_builder().set_name("Oak").clear_rings().clear_counts().put_counts("z", 1)
    assert changed == expected.set_leaf(Leaf(size=9)).build()
    assert tree == full_tree() == tree.replace()


def test_none_unsets_a_field_with_presence():
    tree = full_tree().replace(age=None, leaf=None, top=None)
    assert (tree.age, tree.leaf, tree.crown) == (None, None, None)
    assert full_tree().replace(width=None) == full_tree()


def test_a_field_of_a_oneof_displaces_the_others():
    assert full_tree().replace(width=0).crown == ("width", 0)
    assert full_tree().replace(width=3, top=None).crown == ("width", 3)
    with pytest.raises(ValueError, match="width and shape are both in the oneof crown"):
        Tree().replace(width=1, shape="round")


def test_unknown_fields_numbers_and_extensions_survive():
    unknown = record(Tree.SEASON_FIELD_NUMBER, 77) + record(999, b"later")
    assert bytes(Tree.parse_from(unknown).replace(small=1)) == record(1, 1) + unknown
    assert full_parcel().replace(id="q") == full_parcel().to_builder().set_id("q").build()


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"nmae": "x"}, TypeError, "nmae"),
        ({"name": None}, TypeError, "name"),
        ({"rings": None}, TypeError, "rings"),
        ({"words": "abc"}, TypeError, "words"),
        ({"small": 2**31}, ValueError, "small"),
        ({"season": 1}, TypeError, "Season"),
        ({"season": Season.UNRECOGNIZED}, ValueError, "UNRECOGNIZED"),
        ({"leaf": Tree()}, TypeError, "Leaf"),
        ({"counts": {"a": "1"}}, TypeError, "counts"),
    ],
)
def test_a_wrong_value_is_refused(changes, error, words):
    with pytest.raises(error, match=words):
        full_tree().replace(**changes)


def test_required_fields_stay_set():
    with pytest.raises(TypeError, match="id"):
        full_parcel().replace(id=None)
    with pytest.raises(UninitializedMessageError, match=r"contents\[0\]\.id"):
        full_parcel().replace(contents=[Parcel.new_builder().build_partial()])


def test_keywords_are_the_constructors():
    assert Awkward().replace(in_=[1], from_=Awkward()) == Awkward(in_=[1], from_=Awkward())


def test_the_copy_module_can_replace():
    replace = getattr(copy, "replace", Tree.__replace__)  # the function came in Python 3.13
    assert replace(Tree(small=1), name="Oak") == Tree(small=1, name="Oak")
    with pytest.raises(TypeError, match="Tree has no field 'nmae'"):
        replace(Tree(), nmae="Oak")


def test_a_nested_edit_ends_at_the_outer_builder():
    builder = Order(id="A").to_builder()
    moved = builder.edit_customer(lambda c: c.edit_address(lambda a: a.set_city("Oslo"))).build()
    assert moved == Order(id="A", customer=Customer(address=Address(city="Oslo")))


def test_a_function_that_raises_leaves_its_edits_so_far():
    builder = Tree.new_builder()
    with pytest.raises(TypeError):
        builder.edit_leaf(lambda leaf: leaf.set_size(1).set_note(None))
    assert builder.build() == Tree(leaf=Leaf(size=1))


def test_a_list_is_replaced_by_what_is_read_from_it():
    builder = Tree(rings=[3, 1, 2], branches=[Tree(small=1), Tree(small=2)]).to_builder()
    builder.set_all_rings(sorted(builder.rings))
    builder.set_all_branches(branch for branch in builder.branches if branch.small > 1)
    assert builder.build() == Tree(rings=[1, 2, 3], branches=[Tree(small=2)])


def test_native_values_are_stored_as_their_well_known_types():
    moment = datetime(2026, 1, 2, 3, 4, 5, 6, tzinfo=timezone(timedelta(hours=2)))
    for order in (
        Order(created_at=moment),
        Order().replace(created_at=moment),
        Order.new_builder().set_created_at(moment).build(),
        Order.new_builder().set_field("created_at", moment).build(),
    ):
        assert order.created_at == Timestamp.from_datetime(moment)
    tree = Tree(lifetime=timedelta(seconds=-1.5), notes={"k": [1, None]})
    assert tree.lifetime == Duration(seconds=-1, nanos=-500_000_000)
    assert tree.notes == Struct.from_python({"k": [1, None]})
    assert Value(struct_value={}).has_struct_value()


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Order(created_at=datetime(2026, 1, 2)), ValueError, "created_at.*naive"),
        (lambda: Order(created_at=timedelta(1)), TypeError, "created_at.*timedelta"),
        (lambda: Tree(lifetime=datetime.now(UTC)), TypeError, "lifetime.*datetime"),
        (lambda: Tree(lifetime=timedelta.max), ValueError, "lifetime.*out of range"),
        (lambda: Tree(notes={"k": object()}), TypeError, "notes.*object"),
        (lambda: Tree(leaf={"size": 1}), TypeError, "leaf.*dict"),
    ],
)
def test_a_wrong_native_value_names_its_field(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_a_function_that_returns_another_message_is_refused():
    builder = Tree.new_builder()
    with pytest.raises(TypeError, match="must edit the builder"):
        builder.edit_leaf(lambda leaf: leaf.build().replace(size=2))
    assert builder.edit_leaf(lambda leaf: leaf.set_size(3).build()).build().leaf == Leaf(size=3)


@pytest.mark.parametrize(
    "edit",
    [
        lambda b: b.edit_graft(lambda _: Tree.new_builder().set_name("n")),
        lambda b: b.edit_graft(lambda inner: inner.clone().set_name("n")),
        lambda b: b.edit_graft(lambda _: Tree(name="n").to_pb2()),
        lambda b: b.edit_graft(lambda _: {"name": "n"}),
        lambda b: b.edit_branches(0, lambda _: Tree.new_builder().set_name("n")),
        lambda b: b.edit_named("k", lambda _: Tree.new_builder().set_name("n")),
        lambda b: b.edit_lifetime(lambda _: timedelta(days=1)),
        lambda b: b.edit_notes(lambda _: {"k": 1}),
        lambda b: Order.new_builder().edit_created_at(lambda _: datetime.now(UTC)),
    ],
)
def test_any_result_that_was_meant_to_be_stored_is_refused(edit):
    with pytest.raises(TypeError, match="must edit the builder that it is given"):
        edit(Tree(branches=[Tree()]).to_builder())


def test_a_result_that_loses_nothing_is_taken():
    builder = Tree.new_builder()
    builder.edit_graft(lambda inner: inner.set_small(1).get_graft_builder().set_small(2))
    builder.edit_graft(lambda inner: inner.add_rings(3).build())
    builder.edit_graft(lambda inner: builder.set_name("outer"))
    builder.edit_lifetime(lambda inner: (inner.set_seconds(1), inner.set_nanos(2)))
    graft = Tree(small=1, rings=[3], graft=Tree(small=2))
    assert builder.build() == Tree(name="outer", graft=graft, lifetime=Duration(seconds=1, nanos=2))


def test_a_oneof_is_a_keyword():
    card = Card(last_four="4242")
    paid = Order(payment=("card", card))
    assert paid == Order(card=card) and Order(payment=None) == Order()
    assert Order(points=3).replace(payment=paid.payment) == paid
    assert paid.replace(payment=("points", 0)).payment == ("points", 0)
    assert paid.replace(payment=None) == Order()


@pytest.mark.parametrize("make", [Order, Order(points=1).replace])
@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"payment": ("id", "a")}, ValueError, "Order.payment: the name must be one of card, "),
        ({"payment": ("points", "a")}, TypeError, "Order.points: expected int"),
        ({"payment": ("card", None)}, TypeError, "Order.card: expected Card"),
        ({"payment": Card()}, TypeError, "Order.payment: expected a field's name and its value"),
        ({"payment": ("points", 1), "voucher": "v"}, ValueError, "both in the oneof payment"),
    ],
)
def test_a_wrong_value_for_a_oneof_is_refused(make, keywords, error, words):
    with pytest.raises(error, match=words):
        make(**keywords)
