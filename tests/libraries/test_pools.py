"""Each package has a descriptor pool of its own, so it loads beside anything."""

import textwrap

import pytest

from tests.support.packages import generate
from tests.support.shared import shared_path

V1 = {"shop/order.proto": "package shop; message Order { string id = 1; }"}
V2 = {"shop/order.proto": "package shop; message Order { string id = 1; int32 total = 2; }"}

BASE = """syntax = "proto2"; package base;
enum Tone { LOW = 1; HIGH = 2; }
message Id { optional string text = 1; optional Tone tone = 2; extensions 9; }"""
USER = """syntax = "proto2"; import "base/id.proto";
extend base.Id { optional int32 rank = 9; }"""

KINDS = ("Any", "Duration", "FieldMask", "Int32Value", "ListValue", "Struct", "Timestamp", "Value")
HOLDER = {
    "holder.proto": "".join(
        f'import "google/protobuf/{name}.proto";'
        for name in ("any", "duration", "field_mask", "struct", "timestamp", "wrappers")
    )
    + "message Secret { string key = 1 [debug_redact = true]; }"
    + "".join(
        f"message {kind}Holder {{ google.protobuf.{kind} one = 1;"
        f"repeated google.protobuf.{kind} many = 2; map<int32, google.protobuf.{kind}> by = 3; }}"
        for kind in KINDS
    )
}


def test_the_order_of_loading_does_not_matter(project):
    project.generate("one", V1)
    project.generate("two", V2)
    project.install(V2)
    imports = ["from one.shop import Order as Old", "from two.shop import Order as New"]
    imports.append("from shop import order_pb2")
    check = """
        from orbuilder.runtime import pb2_class
        assert type(New(total=3).to_pb2()) is pb2_class(New) is order_pb2.Order
        assert type(Old().to_pb2()) is pb2_class(Old) is not order_pb2.Order
        assert Old.from_pb2(order_pb2.Order(id="a", total=3)).id == "a"
    """
    for order in (imports, imports[::-1]):
        project.run("\n".join(order) + textwrap.dedent(check))


def test_to_pb2_passes_over_a_module_whose_import_differs(project):
    holder = {"holder.proto": 'import "shop/order.proto"; message Holder { shop.Order order = 1; }'}
    project.generate("two", V2 | holder)
    project.install(V1 | holder)
    code = """
        import holder_pb2, two.shop
        print(two.Holder(order=two.shop.Order(total=3)).to_pb2().order.total)
    """
    assert project.run(code) == "3"


@pytest.mark.parametrize("first", ["sdk.app.note_proto", "google.api.field_behavior_pb2"])
def test_a_vendored_copy_of_googles_file(project, first):
    vendored = shared_path("faults", "vendored")
    roots = ("-I", vendored / "protos", "-I", vendored / "third_party")
    generate(vendored / "protos", project.folder / "sdk", *roots)
    project.run(f"""
        import {first}, sdk.app.note_proto, google.api.field_behavior_pb2
        from orbuilder.runtime import options_of
        from sdk.google.api import field_behavior
        fields = sdk.app.Note.get_descriptor().fields
        assert any(options_of(field).get_extension(field_behavior) for field in fields)
    """)


def test_two_versions_and_their_pb2_module_share_a_process(project):
    project.generate("one", V1)
    project.generate("two", V2, "--standalone")
    project.install({"shop/order.proto": "package shop; message Order { int32 total = 2; }"})
    project.run("""
        import pickle, pytest
        from google.protobuf import descriptor_pool
        from one.shop import Order as Old
        from two.shop import Order as New

        with pytest.raises(KeyError):
            descriptor_pool.Default().FindFileByName("shop/order.proto")
        from shop import order_pb2

        new = New(id="a", total=3)
        assert New.parse_from(Old.parse_from(new.to_bytes()).to_bytes()) == new
        assert Old(id="a") != New(id="a")
        with pytest.raises(TypeError, match="expected one.*Order, got two.*Order"):
            Old.new_builder().merge_from(new)
        assert new.to_pb2(order_pb2.Order).total == 3
        assert New.from_pb2(new.to_pb2(order_pb2.Order)) == New.from_pb2(new.to_pb2()) == new
        assert pickle.loads(pickle.dumps(new)) == new
    """)


