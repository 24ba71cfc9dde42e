"""`--isolated`: a package with a descriptor pool of its own."""

import shutil
import subprocess
import sys

import pytest

from tests.support.packages import generate
from tests.support.shared import ROOT, shared_path

V1 = {"shop/order.proto": "package shop; message Order { string id = 1; }"}
V2 = {"shop/order.proto": "package shop; message Order { string id = 1; int32 total = 2; }"}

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


def test_googles_files_are_isolated_too(project):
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
    project.generate("clashing", V2 | box)
    project.install(V1)
    project.run("""
        import sys
        from shop import order_pb2
        from clashing import Box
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


BASE = """syntax = "proto2"; package base;
enum Tone { LOW = 1; HIGH = 2; }
message Id { optional string text = 1; optional Tone tone = 2; extensions 9; }"""
USER = """syntax = "proto2"; import "base/id.proto";
extend base.Id { optional int32 rank = 9; }
message User { optional base.Id id = 1; optional base.Tone tone = 2; }"""


@pytest.mark.parametrize(
    "isolated", [{"base"}, {"app"}, {"base", "app"}], ids=["base", "app", "both"]
)
def test_extern_across_pools(project, isolated):
    flags = {name: ["--isolated"] if name in isolated else [] for name in ("base", "app")}
    project.generate("common", {"base/id.proto": BASE}, *flags["base"])
    files = {"base/id.proto": BASE, "user.proto": USER}
    project.generate("app", files, "--extern", "base=common", *flags["app"])
    project.run("""
        from app import User, rank
        from common.base import Id, Tone

        given = Id.new_builder().set_text("a").set_extension(rank, 3).build()
        user = User(id=given, tone=Tone.HIGH)
        assert user.id == given and type(user.id) is Id and user.tone is Tone.HIGH
        assert Id.parse_from(given.to_bytes()).get_extension(rank) == 3
        assert user.id.get_extension(rank) == 3
        assert user.id.replace(tone=Tone.LOW).tone is Tone.LOW
        assert user.id.to_builder().set_field("tone", Tone.LOW.get_value_descriptor()).has_tone()
        assert User.from_json(user.to_json()) == user
    """)


def test_an_isolated_extern_file_never_passes_for_another_of_its_name(project):
    project.generate("common", {"base/id.proto": BASE})
    project.generate("app", {"base/id.proto": BASE, "u.proto": USER}, "--extern", "base=common")
    project.install({"base/id.proto": BASE.replace("string text", "int32 text")})
    error = project.import_error("import base.id_pb2, app.u_proto")
    assert "Id.text: type is TYPE_STRING here and TYPE_INT32 there" in error


@pytest.mark.slow
def test_the_runtimes_tests_pass_on_isolated_output(tmp_path):
    shutil.copytree(ROOT / "tests", tmp_path / "tests", ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copytree(ROOT / "protos", tmp_path / "protos")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    generate(ROOT / "protos", tmp_path / "generated", "--grpc")
    clash = "tests/runtime/test_importing.py::test_another_file_of_the_same_name"
    command = [sys.executable, "-m", "pytest", "-q", "tests/runtime"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    # That test expects the very error that isolation removes, which shows what was tested.
    failures = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAILED")]
    assert failures == [clash], done.stdout[-5000:]
    assert " error" not in done.stdout.splitlines()[-1]


def test_grpc_reflection_serves_its_pool(project):
    schema = "package shop; message Order {} service Orders { rpc Get(Order) returns (Order); }"
    project.generate("one", {"shop/order.proto": schema}, "--grpc")
    project.run("""
        from concurrent.futures import ThreadPoolExecutor
        import grpc
        from google.protobuf.descriptor_pool import DescriptorPool
        from grpc_health.v1 import health, health_pb2
        from grpc_reflection.v1alpha import proto_reflection_descriptor_database as client
        from grpc_reflection.v1alpha import reflection
        from one.shop import Order, OrdersClient

        pool = Order.get_descriptor().file.pool
        pool.AddSerializedFile(health_pb2.DESCRIPTOR.serialized_pb)
        names = [OrdersClient.SERVICE_NAME, health.SERVICE_NAME]
        server = grpc.server(ThreadPoolExecutor(1))
        reflection.enable_server_reflection(names, server, pool=pool)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
            seen = DescriptorPool(client.ProtoReflectionDescriptorDatabase(channel))
            firsts = [seen.FindServiceByName(name).methods[0].name for name in names]
        assert firsts == ["Get", "Check"]
        server.stop(0).wait()
    """)
