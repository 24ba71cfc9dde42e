"""Required fields, defaults, groups, and strings that are not UTF-8."""

import io
import pickle

import pytest
from google.protobuf.message import DecodeError

from generated.gallery import Parcel, Stamp, Tree, customs, handlers, transit
from orbuilder.runtime import UninitializedMessageError, wkt
from tests.support.samples import record

NO_OFFICE = Stamp.get_default_instance()
MISSING = ["id", "stamp.office", "contents[1].id"]


def partial_builder():
    builder = Parcel.new_builder().add_contents(Parcel(id="whole"))
    builder.get_stamp_builder()
    builder.add_contents_builder()
    return builder


def test_build_names_each_missing_path():
    builder = partial_builder()
    with pytest.raises(UninitializedMessageError) as raised:
        builder.build()
    assert sorted(raised.value.missing_fields) == sorted(MISSING)
    assert all(path in str(raised.value) for path in MISSING)
    assert isinstance(raised.value, DecodeError)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert builder.set_id("p").clear_stamp().remove_contents(1).build().is_initialized()


def test_asking_what_is_missing(view):
    parcel = view(partial_builder().build_partial())
    assert not parcel.is_initialized()
    assert sorted(parcel.find_initialization_errors()) == sorted(MISSING)
    assert sorted(parcel.get_initialization_error_string().split(", ")) == sorted(MISSING)
    for whole in (view(Parcel(id="")), view(Tree())):
        assert whole.is_initialized()
        assert whole.find_initialization_errors() == []
        assert whole.get_initialization_error_string() == ""


def test_a_partial_message_can_be_read_written_and_pickled():
    parcel = partial_builder().build_partial()
    assert (parcel.id, parcel.has_id()) == ("", False)
    assert Parcel.new_builder().merge_from(parcel.to_bytes()).build_partial() == parcel
    assert parcel.get_serialized_size() == len(parcel.to_bytes())
    assert {pickle.loads(pickle.dumps(parcel))} == {parcel}


@pytest.mark.parametrize(
    "parse",
    [
        lambda: Parcel.parse_from(b""),
        lambda: Parcel.parse_from(record(1, b"p") + record(5, b"")),
        lambda: Parcel.parse_from(record(1, b"p") + record(102, b"")),
        lambda: Parcel.parse_delimited_from(io.BytesIO(b"\0")),
        lambda: list(Parcel.iter_delimited(io.BytesIO(b"\0"))),
        lambda: Parcel.from_json("{}"),
        lambda: Parcel.from_dict({"id": "p", "contents": [{}]}),
        lambda: Parcel.from_text("weight: 1"),
        lambda: Stamp.from_pb2(NO_OFFICE.to_pb2()),
        lambda: wkt.Any.pack(NO_OFFICE).unpack(Stamp),
        lambda: wkt.FileDescriptorSet.from_text(
            "file { options { uninterpreted_option { name {} } } }"
        ),
    ],
)
def test_every_parser_checks(parse):
    with pytest.raises(UninitializedMessageError):
        parse()


@pytest.mark.parametrize(
    "edit",
    [lambda b: b.set_extension(customs, NO_OFFICE), lambda b: b.add_extension(transit, NO_OFFICE)],
)
def test_build_looks_into_extensions(edit):
    with pytest.raises(UninitializedMessageError, match="office"):
        edit(Parcel(id="p").to_builder()).build()


def test_the_constructor_checks():
    with pytest.raises(TypeError, match="id"):
        Parcel()
    with pytest.raises(TypeError, match="id"):
        Parcel(id=None)
    with pytest.raises(UninitializedMessageError, match=r"stamp\.office"):
        Parcel(id="p", stamp=NO_OFFICE)


@pytest.mark.parametrize(
    "edit",
    [
        lambda b: b.set_stamp(Stamp.new_builder()),
        lambda b: b.add_contents(Parcel.new_builder()),
        lambda b: b.add_all_contents([Parcel(id="whole"), Parcel.new_builder()]),
    ],
)
def test_giving_an_incomplete_builder_fails_to_build_it(edit):
    start = Parcel(id="p", stamp=Stamp(office="Bern"))
    builder = start.to_builder()
    with pytest.raises(UninitializedMessageError):
        edit(builder)
    assert builder.build() == start


