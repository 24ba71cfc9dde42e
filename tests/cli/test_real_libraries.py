"""Generated code beside published libraries, in fresh environments. No client is created."""

import itertools
import shutil
import sys
from pathlib import Path

import pytest

from tests.cli.harness import contents, python, run, virtual_environment, write
from tests.support.shared import ROOT, extract_release_0_1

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

MANAGED = """\
version: v2
managed: {{enabled: true}}
plugins: [{{local: protoc-gen-orbuilder, out: {out}, strategy: all, include_imports: true}}]
"""

LIBRARY = """
from google.api import annotations_pb2, client_pb2, field_behavior_pb2, resource_pb2
from google.rpc import status_pb2
from google.type import money_pb2
"""
GENERATED = """
from {package}.app import Book
from {package}.google.api import FieldBehavior, HttpRule, field_behavior
from {package}.google.api.client_proto import ClientLibrarySettings
from {package}.google.type import Money
"""
CONVERT = """
from orbuilder.runtime import options_of

book = Book.from_json(Book(price=Money.from_pb2(money_pb2.Money(units=3))).to_json())
assert book.get_price().to_pb2(money_pb2.Money) == money_pb2.Money(units=3)
[name, *_] = Book.get_descriptor().fields
assert options_of(name).get_extension(field_behavior) == [FieldBehavior.REQUIRED]
assert name.GetOptions().Extensions[field_behavior_pb2.field_behavior] == [2]
assert ClientLibrarySettings(version="v1").to_pb2(client_pb2.ClientLibrarySettings).version == "v1"
"""


def generate_three_ways(label, scripts):
    """From the installed descriptors, and from a vendored copy by release 0.1 and by buf."""
    run(scripts / "orbuilder", "generate", "protos", "--out", f"{label}_installed")

    vendored = shutil.copytree("protos", f"{label}-vendored")
    [google] = scripts.parent.glob("lib/*/site-packages/google")
    imported = ["annotations", "client", "field_behavior", "http", "launch_stage", "resource"]
    for name in (*(f"api/{stem}" for stem in imported), "rpc/status", "type/money"):
        write({f"google/{name}.proto": (google / f"{name}.proto").read_text("utf-8")}, vendored)
    release = (sys.executable, "-m", "orbuilder", "generate", vendored, "--out", f"{label}_0_1")
    run(*release, env={"PYTHONPATH": "release/generator"})
    run("buf", "generate", vendored, "--template", MANAGED.format(out=f"{label}_managed"))
    return [f"{label}_{way}" for way in ("installed", "0_1", "managed")]


def test_output_loads_before_and_after_either_release_of_googles_common_files():
    write({"protos/app/book.proto": BOOK})
    extract_release_0_1("release")
    run(sys.executable, "-m", "pip", "install", "--target=release/generator", "ast-serialize")
    old = virtual_environment("old", ROOT, "googleapis-common-protos==1.70.0")
    new = virtual_environment("new", ROOT, "googleapis-common-protos>1.70.0")
    packages = generate_three_ways("old", old) + generate_three_ways("new", new)
    client = "google/api/client_proto.py"
    assert len({contents(package)[client] for package in packages}) == len(packages)

    for scripts, package in itertools.product((old, new), packages):
        for first, second in itertools.permutations((LIBRARY, GENERATED.format(package=package))):
            python(first + second + CONVERT, scripts / "python")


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
