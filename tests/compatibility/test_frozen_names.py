"""The names that release 0.1 exported stay, and the names that it reserved never change."""

import inspect
import json
from pathlib import Path

import pytest

from orbuilder import runtime
from orbuilder.compiler.model import reserved
from orbuilder.runtime import door, java, wkt

RELEASED = json.loads((Path(__file__).parent / "release_0_1" / "names.json").read_bytes())


@pytest.mark.parametrize(("key", "module"), [("door", door), ("runtime", runtime), ("wkt", wkt)])
def test_every_exported_name_is_still_exported(key, module):
    assert set(RELEASED[key]) <= set(module.__all__)
    assert [name for name in RELEASED[key] if not hasattr(module, name)] == []


@pytest.mark.parametrize("name", [name for name, given in RELEASED["door"].items() if given])
def test_a_function_of_the_door_takes_what_it_took(name):
    released = RELEASED["door"][name]
    today = list(inspect.signature(getattr(door, name)).parameters.values())
    kept, added = today[: len(released)], today[len(released) :]
    assert [parameter.name for parameter in kept] == released
    assert all(parameter.default is not parameter.empty for parameter in added)


@pytest.mark.parametrize("scope", RELEASED["reserved"])
def test_the_reserved_names_are_those_of_the_release(scope):
    assert sorted(getattr(reserved, scope)) == RELEASED["reserved"][scope]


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
    special = {name for name in names if name.startswith("__")}
    if scope != "MESSAGE":
        special |= {name for name in names if name.startswith("_") and name.endswith("_")}
    assert names - special <= set(RELEASED["reserved"][scope])


def test_every_public_method_of_a_base_class_is_still_there():
    added_by_the_generator = {"Builder", *reserved.KEYWORDS}
    public = {name for name in RELEASED["reserved"]["MESSAGE"] if not name.startswith("_")}
    assert public - added_by_the_generator <= {*dir(java.Message), *dir(java.MessageBuilder)}