def test_unrelated_files_of_one_name_share_a_process(project):
    for vendor in ("vendor_a", "vendor_b"):
        generate(shared_path("cases", "conflicting", vendor), project.folder / vendor)
    code = "import vendor_a, vendor_b; print(vendor_a.Money(), vendor_b.Address(city='x').city)"
    assert project.run(code) == "x"


def test_googles_files_are_in_the_packages_pool_too(project):
    date = {"google/type/date.proto": "package google.type; message Date { string text = 1; }"}
    project.generate("sdk", date)
    project.run("""
        import sys
        from sdk.google.type import Date
        assert Date(text="today").text and "google.type" not in sys.modules
        from google.type import date_pb2
        assert date_pb2.Date(year=1).year
    """)


@pytest.mark.parametrize("backend", ["upb", "python"])
def test_a_well_known_type_that_is_read_back_is_like_any_other(project, backend):
    project.generate("sdk", HOLDER)
    code = """
        import copy, datetime, pickle, warnings
        warnings.filterwarnings("ignore", "protobuf is running on its pure-Python")
        import sdk
        from google.protobuf.internal import api_implementation
        from orbuilder.runtime import changed_fields, from_python, redacted, to_python
        from orbuilder.runtime.wkt import *

        day = datetime.timedelta(1)
        samples = {
            Any.pack(sdk.Secret(key="k")): lambda x: x.unpack(sdk.Secret),
            Any.pack(Duration(seconds=1)): lambda x: x.unpack(Duration),
            Duration(seconds=5): lambda x: (x + x, x - day, -x, Timestamp() + x, x < Duration()),
            FieldMask(paths=["key"]): lambda x: (
                x.union(FieldMask(paths=["b"])), FieldMask().union(x), x.is_valid_for(sdk.Secret),
                sdk.Secret.new_builder().merge_from(sdk.Secret(key="k"), mask=x).build(),
            ),
            Int32Value(value=1): lambda x: x.replace(value=2),
            ListValue.from_python([1, {}]): lambda x: (x.to_python(), Value(list_value=x)),
            Struct.from_python({"a": [1]}): lambda x: (x.to_python(), Value(struct_value=x)),
            Timestamp(seconds=7): lambda x: (x + day, x - Timestamp(), x > Timestamp()),
            Value.from_python({"a": 1}): lambda x: ListValue.new_builder().add_values(x).build(),
        }

        if api_implementation.Type() == "python":  # its `==` fails on an Any of an unknown type
            del samples[next(iter(samples))]

        def observe(x, holder):
            cls, field = type(x), type(x).get_descriptor().fields[0]
            builder = holder.new_builder().set_one(x).add_many(x).put_by(1, x).merge_one(x)
            builder.get_one_builder().merge_from(x).set_field(field, x.get_field(field))
            builder.set_many(0, x).get_many_builder(0).clear_field(field)
            return [
                x, hash(x), repr(x), str(x), x.to_json(), x.to_text(), x.to_pb2(), redacted(x),
                to_python(x), from_python(holder, {"one": x, "many": [x], "by": {1: x}}),
                pickle.loads(pickle.dumps(x)), copy.deepcopy(x), x.to_builder().build(),
                cls.from_pb2(x.to_pb2()), x.to_pb2(type(cls().to_pb2())), Any.pack(x),
                cls.new_builder().merge_from(x, mask=cls.mask_of(field.name)).build(),
                changed_fields(cls(), x), changed_fields(x, cls()), dict(x.get_all_fields()),
                [x.get_oneof_field_descriptor(each) for each in cls.get_descriptor().oneofs],
                builder.build(), holder().replace(one=x), holder.from_json(holder(one=x).to_json()),
                holder.from_text(holder(one=x).to_text()),
            ]

        for plain, own_methods in samples.items():
            holder = getattr(sdk, f"{type(plain).__name__}Holder")
            held = holder(one=plain, many=[plain], by={1: plain})
            for read in (held.one, held.many[0], held.by[1], held.to_builder().one):
                assert type(read) is type(plain) and own_methods(read) == own_methods(plain)
                pairs = zip(observe(read, holder), observe(plain, holder))
                for n, (actual, expected) in enumerate(pairs):
                    assert actual == expected, (n, actual, expected)
    """
    project.run(code, PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=backend)


