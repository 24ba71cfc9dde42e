"""Schemas that come from installed `_pb2` and proto-plus modules."""

import importlib
import importlib.metadata
from pathlib import Path

import pytest
from google.longrunning import operations_proto_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from orbuilder.compiler import libraries
from orbuilder.compiler.python.templating import MARKER
from tests.cli.harness import ORBUILDER, PROTOC, contents, python, run, schema, write
from tests.cli.test_layouts import error, load, names
from tests.support.descriptors import compile_set

PLUS_HEADER = "import proto\n__protobuf__ = proto.module(package='cloud.v1', manifest={%s})\n"
PROTO_PLUS = {
    "cloud/__init__.py": "from .v1.types.job import Job\n",
    "cloud/v1/__init__.py": "",
    "cloud/v1/client.py": "raise RuntimeError('this module has no messages')",
    "cloud/v1/types/__init__.py": "",
    "cloud/v1/types/state.py": PLUS_HEADER % "'State'" + "class State(proto.Enum):\n    NEW = 0\n",
    "cloud/v1/types/job.py": PLUS_HEADER % "'Job'"
    + """
from google.protobuf import duration_pb2
from google.rpc import status_pb2
from google.type import date_pb2
from .state import State
class Job(proto.Message):
    type_ = proto.Field(proto.STRING, number=1, optional=True)
    states = proto.MapField(proto.STRING, proto.ENUM, number=2, enum=State)
    status = proto.Field(proto.MESSAGE, number=3, message=status_pb2.Status)
    day = proto.Field(proto.MESSAGE, number=4, message=date_pb2.Date)
    wait = proto.Field(proto.MESSAGE, number=5, message=duration_pb2.Duration)
    parent = proto.Field(proto.MESSAGE, number=6, message="Job")
""",
    "alias/__init__.py": "from cloud import Job\n",
}


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of installed packages: `acme` from protoc, and `cloud` on proto-plus."""
    folder, sources = tmp_path / "site", tmp_path / "sources"
    write(PROTO_PLUS, folder)
    files = {
        "acme/base/user-id.proto": schema("acme", "message Id { string text = 1; }"),
        "acme/v1/user.proto": schema(
            "acme", 'import "acme/base/user-id.proto"; message User { Id id = 1; }'
        ),
        "acme/v1/team.proto": schema("acme", "message Team {}"),
    }
    write(files, sources)
    run(*PROTOC, "-I.", f"--python_out={folder}", *files, cwd=sources)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return folder


def test_the_list_of_googles_files_matches_the_installed_package():
    paths = importlib.metadata.files("googleapis-common-protos")
    modules = [str(p)[:-3].replace("/", ".") for p in paths if str(p).endswith("_pb2.py")]
    files = {getattr(importlib.import_module(m), "DESCRIPTOR", None) for m in modules} - {None}
    assert len(files) > 60
    for file in files:
        assert libraries.distribution_of(file.name) == "googleapis-common-protos"
        assert importlib.import_module(libraries.pb2_module(file.name)).DESCRIPTOR is file
    assert not libraries.is_google_file("google/api/expr/v1alpha1/syntax.proto")


def test_a_pb2_module_or_package(site):
    assert names("--module acme.v1.user_pb2") == "acme/base/user-id.proto acme/v1/user.proto"
    assert names("--module acme") == "acme/base/user-id.proto acme/v1/team.proto acme/v1/user.proto"
    assert names("--module acme --exclude acme/base --exclude '*/team.proto'") == (
        "acme/base/user-id.proto acme/v1/user.proto"
    )


@pytest.mark.parametrize("module", ["cloud.v1.types.job", "cloud", "alias"])
def test_a_proto_plus_module_or_package(site, module):
    assert [name for name in names(f"--module {module}").split() if "/protobuf/" not in name] == [
        "cloud/v1/types/job.proto",
        "cloud/v1/types/state.proto",
        "google/rpc/status.proto",
        "google/type/date.proto",
    ]


def test_proto_plus_gives_the_same_output_under_any_hash_seed(site):
    body = 'import "cloud/v1/types/job.proto"; message Run { cloud.v1.Job job = 1; }'
    write({"p/run.proto": schema("app", body)})
    for seed in "12":
        command = ("generate", "p", "--module", "cloud", "--out", f"gen{seed}")
        run(*ORBUILDER, *command, env={"PYTHONHASHSEED": seed})
    assert contents("gen1") == contents("gen2")
    assert Path("gen1/cloud/v1/types/job_proto.py").exists()


def test_proto_plus_fields_get_the_names_that_the_service_knows(site, orbuilder):
    fields = "    from_ = proto.MapField(proto.STRING, proto.STRING, number=7)\n"
    write({"cloud/v1/types/job.py": PROTO_PLUS["cloud/v1/types/job.py"] + fields}, site)
    body = 'import "cloud/v1/types/job.proto"; message Run { cloud.v1.Job job = 1; }'
    write({"p/run.proto": schema("app", body)})
    orbuilder("generate", "p", "--module", "cloud", "--out", "gen")
    code = """