def test_defaults(view):
    parcel = view(Parcel(id="p"))
    assert (parcel.get_weight(), parcel.weight, parcel.has_weight()) == (500, None, False)
    assert (parcel.get_note(), parcel.get_note_bytes(), parcel.note) == (
        "fragile",
        b"fragile",
        None,
    )
    assert Parcel(id="p", weight=0).to_builder().clear_weight().get_weight() == 500


def test_a_group():
    builder = Parcel.new_builder().set_id("")
    builder.get_route_builder().set_stops(2)
    assert builder.build().to_bytes() == b"\x0a\x00\x53\x08\x02\x54"
    assert Parcel.parse_from(b"\x0a\x00\x53\x08\x02\x54").route == Parcel.Route(stops=2)


BAD, TEXT = b"caf\xe9", "caf\ufffd"


def form(key, value):
    return record(8, record(1, key) + record(2, value))


def mangled():
    return Parcel.parse_from(
        record(1, BAD)
        + record(3, BAD)
        + record(7, b"ok")
        + record(7, BAD)
        + form(b"ok", BAD)
        + form(BAD, b"value")
        + record(101, BAD)
    )


class TestInvalidUtf8:
    def test_singular(self, view):
        parcel = view(mangled())
        assert parcel.id == parcel.note == parcel.get_note() == parcel.get_field("note") == TEXT
        assert parcel.get_id_bytes() == parcel.get_note_bytes() == BAD

    def test_list(self, view):
        parcel = view(mangled())
        assert parcel.remarks == parcel.get_field("remarks") == ["ok", TEXT]
        assert parcel.remarks[1:] == parcel.get_extension(handlers) == [TEXT]
        assert (parcel.get_remarks(1), parcel.get_remarks_bytes(1)) == (TEXT, BAD)

    def test_map(self, view):
        parcel = view(mangled())
        assert parcel.forms == parcel.get_field("forms") == {"ok": TEXT, TEXT: "value"}
        assert parcel.contains_forms(TEXT) and not parcel.contains_forms("\ufffd")
        assert parcel.get_forms_or_throw(TEXT) == "value"
        assert parcel.get_forms_or_default("ok", None) == TEXT
        assert BAD not in parcel.forms and parcel.get_forms_count() == 2

    @pytest.mark.parametrize(
        "copy",
        [
            lambda p: p.to_builder().build(),
            lambda p: Parcel.new_builder().merge_from(p).build(),
            lambda p: Parcel(id="outer", contents=[p]).contents[0],
            lambda p: Parcel.parse_from(p.to_bytes(deterministic=True)),
            lambda p: Parcel.from_pb2(p.to_pb2()),
            lambda p: pickle.loads(pickle.dumps(p)),
        ],
    )
    def test_the_bytes_survive(self, copy):
        found = copy(mangled())
        assert {found} == {mangled()}
        assert found.to_bytes().count(BAD) == 6

    @pytest.mark.parametrize(("path", "count"), [("note", 1), ("remarks", 1), ("forms", 2)])
    def test_the_bytes_survive_a_masked_merge(self, path, count):
        builder = Parcel.new_builder().merge_from(mangled(), mask=Parcel.mask_of(path))
        assert builder.build_partial().to_bytes().count(BAD) == count

    def test_printing(self, view):
        assert repr(view(mangled())).count(TEXT) == 6
        assert str(view(mangled())).count("caf") == 6

    def test_setters_refuse_it(self):
        with pytest.raises(ValueError, match="note"):
            Parcel.new_builder().set_note_bytes(BAD)
        with pytest.raises(ValueError, match="remarks"):
            Parcel.new_builder().add_remarks_bytes(BAD)


def test_an_entry_that_is_kept_as_unknown_is_not_in_its_map():
    forms = Parcel.FORMS_FIELD_NUMBER
    entry = record(forms, record(1, b"\xff") + record(2, b"v"))
    with_stray_field = record(forms, record(1, b"\xfe") + record(3, 1))
    parcel = Parcel.parse_from(record(1, b"p") + with_stray_field + entry)
    assert list(parcel.forms.values()) == ["v"]
    assert parcel.to_text().count("forms") == 1
    copy = Parcel.new_builder().merge_from(parcel, mask=Parcel.mask_of("forms"))
    assert bytes(copy.build_partial()) == entry
