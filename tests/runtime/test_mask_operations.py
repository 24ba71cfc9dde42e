"""Masks as sets of paths, against protobuf's own `FieldMask` methods."""

import pytest
from google.protobuf import field_mask_pb2
from hypothesis import given, settings
from hypothesis import strategies as st

from generated.gallery import Tree
from orbuilder.runtime import FieldEncodeError, changed_fields
from orbuilder.runtime.wkt import FieldMask

parts = st.sampled_from(["graft", "graft", "leaf", "size", "small", "small_count", "rings"])
paths = st.lists(parts, min_size=1, max_size=3).map(".".join)
masks = st.lists(paths, max_size=6).map(lambda each: FieldMask(paths=each))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def by_protobuf(method, *arguments):
    result = field_mask_pb2.FieldMask()
    getattr(result, method)(*(mask.to_pb2(field_mask_pb2.FieldMask) for mask in arguments))
    return FieldMask.from_pb2(result)


@seeded
@given(masks, masks)
def test_operations_agree_with_protobuf(a, b):
    assert a.normalize() == by_protobuf("CanonicalFormFromMask", a)
    assert a.union(b) == by_protobuf("Union", a, b)
    assert a.intersection(b) == by_protobuf("Intersect", a, b)
    plain = a.to_pb2(field_mask_pb2.FieldMask)
    assert a.is_valid_for(Tree) == plain.IsValidForDescriptor(Tree.get_descriptor())


@seeded
@given(masks, masks)
def test_subtracting_keeps_the_paths_that_the_other_does_not_cover(a, b):
    """protobuf's Python has no such method, but its intersection says what is covered."""
    singles = [FieldMask(paths=[path]) for path in a.normalize().paths]
    kept = [one.paths[0] for one in singles if by_protobuf("Intersect", one, b) != one]
    if any(part.startswith(f"{path}.") for path in kept for part in b.paths):
        with pytest.raises(ValueError, match="pass it as `of`"):
            a.subtract(b)
    else:
        assert a.subtract(b).paths == kept


def test_stars_and_keys():
    everything, entry = FieldMask(paths=["*"]), FieldMask(paths=["counts.a", "counts.`a`", "leaf"])
    assert entry.normalize().paths == ["counts.a", "leaf"]
    assert everything.union(entry) == everything
    assert everything.intersection(entry) == entry.normalize()
    assert entry.subtract(everything) == FieldMask()
    assert everything.is_valid_for(Tree)
    assert entry.is_valid_for(Tree)
    assert not FieldMask(paths=["harvests.a"]).is_valid_for(Tree)


def test_wrong_arguments():
    with pytest.raises(TypeError, match="expected FieldMask, got list"):
        FieldMask().union(["a"])
    with pytest.raises(TypeError, match="is_valid_for"):
        FieldMask().is_valid_for(Tree())


@pytest.mark.parametrize(
    ("step", "first"),
    [
        (Tree.Builder.get_graft_builder, "graft"),
        (Tree.Builder.add_branches_builder, "branches"),
        (lambda builder: builder.put_named_builder_if_absent("k"), "named"),
    ],
)
def test_a_change_in_the_deepest_message_is_found(step, first):
    def deepest(number):
        root = builder = Tree.new_builder()
        for _ in range(50 if first == "named" else 100):
            builder = step(builder)
        builder.set_small(number)
        return root.build()

    (path,) = changed_fields(deepest(1), deepest(2)).paths
    assert path.split(".")[0] == first


def test_json_needs_backticks_for_a_key_with_a_comma():
    assert FieldMask.from_json(Tree.mask_of("counts.a,b").to_json()).paths == ["counts.`a,b`"]
    with pytest.raises(FieldEncodeError, match="comma"):
        FieldMask(paths=["counts.a,b"]).to_json()


def test_a_function_that_indexes_a_map_is_told_to_use_a_string():
    with pytest.raises(ValueError, match=r"cannot index counts.*by a string"):
        Tree.mask_of(lambda m: [m.counts["a"]])
