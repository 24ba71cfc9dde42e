"""Extensions and custom options."""

import pytest
from google.protobuf import descriptor_pb2

from generated import gallery
from generated.gallery import (
    Grade,
    Parcel,
    Season,
    Stamp,
    Tree,
    customs,
    handlers,
    insured_cents,
    transit,
    unit,
    wrapping,
)
from generated.shop import Customer, order_service_proto
from orbuilder.runtime import Extension, RepeatedExtension, options_of, wkt
from tests.support.fresh_process import run_python
from tests.support.samples import full_parcel


def test_the_constants():
    assert isinstance(insured_cents, Extension) and isinstance(handlers, RepeatedExtension)
    assert insured_cents.get_number() == gallery.INSURED_CENTS_FIELD_NUMBER == 100
    assert handlers.get_descriptor().full_name == "examples.gallery.handlers"


def test_unset(view):
    parcel = view(Parcel(id="p"))
    assert not any(map(parcel.has_extension, [insured_cents, customs, wrapping]))
    assert parcel.get_extension(insured_cents) == 100
    assert parcel.get_extension(customs) is Stamp.get_default_instance()
    assert (parcel.get_extension(handlers), parcel.get_extension_count(handlers)) == ([], 0)
    with pytest.raises(IndexError):
        parcel.get_extension(transit, 0)


@pytest.mark.parametrize(
    "round_trip",
    [
        lambda p: p,
        lambda p: Parcel.parse_from(p.to_bytes()),
        lambda p: Parcel.from_json(p.to_json()),
        lambda p: Parcel.from_text(p.to_text()),
        lambda p: Parcel.from_pb2(p.to_pb2()),
    ],
    ids=["built", "bytes", "json", "text", "pb2"],
)
def test_set(round_trip, view):
    parcel = view(round_trip(full_parcel()))
    assert all(map(parcel.has_extension, [insured_cents, customs, wrapping]))
    assert parcel.get_extension(insured_cents) == 7
    assert parcel.get_extension(wrapping) is Grade.POOR
    assert parcel.get_extension(customs) == Stamp(office="Basel")
    assert parcel.get_extension(handlers) == ["Ann", "Bo"]
    assert (parcel.get_extension(handlers, -1), parcel.get_extension_count(handlers)) == ("Bo", 2)
    assert parcel.get_extension(transit, 0) == Stamp(office="Chur")
    assert parcel.get_field(customs.get_descriptor()) == Stamp(office="Basel")


def test_editing():
    builder = full_parcel().to_builder()
    names = builder.get_extension(handlers)
    assert builder.set_extension(handlers, 0, "Cy").add_extension(handlers, "Di") is builder
    assert names == ["Cy", "Bo", "Di"]
    assert builder.set_extension(handlers, iter(["Ed"])).get_extension(handlers) == ["Ed"]
    builder.set_extension(transit, -1, Stamp.new_builder().set_office("Zug"))
    assert builder.get_extension(transit) == [Stamp(office="Zug")]
    for extension in (insured_cents, handlers, customs, transit, wrapping):
        assert builder.clear_extension(extension) is builder
    assert names == ["Cy", "Bo", "Di"]
    assert not any(field.is_extension for field in builder.get_all_fields())


def test_a_message_read_from_a_builder_is_a_snapshot():
    builder = full_parcel().to_builder()
    stamp = builder.get_extension(customs)
    builder.merge_from(Parcel.new_builder().set_extension(customs, Stamp(office="Zug")))
    assert (stamp.office, builder.get_extension(customs).office) == ("Basel", "Zug")


@pytest.mark.parametrize(
    ("edit", "error", "name"),
    [
        (lambda b: b.set_extension(insured_cents, None), TypeError, "insured_cents"),
        (lambda b: b.set_extension(insured_cents, 2**63), ValueError, "insured_cents"),
        (lambda b: b.set_extension(wrapping, 1), TypeError, "wrapping"),
        (lambda b: b.set_extension(customs, Tree()), TypeError, "customs"),
        (lambda b: b.set_extension(handlers, "abc"), TypeError, "handlers"),
        (lambda b: b.set_extension(handlers, ["a", 1]), TypeError, "handlers"),
        (lambda b: b.set_extension(handlers, 2, "a"), IndexError, None),
        (lambda b: b.set_extension(handlers), TypeError, None),
        (lambda b: b.add_extension(transit, None), TypeError, "transit"),
        (lambda b: b.add_extension(insured_cents, 1), ValueError, "insured_cents"),
        (lambda b: b.set_extension(unit, "g"), ValueError, "unit"),
    ],
)
def test_a_failed_edit_changes_nothing(edit, error, name):
    builder = full_parcel().to_builder()
    with pytest.raises(error, match=name):
        edit(builder)
    assert builder.build() == full_parcel()


def test_a_custom_option():
    fields = Parcel.get_descriptor().fields_by_name
    assert options_of(fields["weight"]).get_extension(unit) == "g"
    assert not options_of(fields["note"]).has_extension(unit)


def test_each_kind_of_descriptor_has_its_own_options():
    tree, service = Tree.get_descriptor(), order_service_proto.DESCRIPTOR.services_by_name["Orders"]
    assert options_of(tree.file) == wkt.FileOptions()
    assert options_of(tree) == wkt.MessageOptions()
    assert options_of(tree.oneofs[0]) == wkt.OneofOptions()
    assert options_of(Season.get_descriptor()) == wkt.EnumOptions(allow_alias=True)
    assert options_of(Season.FALL.get_value_descriptor()) == wkt.EnumValueOptions()
    assert options_of(Customer.get_descriptor().fields_by_name["fax"]).get_deprecated()
    assert options_of(service) == wkt.ServiceOptions()
    assert options_of(service.methods_by_name["FindOrder"]) == wkt.MethodOptions(deprecated=True)


@pytest.mark.parametrize("other", [Tree, Tree(), None, descriptor_pb2.FieldOptions()])
def test_options_of_something_else(other):
    with pytest.raises(TypeError, match="descriptor"):
        options_of(other)


def test_an_extension_that_no_generated_module_declares():
    code = """
        from google.protobuf import descriptor_pb2, message_factory, text_format
        from generated.gallery import Parcel

        file = text_format.Parse('''
            name: "later.proto" package: "later" dependency: "gallery/classic.proto"
            message_type { name: "Tag" field { name: "n" number: 1 type: TYPE_INT32 } }
            enum_type { name: "Tone" value { name: "LOW" number: 1 } }
            extension {
                name: "tag" number: 150 extendee: ".examples.gallery.Parcel"
                type: TYPE_MESSAGE type_name: ".later.Tag"
            }
            extension {
                name: "tone" number: 151 extendee: ".examples.gallery.Parcel"
                type: TYPE_ENUM type_name: ".later.Tone"
            }
        ''', descriptor_pb2.FileDescriptorProto())
        pool = Parcel.get_descriptor().file.pool
        pool.Add(file)
        message_factory.GetMessageClassesForFiles(["later.proto"], pool)
        parcel = Parcel.from_text('id: "p" [later.tag] { n: 5 } [later.tone]: LOW')
        assert parcel.get_field(pool.FindExtensionByName("later.tag")).get_field("n") == 5
        print(repr(parcel))
    """
    assert run_python(code) == "Parcel(id='p', [later.tag]=Tag(n=5), [later.tone]=Tone.LOW)"
