"""Classes from `load_types`, beside plain protobuf messages of the same schema."""

import json
import pickle
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf import descriptor_pb2, json_format, message_factory
from google.protobuf.message import DecodeError

from orbuilder.runtime import (
    Message,
    UninitializedMessageError,
    field_builder,
    load_types,
    merge_json,
    wkt,
)
from tests.support.descriptors import PROTO3, protoc, write_tree
from tests.support.exercise import model_of, plain, plain_pool
from tests.support.fresh_process import run_python
from tests.support.random_messages import entry_of, fill
from tests.support.shared import ROOT, shared_path


def descriptor_set(root, folder):
    protoc(root, f"--descriptor_set_out={folder / 'set.binpb'}", "--include_imports")
    return (folder / "set.binpb").read_bytes()


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return descriptor_set(ROOT / "protos", tmp_path_factory.mktemp("examples"))


def plain_field(value, field):
    """A field's value, ours or protobuf's, in one form."""
    enum = (entry_of(field) or (field,))[-1].enum_type

    def item(each):
        is_unknown = enum and isinstance(each, int) and each not in enum.values_by_number
        return None if is_unknown else plain(each)

    if entry_of(field):
        return {key: item(value[key]) for key in value}
    return [item(each) for each in value] if field.is_repeated else item(value)


def check(cls, model, raw):
    """Returns whether the keywords were tried, which a number unknown to an enum prevents."""
    message, present = cls.from_pb2(raw), dict(raw.ListFields())
    for owner in (message, message.to_builder()):
        for field in model.fields:
            descriptor = raw.DESCRIPTOR.fields_by_name[field.name]
            expected = plain_field(getattr(raw, field.name), descriptor)
            assert plain_field(owner.get_field(field.name), descriptor) == expected
            shown = getattr(owner, field.attribute)
            is_none = descriptor.has_presence and descriptor not in present
            assert shown is None if is_none else plain_field(shown, descriptor) == expected
        for oneof in model.oneofs:
            name = raw.WhichOneof(oneof.name)
            assert getattr(owner, oneof.attribute) == (name and (name, owner.get_field(name)))
    assert message.to_pb2(type(raw)) == raw
    assert message.to_dict() == json_format.MessageToDict(raw)
    for copy in (
        cls.parse_from(raw.SerializeToString()),
        cls.from_json(message.to_json()),
        cls.from_text(message.to_text()),
        pickle.loads(pickle.dumps(message)),
    ):
        assert (type(copy), copy, hash(copy)) == (cls, message, hash(message))
    assert repr(message).startswith(".".join(model.ref.path) + "(")

    given = [
        field for field in model.fields if raw.DESCRIPTOR.fields_by_name[field.name] in present
    ]
    values = {field.attribute: getattr(message, field.attribute) for field in given}
    if any("UNRECOGNIZED" in repr(v) for v in values.values() if not isinstance(v, Message)):
        return False
    builder = cls.new_builder()
    for field in given:
        builder.set_field(field.name, message.get_field(field.name))
    assert cls(**values) == cls.get_default_instance().replace(**values) == message
    assert builder.build() == message
    return True


def test_every_kind_of_field(tmp_path):
    root = shared_path("protos", "kinds")
    types, seen = load_types(descriptor_set(root, tmp_path)), 0
    for file in model_of(root).files:
        for model in file.all_messages():
            name = model.ref.full_name
            descriptor = plain_pool(root, file.name).FindMessageTypeByName(name)
            raw_class, rng = message_factory.GetMessageClass(descriptor), random.Random(name)
            raws = [fill(raw_class(), rng, chance=chance) for chance in (0.1, 0.3, 0.9) * 4]
            assert sum(check(types[name], model, raw) for raw in raws)
            seen += 1
    assert seen == 13


def test_it_is_a_mapping_of_every_message(examples):
    types = load_types(bytearray(examples))
    assert types is load_types(examples)
    assert {"examples.shop.Order", "examples.shop.Order.Item"} <= set(types)
    assert "examples.shop.Order.LabelsEntry" not in types and types.get("Order") is None
    assert types["examples.shop.Order"].Item is types["examples.shop.Order.Item"]
    assert types["google.protobuf.Timestamp"] is wkt.Timestamp


def test_names_and_errors_are_those_of_generated_classes(examples):
    types = load_types(examples)
    awkward, order = types["examples.gallery.Awkward"], types["examples.shop.Order"]
    message = awkward(from_=awkward(), build_="b", maker=awkward.Builder_(self="s"))
    assert message.to_dict() == {"from": {}, "build": "b", "maker": {"self": "s"}}
    status = types.enum("examples.shop.Status")
    assert order(status=status.OPEN, payment=None, points=1).status is status.OPEN
    assert order().status is status.UNSPECIFIED and not order().status
    with pytest.raises(TypeError, match="Order has no field 'idd'"):
        order(idd="a")
    with pytest.raises(TypeError, match=r"Order\.id: expected str"):
        order().replace(id=None)
    with pytest.raises(ValueError, match="both in the oneof payment"):
        order(points=1, voucher="v")
    with pytest.raises(UninitializedMessageError, match="id"):
        types["examples.gallery.Parcel"](weight=1)
    with pytest.raises(AttributeError):
        order().id = "a"


