"""What mutators refuse, and that a refusal changes nothing."""

import decimal
import enum
import io
import math
import struct

import numpy
import numpy as np
import pytest
from google.protobuf.message import DecodeError

from generated.gallery import Grade, Leaf, Season, Tree
from generated.ml import TensorProto
from tests.support.samples import full_tree

NOT_INTEGERS = [None, "1", b"1", 1.0, True, [1], Season.SPRING, np.float32(1), np.True_]
NOT_FLOATS = [None, "1.5", b"1", 1j, [1.0], Season.SPRING, np.ones(1)]
NOT_BOOLS = [None, 0, 1, "true", 1.0]
NOT_STRINGS = [None, b"text", 1, ["a"]]
NOT_BYTES = [None, "text", 3, [1]]
NOT_SEASONS = [None, 1, "SPRING", Grade.POOR, Tree.CrownCase.TOP]
NOT_TREES = [None, {}, b"", Leaf(), Leaf.new_builder(), Tree, Tree().to_pb2()]

# For each kind of value: a good one, those of a wrong type, and those that are out of range.
INT32 = (1, NOT_INTEGERS, [2**31, -(2**31) - 1, 10**5000, np.int64(2**40)])
INT64 = (1, NOT_INTEGERS, [2**63, -(2**63) - 1])
UINT32 = (1, NOT_INTEGERS, [-1, 2**32])
UINT64 = (1, NOT_INTEGERS, [-1, 2**64])
FLOAT = (1.0, NOT_FLOATS, [10**400])
BOOL = (True, NOT_BOOLS, [])
STRING = ("a", NOT_STRINGS, ["\ud800"])
UTF8 = (b"a", NOT_BYTES, [b"\xff", b"\xed\xa0\x80"])
BYTES = (b"a", NOT_BYTES, [])
SEASON = (Season.SPRING, NOT_SEASONS, [Season.UNRECOGNIZED])
TREE = (Tree(), NOT_TREES, [])


def assert_refused(edit, error, field=None):
    """The edit fails, and leaves an empty or a full builder and its sub-builders as they were."""
    for start in (Tree(), full_tree()):
        builder = start.to_builder()
        children = [*builder.get_branches_builder_list()]
        if start.has_top():
            children += [builder.get_top_builder(), builder.put_named_builder_if_absent("left")]
        with pytest.raises(error, match=field):
            edit(builder)
        assert builder.build() == start
        for number, child in enumerate(children):
            child.set_name(f"child {number}")
            assert f"child {number}" in str(builder)


def bad_values(kind):
    _, wrong_types, out_of_range = kind
    return [(v, TypeError) for v in wrong_types] + [(v, ValueError) for v in out_of_range]


def cases(**kinds):
    return [
        pytest.param(name, kind[0], value, error, id=f"{name}-{type(value).__name__}")
        for name, kind in kinds.items()
        for value, error in bad_values(kind)
    ]


def field_of(name):
    return name.removesuffix("_bytes").removesuffix("_value")


@pytest.mark.parametrize(
    ("name", "good", "bad", "error"),
    cases(
        small=INT32,
        large=INT64,
        small_count=UINT32,
        large_count=UINT64,
        rough=FLOAT,
        exact=FLOAT,
        alive=BOOL,
        name=STRING,
        name_bytes=UTF8,
        seed=BYTES,
        season=SEASON,
        season_value=INT32,
        graft=TREE,
        width=INT32,
        shape=STRING,
        top=TREE,
    ),
)
def test_singular(name, good, bad, error):
    field = field_of(name)
    assert_refused(lambda b: getattr(b, f"set_{name}")(bad), error, field)
    if isinstance(good, Tree):
        assert_refused(lambda b: getattr(b, f"merge_{name}")(bad), error, field)
    if name == field:
        assert_refused(lambda b: b.set_field(field, bad), error, field)
    if name == field and bad is not None:
        assert_refused(lambda _: Tree(**{field: bad}), error, field)


