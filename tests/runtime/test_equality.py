"""Equality and hashing come from one definition."""

import math
import struct
from unittest import mock

import pytest

from generated.gallery import Leaf, Parcel, Tree, customs, handlers, insured_cents, transit
from generated.ml import GraphTransferNodeInput
from tests.support.samples import full_parcel, full_tree, grafted, record

ONE, TWO = record(98, 1), record(99, b"two")


def assert_same(a, b):
    assert a == b and b == a
    assert (a != b) is False
    assert hash(a) == hash(b)


@pytest.mark.parametrize("make", [Tree, full_tree, full_parcel])
def test_equal_by_value(make):
    message = make()
    assert_same(message, make())
    assert_same(message, type(message).parse_from(message.to_bytes()))
    assert {message: 1}[message.to_builder().build()] == 1


def test_each_field_counts():
    tree = full_tree()
    others = [tree.to_builder().clear_field(field).build() for field in tree.get_all_fields()]
    assert tree not in others
    assert len(set(map(hash, others))) == len(others)


def test_presence_counts():
    assert_same(Tree(small=0, name="", rings=[], counts={}), Tree())
    assert Tree() not in (Tree(age=0), Tree(leaf=Leaf()), Tree(width=0), Tree(counts={"": 0}))
    assert Tree(width=0) != Tree(shape="")
    assert Parcel(id="p", weight=500) != Parcel(id="p")


def test_how_a_field_became_empty_does_not_count():
    builder = Tree.new_builder().add_branches(Tree()).remove_branches(0)
    assert_same(
        builder.put_counts("a", 1).remove_counts("a").set_small(1).set_small(0).build(), Tree()
    )


@pytest.mark.parametrize("extension", [handlers, transit])
def test_an_empty_repeated_extension_does_not_count(extension):
    parcel = Parcel(id="p").to_builder().set_extension(extension, []).build()
    assert_same(parcel, Parcel(id="p"))
    assert (repr(parcel), parcel.to_dict()) == ("Parcel(id='p')", {"id": "p"})


def test_the_order_of_map_entries_does_not_count():
    entries = [(str(number), Tree(small=number)) for number in range(100)]
    assert_same(Tree(named=dict(entries)), Tree(named=dict(reversed(entries))))


def test_the_order_of_extensions_does_not_count():
    a, b = Parcel(id="p").to_builder(), Parcel(id="p").to_builder()
    a.set_extension(insured_cents, 1).add_extension(handlers, "h")
    b.add_extension(handlers, "h").set_extension(insured_cents, 1)
    assert_same(a.build(), b.build())
    assert a.build() != b.set_extension(insured_cents, 2).build()


@pytest.mark.parametrize(
    "make", [lambda x: Tree(exact=x), lambda x: Tree(rough=x), lambda x: Tree(heights=[x])]
)
def test_floats_compare_by_their_bits(make):
    (other_nan,) = struct.unpack(">d", bytes.fromhex("7ffc000000000000"))
    assert_same(make(math.nan), make(float("nan")))
    assert_same(Tree(named={"k": make(math.nan)}), Tree(named={"k": make(math.nan)}))
    assert make(0.0) != make(-0.0)
    assert make(math.nan) != make(other_nan)


def test_unknown_fields_count():
    assert Leaf.parse_from(ONE) not in (Leaf(), Leaf.parse_from(TWO), Leaf.parse_from(ONE * 2))
    assert Leaf.parse_from(ONE + record(98, 2)) != Leaf.parse_from(record(98, 2) + ONE)


@pytest.mark.parametrize(
    "parse",
    [
        Tree.parse_from,
        lambda data: Tree(branches=[Tree.parse_from(data)]),
        lambda data: Tree(named={"k": Tree.parse_from(data)}),
        lambda data: Tree.parse_from(grafted(10, data)),
        lambda data: Tree.parse_from(grafted(99, data)),
        lambda data: Parcel.parse_from(
            record(1, b"p") + record(customs.get_number(), record(1, b"office") + data)
        ),
    ],
    ids=["top", "list", "map", "nested", "deep", "extension"],
)
def test_the_order_of_unknown_fields_does_not_count(parse):
    assert_same(parse(ONE + TWO), parse(TWO + ONE))


def test_hashing_keeps_unknown_fields():
    leaf = Leaf.parse_from(ONE)
    assert len({leaf}) == 1
    assert leaf.to_bytes() == ONE


def test_other_types_are_never_equal():
    leaf = Leaf(size=1)
    for other in (GraphTransferNodeInput(node_id=1), bytes(leaf), leaf.to_pb2(), Leaf, None):
        assert leaf != other and other != leaf


def test_the_other_operand_gets_its_turn(view):
    assert view(Leaf()) == mock.ANY


def test_a_builder_equals_only_itself():
    builder = Leaf.new_builder()
    same, held = builder, {builder}
    assert builder == same
    for other in (Leaf.new_builder(), builder.clone(), builder.build()):
        assert builder != other and other != builder
    assert builder.set_size(1).clear() in held


def test_messages_have_no_order():
    with pytest.raises(TypeError):
        sorted([Leaf(), Leaf()])
