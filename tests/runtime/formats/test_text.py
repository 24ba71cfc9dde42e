import random

import pytest
from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError

from orbuilder.runtime._errors import require_initialized
from orbuilder.runtime._formats import from_text, to_text
from orbuilder.runtime._formats.text_tokens import Tokens
from tests.runtime.formats.schemas import (
    Node,
    Plain,
    add_file,
    class_named,
    field,
    map_of,
    message,
    packed,
    record,
)


def test_a_real_message_agrees_with_text_format():
    raw = FileDescriptorProto.FromString(FileDescriptorProto.DESCRIPTOR.file.serialized_pb)
    assert to_text(raw) == text_format.MessageToString(raw)
    assert from_text(FileDescriptorProto, to_text(raw)) == raw


def test_non_ascii_text_stays():
    assert to_text(Plain(text="é€")) == 'text: "é€"\n'


def test_unknown_fields_are_printed_on_request():
    raw = Plain.FromString(b"\xf8\x01\x05")
    assert to_text(raw) == ""
    assert to_text(raw, print_unknown_fields=True) == "31: 5\n"


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        ('\ufeff# note\r\ntags: "a"\r\ntags: "b"\r\n', 'tags: ["a", "b"]'),
        ('\ufeffretired: 1\r\ntags: "a"\r\n', 'tags: "a"'),
        (r'tags: "a\?" "\\?" tags: "\\q\\\?"', r'tags: ["a?\\?", "\\q\\?"]'),
        (r'tags: "a" # C:\temp\q', 'tags: "a"'),
        ('[ t . no # why\n te ]: "a"', '[t.note]: "a"'),
        ('retired: -1.5e3, tags: "retired: 1"', 'tags: "retired: 1"'),
        ('retired: "a" \'}\\?\'; retired: [] retired: [1, X] tags: "a"', 'tags: "a"'),
        ("retired { a < b: 1 > [c.d]: 2 } retired: [{}, <>]", ""),
        ("Part { node { retired: 1 } }", "Part { node {} }"),
        ("list: [{ retired: 1 }] [t.next] { retired: 1 }", "list {} [t.next] {}"),
        ('children { key: "a" value { retired: 1 } }', 'children { key: "a" }'),
        ("any { [a.b.c/t.Node] { retired: 1 }; }", "any { [a.b.c/t.Node] {} }"),
    ],
)
def test_every_spelling_of_the_format_is_read(text, same_as):
    expected = text_format.Parse(same_as, Node(), descriptor_pool=Node.DESCRIPTOR.file.pool)
    assert from_text(Node, text) == expected


@pytest.mark.parametrize(
    ("raw_class", "text", "cause"),
    [
        (Plain, "retired: 1", 'no field named "retired"'),
        (Node, "retired {\n a: 1\n}  nope: 1", '3:4 : Message type "t.Node" has no field named'),
        (Node, "retired 1", '1:9 : Expected ":"'),
        (Node, "retired { a: 1 >", "Expected a field name"),
        (Node, "retired: [1 2]", 'Expected ","'),
        (Node, "retired:", "Expected a value"),
        (Node, "child {", 'Expected "}"'),
        (Node, "child 1", 'Expected "{"'),
        (Node, "[t.note", 'Expected "]"'),
        (Plain, "[t.absent]: 1", "t.absent"),
        (Node, "any { [a.b.c/t.Absent] {} }", "is not loaded"),
        (Node, 'tags: "a\n"', "no closing quote"),
        (Node, r'tags: "\q"', r'invalid escape "\q"'),
        (Node, r'tags: "\N{DASH}"', r'invalid escape "\N"'),
        (Node, r'tags: "\x"', "1:7"),
        (Node, 'tags: "\ud800"', "surrogate"),
        (Plain, r'text: "\xff"', "utf-8"),
        (Plain, "item_count: 2147483648", "range"),
        (Plain, "color: 99999999999", "range"),
        (Plain, "flag: true flag: true", "multiple"),
    ],
)
def test_bad_input_is_a_decode_error_with_its_cause(raw_class, text, cause):
    with pytest.raises(DecodeError) as caught:
        from_text(raw_class, text)
    assert cause in str(caught.value)


@pytest.mark.parametrize("text", [None, b"", 3])
def test_an_argument_of_the_wrong_type_is_a_type_error(text):
    with pytest.raises(TypeError, match="must be str"):
        from_text(Plain, text)


def test_an_any_is_expanded():
    raw = Node.FromString(record(6, packed("t.Plain", b"\x08\x01")))
    assert to_text(raw) == "any {\n  [type.googleapis.com/t.Plain] {\n    item_count: 1\n  }\n}\n"


