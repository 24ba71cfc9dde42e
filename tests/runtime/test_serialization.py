"""The wire format, streams, and the way from a message to JSON and text."""

import array
import io
import json

import pytest
from google.protobuf import json_format, proto, text_format
from google.protobuf.message import DecodeError, EncodeError
from hypothesis import given, settings
from hypothesis import strategies as st

from generated.gallery import Leaf, Tree
from generated.shop import Order, Status
from orbuilder.runtime.wkt import Any, Timestamp
from tests.support.samples import full_tree, varint

# Sizes on both sides of each length of the prefix.
LEAVES = [Leaf(note="x" * size) for size in (0, 1, 125, 126, 16380, 16381)]


class Trickle(io.RawIOBase):
    """An unbuffered stream that moves three bytes at most, as a pipe may."""

    def __init__(self, data=b""):
        self.inner = io.BytesIO(data)

    def readinto(self, buffer):
        return self.inner.readinto(memoryview(buffer)[:3])

    def write(self, data):
        return self.inner.write(data[:3])


def delimited(messages):
    stream = io.BytesIO()
    for message in messages:
        message.write_delimited_to(stream)
    return stream.getvalue()


def test_the_wire_format():
    leaf, stream = Leaf(size=150, note="a"), io.BytesIO()
    leaf.write_to(stream)
    assert leaf.to_bytes() == bytes(leaf) == stream.getvalue() == b"\x08\x96\x01\x12\x01a"
    assert leaf.get_serialized_size() == 6


@pytest.mark.parametrize(
    "source",
    [bytes, bytearray, memoryview, lambda data: array.array("B", data), io.BytesIO, Trickle],
)
def test_sources(source):
    data = full_tree().to_bytes()
    assert Tree.parse_from(source(data)) == full_tree()
    assert Tree.new_builder().merge_from(source(data)).build() == full_tree()


@pytest.mark.parametrize("source", ["", None, 3, [8, 1], io.StringIO("a"), Tree()])
def test_what_is_not_a_source(source):
    with pytest.raises(TypeError):
        Tree.parse_from(source)


def test_merging_is_parsing_the_concatenation():
    first, second = full_tree(), Tree(small=5, rings=[4], graft=Tree(small=1), counts={"a": 2})
    merged = first.to_builder().merge_from(second).build()
    assert merged == Tree.parse_from(bytes(first) + bytes(second))
    assert (merged.small, merged.rings, merged.graft.name) == (5, [1, 2, 3, 4], "graft")


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 300), st.binary(max_size=4), st.integers(0, 4))
def test_damaged_bytes_parse_or_raise_decode_error(start, inserted, removed):
    data = full_tree().to_bytes(deterministic=True)
    try:
        tree = Tree.parse_from(data[:start] + inserted + data[start + removed :])
    except DecodeError:
        return
    assert {Tree.parse_from(tree.to_bytes())} == {tree}
    assert repr(tree).startswith("Tree(")
    assert isinstance(str(tree), str)


@pytest.mark.parametrize(
    "parse",
    [
        lambda: Tree.parse_from(b"\x08"),
        lambda: Tree.parse_from(io.BytesIO(b"\x42\x01\xff")),
        lambda: Tree.parse_delimited_from(io.BytesIO(b"\x01\x08")),
        lambda: Tree.from_json("{"),
        lambda: Tree.from_json(b"\xff"),
        lambda: Tree.from_json('{"missing": 1}'),
        lambda: Tree.from_json("[" * 100_000),
        lambda: Tree.from_dict({"small": 2**31}),
        lambda: Tree.from_dict({"name": "\ud800"}),
        lambda: Tree.from_text("small: x"),
        lambda: Tree.from_text('name: "\\377"'),
    ],
)
def test_bad_input_is_a_decode_error(parse):
    with pytest.raises(DecodeError):
        parse()


@pytest.mark.parametrize(
    "order",
    [Order(created_at=Timestamp(seconds=2**60)), Order(details=Any(type_url="a/no.Such"))],
    ids=["timestamp", "any"],
)
def test_what_json_cannot_hold_is_an_encode_error(order):
    for write in (order.to_json, order.to_dict):
        with pytest.raises(EncodeError):
            write()
    assert Order.from_text(str(order)) == order


