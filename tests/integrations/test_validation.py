"""protovalidate enforces a schema's rules on generated messages, whatever pool they are in."""

import pytest
from protovalidate import ValidationError

from orbuilder.validation import validate
from tests.rpc.peers import importable
from tests.support.packages import generate

SCHEMA = """
edition = "2023";
package rules;
import "buf/validate/validate.proto";
import "google/protobuf/duration.proto";

extend buf.validate.StringRules {
  bool shouted = 1001 [(buf.validate.predefined).cel = {
    id: "string.shouted"
    expression: "!rule || this == this.upperAscii() ? '' : 'must be in capitals'"
  }];
}
message Form {
  option (buf.validate.message).cel = { id: "form.order" expression: "this.low <= this.high" };
  string id = 1 [(buf.validate.field).string.min_len = SHORTEST];
  string call = 2 [(buf.validate.field).string.(shouted) = true];
  int32 low = 3;
  int32 high = 4;
  repeated Form parts = 5;
  map<string, Form> named = 6 [(buf.validate.field).map.keys.string.max_len = 2];
  google.protobuf.Duration wait = 7 [(buf.validate.field).duration.lt = { seconds: 5 }];
  string password = 8 [debug_redact = true, (buf.validate.field).string.min_len = 10];
}
"""


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """Two versions of one schema, the second in Java's naming."""
    folder = tmp_path_factory.mktemp("validation")
    for shortest, naming in (("3", "python"), ("5", "java")):
        (folder / "rules.proto").write_text(SCHEMA.replace("SHORTEST", shortest))
        generate(folder / "rules.proto", folder / f"rules_{shortest}", "--naming", naming)
    with importable(folder):
        yield [__import__(name).Form for name in ("rules_3", "rules_5")]


def broken(message, **options):
    with pytest.raises(ValidationError) as raised:
        validate(message, **options)
    return [violation.proto.rule_id for violation in raised.value.violations]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ('id: "a"', "string.min_len"),
        ('call: "hello"', "string.shouted"),
        ("low: 1", "form.order"),
        ('parts { parts { id: "a" } }', "string.min_len"),
        ('named { key: "long" }', "string.max_len"),
        ('named { key: "a" value { low: 1 } }', "form.order"),
        ("wait { seconds: 5 }", "duration.lt"),
    ],
)
def test_each_kind_of_rule_is_enforced(forms, text, rule):
    for form in forms:
        assert broken(form.from_text(text)) == broken(form.from_text(text).to_builder()) == [rule]


def test_each_package_has_its_own_rules(forms):
    old, new = forms
    validate(old(id="abcd", call="HELLO"))
    assert broken(new(id="abcd")) == ["string.min_len"]
    validate(old(id="abcd"))


def test_fail_fast(forms):
    form = forms[0](id="a", low=1)
    assert (len(broken(form)), len(broken(form, fail_fast=True))) == (2, 1)


def test_the_error_shows_no_secret(forms):
    with pytest.raises(ValidationError, match="password") as raised:
        validate(forms[0](password="hunter2"))
    assert "hunter2" not in f"{raised.value} {raised.value!r} {raised.value.violations}"


def test_what_is_no_message(forms):
    with pytest.raises(TypeError, match="validate: expected a message or a builder"):
        validate({"id": "a"})
