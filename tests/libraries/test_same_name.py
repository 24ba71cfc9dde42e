"""A file is used as it is already loaded, unless the two differ in a way that matters."""

import pytest
from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from orbuilder.runtime._differences import first_difference

FILE = """
name: "a.proto" package: "p" %(file)s
enum_type { name: "Tone" %(values)s }
message_type {
  name: "Job" %(message)s
  field { name: "user_id" number: %(number)s type: TYPE_INT32 %(field)s }
}"""
LOW, HIGH = 'value { name: "LOW" number: 1 }', 'value { name: "HIGH" number: 2 }'
PLAIN = {"file": "", "values": LOW + HIGH, "message": "", "number": 1, "field": ""}


def serialized(changes):
    return text_format.Parse(FILE % (PLAIN | changes), FileDescriptorProto()).SerializeToString()


@pytest.mark.parametrize(
    "changes",
    [
        {"file": 'options { java_package: "x" cc_enable_arenas: true go_package: "y" }'},
        {"file": 'dependency: "unused.proto" public_dependency: 0'},
        {"file": 'syntax: "proto2"'},
        {"field": 'json_name: "userId" options { deprecated: true jstype: JS_STRING }'},
        {"message": 'reserved_name: "old" reserved_range { start: 5 end: 6 }'},
    ],
    ids=str,
)
def test_what_cannot_matter(changes):
    assert first_difference(serialized({}), serialized(changes)) is None
    assert first_difference(serialized(changes), serialized({})) is None


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"number": 2}, "Job.user_id: number is 1 here and 2 there"),
        ({"field": 'json_name: "u"'}, "Job.user_id: json_name is not set here and 'u' there"),
        ({"field": 'default_value: "3"'}, "Job.user_id: default_value is not set here and '3'"),
        ({"field": "options { debug_redact: true }"}, "Job.user_id: option debug_redact is not"),
        ({"message": 'field { name: "more" number: 2 }'}, "Job.more is only in the loaded file"),
        ({"message": "extension_range { start: 5 end: 6 }"}, "Job: extension_range differs"),
        ({"values": LOW}, "Tone.HIGH is only in this package"),
        ({"values": HIGH + LOW}, "Tone: the default value is 'LOW' here and 'HIGH' there"),
        ({"file": 'syntax: "proto3"'}, "the file: syntax is not set here and 'proto3' there"),
        ({"file": "options { features { enum_type: OPEN } }"}, "the file: option features differs"),
    ],
    ids=str,
)
def test_what_matters(changes, expected):
    assert first_difference(serialized({}), serialized(changes)).startswith(expected)


OPTION = """package p; import "google/protobuf/descriptor.proto";
extend google.protobuf.FieldOptions { int32 unit = 50000; }
message Job { int32 id = 1 [(unit) = 1]; }"""


def test_a_loaded_file_with_other_language_options_is_used(project):
    project.generate("sdk", {"job.proto": OPTION + 'option java_package = "com.p";'})
    project.install({"job.proto": OPTION})
    project.run("import job_pb2, sdk; assert sdk.Job(id=1).to_pb2() == job_pb2.Job(id=1)")


def test_the_error_names_the_difference_and_both_flags_avoid_it(project):
    project.install({"job.proto": OPTION.replace("(unit) = 1", "(unit) = 2")})
    project.generate("sdk", {"job.proto": OPTION})
    error = project.import_error("import job_pb2, sdk.job_proto")
    assert "Job.id: a custom option differs" in error
    for flags in ("--pb2 job.proto", "--isolated"):
        assert flags in error
        project.generate("sdk", {"job.proto": OPTION}, *flags.split())
        project.run("import job_pb2, sdk.job_proto")
        project.run("import sdk.job_proto, job_pb2")
