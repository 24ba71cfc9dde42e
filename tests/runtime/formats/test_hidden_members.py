"""Fields and nested types named like the raw message's own members."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf.descriptor_pb2 import FieldOptions
from google.protobuf.message import DecodeError

from orbuilder.runtime._formats import from_dict, from_text, to_dict, to_text
from tests.runtime.formats.schemas import (
    CODECS,
    EXTENDABLE,
    Node,
    add_file,
    class_named,
    extension,
    field,
    map_of,
    message,
    packed,
    record,
    repeated,
    wire,
)

add_file(
    "members",
    message(
        "Members",
        field("Clear", 1, "string", 'json_name: "wipe"'),
        field("DESCRIPTOR", 2, "string"),
        field("CopyFrom", 3, ".t.Members"),
        repeated("Extensions", 4, "string"),
        map_of("ListFields", 5, "string", ".t.Members", ".t.Members"),
        field("WhichOneof", 6, "string", "oneof_index: 0"),
        field("__class__", 7, "string"),
        field("tiny", 8, "double", 'default_value: "1e-300"'),
        'oneof_decl { name: "pick" }',
        EXTENDABLE,
    ),
    message("Holder", field("one", 1, ".t.Members"), repeated("many", 2, ".t.Members")),
    extension("members", 110, ".t.Members", ".t.Node"),
    extension("extra", 100, "string", ".t.Members"),
    imports=["node"],
)
Members = class_named("t.Members")
Holder = class_named("t.Holder")

SIMPLE = record(1, b"a") + record(2, b"b")
FULL = b"".join(
    [
        SIMPLE,
        record(3, SIMPLE),
        record(4, b"Clear"),
        record(5, record(1, b"Clear"), record(2, SIMPLE)),
        record(6, b"w"),
        record(7, b"c"),
        record(100, b"x"),
    ]
)
PLACES = {
    "alone": (Members, FULL),
    "nested": (Holder, record(1, FULL) + record(2, FULL)),
    "in an extension": (Node, record(110, FULL)),
    "in an Any": (Node, record(6, packed("t.Members", SIMPLE))),
    "in an Any in a map": (
        Node,
        record(2, record(1, b"k"), record(2, record(6, packed("t.Holder", record(1, SIMPLE))))),
    ),
}


def parse(raw_class, data):
    raw = raw_class()
    Node.MergeFromString(raw, data)
    return raw


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("codec", CODECS)
def test_round_trip(codec, place):
    write, read = CODECS[codec]
    raw_class, data = PLACES[place]
    raw = parse(raw_class, data)
    result = read(raw_class, write(raw))
    assert type(result) is raw_class
    assert wire(result) == wire(raw)


@pytest.mark.parametrize("codec", CODECS)
def test_every_member_can_be_a_field(codec):
    write, read = CODECS[codec]
    for index, name in enumerate(dir(FieldOptions)):
        type_name = f"Only{codec.replace('-', '_')}{index}"
        add_file(type_name, message(type_name, field(name, 1, "string")))
        raw_class = class_named(f"t.{type_name}")
        written = write(parse(raw_class, record(1, b"a")))
        assert Node.SerializeToString(read(raw_class, written)) == record(1, b"a"), name


def test_the_true_names_are_written():
    raw = parse(Members, record(1, b"a") + record(3, record(7, b"c")))
    assert to_text(raw) == 'Clear: "a"\nCopyFrom {\n  __class__: "c"\n}\n'
    assert to_dict(raw) == {"wipe": "a", "CopyFrom": {"Class": "c"}}
    assert to_dict(raw, preserve_field_names=True) == {"Clear": "a", "CopyFrom": {"__class__": "c"}}
    assert to_dict(Members(), preserve_field_names=True, include_defaults=True) == {
        "Extensions": [],
        "ListFields": {},
    }


def test_errors_give_the_true_names():
    with pytest.raises(DecodeError, match='multiple "Clear" fields'):
        from_text(Members, 'Clear: "a" Clear: "b"')
    with pytest.raises(DecodeError, match='"Clear" and "wipe" are the same field'):
        from_dict(Members, {"Clear": "a", "wipe": "b"})


def test_a_map_entry_without_a_value():
    expected = record(5, record(1, b"k"), record(2))
    assert wire(from_text(Members, 'ListFields { key: "k" }')) == expected


@pytest.mark.parametrize("codec", CODECS)
def test_nested_types_hide_members_too(codec):
    write, read = CODECS[codec]
    name = f"Outer{codec.replace('-', '_')}"
    hidden = ["ListFields", "ClearField", "MergeFromString", "SerializePartialToString"]
    nested = [f'nested_type {{ name: "{each}" }}' for each in hidden]
    add_file(name, message(name, repeated("tags", 1, "string"), *nested))
    raw_class = class_named(f"t.{name}")
    for each in hidden:  # As protobuf's builder does for a generated module.
        setattr(raw_class, each, class_named(f"t.{name}.{each}"))
    assert read(raw_class, write(raw_class(tags=["a"]))).tags == ["a"]


def test_an_extension_loaded_after_first_use_is_seen_by_every_thread():
    assert to_text(parse(Members, record(1, b"a"))) == 'Clear: "a"\n'
    add_file("late", extension("late", 101, "string", ".t.Members"), imports=["members"])
    text = 'Clear: "a"\n[t.late]: "b"\n'
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda _: to_text(from_text(Members, text)), range(8))
        assert list(results) == [text] * 8
