"""Conversion to and from `_pb2` messages and NumPy arrays."""

import numpy as np
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, timestamp_pb2

from generated.gallery import Leaf, Season, Tree
from generated.ml import TensorProto
from orbuilder.runtime.wkt import Timestamp
from tests.support.samples import full_tree


def test_pb2_of_a_well_known_type():
    theirs = timestamp_pb2.Timestamp(seconds=1, nanos=2)
    ours = Timestamp.from_pb2(theirs)
    assert ours == Timestamp(seconds=1, nanos=2)
    assert ours.to_pb2() == ours.to_pb2(timestamp_pb2.Timestamp) == theirs
    assert type(ours.to_pb2()) is timestamp_pb2.Timestamp


def test_both_directions_copy():
    tree = full_tree()
    theirs = tree.to_pb2()
    graft, back = theirs.graft, Tree.from_pb2(theirs)
    graft.rings.append(1)
    theirs.named["left"].small = 0
    tree.get_graft().to_pb2().Clear()
    Tree.get_default_instance().to_pb2().small = 1
    assert tree == back == full_tree()
    assert Tree.get_default_instance() == Tree()


def test_an_unset_part_of_a_pb2_message():
    theirs = Tree().to_pb2()
    leaf = Leaf.from_pb2(theirs.leaf)
    assert not theirs.HasField("leaf")
    theirs.leaf.size = 1
    assert leaf == Leaf()


def test_a_class_from_another_pool():
    pool = descriptor_pool.DescriptorPool()
    pool.Add(descriptor_pb2.FileDescriptorProto.FromString(timestamp_pb2.DESCRIPTOR.serialized_pb))
    other = message_factory.GetMessageClass(pool.FindMessageTypeByName("google.protobuf.Timestamp"))
    assert Timestamp.from_pb2(other(seconds=1)) == Timestamp(seconds=1)
    assert Timestamp(seconds=1).to_pb2(other) == other(seconds=1)


@pytest.mark.parametrize("other", [Tree().to_pb2(), type(Tree().to_pb2()), Leaf(), Leaf, b""])
def test_another_type_is_refused(other):
    for convert in (Leaf.from_pb2, Leaf().to_pb2):
        with pytest.raises(TypeError, match="Leaf"):
            convert(other)


NUMBERS = [
    ("float_val", np.float32, [0.5, -1.0]),
    ("double_val", np.float64, [0.1, 1e300]),
    ("int_val", np.int32, [-(2**31), 1]),
    ("int64_val", np.int64, [-(2**63), 1]),
    ("uint32_val", np.uint32, [2**32 - 1, 1]),
    ("uint64_val", np.uint64, [2**64 - 1, 1]),
    ("bool_val", np.bool_, [True, False]),
]


@pytest.mark.parametrize(("field", "dtype", "values"), NUMBERS)
class TestArrays:
    def test_to_an_array(self, field, dtype, values, view):
        for items in (values, []):
            tensor = TensorProto(**{field: items})
            found = getattr(view(tensor), field)
            theirs = np.asarray(getattr(tensor.to_pb2(), field))
            assert np.array(found, dtype).tolist() == items
            assert np.asarray(found).tolist() == theirs.tolist()
            assert np.asarray(found).dtype == theirs.dtype
            assert np.asarray(found, np.float64).dtype == np.float64
            assert np.asarray(found[1:], dtype).tolist() == items[1:]

    def test_the_array_is_a_copy(self, field, dtype, values, view):
        tensor = view(TensorProto(**{field: values}))
        np.asarray(getattr(tensor, field))[:] = 0
        assert getattr(tensor, field) == values

    def test_from_an_array(self, field, dtype, values):
        source = np.array(values, dtype)
        builder = TensorProto(**{field: source}).to_builder()
        getattr(builder, f"add_all_{field}")(source[::-1])
        getattr(builder, f"add_all_{field}")(source.astype(source.dtype.newbyteorder()))
        getattr(builder, f"add_all_{field}")(source[:0])
        getattr(builder, f"add_{field}")(source[0])
        source[:] = 0
        assert getattr(builder, field) == [*values, *values[::-1], *values, values[0]]


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.uint64, object])
def test_an_array_of_another_width(dtype):
    values = np.array([1, 2], dtype)
    assert Tree(rings=values, heights=values) == Tree(rings=[1, 2], heights=[1.0, 2.0])


@pytest.mark.parametrize("size", [4095, 4096, 4097, 10_000])
def test_a_long_array_goes_in_whole_or_not_at_all(size):
    values = np.arange(size)
    builder = TensorProto.new_builder().add_all_int_val(values)
    assert builder.int_val == list(range(size))
    values[-1] = 2**40
    with pytest.raises(ValueError, match="int_val"):
        builder.add_all_int_val(values)
    assert builder.int_val == list(range(size))


@pytest.mark.parametrize(
    ("field", "values", "error"),
    [
        ("int64_val", np.array([1], "datetime64[ns]"), TypeError),
        ("int_val", np.array([1, 2**40]), ValueError),
        ("int_val", np.array([1, 2**31], np.uint32), ValueError),
        ("int64_val", np.array([1, 2**63], np.uint64), ValueError),
        ("uint32_val", np.array([1, -1], np.int32), ValueError),
        ("uint64_val", np.array([1, -1]), ValueError),
        ("int_val", np.array([1.5]), TypeError),
        ("int_val", np.array([1.0], np.float32), TypeError),
        ("int_val", np.array([True]), TypeError),
        ("int_val", np.ones((2, 2), np.int32), TypeError),
        ("int_val", np.array(1, np.int32), TypeError),
        ("int_val", np.int32(1), TypeError),
        ("float_val", np.ones((2, 2), np.float32), TypeError),
        ("float_val", np.ones((2, 1), np.float32), TypeError),
        ("float_val", np.array(["1.5"]), TypeError),
        ("float_val", np.array([None]), TypeError),
        ("bool_val", np.array([0, 2], np.uint8), TypeError),
    ],
    ids=lambda value: getattr(value, "__name__", None) or " ".join(repr(value).split()),
)
def test_an_array_that_does_not_fit(field, values, error):
    builder = TensorProto.new_builder()
    with pytest.raises(error, match=field):
        getattr(builder, f"add_all_{field}")(values)
    assert builder.build() == TensorProto()


def test_numpy_scalars():
    tree = Tree(small=np.int8(1), rough=np.float16(2), alive=np.True_, name=np.str_("a"))
    assert tree == Tree(small=1, rough=2.0, alive=True, name="a")
    assert full_tree().get_rings(np.int64(1)) == full_tree().rings[np.int64(1)] == 2
    assert full_tree().harvests[np.int64(1999)] is Season.for_number(np.int32(3))
    assert Season.value_of(np.int32(3)) is Season.AUTUMN