@pytest.mark.parametrize(
    "any_",
    [
        packed("t.Absent", b"\x08\x01"),
        packed("t.Plain", b"\xff"),
        packed("t.Form", b""),
        record(1, b"https://odd ] host/t.Plain") + record(2, b"\x08\x01"),
        record(2, b"\x08\x01"),
        b"",
    ],
    ids=["unknown type", "corrupt", "incomplete", "odd URL", "no URL", "empty"],
)
def test_an_any_that_cannot_be_expanded_still_round_trips(any_):
    raw = Node.FromString(record(1, record(6, any_)))
    assert from_text(Node, to_text(raw)) == raw


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_line_feed_ends_a_comment(end):
    text = end.join(['text: "a"', "# note", "big: 5", ""])
    assert from_text(Plain, text) == Plain(text="a", big=5)
    with pytest.raises(DecodeError, match="4:1 : "):
        from_text(Plain, text + "nope: 1")


@pytest.mark.parametrize(
    "text", ['# note\rtags: "a"\n', "child { # a\r\r }", "tags: # a\r'b'", "[t. # a\rnote]: 'b'"]
)
def test_a_bare_cr_inside_a_comment_is_refused(text):
    with pytest.raises(DecodeError, match="bare CR"):
        from_text(Node, text)


@pytest.mark.parametrize("start", ["[", "tags: ", "retired: ", "retired: [", "[t.note]:"])
@pytest.mark.parametrize("piece", ["\\'", '\\"', "#\ra"])
def test_reading_stops_at_the_first_broken_token(monkeypatch, start, piece):
    """Such a token is scanned to the end of its line, so reading on would take quadratic time."""
    tokens, advance = [], Tokens.advance
    monkeypatch.setattr(Tokens, "advance", lambda self: tokens.append(self.text) or advance(self))
    with pytest.raises(DecodeError):
        from_text(Node, start + piece * 1000)
    assert len(tokens) < 10


def test_one_line_is_as_text_format_writes_it():
    raw = from_text(Node, 'child { tags: " a" child {} } labels { key: "k" } tags: "b"')
    assert to_text(raw, single_line=True) == text_format.MessageToString(raw, as_one_line=True)


def test_unknown_fields_can_be_ignored():
    text = 'nope { a: [1, "b"] } [t.absent]: 1 7: 8 flag: true'
    assert from_text(Plain, text, ignore_unknown_fields=True) == Plain(flag=True)


SECRET = "options { debug_redact: true }"
add_file(
    "text_secrets",
    message(
        "Safe",
        field("tries", 1, "int32"),
        field("password", 2, "string", SECRET),
        field("pin", 3, "int64", SECRET),
        field("inner", 4, ".t.Safe", SECRET),
        field("child", 5, ".t.Safe"),
        field("any", 6, ".google.protobuf.Any"),
        map_of("forms", 7, "string", ".t.Form", ".t.Safe").replace("}", f"{SECRET} }}", 1),
        'reserved_name: "retired"',
    ),
    imports=["node"],
)
Safe = class_named("t.Safe")


def error_text(text, **options):
    try:
        from_text(Safe, text, **options)
    except DecodeError as error:
        return f"{error} {error.path} {error.reason} {error.__context__!r}"
    return ""


@pytest.mark.parametrize(
    "text",
    [
        'password: "a"hunter2"',
        'password: "a"[hunter2]"',
        'child { password: "a"hunter2: hunter2" }',
        "password: hunter2",
        "pin: hunter2",
        "inner { tries: hunter2 }",
        "retired: 1hunter2",
        "any { value: hunter2 }",
        'any { type_url: "a"[hunter2]',
        "any { [hunter2] {} }",
        "any { [a/hunter2] {} }",
        "any { [a/t.Safe] { pin: hunter2 } }",
        'any { [a/t.Safe] { forms { key: "hunter2" } } }',
    ],
)
def test_an_error_quotes_nothing_that_may_be_secret(text):
    assert error_text(text)
    for ignore in (False, True):
        assert "hunter2" not in error_text(text, ignore_unknown_fields=ignore)


def test_an_error_quotes_the_value_of_a_field_that_is_not_secret():
    assert "child.tries: 1:16 : Expected an integer" in error_text("child { tries: many }")
    assert '"many"' in error_text("child { tries: many }")


def test_a_name_that_cannot_be_quoted_gets_its_place_and_a_hint():
    shown = error_text("tries: 1\npasword: 'a'")
    assert '2:1 : Message type "t.Safe" has no field named [REDACTED]; did you mean "pa' in shown


def test_damaged_text_never_shows_a_secret():
    secrets = 'password: "a hunter2 b" pin: 31337 inner { tries: 31337 } forms { key: "hunter2" }'
    text, rng = (
        f"{secrets} child {{ {secrets} }} any {{ [a/t.Safe] {{ {secrets} }} }}",
        random.Random(1),
    )
    for _ in range(1500):
        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", *"\"'\\{}[]:#\n -x"]) + text[at + rng.randrange(3) :]
        shown = error_text(damaged, ignore_unknown_fields=rng.random() < 0.5)
        assert "hunter" not in shown and "1337" not in shown, damaged


def test_a_missing_field_is_reported_without_the_keys_of_a_secret_map():
    raw = from_text(Safe, 'forms { key: "hunter2" } inner { forms { key: "hunter2" } }')
    with pytest.raises(DecodeError) as caught:
        require_initialized(raw)
    assert caught.value.missing_fields == ("inner.forms[REDACTED].id", "forms[REDACTED].id")
