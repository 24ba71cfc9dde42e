"""A mask changes exactly what its author meant: whole values, protected fields, and map keys."""

import random

import pytest

from generated.gallery import Leaf, Parcel, Tree, insured_cents
from orbuilder.runtime import UninitializedMessageError, apply_update, changed_fields, trim
from orbuilder.runtime.wkt import Any, BoolValue, Duration, FieldMask, ListValue, Timestamp, Value
from tests.support.random_messages import fill
from tests.support.samples import full_tree, record


def mask(*paths):
    return FieldMask(paths=paths)


def merged(target, source, *paths, replace=False):
    return target.to_builder().merge_from(source, mask=mask(*paths), replace=replace).build()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("active", BoolValue(value=True), BoolValue(value=False)),
        ("seen", Timestamp(seconds=1, nanos=5), Timestamp(seconds=2)),
        ("ttl", Duration(seconds=1, nanos=5), Duration(nanos=-1)),
        ("note", Value.from_python({"a": 1}), Value.from_python({"b": 2})),
        ("extra", Any.pack(Leaf(size=1)), Any.pack(Tree())),
        ("shown", mask("a"), mask("b")),
    ],
)
def test_a_type_that_is_one_value_is_replaced_whole(bank, name, old, new):
    cls = bank.Settings
    before, after = cls(**{name: old}), cls(**{name: new})
    assert merged(before, after, name) == after
    assert merged(before, cls(), name) == cls()
    assert changed_fields(before, after).paths == [name]
    outer, given = (cls(fallback=cls(fallback=each)) for each in (before, after))
    assert merged(outer, given, "fallback") == given
    assert merged(outer, cls(fallback=cls(fallback=cls())), "fallback") == outer
    by_name = [cls(by_name={"k": each}) for each in (before, after)]
    assert merged(*by_name, f"by_name.k.{name}") == by_name[1]

    theirs = before.to_pb2()
    theirs.MergeFrom(after.to_pb2())
    assert before.to_builder().merge_from(after).build() == cls.from_pb2(theirs)


def test_a_struct_and_a_list_value_merge_as_a_map_and_a_list_do(bank):
    old, new = (bank.Settings(data={k: 1}, row=ListValue.from_python([k])) for k in "ab")
    result = merged(old, new, "data", "row")
    assert (result.data, result.row) == ({"a": 1, "b": 1}, ["a", "b"])


def test_a_star_replaces_all_that_it_stands_for():
    old = Parcel.parse_from(bytes(Parcel(id="a", remarks=["x"])) + record(100, 5) + record(99, 1))
    new = Parcel(id="b", remarks=["y"])
    assert old.has_extension(insured_cents)
    assert (merged(old, new, "*"), merged(new, old, "remarks", "*")) == (new, old)
    old, new = (Tree(small=n, graft=Tree(rings=[n], named={str(n): Tree()})) for n in (1, 2))
    assert merged(old, new, "graft.*") == Tree(small=1, graft=new.graft)
    builder = full_tree().to_builder()
    assert builder.merge_from(builder, mask=mask("*")).build() == full_tree()


@pytest.mark.parametrize("wide", ["graft", "graft.*", "*"])
@pytest.mark.parametrize("protected", ["graft.leaf.size", "graft.leaf", "graft.leaf.*"])
def test_a_subtracted_field_is_protected(wide, protected):
    old = Tree(graft=Tree(small=1, leaf=Leaf(size=1)))
    new = Tree(graft=Tree(small=2, leaf=Leaf(size=2)))
    allowed = mask(wide).subtract(mask(protected), of=Tree)
    result = merged(old, new, *allowed.paths, replace=True)
    assert result == Tree(graft=Tree(small=2, leaf=Leaf(size=1)))
    with pytest.raises(ValueError, match="pass it as `of`"):
        mask(wide).subtract(mask(protected))


@pytest.mark.parametrize(
    "narrowed",
    [
        mask("small").subtract(mask("small")),
        mask("leaf.size").subtract(mask("leaf"), of=Tree),
        mask().subtract(mask("small")),
        mask("small").intersection(mask("name")),
        mask().intersection(mask("name")).normalize(),
        mask("small").intersection(mask("name")).union(mask()),
    ],
)
def test_a_mask_that_lost_all_its_paths_does_not_update_everything(narrowed):
    patch = Tree(small=2, leaf=Leaf(size=2))
    assert narrowed == mask()
    with pytest.raises(ValueError, match="left no field to update"):
        apply_update(Tree(), patch, narrowed)
    for from_a_client in (None, mask(), mask().normalize(), FieldMask.get_default_instance()):
        assert apply_update(Tree(), patch, from_a_client) == patch


