"""`mask_of`, and merging through a mask."""

import itertools
import random

import pytest

from generated.gallery import Leaf, Parcel, Season, Tree
from generated.ml import BoundedTensorSpecProto
from orbuilder.runtime import changed_fields
from orbuilder.runtime.wkt import FieldMask
from tests.support.random_messages import fill
from tests.support.samples import full_tree, record


def test_from_paths():
    assert Tree.mask_of("name", "graft.leaf.size") == FieldMask(paths=["name", "graft.leaf.size"])
    assert Tree.mask_of() == Tree.mask_of(lambda m: []) == FieldMask()


def test_from_a_function():
    mask = BoundedTensorSpecProto.mask_of(lambda m: [m.name, m.get_shape().dim])
    assert mask.paths == ["name", "shape.dim"]
    mask = Tree.mask_of(
        lambda m: (m.graft.top.leaf, m.get_rings_list(), m.get_named_map(), m.get_lifetime().nanos)
    )
    assert mask.paths == ["graft.top.leaf", "rings", "named", "lifetime.nanos"]
    assert Parcel.mask_of(lambda m: [m.get_route().get_stops()]).paths == ["route.stops"]


@pytest.mark.parametrize(
    "path",
    ["", "nmae", "graft.", ".name", "name.x", "branches.name", "named.k.x", "crown", "smallCount"],
)
def test_what_is_not_a_path(path):
    with pytest.raises(ValueError, match="not a path"):
        Tree.mask_of("name", path)
    builder = full_tree().to_builder()
    with pytest.raises(ValueError, match="not a path"):
        builder.merge_from(Tree(), mask=FieldMask(paths=["name", path]))
    assert builder.build() == full_tree()


@pytest.mark.parametrize(
    "select",
    [
        lambda m: [m],
        lambda m: [m.nmae],
        lambda m: [m.crown],
        lambda m: ["name"],
        lambda m: [m.get_name],
        lambda m: [m.has_leaf()],
        lambda m: [m.get_rings_count()],
        lambda m: [m.get_rings(0)],
        lambda m: [m.branches[0].name],
        lambda m: [m.name.upper()],
        lambda m: [m.small + 1],
        lambda m: [m.small > 1],
        lambda m: [m.small == 1],
        lambda m: [m.name or m.seed],
        lambda m: [f"{m.name}"],
        lambda m: [len(m.rings)],
        lambda m: [*m.rings],
        lambda m: [m.to_builder()],
        lambda m: None,
    ],
)
def test_what_a_function_cannot_select(select):
    with pytest.raises(ValueError, match=r"mask_of|not a path"):
        Tree.mask_of(select)


OTHER = Tree(
    small=9,
    age=9,
    leaf=Leaf(size=9),
    graft=Tree(small=9, rings=[8], leaf=Leaf(note="deep")),
    rings=[9],
    branches=[Tree(small=9)],
    counts={"a": 9, "z": 9},
    named={"left": Tree(name="other")},
    width=9,
)
PATHS = [
    *("small", "name", "leaf", "leaf.note", "graft", "graft.rings", "graft.name"),
    *("rings", "branches", "counts", "named", "top"),
]


@pytest.mark.parametrize("replace", [False, True])
def test_merging_agrees_with_protobuf(replace):
    for paths in itertools.combinations_with_replacement(PATHS, 2):
        mask = Tree.mask_of(*paths)
        for target, source in ((full_tree(), OTHER), (OTHER, full_tree())):
            theirs = target.to_pb2()
            mask.to_pb2().MergeMessage(source.to_pb2(), theirs, replace, replace)
            ours = target.to_builder().merge_from(source, mask=mask, replace=replace).build()
            assert ours == Tree.from_pb2(theirs), paths


def test_an_unset_scalar_clears_its_counterpart():
    mask = Tree.mask_of("name", "age", "leaf.size", "graft.leaf.size", "width")
    builder = Tree(name="n", small=1, age=1, leaf=Leaf(size=1, note="n"), shape="s").to_builder()
    assert builder.merge_from(Tree(), mask=mask) is builder
    assert builder.build() == Tree(small=1, leaf=Leaf(note="n"), shape="s")


def test_a_masked_oneof_field_displaces_the_other():
    assert full_tree().to_builder().merge_from(OTHER, mask=Tree.mask_of("width")).width == 9


def test_an_empty_mask_takes_nothing():
    assert Tree.new_builder().merge_from(full_tree(), mask=FieldMask()).build() == Tree()