import cloud
from gen.cloud.v1.types import Job
from orbuilder.runtime import changed_fields
theirs = cloud.Job(type_="a", from_={"k": "v"})
job = Job.from_pb2(theirs)
print(*changed_fields(Job(), job).get_paths_list(), job.to_pb2(cloud.Job) == theirs)
"""
    assert sorted(python(code).split()) == ["True", "from.k", "type"]


@pytest.mark.parametrize("line", ["from .gen.acme.v1 import Team", "from . import gen"])
def test_a_package_may_import_the_output(site, orbuilder, line):
    write({"acme/__init__.py": line}, site)
    words = ("generate", "--module", "acme", "--out", site / "acme/gen")
    assert "Compiled 3 .proto files" in orbuilder(*words).stdout
    fresh = contents(site / "acme/gen")
    write({"acme/gen/__init__.py": f"{MARKER}\nimport orbuilder.runtime.door"}, site)
    orbuilder(*words)
    assert contents(site / "acme/gen") == fresh
    assert python("import acme; print(acme.gen.acme.v1.Team.__name__)") == "Team"


def test_googles_files_need_no_flag():
    body = (
        'import "google/longrunning/operations.proto"; import "google/api/field_behavior.proto";'
        "message A { google.longrunning.Operation o = 1 [(google.api.field_behavior) = REQUIRED]; }"
    )
    write({"p/a.proto": schema("app", body)})
    files = load("p").schema.files
    operations = files["google/longrunning/operations.proto"]
    parse = FileDescriptorProto.FromString  # a repeated option may or may not be packed
    assert parse(operations.embedded) == parse(operations_proto_pb2.DESCRIPTOR.serialized_pb)


def test_a_root_wins_over_the_package_and_a_set_is_completed_from_it(tmp_path):
    date = schema("google.type", "// Vendored.\nmessage Date {}")
    write({"p/a.proto": schema("app", 'import "google/type/date.proto";')})
    write({"third/google/type/date.proto": date})
    vendored = load("p -I p -I third").schema.files["google/type/date.proto"]
    assert not vendored.proto.message_type[0].field
    compile_set(Path("p"), tmp_path / "a.pb", ["-I../third"])
    installed = load(f"{tmp_path}/a.pb").schema.files["google/type/date.proto"]
    assert installed.proto.message_type[0].field


def test_other_imports_need_a_prefix(site, orbuilder):
    write({"p/a.proto": schema("app", 'import "acme/v1/user.proto"; import "trap/x.proto";')})
    write({"trap/x_pb2.py": "open('imported', 'w')"}, site)
    [line] = error(orbuilder, "p --pb2 acme/v1").splitlines()
    assert 'Import "trap/x.proto" was not found' in line
    assert not Path("imported").exists()
    write({"p/a.proto": schema("app", 'import "acme/v1/user.proto";')})
    assert names("p --pb2 acme/v1") == "a.proto acme/base/user-id.proto acme/v1/user.proto"


def test_a_missing_package_is_named(site, orbuilder, monkeypatch):
    monkeypatch.setitem(libraries._DISTRIBUTIONS, "google/absent/a.proto", "absent-protos")
    write({"p/a.proto": 'import "google/absent/a.proto";\nimport "acme/gone.proto";'})
    first, second = error(orbuilder, "p --pb2 acme").splitlines()
    assert first.endswith("pip install --upgrade absent-protos")
    assert "the module acme.gone_pb2" in second
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert "add absent-protos to `additional_dependencies`" in error(orbuilder, "p --pb2 acme")


@pytest.mark.parametrize(
    ("code", "status", "expected"),
    [
        (None, 2, "--module odd: no such module"),
        ("print('hello')", 2, "--module odd: it has no messages"),
        ("import absent", 1, "failed with ModuleNotFoundError: No module named 'absent'"),
        ("raise SystemExit(3)", 1, "failed with SystemExit: 3"),
        ("import os; os._exit(3)", 1, "Importing odd ended Python with status 3"),
    ],
)
def test_a_module_that_gives_nothing(site, orbuilder, code, status, expected):
    if code:
        write({"odd.py": code}, site)
    assert expected in error(orbuilder, "--module odd", status)
