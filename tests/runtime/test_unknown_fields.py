"""Fields that the schema does not declare."""

import copy
import pickle

import pytest

from generated.gallery import Leaf, Tree
from orbuilder.runtime import UnknownFields
from tests.support.samples import record, varint

GROUP = varint(94 << 3 | 3) + record(1, 5) + varint(94 << 3 | 4)
FIXED = varint(92 << 3 | 5) + b"\1\0\0\0" + varint(93 << 3 | 1) + b"\2" + bytes(7)
UNKNOWN = record(91, b"text") + record(90, 1) + FIXED + GROUP


def test_reading_them(view):
    inner = record(12, record(80, 1))
    fields = view(Tree.parse_from(record(1, 1) + UNKNOWN + inner)).get_unknown_fields()
    assert [(f.field_number, f.wire_type, f.data) for f in fields[:4]] == [
        (91, 2, b"text"),
        (90, 0, 1),
        (92, 5, 1),
        (93, 1, 2),
    ]
    assert [(f.field_number, f.data) for f in fields[-1].data] == [(1, 5)]
    assert bytes(fields) == UNKNOWN
    assert {fields} == {UnknownFields(UNKNOWN)}


def test_when_there_are_none(view):
    assert not view(Tree(small=1)).get_unknown_fields()


def test_a_known_number_with_another_wire_type_is_unknown():
    leaf = Leaf.parse_from(record(1, b"x"))
    assert (leaf.size, bytes(leaf.get_unknown_fields())) == (0, record(1, b"x"))


@pytest.mark.parametrize(
    "carry",
    [
        lambda t: t,
        lambda t: t.to_builder().set_small(1).clear_small().clone().build(),
        lambda t: Tree.new_builder().merge_from(t).build(),
        lambda t: Tree.new_builder().merge_graft(t).build().graft,
        lambda t: Tree(top=t).top,
        lambda t: Tree(branches=[t]).to_builder().branches[0],
        lambda t: Tree.parse_from(bytes(Tree(named={"k": t}))).named["k"],
        lambda t: Tree.from_pb2(t.to_pb2()),
    ],
)
def test_they_survive(carry):
    assert carry(Tree.parse_from(UNKNOWN)).to_bytes() == UNKNOWN


def test_a_pickle_has_them_in_order_of_number():
    tree = Tree.parse_from(UNKNOWN)
    copy = pickle.loads(pickle.dumps(tree))
    numbers = [field.field_number for field in tree.get_unknown_fields()]
    assert copy == tree
    assert [field.field_number for field in copy.get_unknown_fields()] == sorted(numbers)


def test_a_builders_are_a_snapshot():
    builder = Tree.parse_from(UNKNOWN).to_builder()
    fields = builder.get_unknown_fields()
    assert bytes(builder.merge_from(UNKNOWN).get_unknown_fields()) == UNKNOWN * 2
    assert not builder.clear().get_unknown_fields()
    assert (len(fields), bytes(fields)) == (5, UNKNOWN)


def test_clearing_a_sub_builder_drops_them():
    builder = Tree(graft=Tree.parse_from(UNKNOWN)).to_builder()
    builder.get_graft_builder().clear()
    assert builder.build() == Tree(graft=Tree())


def test_the_list_copies_and_pickles():
    fields = Tree.parse_from(UNKNOWN).get_unknown_fields()
    assert copy.deepcopy(fields) == pickle.loads(pickle.dumps(fields)) == fields


def test_text_shows_them_on_request():
    leaf = Leaf.parse_from(record(1, 1) + record(90, 7))
    assert leaf.to_text() == "size: 1\n"
    assert leaf.to_text(print_unknown_fields=True) == "size: 1\n90: 7\n"
    assert leaf.to_dict() == {"size": 1}