def test_an_any_finds_the_type_of_its_own_package(project):
    box = {
        "box.proto": 'import "google/protobuf/any.proto"; message Box {google.protobuf.Any a=1;}'
    }
    project.generate("one", V1 | box)
    project.generate("two", V2 | box)
    project.install(V1)
    project.run("""
        import sys
        from shop import order_pb2
        from one import Box as Old
        from two import Box as New

        data = {"a": {"@type": "x/shop.Order", "total": 3}}
        assert New.from_dict(data).to_dict() == data
        assert "one.shop.order_proto" not in sys.modules
        assert Old.parse_from(New.from_dict(data).to_bytes()).to_dict() == {
            "a": {"@type": "x/shop.Order"}
        }
    """)


def test_custom_options(project):
    text = """
        import "google/protobuf/descriptor.proto";
        message Unit { string name = 1; }
        extend google.protobuf.FieldOptions { Unit unit = 50000; }
        enum Tone { LOW = 0; }
        service Post { rpc Send(Parcel) returns (Parcel); }
        message Parcel { optional int32 mass = 1 [(unit).name = "kg", deprecated = true]; }
    """
    project.generate("sdk", {"parcel.proto": text})
    project.run("""
        from orbuilder.runtime import options_of
        from orbuilder.runtime.wkt import FieldOptions
        from sdk.parcel_proto import DESCRIPTOR, Parcel, Tone, Unit, unit

        options = options_of(Parcel.get_descriptor().fields[0])
        enum, service = Tone.get_descriptor(), DESCRIPTOR.services_by_name["Post"]
        parcel = Parcel.get_descriptor()
        for each in (DESCRIPTOR, parcel, *parcel.oneofs, enum, *enum.values, *service.methods):
            assert not options_of(each).to_bytes()
        assert options.deprecated and options.get_extension(unit) == Unit(name="kg")
        made = FieldOptions.new_builder().set_extension(unit, Unit(name="kg")).set_deprecated(True)
        assert made.build() == options == made.build()
        assert hash(made.build()) == hash(options)
        assert "[unit]=Unit(name='kg')" in repr(options)
        assert (repr(options), options.to_json()) == (repr(made.build()), made.build().to_json())
    """)


def test_a_file_that_is_imported_only_for_options_loads_no_classes(project):
    rules = """
        import "google/protobuf/descriptor.proto";
        message Rule { int32 most = 1; }
        extend google.protobuf.FieldOptions { Rule rule = 50000; }
    """
    user = 'import "rules.proto"; message User { int32 age = 1 [(rule).most = 150]; }'
    project.generate("sdk", {"rules.proto": rules, "user.proto": user})
    project.run("""
        import sys
        from sdk import User
        from orbuilder.runtime import options_of

        assert User.from_json(User(age=3).to_json()).age == 3 and repr(User(age=3))
        assert [name for name in sys.modules if name.endswith("_proto")] == ["sdk.user_proto"]
        (rule,) = options_of(User.get_descriptor().fields[0]).get_all_fields().values()
        assert type(rule) is sys.modules["sdk.rules_proto"].Rule and rule.most == 150
    """)


def test_an_extension_is_known_before_its_module_is_imported(project):
    project.generate("sdk", {"base/id.proto": BASE, "user.proto": USER})
    project.run("""
        import sys
        from sdk.base import Id

        early = Id.parse_from(bytes([9 << 3, 3]))
        held = {early}
        assert early.to_dict() == {"[rank]": 3} and not early.get_unknown_fields()
        assert Id.from_text("[rank]: 3") == early and "sdk.user_proto" not in sys.modules
        from sdk import rank
        assert early.get_extension(rank) == 3 and Id.from_json(early.to_json()) in held
    """)


def test_to_pb2_knows_a_schema_that_another_tool_compiled(project):
    text = "message Outer { message Inner { int32 first_name = 1; } }"
    project.generate("ours", {"same.proto": text, "other.proto": "message Other { int32 a = 1; }"})
    project.run("""
        from google.protobuf import descriptor_pb2, descriptor_pool
        from orbuilder.runtime import pb2_class
        from ours import Other, Outer

        def install(cls, json_name):
            "As buf's managed mode writes it."
            ours = cls.get_descriptor().file.serialized_pb
            file = descriptor_pb2.FileDescriptorProto.FromString(ours)
            file.options.java_package = "com.example"
            [message] = file.message_type[0].nested_type or file.message_type
            message.field[0].json_name = json_name
            descriptor_pool.Default().Add(file)
            return pb2_class(cls).DESCRIPTOR.file.pool is descriptor_pool.Default()

        assert install(Outer, "firstName") and not install(Other, "renamed")
    """)
