"""Every route gives the descriptor that a `_pb2` module embeds."""

import ast
import re
import shutil
import subprocess
import sysconfig

import pytest
from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest

from orbuilder.compiler.descriptors.load import load_schema
from orbuilder.compiler.descriptors.normalize import bare_copy, default_json_name
from orbuilder.compiler.descriptors.well_known import WELL_KNOWN_FILES
from orbuilder.compiler.sources.load import load_sources
from tests.support.descriptors import PROTO2, PROTO3, compile_set, protoc, read_set, write_tree
from tests.support.packages import run
from tests.support.processes import write_launcher
from tests.support.shared import shared_path, unavailable

OPTIONS = {
    "defs.proto": PROTO2
    + """
    package defs;
    import "google/protobuf/descriptor.proto";
    message Rule {
      optional string name = 1;
      optional string draft = 2 [retention = RETENTION_SOURCE];
      repeated Rule more = 3;
      repeated int32 packed = 4 [packed = true];
      optional group Extra = 5 {
        optional int32 n = 1;
        optional int32 sketch = 2 [retention = RETENTION_SOURCE];
        optional Rule rule = 3;
      }
      map<string, int32> limits = 6;
      optional int32 ListFields = 7;
      extensions 10 to 20 [
        declaration = { number: 10, full_name: ".defs.early", type: "int32" }
      ];
      optional int32 late = 30;
    }
    extend Rule { optional int32 early = 10; }
    extend google.protobuf.FieldOptions {
      optional Rule rule = 50002;
      repeated string tag = 50001;
      optional string note = 50003 [retention = RETENTION_SOURCE];
    }
    """,
    "user.proto": PROTO2
    + """
    import "defs.proto";
    message User {
      optional int32 only_source = 1 [(defs.note) = "x"];
      optional int32 out_of_order = 2 [
        (defs.rule).late = 1, (defs.tag) = "b", deprecated = true, (defs.rule).name = "n",
        (defs.tag) = "a", (defs.rule).(defs.early) = 2, (defs.note) = "x", (defs.rule).extra.n = 1
      ];
      optional int32 nested = 3 [(defs.rule) = {
        more { draft: "d" name: "m" } more { draft: "e" } packed: [2, 1]
        limits { key: "k" value: 0 } ListFields: 1
      }];
      optional int32 spelled_out = 4 [json_name = "spelledOut"];
      optional int32 renamed = 5 [json_name = "other"];
      optional int32 emptied = 6 [(defs.rule).draft = "d"];
      optional float big = 7 [default = 1e30];
      optional double third = 8 [default = 0.333333333333333333];
      optional float tenth = 9 [default = 0.1];
      optional double million = 10 [default = 1000000];
      optional float rounded = 11 [default = 16777217];
      optional double small = 12 [default = 0.00001];
      optional int32 grouped = 13 [
        (defs.rule).extra.sketch = 1, (defs.rule).extra.rule.draft = "d"
      ];
    }
    """,
}

RECORDER = """\
import pathlib, sys
pathlib.Path(sys.argv[1]).write_bytes(sys.stdin.buffer.read())
sys.stdout.buffer.write(bytes([0x10, 3, 0x18, 0xE6, 7, 0x20, 0xE9, 7]))  # Supports editions.
"""