def test_json_and_text_agree_with_protobuf():
    tree = full_tree()
    assert json.loads(tree.to_json()) == tree.to_dict() == json_format.MessageToDict(tree.to_pb2())
    assert Tree.from_json(tree.to_json()) == Tree.from_dict(tree.to_dict()) == tree
    assert Tree.from_text(text_format.MessageToString(tree.to_pb2())) == tree
    assert text_format.Parse(tree.to_text(), Tree().to_pb2()) == tree.to_pb2()


def test_json_options():
    order = Order(total_cents=5, status=Status.OPEN)
    options = {"preserve_field_names": True, "enums_as_numbers": True}
    assert order.to_dict(**options) == {"status": 1, "total_cents": "5"}
    assert order.to_json(indent=None, **options) == '{"status": 1, "total_cents": "5"}'
    assert Leaf().to_dict(include_defaults=True) == {"size": 0, "note": ""}
    assert Leaf.from_json('{"x": 1, "size": 2}', ignore_unknown_fields=True) == Leaf(size=2)
    assert Leaf.from_dict({"x": 1, "size": 2}, ignore_unknown_fields=True) == Leaf(size=2)


def test_delimited_streams_agree_with_protobuf():
    theirs = io.BytesIO()
    for leaf in LEAVES:
        proto.serialize_length_prefixed(leaf.to_pb2(), theirs)
    assert delimited(LEAVES) == theirs.getvalue()
    assert list(Leaf.iter_delimited(io.BytesIO(theirs.getvalue()))) == LEAVES
    ours = io.BytesIO(delimited(LEAVES))
    for leaf in LEAVES:
        assert proto.parse_length_prefixed(type(leaf.to_pb2()), ours) == leaf.to_pb2()


def test_an_empty_message_is_not_the_end():
    stream = io.BytesIO(b"\0")
    assert [Leaf.parse_delimited_from(stream) for _ in range(3)] == [Leaf(), None, None]


def test_nothing_past_a_message_is_consumed():
    stream = io.BytesIO(delimited(LEAVES[1:3]) + b"rest")
    assert Leaf.parse_delimited_from(stream) == LEAVES[1]
    assert next(Leaf.iter_delimited(stream)) == LEAVES[2]
    assert stream.read() == b"rest"


def test_short_reads_and_writes():
    assert list(Leaf.iter_delimited(Trickle(delimited(LEAVES)))) == LEAVES
    stream = Trickle()
    LEAVES[3].write_delimited_to(stream)
    LEAVES[3].write_to(stream)
    assert stream.inner.getvalue() == delimited([LEAVES[3]]) + bytes(LEAVES[3])


def test_a_stream_cut_at_any_point():
    first, second = delimited([LEAVES[1]]), delimited([LEAVES[3]])
    for end in range(1, len(second)):
        leaves = Leaf.iter_delimited(io.BytesIO(first + second[:end]))
        assert next(leaves) == LEAVES[1]
        with pytest.raises(DecodeError):
            next(leaves)


@pytest.mark.parametrize("prefix", [b"\x80" * 11, varint(-1), varint(2**32), varint(2**26 + 1)])
def test_an_impossible_length_is_refused_before_reading_on(prefix):
    stream = io.BytesIO(prefix + bytes(100))
    with pytest.raises(DecodeError):
        Leaf.parse_delimited_from(stream)
    assert stream.tell() <= len(prefix)


def test_max_size():
    data = delimited([Leaf(note="abc")])
    assert Leaf.parse_delimited_from(io.BytesIO(data), max_size=5) == Leaf(note="abc")
    with pytest.raises(DecodeError, match="max_size"):
        Leaf.parse_delimited_from(io.BytesIO(data), max_size=4)
    with pytest.raises(DecodeError, match="max_size"):
        list(Leaf.iter_delimited(io.BytesIO(data), max_size=4))


def test_max_size_is_64_mib_by_default():
    with pytest.raises(DecodeError, match="stream ends"):
        Leaf.parse_delimited_from(io.BytesIO(varint(2**26)))
    with pytest.raises(DecodeError, match="max_size"):
        Leaf.parse_delimited_from(io.BytesIO(varint(2**26 + 1)))


@pytest.mark.parametrize("stream", [b"\0", io.StringIO("a"), None])
def test_what_is_not_a_binary_stream(stream):
    with pytest.raises(TypeError, match="binary stream"):
        Leaf.parse_delimited_from(stream)


def test_a_stream_with_no_data_yet_has_not_ended():
    class Waiting(io.RawIOBase):
        def readinto(self, buffer):
            return None

    with pytest.raises(BlockingIOError):
        Leaf.parse_delimited_from(Waiting())
