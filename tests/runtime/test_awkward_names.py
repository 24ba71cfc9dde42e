"""Fields named like keywords, builtins, generated methods and protobuf's own members."""

import pickle

import pytest

from generated.gallery import Awkward, Leaf

FULL = {
    "from_": Awkward(int=1),
    "in_": [1, 2],
    "int": 3,
    "build_": "b",
    "field": "f",
    "maker": Awkward.Builder_(self="s"),
    "Leaf": Leaf(size=4),
    "HasField": True,
    "DESCRIPTOR": "d",
    "_m_": {"k": 5},
}


def test_keywords_and_properties(view):
    awkward = view(Awkward(**FULL))
    assert {name: getattr(awkward, name) for name in FULL} == FULL
    assert awkward.get_maker().self == "s"


def test_only_the_name_that_clashes_changes():
    builder = Awkward.new_builder().merge_from_(Awkward(int=1)).add_all_in([1, 2]).set_int(3)
    builder.set_build("b").set_field_("f").set_has_field(True).set_descriptor("d").put__m("k", 5)
    builder.get_maker_builder().set_self("s")
    builder.get_leaf_builder().set_size(4)
    awkward = builder.build()
    assert awkward == Awkward(**FULL)
    assert (awkward.has_from(), awkward.get_from().get_int(), awkward.get_in(1)) == (True, 1, 2)
    assert (awkward.get_field_(), awkward.get_field("field")) == ("f", "f")
    assert (awkward.get_descriptor_(), awkward.get_descriptor().name) == ("d", "Awkward")


def test_reflection_uses_the_schemas_names():
    awkward, builder = Awkward(**FULL), Awkward.new_builder()
    for field, value in zip(Awkward.get_descriptor().fields, FULL.values(), strict=True):
        assert awkward.get_field(field.name) == value
        assert field.is_repeated or awkward.has_field(field.name)
        builder.set_field(field.name, value)
    assert builder.build() == awkward


@pytest.mark.parametrize(
    "round_trip",
    [
        lambda a: Awkward.parse_from(a.to_bytes()),
        lambda a: Awkward.from_json(a.to_json()),
        lambda a: Awkward.from_text(a.to_text()),
        lambda a: Awkward.from_pb2(a.to_pb2()),
        lambda a: Awkward.new_builder().merge_from(a).build(),
        lambda a: pickle.loads(pickle.dumps(a)),
        lambda a: eval(repr(a)),
    ],
)
def test_round_trip(round_trip):
    assert {round_trip(Awkward(**FULL))} == {Awkward(**FULL)}


def test_masks():
    mask = Awkward.mask_of(lambda m: [getattr(m, name) for name in FULL])
    assert mask.paths == [field.name for field in Awkward.get_descriptor().fields]
    assert Awkward.new_builder().merge_from(Awkward(**FULL), mask=mask).build() == Awkward(**FULL)
    mask = Awkward.mask_of(lambda m: [m.get_from().get_field_(), m.get_leaf().size, m.get__m_map()])
    assert mask.paths == ["from.field", "Leaf.size", "_m"]


def test_a_pb2_message_with_a_field_named_like_a_slot_is_no_message():
    theirs = Awkward(**FULL).to_pb2()
    assert Awkward(**FULL) != theirs
    with pytest.raises(TypeError):
        Awkward.new_builder().set_from(theirs)
