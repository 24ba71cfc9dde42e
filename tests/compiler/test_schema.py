"""Descriptors are ordered, checked against the runtime, and their faults located."""

import pytest
from google.protobuf import descriptor_pool, timestamp_pb2
from google.protobuf.descriptor_pb2 import EDITION_99999_TEST_ONLY, FileDescriptorProto

from orbuilder.compiler.descriptors.load import load_schema
from orbuilder.compiler.errors import SchemaError
from orbuilder.compiler.sources.load import load_sources
from tests.support.descriptors import PROTO2, PROTO3, compile_set, write_tree

TIMESTAMP = "google/protobuf/timestamp.proto"


def file(name, *imports, **fields):
    return FileDescriptorProto(name=name, dependency=imports, **fields)


def problems(protos):
    with pytest.raises(SchemaError) as caught:
        load_schema(protos)
    return caught.value.problems


def test_order_depends_on_names_alone():
    protos = [file("a", "c"), file("b"), file("c", TIMESTAMP)]
    for given in (protos, protos[::-1], protos * 2):
        assert list(load_schema(given).files) == [TIMESTAMP, "c", "a", "b"]
    with pytest.raises(KeyError):
        descriptor_pool.Default().FindFileByName("a")


def test_a_long_chain_of_imports():
    protos = [file(f"f{n}", f"f{n + 1}") for n in range(3000)] + [file("f3000")]
    assert list(load_schema(protos).files) == [proto.name for proto in reversed(protos)]


def test_well_known_files_are_the_installed_ones_with_the_given_comments():
    old = file(TIMESTAMP, package="google.protobuf")
    old.message_type.add(name="Gone")
    old.message_type.add(name="Timestamp")
    old.source_code_info.location.add(path=[4, 0], leading_comments="gone")
    old.source_code_info.location.add(path=[4, 1], leading_comments="kept")
    loaded = load_schema([file(TIMESTAMP), old]).files[TIMESTAMP]
    assert loaded.embedded == timestamp_pb2.DESCRIPTOR.serialized_pb
    [location] = loaded.proto.source_code_info.location
    assert (location.path, location.leading_comments) == ([4, 0], "kept")


@pytest.mark.parametrize(
    ("protos", "expected"),
    [
        ([file("a", "b")], "--include_imports"),
        ([file("a", option_dependency=["b"])], 'Import "b" is not in'),
        ([file("a", "b"), file("b", "a")], "b -> a -> b"),
        ([file("a", package="x"), file("a", package="y")], 'Two different files are named "a"'),
        ([file("a", syntax="editions", edition=EDITION_99999_TEST_ONLY)], "newer protobuf"),
        (
            [file(name, message_type=[{"name": "M", "field": []}]) for name in "ab"],
            '"M" is already defined in file "a"',
        ),
        (
            [file("any.proto", package="google.protobuf", message_type=[{"name": "Any"}])],
            'already defined in file "google/protobuf/any.proto"',
        ),
    ],
)
def test_unsound_descriptors(protos, expected):
    [problem] = problems(protos)
    assert expected in problem.message


def test_a_problem_takes_the_nearest_position(tmp_path):
    root = write_tree(tmp_path / "root", {"m.proto": PROTO3 + "message M {\n  int32 a = 1;\n}"})
    loaded = load_schema(compile_set(root, tmp_path / "set")).files["m.proto"]
    assert str(loaded.problem([4, 0, 2, 0, 3], "x")) == "m.proto:3:13: x"
    assert str(loaded.problem([4, 0, 2, 0, 8, 3], "x")) == "m.proto:3:3: x"
    assert str(loaded.problem([5, 0], "x")) == "m.proto:1:1: x"


def test_every_refusal_of_the_runtime_is_located(tmp_path):
    required = "".join(f"required bool f{n} = {n}; " for n in range(1, 70))
    wide = "".join(f"optional string f{n} = {n}; " for n in range(1, 4200))
    files = {
        "a.proto": PROTO2
        + """message A { extensions 1 to 9; message Inner {
          oneof o { int32 a_b = 1; }
          map<string, A> aB = 2;
          optional float fine = 3 [default = 1];
          optional double tiny = 4 [default = 1e-320];
        }}
        extend A { optional float tiny = 1 [default = 1e-42]; }""",
        "b.proto": PROTO2 + 'import "a.proto";\nmessage B { ' + required + "}",
        "c.proto": PROTO2 + "message C { extensions 1 to 9; }\nextend C { optional bool c = 1; }",
        "d.proto": PROTO2 + 'import "c.proto";\nextend C { optional bool d = 1; }',
        "e.proto": PROTO2 + "message E { " + wide + "}",
    }
    expected = [
        ("a.proto", 4, '"A.Inner.aB" and "a_b"'),
        ("a.proto", 6, 'default of "A.Inner.tiny"'),
        ("a.proto", 8, 'default of "tiny"'),
        ("b.proto", 3, '"B" has more required fields'),
        ("d.proto", 3, 'already used by "c" in file "c.proto"'),
        ("e.proto", 2, '"E" has more fields'),
    ]
    found = problems(compile_set(write_tree(tmp_path / "root", files), tmp_path / "set"))
    assert [(each.file, each.line) for each in found] == [each[:2] for each in expected]
    for problem, (_, _, text) in zip(found, expected, strict=True):
        assert text in problem.message


def test_the_unstable_edition_loads(tmp_path):
    write_tree(tmp_path, {"u.proto": 'edition = "UNSTABLE"; message U { int32 n = 1; }'})
    loaded = load_sources([tmp_path], []).schema.files["u.proto"]
    assert loaded.descriptor.message_types_by_name["U"].fields[0].has_presence