@pytest.mark.parametrize(
    ("name", "good", "bad", "error"),
    cases(
        rings=INT32,
        heights=FLOAT,
        flags=BOOL,
        words=STRING,
        blobs=BYTES,
        seasons=SEASON,
        seasons_value=INT32,
        branches=TREE,
    ),
)
def test_list(name, good, bad, error):
    field = field_of(name)
    assert_refused(lambda b: getattr(b, f"add_{name}")(bad), error, field)
    assert_refused(lambda b: getattr(b, f"set_{name}")(0, bad), error, field)
    assert_refused(lambda b: getattr(b, f"add_all_{name}")([good, bad, good]), error, field)
    assert_refused(lambda b: getattr(b, f"add_all_{name}")(iter([good, bad])), error, field)
    if name == field:
        assert_refused(lambda b: b.set_field(field, [good, bad]), error, field)
        assert_refused(lambda b: b.add_repeated_field(field, bad), error, field)
        assert_refused(lambda _: Tree(**{field: [good, bad]}), error, field)


@pytest.mark.parametrize(
    ("name", "good", "bad", "error"),
    cases(counts=INT32, harvests=SEASON, harvests_value=INT32, named=TREE, answers=STRING),
)
def test_map_value(name, good, bad, error):
    field = field_of(name)
    keys = {"counts": "az", "harvests": (1999, 0), "named": ("left", "z"), "answers": (True, False)}
    old, new = keys[field]
    for key in (old, new):
        assert_refused(lambda b, key=key: getattr(b, f"put_{name}")(key, bad), error, field)
    assert_refused(lambda b: getattr(b, f"put_all_{name}")({old: good, new: bad}), error, field)
    if name == field:
        assert_refused(lambda b: b.set_field(field, {old: good, new: bad}), error, field)


@pytest.mark.parametrize(
    ("field", "good", "bad", "error"),
    cases(counts=STRING, harvests=INT64, named=STRING, answers=BOOL),
)
def test_map_key(field, good, bad, error):
    value = next(iter(getattr(full_tree(), field).values()))
    assert_refused(lambda b: getattr(b, f"put_{field}")(bad, value), error, field)
    assert_refused(lambda b: getattr(b, f"remove_{field}")(bad), error, field)
    if not isinstance(bad, list) and bad != good:
        entries = {good: value, bad: value}
        assert_refused(lambda b: getattr(b, f"put_all_{field}")(entries), error, field)
    if field == "named":
        assert_refused(lambda b: b.put_named_builder_if_absent(bad), error, field)


@pytest.mark.parametrize("values", ["abc", "", b"abc", b"", None, 1])
@pytest.mark.parametrize("field", ["words", "blobs"])
def test_a_bare_string_is_not_a_list(field, values):
    assert_refused(lambda b: getattr(b, f"add_all_{field}")(values), TypeError, field)
    assert_refused(lambda b: b.set_field(field, values), TypeError, field)
    assert_refused(lambda _: Tree(**{field: values}), TypeError, field)


@pytest.mark.parametrize("values", [None, [("a", 1)], "ab"])
def test_a_map_needs_a_mapping(values):
    assert_refused(lambda b: b.put_all_counts(values), TypeError, "counts")
    assert_refused(lambda b: b.put_all_named(values), TypeError, "named")


@pytest.mark.parametrize(
    ("field", "good"),
    [
        ("rings", 1),
        ("heights", 1.0),
        ("words", "a"),
        ("seasons", Season.FALL),
        ("branches", Tree()),
    ],
)
def test_an_iterator_that_fails_half_way(field, good):
    def items():
        yield good
        raise OSError("the source broke")

    assert_refused(lambda b: getattr(b, f"add_all_{field}")(items()), OSError, "source broke")


@pytest.mark.parametrize("index", [4, -4, 2**32])
@pytest.mark.parametrize(
    "edit",
    [
        lambda b, i: b.set_rings(i, 1),
        lambda b, i: b.set_words(i, "a"),
        lambda b, i: b.set_seasons(i, Season.SPRING),
        lambda b, i: b.set_seasons_value(i, 1),
        lambda b, i: b.set_branches(i, Tree()),
        lambda b, i: b.add_branches(i, Tree()),
        lambda b, i: b.remove_branches(i),
        lambda b, i: b.get_branches_builder(i),
        lambda b, i: b.add_branches_builder(i),
        lambda b, i: b.set_repeated_field("rings", i, 1),
        lambda b, i: b.set_repeated_field("branches", i, Tree()),
    ],
)
def test_an_index_outside_the_list(edit, index):
    assert_refused(lambda b: edit(b, index), IndexError)
    assert_refused(lambda b: edit(b, slice(None)), TypeError)


