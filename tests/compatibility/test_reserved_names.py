"""No release may rename a user's field, so the reserved names and the bases' members are fixed."""

import inspect
import json
from pathlib import Path

import pytest

from orbuilder import runtime
from orbuilder.runtime import java, namespaces, wkt
from orbuilder.runtime._classes.pb2_habits import EQUIVALENTS

RELEASED = json.loads((Path(__file__).parent / "released_names.json").read_bytes())


def public(names):
    return {name for name in names if not name.startswith("_")}


@pytest.mark.parametrize(("key", "module"), [("runtime", runtime), ("wkt", wkt)])
def test_every_exported_name_is_still_exported(key, module):
    assert set(RELEASED[key]) <= set(module.__all__)
    assert [name for name in RELEASED[key] if not hasattr(module, name)] == []


@pytest.mark.parametrize("scope", RELEASED["reserved"])
def test_the_public_reserved_names_are_those_of_the_first_release(scope):
    released, today = set(RELEASED["reserved"][scope]), getattr(namespaces, scope)
    assert today <= released and public(today) == public(released)


@pytest.mark.parametrize(
    ("cls", "scope"),
    [
        (java.Message, "MESSAGE"),
        (java.MessageBuilder, "MESSAGE"),
        (java.Enum, "ENUM"),
        (java.OneofCase, "ONEOF_CASE"),
    ],
)
def test_a_base_class_has_no_name_that_a_schema_may_use(cls, scope):
    """Java's bases derive from Python's. A private name counts too: `_x` is a valid field."""
    bases = [base for base in cls.__mro__ if base.__module__.startswith("orbuilder.")]
    names = {name for base in bases for name in (*vars(base), *inspect.get_annotations(base))}
    escaped = {name for name in names if name.startswith(("__", namespaces.PRIVATE_PREFIX))}
    if scope != "MESSAGE":
        escaped |= {name for name in names if name.startswith("_") and name.endswith("_")}
    hidden_by_a_field = {*EQUIVALENTS, "_repr_pretty_"}  # the runtime never uses these itself
    assert names - escaped - hidden_by_a_field <= getattr(namespaces, scope)


def test_every_public_method_of_a_base_class_is_still_there():
    released = public(RELEASED["reserved"]["MESSAGE"]) - {"Builder", *namespaces.KEYWORDS}
    assert released <= {*dir(java.Message), *dir(java.MessageBuilder)}
