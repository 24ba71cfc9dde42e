"""upb keeps some records as unknown fields though their tags are known. JSON leaves them out."""

import pytest

from generated.gallery import Parcel
from orbuilder.runtime._formats import to_dict, to_json, to_text
from tests.runtime.formats.schemas import (
    EXTENDABLE,
    Node,
    add_file,
    class_named,
    extension,
    field,
    message,
    packed,
    record,
    varint,
)

KEY, VALUE, STRAY = record(1, b"k"), record(2, b"v"), record(3, b"stray")


def number(field_number, value):
    return varint(field_number << 3) + varint(value)


@pytest.mark.parametrize(
    "unknown",
    [
        number(4, 7),  # a string's number with another wire type
        record(9, b"\xff"),  # and a group's
        record(3, KEY, VALUE, STRAY),
        record(3, STRAY),
        record(3, KEY, number(2, 1)),
        record(2, KEY, record(2), STRAY),
        record(2, KEY, record(2, record(6, packed("t.Absent", b""))), STRAY),  # which has no JSON
        b"\xfb\x01" + b"\x0b\x0c" + record(4, b"x") + b"\xfc\x01",  # a group with one inside
        record(150, b"\xff"),
    ],
)
@pytest.mark.parametrize("count", [0, 1, 16, 40])
def test_they_are_left_out_at_any_depth(unknown, count):
    labels = {f"{index:02}": "v" for index in range(count)}
    data = b"".join(record(3, record(1, key.encode()), VALUE) for key in labels) + unknown
    expected = {"labels": labels} if count else {}
    for _ in range(80):  # upb's own DiscardUnknownFields stops at 64 levels
        data, expected = record(1, data), {"child": expected}
    assert to_dict(Node.FromString(data)) == expected


@pytest.mark.parametrize("count", [0, 1, 16, 40])
def test_a_number_that_a_closed_enum_lacks_is_left_out(count):
    data = record(1, b"p") + number(4, 1) + number(4, 9) + number(9, 9) + number(9, 2) * count
    checks = {"checks": ["GOOD"] * count} if count else {}
    assert Parcel.parse_from(data).to_dict() == {"id": "p", "grade": "POOR", **checks}


def test_a_malformed_extension_that_loads_late_is_left_out():
    add_file("host", message("Host", field("id", 1, "int32"), EXTENDABLE))
    raw = class_named("t.Host").FromString(number(1, 5) + record(100, b"\x0a\x7f"))
    add_file("guest", extension("guest", 100, ".t.Node", ".t.Host"), imports=["host", "node"])
    assert to_json(raw, indent=None) == '{"id": 5}'


@pytest.mark.parametrize("single_line", [False, True])
@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (record(1, record(50, b"hunter2")), "unknown fields: 50 (7 bytes)"),
        (record(6, packed("t.Node", record(50, b"hunter2"))), "unknown fields: 50 (7 bytes)"),
        (record(6, packed("t.Form", record(50, b"hunter2"))), "unknown fields: 50 (7 bytes)"),
        (record(6, record(1, b"x/t.Node"), record(2, record(50, b"hunter2"))), "50 (7 bytes)"),
        (record(6, packed("t.Absent", b"hunter2")), "value: <7 bytes>"),
        (record(6, packed("t.Node", b"\xffhunter2")), "value: <8 bytes>"),
        (record(6, record(2, b"hunter2")), "value: <7 bytes>"),
    ],
)
def test_redacted_text_shows_only_numbers_and_sizes(data, shown, single_line):
    text = to_text(Node.FromString(data), redact=True, single_line=single_line)
    assert shown in text and "hunter2" not in text
