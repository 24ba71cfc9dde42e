"""Generated code beside published libraries, from PyPI. No client is created."""

import itertools
import sys
from pathlib import Path

import pytest

from tests.cli.harness import python, run, virtual_environment, write
from tests.support.shared import ROOT

pytestmark = pytest.mark.slow

BOOK = """\
syntax = "proto3";
package app;

import "google/api/annotations.proto";
import "google/api/client.proto";
import "google/api/field_behavior.proto";
import "google/api/resource.proto";
import "google/rpc/status.proto";
import "google/type/money.proto";

message Book {
  option (google.api.resource) = {type: "app.example/Book", pattern: "books/{book}"};
  string name = 1 [(google.api.field_behavior) = REQUIRED];
  google.type.Money price = 2;
  google.rpc.Status status = 3;
}

service Books {
  option (google.api.default_host) = "app.example";
  rpc Get(Book) returns (Book) { option (google.api.http) = {get: "/v1/{name=books/*}"}; }
}
"""

GOOGLE = (
    """
from google.api import annotations_pb2, client_pb2, field_behavior_pb2, resource_pb2
from google.rpc import status_pb2
from google.type import money_pb2
""",
    """
from gen.app import Book
from gen.google.api import FieldBehavior, HttpRule, field_behavior
from gen.google.api.client_proto import ClientLibrarySettings
from gen.google.type import Money
""",
    """
from orbuilder.runtime import options_of

book = Book.from_json(Book(price=Money.from_pb2(money_pb2.Money(units=3))).to_json())
assert book.get_price().to_pb2(money_pb2.Money) == money_pb2.Money(units=3)
[name, *_] = Book.get_descriptor().fields
assert options_of(name).get_extension(field_behavior) == [FieldBehavior.REQUIRED]
assert ClientLibrarySettings(version="v1").to_pb2(client_pb2.ClientLibrarySettings).version == "v1"
ours = ClientLibrarySettings.get_descriptor().file
print(ours.serialized_pb != client_pb2.DESCRIPTOR.serialized_pb)
""",
)

ONNX = (
    "import onnx",
    "from gen.onnx import ModelProto",
    """
model = ModelProto.from_pb2(onnx.ModelProto(producer_name="a")).replace(ir_version=9)
print(model.to_pb2(onnx.ModelProto) == onnx.ModelProto(producer_name="a", ir_version=9))
""",
)


def install(folder, *requirements):
    """Returns the variables under which this interpreter takes these packages first."""
    run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", folder, *requirements)
    return {"PYTHONPATH": str(Path(folder).absolute())}


def assert_loads_in_both_orders(theirs, ours, use, env):
    for first, second in itertools.permutations((theirs, ours)):
        assert run(sys.executable, "-c", f"{first}\n{second}\n{use}", env=env).stdout == "True\n"


def test_output_loads_beside_another_release_of_googles_common_files(orbuilder):
    write({"protos/app/book.proto": BOOK})
    old = install("old", "googleapis-common-protos==1.70.0")
    orbuilder("generate", "protos", "-I", "protos", "-I", "old", "--out", "gen")
    assert_loads_in_both_orders(*GOOGLE, env={})
    orbuilder("generate", "protos", "--out", "gen")
    assert_loads_in_both_orders(*GOOGLE, env=old)


@pytest.mark.parametrize("name", ["onnx-ml.proto", "onnx.proto"])
def test_output_loads_beside_onnx(orbuilder, name):
    """The package loads the first of these files. The second defines the same types."""
    env = install("site", "onnx", "ml_dtypes")
    orbuilder("generate", f"site/onnx/{name}", "-I", "site", "--out", "gen")
    assert_loads_in_both_orders(*ONNX, env=env)


MODULES = {
    "opentelemetry-proto": (
        "opentelemetry.proto",
        "from opentelemetry.proto.trace.v1.trace_pb2 import Span as Theirs",
        "from gen.opentelemetry.proto.trace.v1 import Span as Ours",
    ),
    "google-cloud-pubsub": (
        "google.pubsub_v1",
        "from google.cloud import pubsub_v1; Theirs = pubsub_v1.types.Topic",
        "from gen.google.pubsub_v1.types import Topic as Ours",
    ),
}


@pytest.mark.parametrize("requirement", MODULES)
def test_the_messages_of_an_installed_package(requirement):
    module, theirs, ours = MODULES[requirement]
    scripts = virtual_environment("env", ROOT, requirement)
    run(scripts / "orbuilder", "generate", "--module", module, "--out", "gen", "--mypy")
    assert Path("gen/py.typed").exists()
    convert = """
edited = Ours.from_pb2(Theirs(name="a")).replace(name="b").to_pb2(Theirs)
print(edited == Theirs(name="b"))
"""
    for first, second in itertools.permutations((theirs, ours)):
        assert python(f"{first}\n{second}\n{convert}", scripts / "python") == "True"
