"""`orbuilder convert`."""

import contextlib
import io
import itertools
import json
import os
import re
import subprocess
import tracemalloc
from pathlib import Path

import pytest
from google.protobuf import proto

from generated.shop import Address, Customer, Order
from orbuilder.cli import console
from orbuilder.cli.main import main
from orbuilder.cli.records import Conversion
from orbuilder.runtime.wkt import Any, Timestamp
from tests.cli.harness import ORBUILDER, PROTOC, run, schema, write
from tests.support.shared import ROOT, shared_path

FORMATS = ("binary", "delimited", "json", "jsonl", "text")
NEWER = b"\xf8\x07\x01"  # field 127
ORDERS = [
    Order(
        id="Zoë\n# --- message 9 ---\n\u2028",
        total_cents=2**63 - 1,
        signature=b"\xff\r\n",
        created_at=Timestamp(seconds=1, nanos=2),
        details=Any.pack(Address(city="Oslo")),
    ),
    Order(),
    Order(tags=["a"]),
]


def delimited(messages):
    stream = io.BytesIO()
    for message in messages:
        proto.serialize_length_prefixed(message.to_pb2(), stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def descriptor_set(tmp_path_factory):
    path = tmp_path_factory.mktemp("schemas") / "shop.binpb"
    run(*PROTOC, f"-I{ROOT / 'protos'}", "--include_imports", f"-o{path}", "shop/order.proto")
    return path


@pytest.fixture
def call(capfdbinary):
    """Convert data, and give standard output, or for a failure both it and standard error."""

    def convert(data, *words, name="data", status=0):
        Path(name).write_bytes(data)
        actual = main(["convert", name, *map(str, words)])
        out, err = capfdbinary.readouterr()
        assert actual == status, err
        return (out, err.decode()) if status else out

    return convert


@pytest.fixture
def convert(call, descriptor_set):
    """The same for orders."""

    def orders(data, source, target, *words, **options):
        flags = ("--type", "examples.shop.Order", "--from", source, "--to", target)
        return call(data, descriptor_set, *flags, *words, **options)

    return orders


def test_one_message_between_any_two_formats(convert):
    forms = {name: convert(ORDERS[0].to_bytes(), "binary", name) for name in FORMATS}
    assert forms["delimited"] == delimited(ORDERS[:1])
    assert json.loads(forms["json"]) == json.loads(forms["jsonl"]) == ORDERS[0].to_dict()
    assert forms["text"].decode() == ORDERS[0].to_text()
    for source, target in itertools.product(FORMATS, FORMATS):
        assert convert(convert(forms[source], source, target), target, "binary") == forms["binary"]


@pytest.mark.parametrize("target", ["delimited", "jsonl", "text"])
def test_stream_comes_back_whole(convert, target):
    data = delimited(ORDERS)
    assert convert(convert(data, "delimited", target), target, "delimited") == data
    assert convert(convert(b"", "delimited", target), target, "delimited") == b""


def test_empty_text_is_one_empty_message(convert):
    assert convert(b"", "text", "delimited") == delimited([Order()])


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf# a note\n", b"\xef\xbb\xbf\r\n", b"  "])
def test_what_stands_before_a_heading_is_no_message(convert, start):
    data = delimited(ORDERS)
    text = start + convert(data, "delimited", "text").replace(b"\n#", b"\n  #")
    assert convert(text, "text", "delimited") == data


def test_heading_may_be_followed_by_a_note(convert):
    text = b'# --- message 1 ---\nid: "a"\n# --- message 2 --- the odd one\ntags: "b"\n'
    assert convert(text, "text", "delimited") == delimited([Order(id="a"), Order(tags=["b"])])


@pytest.mark.parametrize(("target", "other"), [("binary", "delimited"), ("json", "jsonl")])
def test_stream_is_not_merged_into_one_message(convert, target, other):
    for data, count in ((delimited(ORDERS), "several messages"), (b"", "no message")):
        out, error = convert(data, "delimited", target, status=1)
        assert not out and f"it has {count}" in error and f"--to {other}" in error


@pytest.mark.parametrize("source", ["json", "jsonl", "text"])
def test_bom_and_crlf(convert, source):
    data = delimited(ORDERS[:1] if source == "json" else ORDERS)
    text = b"\xef\xbb\xbf" + convert(data, "delimited", source).replace(b"\n", b"\r\n") + b"\r\n"
    assert convert(text, source, "delimited", name="les données") == data


@pytest.mark.parametrize(
    ("source", "data", "position"),
    [
        ("delimited", b"\x03\x0a\x01a\x02\x0a\x05", "record 2, at byte 4: "),
        ("delimited", b"\x03\x0a\x01a\x09\x0a", "record 2, at byte 4: the stream ends 8 bytes"),
        ("delimited", b"\x03\x0a\x01a\xff\xff\xff\xff\x7f", "record 2, at byte 4: a message of"),
        ("jsonl", b'{"id": "a"}\n\n{"id": 1}\n', "line 3: "),
        ("jsonl", b'{"id": "a"}\n{"id": "\xff"}\n', "line 2: "),
        ("text", b'id: "a"\n# --- message 2 ---\nid: 1', "the message from line 2: .* 3:5 "),
        ("text", b'id: "a"\n# --- message 2 ---\n\xff', "the message .* line 3 is not UTF-8"),
    ],
)
def test_bad_record_has_its_position(convert, source, data, position):
    out, error = convert(data, source, "jsonl", status=1)
    assert json.loads(out) == {"id": "a"}
    assert re.match(f"orbuilder: error: data: {position}", error), error


@pytest.mark.parametrize(
    "newer",
    [
        Order(customer=Customer.parse_from(NEWER)),
        Order(details=Any.pack(Any.pack(Address.parse_from(NEWER)))),
    ],
)
def test_unknown_fields_are_dropped_only_if_asked(convert, newer):
    data = delimited([Order(), newer])
    _, error = convert(data, "delimited", "jsonl", status=1)
    assert "record 2, at byte 1: " in error and "--ignore-unknown-fields" in error
    assert b"127: 1" in convert(data, "delimited", "text")
    assert convert(data, "delimited", "delimited") == data
    lines = convert(data, "delimited", "jsonl", "--ignore-unknown-fields").splitlines()
    assert json.loads(lines[1]) == newer.to_dict()
    assert NEWER not in convert(data, "delimited", "delimited", "--ignore-unknown-fields")


def test_error_says_that_the_format_was_assumed(call, convert, descriptor_set):
    data = delimited([Order(id="a")] * 2)
    assert "pass --from" in call(data, descriptor_set, "--type", "Order", status=1)[1]
    assert "--from" not in convert(data, "binary", "text", status=1)[1]


@pytest.mark.parametrize(
    ("source", "data"),
    [
        ("binary", Order(details=Any(type_url="x/other.Type")).to_bytes()),
        ("json", b'{"details": {"@type": "x/other.Type"}}'),
        ("text", b"details { [x/other.Type] {} }"),
    ],
)
def test_any_of_another_schema_needs_its_source(convert, source, data):
    assert "add its schema to the sources" in convert(data, source, "json", status=1)[1]


def test_any_of_another_schema_is_left_whole(convert):
    data = Order(details=Any(type_url="x/other.Type", value=NEWER)).to_bytes()
    assert convert(data, "binary", "binary", "--ignore-unknown-fields") == data


@pytest.mark.parametrize(
    "field",
    [b"\x1a\x01\xff", b"\x3a\x01\xff", b"\x42\x03\x0a\x01\xff", b"\xaa\x06\x01\xff"],
    ids=["singular", "list", "key", "extension"],
)
def test_json_refuses_a_string_that_is_not_utf8(call, field):
    words = (ROOT / "protos/gallery/classic.proto", "--type", "Parcel", "--to", "json")
    inner = b"\x0a\x01q" + field
    out, error = call(b"\x0a\x01p\x32" + bytes([len(inner)]) + inner, *words, status=1)
    assert not out and "a string that is not UTF-8" in error
    assert json.loads(call("\x0a\x03\ufffd".encode(), *words)) == {"id": "\ufffd"}


def test_unknown_fields_in_the_input(convert):
    assert "colour" in convert(b'{"colour": 1}', "json", "binary", status=1)[1]
    for source, data in (("json", b'{"colour": 1}'), ("text", b"colour: 1"), ("binary", NEWER)):
        assert convert(data, source, "binary", "--ignore-unknown-fields") == b""


def test_raw_fields_are_those_that_protoc_shows(call):
    data = Order(id="A-1", total_cents=5, customer=Customer(name="Kari")).to_bytes()
    shown = call(data).decode()
    with open("data", "rb") as file:
        assert shown == run(*PROTOC, "--decode_raw", stdin=file).stdout
    assert call(b"\x02\x08\x01", "--from", "delimited") == b"# --- message 1 ---\n1: 1\n"
    assert "orbuilder: error: data: " in call(b"not protobuf", status=1)[1]


def test_raw_fields_that_nest_very_deep(call):
    data = b"\x08\x01"
    for _ in range(3000):
        data = Order(signature=data).to_bytes()
    assert call(data).startswith(b"14 {\n  14 {\n")


def test_schemas_are_found_as_for_generate(call, shop):
    data, expected = b"\x0a\x01a", b'order_id: "a"\n'
    assert "no schemas" in call(data, "--type", "Order", status=2)[1]
    assert call(data, "--type", "Order", "protos") == expected
    assert call(data, "--type", ".shop.Order", "-I", "protos") == expected
    write({"pyproject.toml": '[tool.orbuilder]\nsources = ["protos"]\nout = "gen"\n'})
    assert call(b'{"orderId": "a"}', "--type", "shop.Order", name="a.JSON") == expected
    assert call(data) == b'1: "a"\n'
    assert "Did you mean shop.Order?" in call(data, "--type", "shop.Odrer", status=2)[1]
    write({"protos/other.proto": schema("other", "message Order {}")})
    assert "other.Order, shop.Order" in call(data, "--type", "Order", status=2)[1]
    write({"protos/other.proto": "nonsense"})
    out, error = call(data, "--type", "Order", status=1)
    assert not out and "other.proto:1:1" in error


@pytest.mark.parametrize(
    "words", [["protos"], ["--to", "json"], ["--from", "text"], ["--ignore-unknown-fields"]]
)
def test_what_needs_a_type(call, words):
    assert "Pass --type NAME" in call(b"", *words, status=2)[1]


def test_real_feed_with_extensions(call):
    folder = shared_path("data", "gtfs")
    words = (*folder.glob("*.proto"), "--type", "FeedMessage")
    original = (folder / "a_division.binpb").read_bytes()
    text = call(original, *words, "--to", "json")
    assert json.loads(text)["header"]["[nyct_feed_header]"]["nyctSubwayVersion"] == "1.0"
    back = call(text, *words, "--to", "binary", name="feed.json")
    assert back == call(original, *words, "--to", "binary") and len(back) == len(original)


def test_standard_input_is_converted_as_it_arrives(descriptor_set):
    flags = ("--type=Order", "--from=delimited", "--to=jsonl")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(
        [*ORBUILDER, "convert", "-", descriptor_set, *flags], env=env, **pipes
    ) as p:
        p.stdin.write(delimited(ORDERS[:1]))
        p.stdin.flush()
        assert Order.from_json(p.stdout.readline()) == ORDERS[0]
        p.stdout.close()  # as `head` does
        p.stdin.write(delimited(ORDERS))
        p.stdin.close()
        assert (p.stderr.read(), p.wait()) == (b"", 1)


def test_memory_does_not_grow_with_the_stream(monkeypatch):
    monkeypatch.setattr(console, "write_bytes", lambda data, flush: None)

    def peak(count):
        Path("data").write_bytes(delimited([Order(id="x" * 1000)]) * count)
        with open("data", "rb") as source:
            tracemalloc.start()
            Conversion(Order, "delimited", "jsonl", False).run(source, "data")
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    peak(1)
    assert peak(2000) < peak(200) + 50_000


@pytest.mark.slow
def test_a_million_messages_with_progress_on_a_terminal(descriptor_set):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    flags = ("--type=Order", "--from=delimited", "--to=jsonl")
    Path("data").write_bytes(delimited([Order(id="x" * 50, tags=["a", "b"])]) * 1_000_000)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with open("out", "wb") as out:
        command = [*ORBUILDER, "convert", "data", descriptor_set, *flags]
        process = subprocess.Popen(command, stdout=out, stderr=terminal)
    os.close(terminal)
    shown, pages = b"", []
    # On Linux, reading a terminal fails once the program has closed it.
    with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as reader:
        while chunk := reader.read(4096):
            shown += chunk
            pages.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]))
    assert process.wait() == 0
    with open("out", "rb") as out:
        assert sum(1 for _ in out) == 1_000_000
    assert b"Converting" in shown and b"%|" in shown
    assert len(pages) > 5 and max(pages) < pages[0] * 1.1
