"""The same input gives the same bytes."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli.harness import ORBUILDER, PROTOC, SHOP, contents, run, write
from tests.support.processes import ascii_locale
from tests.support.shared import shared_path

# Where compilers tend to differ: options, their retention, defaults, JSON names and comments.
OPTIONS = """\
// Detached.

syntax = "proto2";
package tuned;

import "google/protobuf/descriptor.proto";

option java_package = "org.example";
option (rule) = { limit: 2 label: "b" };

message Rule {
  optional string label = 1;
  optional int32 limit = 2;
  repeated int32 codes = 3;
}

extend google.protobuf.FileOptions { optional Rule rule = 50001; }
extend google.protobuf.FieldOptions {
  optional string hint = 50002 [retention = RETENTION_SOURCE];
  optional Rule check = 50003;
  optional int32 rank = 50004;
}

/* A block
 * comment. */
message Tuned {
  optional double ratio = 1 [default = 1.5, json_name = "r"];  // Trailing.
  optional bytes raw = 2 [default = "\\x00\\"é", (hint) = "gone", deprecated = true];
  optional float small = 3 [(rank) = 1, (check).limit = 1, (check).label = "a", default = 0.25];
  map<string, Rule> rules = 4;
  optional group Part = 5 { optional int32 n = 1; }
}

service Tuner { rpc Tune(Tuned) returns (stream Rule); }
"""

# buf and protoc spell the same number differently.
DEFAULTS = """\
syntax = "proto2";
message Defaults {
  optional double a = 1 [default = 1e10];
  optional double b = 2 [default = 0.30000000000000004];
  optional double c = 3 [default = -0.0];
  optional double d = 4 [default = 1e-7];
  optional double e = 5 [default = -inf];
  optional double f = 6 [default = nan];
  optional double g = 7 [default = 123456789012345678];
  optional float h = 8 [default = 0.1];
  optional float i = 9 [default = 3.4028235e38];
  optional float j = 10 [default = 16777217];
  optional float k = 11 [default = 1.2345678e-37];
  optional float l = 12 [default = 1e39];
  optional int32 m = 13 [default = -0x10];
  optional uint64 n = 14 [default = 017];
  optional bytes o = 15 [default = "'?\\a\\t\\x7f"];
}
"""

SECRET = """\
syntax = "proto2";
import "google/protobuf/descriptor.proto";
enum Level { OPEN = 0; SHUT = 1 [debug_redact = true]; }
extend google.protobuf.FieldOptions { optional Level level = 50005 [retention = RETENTION_SOURCE]; }
message Vault { map<string, string> keys = 1 [(level) = SHUT]; }
"""


def every_route(orbuilder, *set_flags):
    """Generate `protos/` in each way, and return the files that each route made differently."""
    names = sorted(
        path.relative_to("protos").as_posix() for path in Path("protos").rglob("*.proto")
    )
    orbuilder("generate", "protos", "--out", "sources", "--grpc")

    Path("protoc").mkdir()
    plugin = ["--orbuilder_out=protoc", "--orbuilder_opt=grpc"]
    descriptors = ["-oset.binpb", "--include_imports", "--include_source_info", *set_flags]
    run(*PROTOC, "-Iprotos", *plugin, *descriptors, *reversed(names))
    orbuilder("generate", "set.binpb", "--out", "set", "--grpc")

    local = {"local": "protoc-gen-orbuilder", "out": "buf", "opt": "grpc", "strategy": "all"}
    run(
        "buf", "generate", "protos", "--template", json.dumps({"version": "v2", "plugins": [local]})
    )
    run("buf", "build", "protos", "-o", "image.binpb")
    orbuilder("generate", "image.binpb", "--out", "image", "--grpc")

    expected = contents("sources")
    assert len(expected) > len(names)
    return {
        route: sorted({path for path, _ in differing})
        for route in ("protoc", "set", "buf", "image")
        if (differing := contents(route).items() ^ expected.items())
    }


def test_every_route_gives_the_same_files(orbuilder):
    write({**SHOP, "protos/tuned/tuned.proto": OPTIONS})
    assert every_route(orbuilder) == {}


def test_every_route_keeps_a_source_retention_secret(orbuilder):
    write({**SHOP, "protos/tuned/tuned.proto": OPTIONS, "protos/vault.proto": SECRET})
    assert every_route(orbuilder, "--retain_options") == {}


def test_every_route_gives_the_same_defaults(orbuilder):
    write({"protos/defaults.proto": DEFAULTS})
    assert every_route(orbuilder) == {}


@pytest.mark.slow
def test_every_route_gives_the_same_files_for_tensorflow(orbuilder):
    shutil.copytree(shared_path("protos", "tensorflow"), "protos")
    assert every_route(orbuilder) == {}


def test_order_locale_and_hash_seed_do_not_matter():
    files = {**SHOP, "protos/tuned/tuned.proto": OPTIONS}
    write(files)
    a, b, c = files
    plain = ascii_locale() | {"PYTHONHASHSEED": "1"}
    run(*ORBUILDER, "generate", a, b, c, "-Iprotos", "--out=one", "--grpc", env=plain)
    unicode = {"LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "2"}
    run(*ORBUILDER, "generate", c, "--grpc", b, "--out=two", a, "-Iprotos", env=unicode)
    assert len(contents("one")) == 14
    assert contents("one") == contents("two")