def test_builders_extensions_and_any(examples):
    types = load_types(examples)
    builder = types["examples.shop.Order"].newBuilder()
    field_builder(builder, "customer").set_field("name", "n")
    details = {
        "@type": "x/examples.gallery.Parcel",
        "id": "p",
        "[examples.gallery.handlers]": ["a"],
    }
    merge_json(builder, json.dumps({"details": details}))
    assert builder.build().to_dict() == {"customer": {"name": "n"}, "details": details}
    parcel = builder.details.unpack(types["examples.gallery.Parcel"])
    assert [value for field, value in parcel.get_all_fields().items() if field.is_extension] == [
        ["a"]
    ]


def test_a_pickle_carries_its_schema_to_another_process(examples, tmp_path):
    types = load_types(examples)
    order, status = types["examples.shop.Order"], types.enum("examples.shop.Status")
    message = order(status=status.OPEN, items=[order.Item(sku="tea")])
    things = (order, order.Builder, message, message.to_builder(), status.OPEN, types)
    (tmp_path / "things").write_bytes(pickle.dumps(things))
    code = f"""
        import pickle, pathlib
        data = pathlib.Path({str(tmp_path / "things")!r}).read_bytes()
        cls, builder_class, message, builder, status, types = pickle.loads(data)
        assert type(message) is cls is types["examples.shop.Order"] and message.status is status
        assert type(builder) is builder_class and builder.build() == message
        print(repr(message))
    """
    assert run_python(code) == "Order(status=Status.OPEN, items=[Order.Item(sku='tea')])"


def test_two_versions_of_a_schema_stay_apart(tmp_path):
    def load(name, fields):
        root = write_tree(tmp_path / name, {"a.proto": f"{PROTO3}message A {{ {fields} }}"})
        return load_types(descriptor_set(root, tmp_path))["A"]

    old, new = load("old", "int32 x = 1;"), load("new", "int32 x = 1; int32 y = 2;")
    assert new.parse_from(bytes(old.parse_from(bytes(new(x=1, y=2))))).y == 2
    assert old(x=1) != new(x=1)


def files(*texts):
    parsed = (json_format.ParseDict(each, descriptor_pb2.FileDescriptorProto()) for each in texts)
    return descriptor_pb2.FileDescriptorSet(file=parsed).SerializeToString()


def test_the_files_may_come_in_any_order_and_without_the_well_known_ones():
    field = {"name": "at", "number": 1, "typeName": ".google.protobuf.Timestamp"}
    field |= {"type": "TYPE_MESSAGE", "label": "LABEL_OPTIONAL"}
    imports = ["b.proto", "google/protobuf/timestamp.proto"]
    first = {
        "name": "a.proto",
        "dependency": imports,
        "messageType": [{"name": "A", "field": [field]}],
    }
    cls = load_types(files(first, {"name": "b.proto"}))["A"]
    assert cls(at=wkt.Timestamp(seconds=1)).at == wkt.Timestamp(seconds=1)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "has no files"),
        (b'syntax = "proto3";', "not a serialized FileDescriptorSet"),
        (files({"name": "a.proto"})[:-2], "not a serialized FileDescriptorSet"),
        (files({"package": "p"}), "name is missing"),
        (files({"name": "a.proto", "dependency": ["b.proto"]}), "lacks b.proto.*--include_imports"),
        (files({"name": "a.proto", "dependency": ["a.proto"]}), "import each other"),
        (files({"name": "a.proto"}, {"name": "a.proto", "package": "p"}), "two different files"),
        (files({"name": "a.proto", "messageType": [{"name": "A"}] * 2}), "a.proto is not valid.*A"),
    ],
)
def test_a_malformed_set_is_a_clear_error(data, words):
    with pytest.raises(DecodeError, match=words):
        load_types(data)


def test_a_path_is_not_a_set():
    with pytest.raises(TypeError, match="load_types: expected bytes, got str"):
        load_types("set.binpb")


def test_threads_get_the_same_classes():
    file = descriptor_pb2.FileDescriptorProto(name="threads.proto")
    for number in range(40):
        file.message_type.add(name=f"M{number}")
    types = load_types(descriptor_pb2.FileDescriptorSet(file=[file]).SerializeToString())
    start, interval = threading.Barrier(4), sys.getswitchinterval()

    def classes(_):
        start.wait()
        return list(types.values())

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(classes, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert found == [list(types.values())] * 4
