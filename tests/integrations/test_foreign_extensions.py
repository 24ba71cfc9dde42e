"""An extension that another package declares, in merges, pydantic and test reports."""

from importlib import import_module

import pytest
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

from orbuilder.runtime import from_python, merge_dict, merge_text, to_python
from orbuilder.testing import assert_equal
from tests.rpc.peers import importable
from tests.support.descriptors import write_tree
from tests.support.packages import generate

BASE = """
syntax = "proto2";
package foreign;
import "google/protobuf/any.proto";
message Host { optional google.protobuf.Any any = 1; extensions 100 to 199; }
"""
ADDED = """
syntax = "proto2";
package foreign;
import "host.proto";
message Guest {
  optional string full_name = 1;
  optional string pass_word = 2 [debug_redact = true];
}
extend Host { optional Guest guest = 100; }
"""
GUEST = '[foreign.guest] { full_name: "a" pass_word: "hunter2" }'
DATA = {"[foreign.guest]": {"fullName": "a", "passWord": "hunter2"}}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("foreign")
    protos = write_tree(folder / "protos", {"host.proto": BASE, "guest.proto": ADDED})
    generate(protos / "host.proto", folder / "foreign_hosts", "-I", protos)
    extern = "--extern=host.proto=foreign_hosts"
    generate(protos / "guest.proto", folder / "foreign_guests", "-I", protos, extern)
    with importable(folder):
        import_module("foreign_guests.guest_proto")
        yield import_module("foreign_hosts").Host


def test_merges_and_payloads_can_name_it(host):
    assert merge_text(host.new_builder(), GUEST).build().to_dict() == DATA
    assert merge_dict(host.new_builder(), DATA).build().to_dict() == DATA
    packed = host.from_text(f"any {{ [a/foreign.Host] {{ {GUEST} }} }}")
    assert packed.to_dict() == {"any": {"@type": "a/foreign.Host", **DATA}}


def test_python_values_carry_it(host):
    message = host.from_text(GUEST)
    assert to_python(message)["[foreign.guest]"]["full_name"] == "a"
    assert from_python(host, to_python(message)) == message


def test_pydantic_describes_it_and_excludes_its_fields(host):
    adapter = TypeAdapter(host)
    validator = Draft202012Validator(adapter.json_schema())
    assert validator.is_valid(DATA) and not validator.is_valid({"[foreign.guest]": {"x": 1}})
    message = adapter.validate_python({**DATA, "any": {"@type": "a/foreign.Host", **DATA}})
    rule = {"[foreign.guest]": {"pass_word"}}
    text = adapter.dump_json(message, exclude={**rule, "any": rule})
    assert text.count(b"fullName") == 2 and b"hunter2" not in text


def test_a_report_names_it_and_hides_its_secrets(host):
    actual = host.from_text(GUEST)
    with pytest.raises(AssertionError, match=r"guest\]\.pass_word: \[REDACTED\] != \[REDACTED\]"):
        assert_equal(actual, host.from_text(GUEST.replace("2", "3")))
    with pytest.raises(AssertionError, match="unknown fields>: 100") as caught:
        assert_equal(actual, host.parse_from(b"\xa2\x06\x01\xff"))
    assert "hunter2" not in str(caught.value)