@pytest.fixture(
    params=[
        "options",
        "cases",
        "tensorflow",
        "kinds",
        pytest.param("googleapis", marks=pytest.mark.slow),
    ]
)
def root(request, tmp_path):
    root = tmp_path / "root"
    if request.param == "options":
        return write_tree(root, OPTIONS)
    if request.param != "cases":
        return shared_path("protos", request.param)
    for case in shared_path("cases", "valid").iterdir():
        shutil.copytree(case, root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    shutil.rmtree(root / "path_collisions")  # protoc gives two of these one `_pb2` module.
    return root


def embedded(schema):
    return {
        name: file.embedded for name, file in schema.files.items() if name not in WELL_KNOWN_FILES
    }


def recorder(tmp_path):
    request = tmp_path / "request"
    plugin = write_launcher(tmp_path / "recorder", "-c", RECORDER, request)
    return plugin, lambda: CodeGeneratorRequest.FromString(request.read_bytes()).proto_file


def test_protoc_routes_match_pb2(root, tmp_path):
    plugin, requested = recorder(tmp_path)
    out = tmp_path / "out"
    out.mkdir()
    protoc(root, f"--python_out={out}", f"--plugin=protoc-gen-x={plugin}", f"--x_out={out}")
    expected = {
        ast.literal_eval(re.search(r"AddSerializedFile\((b'.*')\)", path.read_text("utf-8"))[1])
        for path in out.rglob("*_pb2.py")
    }
    from_sources = load_sources([root], []).schema
    assert set(embedded(from_sources).values()) == expected

    flags = ["--include_imports", "--include_source_info", "--retain_options"]
    for protos in (requested(), compile_set(root, tmp_path / "set", flags)):
        schema = load_schema(protos)
        assert list(embedded(schema).items()) == list(embedded(from_sources).items())
        for name, file in schema.files.items():
            assert bare_copy(file.proto) == bare_copy(from_sources.files[name].proto)


def test_buf_routes_match_protoc(root, tmp_path):
    buf = shutil.which("buf", path=sysconfig.get_path("scripts")) or unavailable("buf is absent")
    copy = shutil.copytree(root, tmp_path / "copy", copy_function=shutil.copyfile)
    for path in copy.rglob("*.proto"):
        if "\ufffd" in path.read_text("utf-8", errors="replace"):
            path.unlink()  # buf reads only UTF-8.
    plugin, requested = recorder(tmp_path)
    template = f'{{version: v2, plugins: [{{local: "{plugin}", out: out, strategy: all}}]}}'
    (tmp_path / "buf.gen.yaml").write_text(template)
    subprocess.run([buf, "build", "copy", "-o", "image.binpb"], cwd=tmp_path, check=True)
    subprocess.run([buf, "generate", "copy"], cwd=tmp_path, check=True)

    expected = embedded(load_sources([copy], []).schema)
    for protos in (read_set(tmp_path / "image.binpb"), requested()):
        found = embedded(load_schema(protos))
        assert list(found) == list(expected)
        assert [name for name in found if found[name] != expected[name]] == []


def test_json_names_without_source_info(tmp_path):
    text = 'message M { int32 a_b = 1; int32 c_d = 2 [json_name = "e"]; }'
    root = write_tree(tmp_path / "root", {"m.proto": PROTO3 + text})
    file = load_schema(compile_set(root, tmp_path / "set", [])).files["m.proto"]
    assert file.embedded == load_sources([root], []).schema.files["m.proto"].embedded
    assert b"aB" not in file.embedded
    assert [field.json_name for field in file.proto.message_type[0].field] == ["aB", "e"]


@pytest.mark.parametrize(
    ("name", "expected"), [("a_b", "aB"), ("_a", "A"), ("a__b_", "aB"), ("A_1b", "A1b")]
)
def test_default_json_name(name, expected):
    assert default_json_name(name) == expected


def test_what_this_process_has_imported_does_not_matter(tmp_path):
    option = """
        import "google/protobuf/descriptor.proto";
        extend google.protobuf.FieldOptions { repeated int32 tag = 50001 [packed = PACKED]; }
    """
    user = 'import "tag.proto"; message M { string name = 1 [(tag) = 7]; }'
    files = {"m.proto": PROTO3 + user, "tag.proto": PROTO3 + option.replace("PACKED", "false")}
    root = write_tree(tmp_path / "root", files)
    other = write_tree(tmp_path / "other", {"tag.proto": PROTO3 + option.replace("PACKED", "true")})
    protoc(other, f"--python_out={other}")
    code = f"""
import pathlib
from orbuilder.compiler.sources.load import load_sources
print(load_sources([pathlib.Path({str(root)!r})], []).schema.files["m.proto"].embedded)
"""
    outputs = {run(other, first + code) for first in ("", "import tag_pb2")}
    assert len(outputs) == 1
