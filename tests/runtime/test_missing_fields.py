"""The paths of missing required fields. upb's own search for them crashes on some of these."""

import pickle

import pytest

from generated.gallery import Parcel, Stamp, customs, transit
from orbuilder.runtime import UninitializedMessageError
from orbuilder.runtime._upb import required_fields
from tests.support.fresh_process import run_python
from tests.support.samples import record

ID = record(1, b"p")


@pytest.mark.parametrize(
    "make",
    [
        "Parcel.parse_from(data)",
        "Parcel.new_builder().merge_from(data).build()",
        "Parcel.from_json(partial.to_json())",
        "Parcel.from_dict(partial.to_dict())",
        "Parcel.from_text(partial.to_text())",
        "Parcel.from_pb2(partial.to_pb2())",
        "Any.pack(partial).unpack(Parcel)",
        "Any.pack(partial).to_json()",
        "Any.from_dict({'@type': 'x/examples.gallery.Parcel', **partial.to_dict()})",
        "Any.from_text('[a.b.c/examples.gallery.Parcel] { %s }' % partial)",
    ],
)
def test_a_map_of_scalars_before_an_incomplete_message(make):
    data = ID + record(8, b"") + record(transit.get_number(), b"") * 2
    code = f"""
        from generated.gallery import Parcel, transit
        from orbuilder.runtime.wkt import Any
        data = {data!r}
        partial = Parcel.new_builder().merge_from(data).build_partial()
        try:
            {make}
        except Exception as error:
            print(error)
    """
    paths = [f"(examples.gallery.transit)[{index}].office" for index in (0, 1)]
    assert run_python(code).endswith("missing required fields: " + ", ".join(paths))


def test_paths_name_lists_and_extensions():
    inner = record(5, b"") + record(customs.get_number(), b"")
    builder = Parcel.new_builder().merge_from(record(6, ID) + record(6, inner))
    assert builder.find_initialization_errors() == [
        "id",
        "contents[1].id",
        "contents[1].stamp.office",
        "contents[1].(examples.gallery.customs).office",
    ]


def test_an_error_lists_the_first_paths_and_looks_no_further(monkeypatch):
    data = record(6, b"") * 50_000
    for _ in range(95):
        data = ID + record(6, data)
    visited, children = [], required_fields._children
    monkeypatch.setattr(
        required_fields, "_children", lambda *given: visited.append(1) or children(*given)
    )
    with pytest.raises(UninitializedMessageError) as caught:
        Parcel.parse_from(data)
    error = caught.value
    assert error.missing_fields[0] == "contents[0]." * 95 + "id"
    assert str(error).endswith(", and more") and len(str(error)) < 15_000
    assert len(visited) < 300
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_short_list_is_complete():
    with pytest.raises(UninitializedMessageError) as caught:
        Stamp.new_builder().build()
    assert (caught.value.missing_fields, caught.value.has_more) == (("office",), False)


def test_no_path_has_the_key_of_a_secret_map(bank, view):
    forms = bank.Safe.new_builder().merge_from(record(1, record(1, b"hunter2") + record(2, b"")))
    safe = view(forms.merge_from(record(2, record(1, b"k") + record(2, b""))).build_partial())
    paths = ["hidden[REDACTED].id", 'shown["k"].id']
    assert safe.find_initialization_errors() == paths
    assert safe.get_initialization_error_string() == ", ".join(paths)
