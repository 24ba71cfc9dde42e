"""Every format draws the line where the binary parser does."""

import json

import pytest
from google.protobuf import json_format, text_format
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.struct_pb2 import Value

from orbuilder.runtime._formats import from_dict, from_json, from_text, to_json, to_text
from tests.runtime.formats.schemas import (
    CODECS,
    POOL,
    Node,
    add_file,
    class_named,
    field,
    message,
    packed,
    record,
    wire,
)

NEXT = POOL.FindExtensionByName("t.next")

# What ends a chain of children, and how many levels it adds.
ENDINGS = {
    "nothing": (lambda node: None, 0),
    "repeated": (lambda node: node.list.add(), 1),
    "extension": (lambda node: node.Extensions[NEXT].SetInParent(), 1),
    "group": (lambda node: node.part.SetInParent(), 1),
    "scalar map": (lambda node: node.labels.update(a="b"), 1),
    "message map": (lambda node: node.children["a"].SetInParent(), 2),
    "null": (lambda node: setattr(node.value, "null_value", 0), 1),
    "empty struct": (lambda node: node.value.struct_value.SetInParent(), 2),
    "empty list": (lambda node: node.value.list_value.SetInParent(), 2),
    "list": (lambda node: node.value.list_value.append(1), 3),
    "struct": (lambda node: node.value.struct_value.update({"a": 1}), 4),
}


def nested(depth, ending="nothing"):
    finish, levels = ENDINGS[ending]
    node = root = Node()
    for _ in range(depth - levels):
        node = node.child
        node.SetInParent()
    finish(node)
    return root


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("codec", CODECS)
def test_what_parses_from_bytes_round_trips(codec, ending):
    write, read = CODECS[codec]
    raw = Node.FromString(wire(nested(100, ending)))
    assert read(Node, write(raw)) == raw


@pytest.mark.parametrize("ending", ENDINGS)
def test_one_level_more_is_refused(ending):
    raw = nested(101, ending)
    with pytest.raises(DecodeError):
        Node.FromString(wire(raw))
    for write in (to_json, to_text):
        with pytest.raises(EncodeError, match="100 deep"):
            write(raw)
    with pytest.raises(DecodeError, match="100 deep"):
        from_json(Node, json_format.MessageToJson(raw))
    with pytest.raises(DecodeError, match="100 deep"):
        from_text(Node, text_format.MessageToString(raw))


def test_a_map_value_left_out_of_the_text_counts():
    with pytest.raises(DecodeError, match="100 deep"):
        from_text(Node, "child {" * 99 + 'children { key: "a" }' + "}" * 99)


def test_a_long_chain_of_distinct_types_is_limited_too():
    links = [message(f"Link{i}", field("next", 1, f".t.Link{i + 1}")) for i in range(101)]
    add_file("links", 'syntax: "proto3"', *links, message("Link101"))
    text = "next {" * 100 + "}" * 100
    assert to_text(from_text(class_named("t.Link1"), text)).count("{") == 100
    with pytest.raises(DecodeError, match="100 deep"):
        from_text(class_named("t.Link0"), f"next {{ {text} }}")


def test_absurd_depth_is_an_ordinary_error():
    cycle = {}
    cycle["child"] = cycle
    with pytest.raises(DecodeError, match="deep"):
        from_dict(Node, cycle)
    with pytest.raises(DecodeError, match="deep"):
        from_json(Node, '{"child":' * 100_000 + "{}" + "}" * 100_000)
    for opening in ("child {", "retired {"):
        with pytest.raises(DecodeError, match="deep"):
            from_text(Node, opening * 100_000 + "}" * 100_000)
    for write in (to_json, to_text):
        with pytest.raises(EncodeError, match="deep"):
            write(nested(5000))


def in_any(depth):
    """A Node whose Any is level 1, so that the payload begins at level 2."""
    return Node.FromString(record(6, packed("t.Node", wire(nested(depth - 2)))))


def test_an_any_payload_counts_in_json():
    data = json.loads(to_json(in_any(100)))
    assert from_dict(Node, data) == in_any(100)
    with pytest.raises(DecodeError, match="100 deep"):
        from_dict(Node, {"child": data})
    with pytest.raises(EncodeError, match="100 deep"):
        to_json(in_any(101))


def test_text_expands_an_any_only_within_the_limit():
    text = to_text(in_any(100))
    assert "[type.googleapis.com/t.Node]" in text
    assert from_text(Node, text) == in_any(100)
    with pytest.raises(DecodeError, match="100 deep"):
        from_text(Node, f"child {{ {text} }}")
    assert "type_url" in to_text(in_any(101))
    assert from_text(Node, to_text(in_any(101))) == in_any(101)


@pytest.mark.parametrize("codec", CODECS)
def test_a_plain_recursive_type_has_the_same_limit(codec):
    write, read = CODECS[codec]

    def lists(count):
        value = root = Value()
        for _ in range(count):
            value = value.list_value.values.add()
        value.bool_value = True
        return root

    assert read(Value, write(lists(50))) == lists(50)
    for count in (51, 2000):
        with pytest.raises(EncodeError, match="deep"):
            write(lists(count))