def test_subtracting_expands_only_what_it_must():
    ours = mask("leaf", "graft", "named.`a.b`")
    left = ours.subtract(mask("leaf.size"), mask("named.`a.b`.*"), of=Tree)
    assert left.paths == ["graft", "leaf.note"]
    assert "named.`a.b`.small" in ours.subtract(mask("named.`a.b`.age"), of=Tree).paths


@pytest.mark.parametrize(
    ("wide", "protected", "problem"),
    [
        ("counts", "counts.a", "other entries of a map"),
        ("counts.*", "counts.a", "other entries of a map"),
        ("*", "named.k.small", "other entries of a map"),
        ("*", "leaf.sise", "did you mean 'size'"),
    ],
)
def test_what_cannot_be_subtracted_is_refused(wide, protected, problem):
    with pytest.raises(ValueError, match=problem):
        mask(wide).subtract(mask(protected), of=Tree)


def test_a_bare_key_is_refused_where_its_camel_case_twin_is():
    has_twin, plain = Tree(counts={"myKey": 1, "my_key": 2}), Tree(counts={"my_key": 3})
    received = FieldMask.from_json('"counts.myKey"')
    for same in (received, Tree.mask_of(*received.paths), mask("counts.`my_key`").union(received)):
        for target, source in ((has_twin, plain), (plain, has_twin)):
            with pytest.raises(ValueError, match="ambiguous"):
                merged(target, source, *same.paths)
    with pytest.raises(ValueError, match="ambiguous"):
        merged(Tree(graft=Tree(named={"aB": Tree()})), Tree(), "graft.named.a_b.small")
    assert merged(Tree(), plain, *received.paths) == plain
    assert merged(has_twin, Tree(), "counts.`my_key`").counts == {"myKey": 1}


def test_our_masks_put_keys_in_backticks_where_json_would_change_them():
    after = Tree(counts={"env": 1, "myKey": 1, "my_key": 1})
    assert changed_fields(Tree(), after).paths == [
        "counts.`myKey`",
        "counts.`my_key`",
        "counts.env",
    ]
    assert Tree.mask_of("counts.myKey", "counts.a_1").paths == ["counts.`myKey`", "counts.`a_1`"]


KEYS = ["a", "myKey", "my_key", "MyKey", "_my_key", "a_1", "a.b", "a`b", "", " ", "*", "é", "a,b"]


@pytest.mark.parametrize("seed", range(40))
def test_changed_fields_work_after_a_trip_through_json(bank, seed):
    rng = random.Random(seed)
    cls, keyed = rng.choice([(Tree, "named"), (bank.Settings, "by_name")])

    def random_message(depth):
        message = cls.from_pb2(fill(cls().to_pb2(), rng, depth=1))
        keys = rng.sample(KEYS, 7) if depth else ()
        return message.replace(**{keyed: {key: random_message(depth - 1) for key in keys}})

    before, after = random_message(1), random_message(1)
    sent = changed_fields(before, after)
    for received in (FieldMask.from_json(sent.to_json()), FieldMask.parse(sent.format(), of=cls)):
        assert merged(before, after, *received.paths, replace=True) == after


def test_text_forms():
    parsed = FieldMask.parse("small_count, counts.`a,B`,,leaf.size")
    assert parsed.paths == ["small_count", "counts.`a,B`", "leaf.size"]
    assert parsed.format() == "small_count,counts.`a,B`,leaf.size"
    assert (FieldMask.parse(""), FieldMask().format()) == (FieldMask(), "")
    assert mask("small_count", "leaf.size").toJsonString() == "smallCount,leaf.size"
    assert FieldMask.fromJsonString("smallCount,leaf.size") == mask("small_count", "leaf.size")
    assert FieldMask.fromFieldNumbers(Tree, Tree.NAME_FIELD_NUMBER, 1) == mask("name", "small")
    for attempt, problem in [
        (lambda: FieldMask.parse("smallCount", of=Tree), "no field 'smallCount'"),
        (lambda: FieldMask.parse("counts.`a,b"), "backticks"),
        (mask("counts.a,b").format, "backticks"),
        (mask("smallCount").to_json_string, "Cannot write the FieldMask"),
        (lambda: FieldMask.from_field_numbers(Tree, 99), "number 99"),
    ]:
        with pytest.raises(ValueError, match=problem):
            attempt()


def test_trim_keeps_only_what_the_mask_names():
    tree = Tree(small=1, leaf=Leaf(size=2, note="n"), counts={"a": 1, "b": 2}, rings=[3])
    kept = Tree(leaf=Leaf(size=2), counts={"b": 2}, rings=[3])
    assert trim(tree, mask("leaf.size", "counts.b", "rings", "graft.small")) == kept
    assert (trim(tree, mask("*")), trim(tree, mask())) == (tree, Tree())
    with pytest.raises(UninitializedMessageError):
        trim(Parcel(id="p"), mask("weight"))
    with pytest.raises(TypeError, match="built message"):
        trim(tree.to_builder(), mask("*"))
