"""Java's spelling of the methods, which the well-known types have beside Python's."""

import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from google.protobuf.message import DecodeError

from generated.gallery import Leaf, Season, Tree, unit
from orbuilder.runtime import Enum, Message, MessageBuilder, OneofCase, UnknownFields
from orbuilder.runtime.wkt import (
    Api,
    Duration,
    FieldOptions,
    ListValue,
    Method,
    SourceContext,
    Struct,
    Syntax,
    Timestamp,
    UninterpretedOption,
    Value,
)
from tests.support.samples import record

API = Api(name="a", methods=[Method(name="m")], source_context=SourceContext(file_name="f"))


def camel(name):
    return {"to_bytes": "toByteArray"}.get(name) or re.sub("_(.)", lambda m: m[1].upper(), name)


@pytest.mark.parametrize(
    ("base", "cls"),
    [(Message, Api), (MessageBuilder, Api.Builder), (Enum, Syntax), (OneofCase, Value.KindCase)],
)
def test_every_method_has_a_java_name(base, cls):
    names = {name for owner in base.__mro__ for name in vars(owner) if name[0].islower()}
    assert [name for name in names - {"name", "value"} if not hasattr(cls, camel(name))] == []


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("get_default_instance_for_type", ()),
        ("get_descriptor", ()),
        ("get_descriptor_for_type", ()),
        ("is_initialized", ()),
        ("find_initialization_errors", ()),
        ("get_initialization_error_string", ()),
        ("get_all_fields", ()),
        ("get_unknown_fields", ()),
        ("get_field", ("name",)),
        ("has_field", ("version",)),
        ("get_repeated_field", ("methods", 0)),
        ("get_repeated_field_count", ("methods",)),
        ("get_name_bytes", ()),
        ("get_methods_or_builder_list", ()),
        ("get_syntax_value", ()),
    ],
)
def test_readers(name, arguments, view):
    api = view(API)
    assert getattr(api, camel(name))(*arguments) == getattr(api, name)(*arguments)


def test_oneofs():
    builder = Value.newBuilder().setBoolValue(True)
    assert builder.hasOneof("kind") and builder.getKindCase() is Value.KindCase.BOOL_VALUE
    assert builder.getOneofFieldDescriptor("kind").name == "bool_value"
    assert builder.clearOneof("kind").getKindCase() is Value.KindCase.KIND_NOT_SET


def test_builders():
    assert API.toBuilder().build() == Api.newBuilder(API).buildPartial() == API
    assert API.newBuilderForType().build() == Api.getDefaultInstance() == Api()
    assert not UninterpretedOption.NamePart.newBuilder().buildPartial().isInitialized()
    builder = Api.newBuilder().setField("name", "a").addRepeatedField("methods", Method())
    builder.setRepeatedField("methods", 0, Method(name="m")).setVersion("1").clearField("version")
    assert builder.mergeFrom(API, mask=Api.maskOf(lambda m: [m.getSourceContext()])).build() == API
    assert builder.mergeFrom(Api(), mask=Api.maskOf("methods"), replace=True).methods == []


def test_formats():
    assert Api.parseFrom(API.toByteArray()) == Api.parser().parseFrom(API.toByteString()) == API
    assert API.getParserForType().fromPb2(API.toPb2()) == API
    assert Api.fromJson(API.toJson()) == Api.fromDict(API.toDict()) == API
    assert Api.fromJson('{"x": 1}', True) == Api.fromDict({"x": 1}, True) == Api()
    assert Api.fromText(API.toText()) == Api.fromText(API.toBuilder().toString()) == API
    assert API.getSerializedSize() == len(bytes(API))
    assert API.equals(API.toBuilder().build()) and not API.equals(Api())
    assert API.hashCode() == hash(API)


