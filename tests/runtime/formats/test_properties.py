"""Seeded random messages round-trip, and seeded random input raises nothing but DecodeError."""

from google.protobuf.message import DecodeError
from hypothesis import given, settings
from hypothesis import strategies as st

from orbuilder.runtime._formats import from_dict, from_text, to_dict, to_text
from tests.runtime.formats.schemas import CODECS, Node, Plain, record, wire

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)

PLAINS = st.builds(
    Plain,
    big=st.integers(-(2**63), 2**63 - 1),
    ratio=st.floats(width=32, allow_nan=False),
    precise=st.floats(allow_nan=False),
    data=st.binary(),
    text=st.text() | st.text("\\?'\"qxu#{}\né€"),
    color=st.integers(-3, 3),
)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "1", "x/t.Node"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from([*Node.DESCRIPTOR.fields_by_name, "@type", "[t.next]"]),
            inner,
            max_size=2,
        )
    ),
    max_leaves=5,
)
TOKENS = st.sampled_from(
    [
        *("child {", "children <", "any {", "retired", "tags:", "key:", "[t.next]", "value"),
        *("[a.b.c/t.Node] {", "1", r'"\?"', r"'\377'", "\n", *'{}<>[]:,;#"\\'),
    ]
)


@SEEDED
@given(PLAINS)
def test_scalars_round_trip(raw):
    for write, read in CODECS.values():
        assert wire(read(Plain, write(raw))) == wire(raw)


@SEEDED
@given(st.binary(), st.binary(), st.binary())
def test_any_bytes_in_a_proto2_string_round_trip_through_text(name, key, value):
    data = record(3, record(1, key), record(2, value)) + record(4, name)
    assert wire(from_text(Node, to_text(Node.FromString(data)))) == data


@SEEDED
@given(JSON)
def test_json_is_refused_or_can_be_written_again(data):
    try:
        raw = from_dict(Node, {"child": data})
    except DecodeError as error:
        assert str(error).startswith("Cannot parse t.Node")
    else:
        assert to_dict(from_dict(Node, to_dict(raw))) == to_dict(raw)


@SEEDED
@given(st.lists(TOKENS, max_size=8).map(" ".join))
def test_text_is_refused_or_can_be_written_again(text):
    try:
        raw = from_text(Node, text)
    except DecodeError as error:
        assert str(error).startswith("Cannot parse t.Node")
    else:
        assert wire(from_text(Node, to_text(raw))) == wire(raw)
