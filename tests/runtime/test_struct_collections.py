"""`Struct` and `ListValue` are read-only collections, and are still messages everywhere."""

import io
import pickle
from collections.abc import Mapping, Sequence

import numpy as np
import pydantic
import pytest

from orbuilder.runtime import changed_fields, from_python, redacted, to_python
from orbuilder.runtime.wkt import Any, ListValue, Struct, Value
from orbuilder.testing import assert_equal
from tests.support.samples import record

DATA = {"b": [1.0, {"c": None}], "a": "x", "values": True}


def test_a_struct_is_a_mapping():
    struct = Struct.from_python(DATA)
    assert isinstance(struct, Mapping)
    assert (list(struct), len(struct), struct["b"]) == (["a", "b", "values"], 3, DATA["b"])
    assert struct == DATA == {**struct} == dict(struct.items())
    assert struct != {"a": "x"}
    for absent in ("z", b"a", 1, None, "\ud800"):
        assert (absent in struct, struct.get(absent, 5)) == (False, 5)
        with pytest.raises(KeyError):
            struct[absent]
    struct["b"].clear()
    with pytest.raises(TypeError):
        struct["a"] = 1
    assert struct == Struct.from_python(DATA)


def test_a_list_value_is_a_sequence():
    items = [1.0, "a", None, [True]]
    row = ListValue.from_python(items)
    assert isinstance(row, Sequence)
    assert row == items == list(row)
    assert (row[-1], row[1:3], row.index("a"), None in row) == ([True], ["a", None], 1, True)
    assert row.values[1] == Value(string_value="a")
    with pytest.raises(IndexError):
        row[4]


@pytest.mark.parametrize(("name", "cls"), [("data", Struct), ("row", ListValue)])
def test_an_empty_one_is_false_and_yet_is_never_taken_for_unset(bank, name, cls):
    empty, holder = cls(), bank.Settings
    assert not empty
    assert {empty: 1}[pickle.loads(pickle.dumps(empty))] == 1
    assert cls.get_default_instance() is cls.get_default_instance()
    for made in (
        holder(**{name: empty}),
        holder().replace(**{name: empty}),
        getattr(holder.new_builder(), f"set_{name}")(empty).build(),
        getattr(holder.new_builder(), f"merge_{name}")(empty).build(),
        holder.new_builder().set_field(name, empty).build(),
        from_python(holder, {name: empty}),
    ):
        assert made.has_field(name)
        assert type(getattr(made, name)) is cls
        assert from_python(holder, to_python(made)) == holder.from_json(made.to_json()) == made
        assert changed_fields(holder(), made).paths == [name]
    assert Any.pack(empty).unpack(cls) == redacted(empty) == empty
    assert list(cls.iter_delimited(io.BytesIO(b"\0\0"))) == [empty, empty]
    assert type(pydantic.TypeAdapter(cls).validate_python(empty)) is cls
    with pytest.raises(AssertionError, match=name):
        assert_equal(holder(**{name: empty}), holder())


def test_one_is_stored_as_the_message_that_it_is(bank):
    struct = Struct.parse_from(bytes(Struct(fields={"no kind": Value()})) + record(9, 1))
    assert bank.Settings(data=struct).data == from_python(bank.Settings, {"data": struct}).data
    assert bytes(bank.Settings(data=struct).data) == bytes(struct)
    with pytest.raises(TypeError, match="expected Settings, got Struct"):
        bank.Settings(fallback=struct)


def test_numpy_values_and_our_own_may_be_inside():
    given = {"i": np.int64(1), "f": np.float32(0.5), "b": np.bool_(True), "a": np.arange(2)}
    struct = Struct.from_python(given)
    assert struct == {"i": 1, "f": 0.5, "b": True, "a": [0, 1]}
    assert struct["b"] is True
    row = ListValue.from_python([struct, Value(bool_value=False), ListValue(), np.str_("s")])
    assert row == [dict(struct), False, [], "s"]
    with pytest.raises(ValueError, match="cannot hold"):
        Value.from_python(np.int64(2**53 + 1))
    with pytest.raises(TypeError):
        Value.from_python(np.datetime64(1, "ns"))