def test_streams():
    stream = io.BytesIO()
    for _ in range(3):
        API.writeDelimitedTo(stream)
    API.writeTo(stream)
    stream.seek(0)
    builder = Api.newBuilder()
    assert builder.mergeDelimitedFrom(stream) is True
    assert Api.parseDelimitedFrom(stream) == next(Api.iterDelimited(stream)) == API
    assert Api.parseFrom(stream) == builder.build() == API
    assert builder.mergeDelimitedFrom(stream) is False
    with pytest.raises(DecodeError, match="max_size"):
        builder.mergeDelimitedFrom(io.BytesIO(b"\x02\x0a\x00"), max_size=1)


def test_sub_builders_by_reflection():
    builder = Api.newBuilder().setName("a").addMethods(Method())
    builder.getFieldBuilder("source_context").setFileName("f")
    builder.getRepeatedFieldBuilder("methods", 0).setName("m")
    assert builder.newBuilderForField("methods").setName("x").build() == Method(name="x")
    for call in (
        lambda: builder.getFieldBuilder("name"),
        lambda: builder.getFieldBuilder("methods"),
        lambda: builder.getRepeatedFieldBuilder("source_context", 0),
        lambda: builder.newBuilderForField("syntax"),
    ):
        with pytest.raises(ValueError, match="is not"):
            call()
    assert builder.build() == API


def test_unknown_fields():
    one, two = UnknownFields(record(90, 1)), UnknownFields(record(91, 2))
    inner = SourceContext.parseFrom(bytes(one))
    builder = Api(name="a", source_context=inner).toBuilder()
    builder.mergeUnknownFields(one).mergeUnknownFields(two)
    assert bytes(builder.getUnknownFields()) == bytes(one) + bytes(two)
    assert builder.setUnknownFields(two).getUnknownFields() == two
    with pytest.raises(TypeError):
        builder.setUnknownFields(b"")
    assert builder.setUnknownFields(UnknownFields()).build() == Api(name="a", source_context=inner)


def test_setting_unknown_fields_leaves_sub_builders_attached():
    builder = Api.parseFrom(record(90, 1)).toBuilder()
    context = builder.getSourceContextBuilder()
    builder.setUnknownFields(UnknownFields())
    context.setFileName("f")
    assert builder.getSourceContext().getFileName() == "f"


def test_extensions():
    builder = FieldOptions.newBuilder().setExtension(unit, "g")
    assert builder.hasExtension(unit) and builder.build().getExtension(unit) == "g"
    assert not builder.clearExtension(unit).hasExtension(unit)
    assert (unit.getNumber(), unit.getDescriptor().name) == (52001, "unit")


def test_enums():
    member = Syntax.SYNTAX_PROTO3
    assert Syntax.forNumber(1) is Syntax.valueOf("SYNTAX_PROTO3") is member
    assert Syntax.internalGetValueMap()[1] is Syntax.valueOf(member.getValueDescriptor()) is member
    assert (member.getNumber(), member.ordinal(), member.toString()) == (1, 1, "SYNTAX_PROTO3")
    assert member.compareTo(Syntax.UNRECOGNIZED) < 0 < member.compareTo(Syntax.SYNTAX_PROTO2)
    assert member.getDescriptorForType() is Syntax.getDescriptor()
    assert Value.KindCase.valueOf(4) is Value.KindCase.forNumber(4) is Value.KindCase.BOOL_VALUE


def test_conversions():
    moment, delta = datetime(1969, 7, 20, tzinfo=UTC), timedelta(seconds=-1.5)
    assert Timestamp.fromDatetime(moment).toDatetime() == moment
    assert Duration.fromTimedelta(delta).toTimedelta() == delta
    assert Duration.fromNanoseconds(-1).toNanoseconds() == -1
    for cls, data in ((Struct, {"k": 1}), (ListValue, [1]), (Value, "v")):
        assert cls.fromPython(data).toPython() == data


def test_ordinary_output_has_only_pythons_names():
    for cls in (Leaf, Leaf.Builder, Season, Tree.CrownCase):
        assert not [name for name in dir(cls) if re.match("[a-z]+[A-Z]", name)]