@pytest.mark.parametrize(
    "form", [Tree.parse_from, lambda d: Tree.parse_from(d).to_builder(), bytes]
)
def test_only_masked_fields_are_taken(form):
    source = form(bytes(OTHER) + record(99, 1))
    assert Tree.new_builder().merge_from(source, mask=Tree.mask_of("age")).build() == Tree(age=9)


def test_a_sub_builder_stays_attached():
    builder = Tree.new_builder()
    graft = builder.get_graft_builder()
    builder.merge_from(OTHER, mask=Tree.mask_of("graft.small"), replace=True)
    builder.merge_from(OTHER, mask=Tree.mask_of("graft"))
    assert graft.add_rings(1).build() == builder.graft
    assert builder.graft.rings == [8, 1]


def test_wrong_arguments():
    builder = Tree.new_builder()
    with pytest.raises(TypeError, match="mask"):
        builder.merge_from(OTHER, mask=["small"])
    with pytest.raises(ValueError, match="mask"):
        builder.merge_from(OTHER, replace=True)
    with pytest.raises(TypeError, match="mask_of"):
        Tree.mask_of(["small"])


def merged(target, source, *paths, replace=False):
    mask = type(target).mask_of(*paths)
    return target.to_builder().merge_from(source, mask=mask, replace=replace).build()


def test_a_parent_that_holds_only_defaults_is_set():
    assert merged(Tree(width=3), Tree(last_leaf=Leaf()), "last_leaf.size") == Tree(last_leaf=Leaf())
    assert merged(Tree(), Tree(leaf=Leaf()), "leaf.size") == Tree(leaf=Leaf())
    assert merged(Tree(width=3), Tree(), "last_leaf.size") == Tree(width=3)


def test_a_star_is_every_field():
    assert merged(Tree(small=1, rings=[1]), Tree(rings=[2]), "*") == Tree(rings=[2])
    assert merged(Tree(age=1, width=2), full_tree(), "*", replace=True) == full_tree()
    assert merged(full_tree(), Tree(), "*", replace=True) == Tree()


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("counts.a", {"a": 7, "b": 2, "x.`y": 3}),
        ("counts.b", {"a": 1, "x.`y": 3}),
        ("counts.`x.``y`", {"a": 1, "b": 2, "x.`y": 9}),
        ("counts.absent", {"a": 1, "b": 2, "x.`y": 3}),
        ("counts.*", {"a": 7, "x.`y": 9}),
    ],
)
def test_one_entry_of_a_map(path, expected):
    target, source = Tree(counts={"a": 1, "b": 2, "x.`y": 3}), Tree(counts={"a": 7, "x.`y": 9})
    assert merged(target, source, path).counts == expected


def test_keys_of_other_types_and_fields_below_a_key():
    source = Tree(
        harvests={-1: Season.FALL}, answers={True: "y"}, named={"k": Tree(small=2, age=3)}
    )
    result = merged(
        Tree(named={"k": Tree(age=1)}), source, "harvests.-1", "answers.true", "named.k.small"
    )
    assert result == source.to_builder().put_named("k", Tree(small=2, age=1)).build()


@pytest.mark.parametrize(
    "path", ["harvests.x", "harvests.01", "answers.1", "counts.", "counts.`a", "*.name", "rings.*"]
)
def test_what_is_not_a_key(path):
    with pytest.raises(ValueError, match="not a path"):
        Tree.mask_of(path)


def test_changed_fields_are_the_deepest_that_differ():
    before = Tree(leaf=Leaf(size=1), counts={"a": 1, "b b": 2}, width=1, rings=[1], exact=0.0)
    after = Tree(leaf=Leaf(size=2), counts={"a": 1}, shape="s", rings=[1], exact=-0.0)
    assert changed_fields(before, after).paths == ["counts.`b b`", "exact", "leaf.size", "shape"]
    assert changed_fields(after, after.to_builder()).paths == []
    with pytest.raises(TypeError, match="expected Tree, got Leaf"):
        changed_fields(before, Leaf())


@pytest.mark.parametrize("seed", range(60))
def test_changed_fields_turn_one_message_into_the_other(seed):
    rng = random.Random(seed)
    before, after = (Tree.from_pb2(fill(Tree().to_pb2(), rng)) for _ in range(2))
    paths = list(changed_fields(before, after).paths)
    assert merged(before, after, *paths, replace=True) == after
    paths.remove(rng.choice(paths))
    assert merged(before, after, *paths, replace=True) != after