@pytest.mark.parametrize("arguments", [(), (0, Tree(), Tree()), (Tree(), 0), (0, None)])
def test_adding_a_message_with_the_wrong_arguments(arguments):
    assert_refused(lambda b: b.add_branches(*arguments), TypeError)


@pytest.mark.parametrize("tail", [b"\x08", b"\x42\x01\xff", b"\x00"])
def test_merging_malformed_bytes(tail):
    data = bytes(Tree(small=9, rings=[9], width=9, named={"left": Tree()})) + tail
    assert_refused(lambda b: b.merge_from(data), DecodeError)
    assert_refused(lambda b: b.merge_from(io.BytesIO(data)), DecodeError)


@pytest.mark.parametrize("other", [None, "", 1, Leaf(), Leaf.new_builder(), Tree().to_pb2()])
def test_merging_another_type(other):
    assert_refused(lambda b: b.merge_from(other), TypeError)


def test_a_float_field_rounds_to_32_bits():
    (rounded,) = struct.unpack("f", struct.pack("f", 0.1))
    builder = Tree.new_builder().set_rough(0.1).add_heights(0.1).add_all_heights([0.1])
    assert (builder.rough, builder.heights) == (rounded, [rounded] * 2)
    builder.clear().set_rough(math.inf).add_all_heights([-math.inf, 1e-300, 3.4028235e38])
    assert (builder.rough, builder.heights) == (math.inf, [-math.inf, 0.0, 3.4028234663852886e38])


@pytest.mark.parametrize("number", [1e300, -1e39, 3.4028236e38, 10**40])
@pytest.mark.parametrize(
    "store",
    [
        lambda builder, number: Tree(rough=number),
        lambda builder, number: Tree(heights=(1.0, number)),
        lambda builder, number: Tree().replace(rough=number),
        lambda builder, number: builder.set_rough(number),
        lambda builder, number: builder.set_field("rough", number),
        lambda builder, number: builder.add_heights(number),
        lambda builder, number: builder.set_heights(0, number),
        lambda builder, number: builder.add_all_heights([1.0, number, -number]),
        lambda builder, number: builder.set_all_heights(numpy.array([math.nan, float(number)])),
    ],
)
def test_a_float_that_is_too_large_is_refused(store, number):
    builder = Tree(heights=[2.0]).to_builder()
    with pytest.raises(ValueError, match=r"Tree\.(rough|heights): .* out of range for float"):
        store(builder, number)
    assert builder.build() == Tree(heights=[2.0])


def test_a_decimal_that_no_double_holds_is_refused():
    with pytest.raises(ValueError, match="out of range"):
        Tree(exact=decimal.Decimal("1e999"))
    assert Tree(exact=decimal.Decimal("inf")).exact == math.inf


def test_values_of_kindred_types():
    number, text = enum.IntEnum("Number", "ONE").ONE, enum.StrEnum("Text", "OAK").OAK
    tree = Tree(small=number, exact=2, name=text, rings=[number], heights=[2], words=[text])
    assert tree == Tree(small=1, exact=2.0, name="oak", rings=[1], heights=[2.0], words=["oak"])


@pytest.mark.parametrize(
    ("field", "kind"),
    [("int64_val", INT64), ("uint32_val", UINT32), ("uint64_val", UINT64), ("double_val", FLOAT)],
)
def test_lists_of_the_other_numbers(field, kind):
    builder = TensorProto(**{field: [1]}).to_builder()
    for bad, error in bad_values(kind):
        with pytest.raises(error, match=field):
            getattr(builder, f"add_all_{field}")([1, bad])
    assert getattr(builder, field) == [1]


def test_a_pb2_message_is_told_from_its_namesake():
    with pytest.raises(TypeError, match=r"got a _pb2 message; convert it with Leaf.from_pb2\(\)"):
        Tree(leaf=Leaf().to_pb2())


def test_two_classes_of_one_name_are_told_apart():
    other = type("Leaf", (), {"__module__": "elsewhere"})
    with pytest.raises(TypeError, match=r"expected generated\.\S+\.Leaf, got elsewhere\.Leaf"):
        Tree(leaf=other())
