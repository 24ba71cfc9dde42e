"""Fields marked `debug_redact` stay out of everything that is meant for people to read."""

import pytest

from tests.support.descriptors import compile_set, protoc, write_tree
from tests.support.packages import generate, run

SCHEMA = """
syntax = "proto2";
package vault;
import "google/protobuf/any.proto";
message Login {
  optional string user = 1;
  optional string password = 2 [debug_redact = true];
  optional int32 pin = 3 [debug_redact = true];
  map<string, int32> codes = 4 [debug_redact = true];
  repeated Login earlier = 5;
  map<string, Login> others = 6;
  optional google.protobuf.Any extra = 7;
  extensions 100 to 199;
}
extend Login { optional string hint = 100 [debug_redact = true]; }
"""
START = """
        from orbuilder.runtime import from_python, redacted, to_python
        from orbuilder.runtime.wkt import Any
        from out import Login, hint
        def nested(inner):
            return Login(earlier=[inner], others={"a": inner}, extra=Any.pack(inner))
        secret = Login(user="ann", password="31337", pin=31337, codes={"31337": 1})
        secret = secret.to_builder().set_extension(hint, "31337").build()
        login = nested(nested(secret))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    generate(write_tree(folder / "protos", {"vault.proto": SCHEMA}), folder / "out")
    return folder


@pytest.mark.parametrize("show", ["repr", "str"])
def test_they_are_hidden_at_any_depth(folder, show):
    shown = run(folder, f"{START}        print({show}(login), {show}(login.to_builder()))")
    assert "31337" not in shown
    assert "[REDACTED]" in shown
    assert "ann" in shown


def test_formats_keep_them_and_a_redacted_copy_does_not(folder):
    code = """
        assert Login.from_text(login.to_text()) == Login.from_json(login.to_json()) == login
        assert from_python(Login, to_python(login)) == login
        print(redacted(login) == nested(nested(Login(user="ann"))))
        """
    assert run(folder, START + code) == "True"


def test_errors_name_the_field_and_not_the_value(folder):
    code = """
        for attempt in (
            lambda: Login(pin=31337 * 10**9),
            lambda: secret.replace(pin=31337 * 10**9),
            lambda: secret.to_builder().set_pin(31337 * 10**9),
            lambda: Login.from_json('{"earlier": [{"pin": "31337x"}]}'),
            lambda: Login.from_dict({"codes": {"31337": "pin"}}),
            lambda: Login.from_text("pin: 31337x"),
            lambda: from_python(Login, {"pin": 31337 * 10**9}),
        ):
            try:
                attempt()
            except Exception as error:
                print(error, vars(error))
        """
    errors = run(folder, START + code).splitlines()
    assert len(errors) == 7
    assert [error for error in errors if "31337" in error] == []
    assert all("pin" in error or "codes" in error for error in errors)


MARKS = """
syntax = "proto2";
package marks;
import "google/protobuf/descriptor.proto";
enum Level { OPEN = 0; SHUT = 1 [debug_redact = true]; }
extend google.protobuf.FieldOptions { optional Level level = 50001; }
message Base { optional Base inner = 1; extensions 100 to 199; }
"""
MARKED = """
edition = "2024";
import option "marks.proto";
message Note { string text = 1 [(marks.level) = SHUT]; }
"""
EXTENDING = """
syntax = "proto2";
import "marks.proto";
extend marks.Base {
  optional string key = 100 [(marks.level) = SHUT];
  optional string tag = 101;
}
"""


def test_a_mark_and_an_extension_may_come_from_another_package(tmp_path):
    files = {"marks.proto": MARKS, "note.proto": MARKED, "more.proto": EXTENDING}
    root = write_tree(tmp_path / "protos", files)
    generate(root / "marks.proto", tmp_path / "base", "-I", root)
    generate(root, tmp_path / "out", "--extern", "marks.proto=base")
    code = """
        from out import Note
        print(repr(Note(text="31337")))
        from base import Base
        from orbuilder.runtime import redacted
        from out import key, tag
        inner = Base.new_builder().set_extension(key, "31337").set_extension(tag, "t").build()
        print(repr(Base(inner=inner)), repr(redacted(inner)), sep="\\n")
        """
    assert run(tmp_path, code).splitlines() == [
        "Note(text=[REDACTED])",
        "Base(inner=Base([key]=[REDACTED], [tag]='t'))",
        "Base([tag]='t')",
    ]


SOURCE_MARKS = """
syntax = "proto2";
import "google/protobuf/descriptor.proto";
enum Level { OPEN = 0; SHUT = 1 [debug_redact = true]; }
message Policy { optional Level level = 1 [retention = RETENTION_SOURCE]; }
extend google.protobuf.FieldOptions {
  optional Level level = 50001 [retention = RETENTION_SOURCE];
  optional Policy policy = 50002;
}
message Card {
  optional string pin = 1 [(level) = SHUT];
  optional string code = 2 [(policy).level = SHUT];
  optional string name = 3 [(level) = OPEN];
  extensions 100 to 199;
}
extend Card { optional string key = 100 [(level) = SHUT]; }
"""


def test_a_mark_outlasts_its_source_retention_option(tmp_path):
    root = write_tree(tmp_path / "protos", {"card.proto": SOURCE_MARKS})
    generate(root, tmp_path / "out")
    protoc(root, f"--python_out={tmp_path}")
    code = """
        import card_pb2
        from out import Card, key
        card = Card(pin="1", code="2", name="n").to_builder().set_extension(key, "3").build()
        print(repr(card), type(card.to_pb2()) is card_pb2.Card)
        """
    expected = "Card(pin=[REDACTED], code=[REDACTED], name='n', [key]=[REDACTED]) True"
    assert run(tmp_path, code) == expected


def test_a_source_keeps_its_marks_beside_a_set_that_lost_them(tmp_path):
    root = write_tree(tmp_path / "protos", {"card.proto": SOURCE_MARKS})
    compile_set(root, stripped := tmp_path / "set.binpb")
    generate(stripped, tmp_path / "out", root)
    code = "from out import Card; print(repr(Card(pin='1', code='2')))"
    assert run(tmp_path, code) == "Card(pin=[REDACTED], code=[REDACTED])"
