"""An error quotes no input that may be a secret."""

import json

import pytest

from orbuilder.runtime import FieldDecodeError
from orbuilder.runtime._formats import from_json
from tests.runtime.formats.schemas import add_file, class_named, field, map_of, message, repeated

SECRET = "options { debug_redact: true }"
add_file(
    "login",
    message(
        "Login",
        field("password", 1, "string", SECRET),
        map_of("tokens", 2, "string", "string", ".t.Login").replace("label:", f"{SECRET} label:"),
        repeated("earlier", 3, ".t.Login"),
        field("age", 4, "int32"),
        field("hidden", 5, ".google.protobuf.Struct", SECRET),
    ),
)
Login = class_named("t.Login")
INNER = json.dumps({"password": "hunter2"})


@pytest.mark.parametrize(
    ("text", "path", "reason"),
    [
        (json.dumps(INNER), (), "expected an object, not a string"),
        (json.dumps({"earlier": [INNER]}), ("earlier", 0), "expected an object, not a string"),
        (json.dumps({"earlier": INNER}), ("earlier",), "expected an array, not a string"),
        ('{"tokens": {"hunter2": "a", "hunter2": "b"}}', ("tokens",), "[REDACTED]"),
        ('{"hidden": {"a": [{"hunter2": 1, "hunter2": 2}]}}', ("hidden",), "[REDACTED]"),
        ('{"hunter2": 1, "hunter2": 2}', (), "a key is given twice"),
        ('{"age": 1, "age": 2}', ("age",), '"age" is given twice'),
        ('{"tokens": {}, "hunter2": "a"}', ("[REDACTED]",), "no field named [REDACTED]"),
        ('{"pasword": "hunter2"}', ("[REDACTED]",), 'did you mean "password"?'),
        ('{"password": "a"hunter2"}', (), "line 1 column 17"),
        ('{"age": "ten"}', ("age",), "not 'ten'"),
    ],
)
def test_the_error_has_its_cause_and_no_secret(text, path, reason):
    with pytest.raises(FieldDecodeError) as caught:
        from_json(Login, text)
    assert caught.value.path == path and reason in caught.value.reason
    assert "hunter2" not in str(caught.value)


def test_a_key_that_is_repeated_in_an_ignored_field_is_refused_unnamed():
    with pytest.raises(FieldDecodeError, match="a key is given twice"):
        from_json(Login, '{"newer": {"hunter2": 1, "hunter2": 2}}', ignore_unknown_fields=True)
