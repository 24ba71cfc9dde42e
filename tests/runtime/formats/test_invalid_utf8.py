import pytest
from google.protobuf.message import DecodeError

from orbuilder.runtime._formats import from_text, to_dict, to_text
from tests.runtime.formats.schemas import Edition, Node, packed, record, wire

BAD = "é".encode() + b"\xff"
SHOWN = "é\ufffd"
NAME = record(4, BAD)

CASES = {
    "singular": (NAME, {"displayName": SHOWN}),
    "repeated": (record(5, b"b'a'") + record(5, BAD), {"tags": ["b'a'", SHOWN]}),
    "extension": (record(101, BAD), {"[t.note]": SHOWN}),
    "nested": (record(7, NAME), {"list": [{"displayName": SHOWN}]}),
    "map key": (record(3, record(1, BAD), record(2, b"v")), {"labels": {SHOWN: "v"}}),
    "map value": (record(3, record(1, b"k"), record(2, BAD)), {"labels": {"k": SHOWN}}),
    "key of a message": (
        record(2, record(1, BAD), record(2, record(101, BAD))),
        {"children": {SHOWN: {"[t.note]": SHOWN}}},
    ),
    "in a map's message": (
        record(2, record(1, b"k"), record(2, NAME)),
        {"children": {"k": {"displayName": SHOWN}}},
    ),
    "in an Any": (
        record(6, packed("t.Node", NAME)),
        {"any": {"@type": "type.googleapis.com/t.Node", "displayName": SHOWN}},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_json_has_the_replacement_character_and_the_message_is_unchanged(case):
    data, expected = CASES[case]
    raw = Node.FromString(data)
    assert to_dict(raw) == expected
    assert wire(raw) == data


@pytest.mark.parametrize("case", CASES)
def test_text_keeps_the_bytes(case):
    data, _ = CASES[case]
    assert wire(from_text(Node, to_text(Node.FromString(data)))) == data


def test_text_escapes_only_the_invalid_bytes():
    assert to_text(Node.FromString(NAME)) == 'display_name: "é\\377"\n'


def test_editions_decide_by_field():
    raw = from_text(Edition, r'children { key: "k" value { lax: "\377" } }')
    assert wire(raw) == record(3, record(1, b"k"), record(2, record(1, b"\xff")))
    with pytest.raises(DecodeError):
        from_text(Edition, r'strict: "\377"')
