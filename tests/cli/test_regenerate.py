"""What a run promises about the folder that it writes to."""

import multiprocessing
import os
import re
import shutil
import signal
import sys
from functools import partial
from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2

from orbuilder.compiler import pipeline, workers
from orbuilder.compiler.python import splitting
from orbuilder.compiler.python.templating import MARKER, NOTICE
from tests.cli.harness import MONEY, ORBUILDER, contents, python, run, schema, stamps, write
from tests.support.shared import unavailable

pytestmark = pytest.mark.usefixtures("shop")

TILL = schema("shop", "message Sale {}\nservice Till { rpc Ring(Sale) returns (Sale); }")


def assert_as_if_new(orbuilder, *flags):
    orbuilder("generate", "protos", "--out", "fresh", *flags)
    assert contents("gen") == contents("fresh")


def test_workers_write_what_one_process_writes(orbuilder, monkeypatch):
    write({"protos/shop/till.proto": TILL})
    monkeypatch.setattr(splitting, "SPLIT_ABOVE", 1)
    monkeypatch.setattr(splitting, "PART_SIZE", 1)
    orbuilder("generate", "protos", "--out", "alone", "--grpc")
    monkeypatch.setattr(pipeline, "PARALLEL_ABOVE", 0)
    orbuilder("generate", "protos", "--out", "forked", "--grpc")
    spawn = partial(workers.ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))
    monkeypatch.setattr(workers, "ProcessPoolExecutor", spawn)  # as on Windows and macOS
    orbuilder("generate", "protos", "--out", "spawned", "--grpc")
    assert contents("alone") == contents("forked") == contents("spawned")


def test_every_file_says_that_it_is_generated(generate):
    write({"protos/shop/till.proto": TILL})
    generate("--grpc", "--standalone")
    files = contents("gen")
    assert {"py.typed", "shop/till_grpc.py", "orbuilder_runtime/codegen.py"} < set(files)
    assert {text.split(b"\n")[0] for text in files.values()} == {MARKER.encode()}


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_run_with_nothing_to_change_touches_nothing(generate, newline):
    generate()
    write({path: text.replace(b"\n", newline) for path, text in contents("gen").items()}, "gen")
    before = stamps("gen")
    assert generate("--clean").stdout == "Compiled 2 .proto files into gen: 10 unchanged.\n"
    assert generate("--check").stdout == "gen is up to date.\n"
    assert stamps("gen") == before


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_new_schemas_add_to_a_package(orbuilder, generate, newline):
    generate()
    write({path: text.replace(b"\n", newline) for path, text in contents("gen").items()}, "gen")
    write({"more/shop/cart.proto": schema("shop", "message Cart {}")})
    orbuilder("generate", "more", "--out", "gen")
    code = "from gen.shop import Cart, Order; from gen.common import Money; print(Cart.__name__)"
    assert python(code) == "Cart"
    orbuilder("generate", "protos", "more", "--out", "gen", "--clean", "--check")


def test_a_comment_cannot_pose_as_a_modules_exports(orbuilder, generate):
    comment = '/*\n__all__ = ["Fake"]\n*/\n'
    write({"protos/a/x.proto": comment + schema("a", comment + "message Real {}")})
    write({"more/b.proto": schema("b", "")})
    generate()
    orbuilder("generate", "more", "--out", "gen")
    assert python("import gen.a; print(*gen.a.__all__)") == "Real RealOrBuilder"


def test_a_module_deleted_by_hand_leaves_its_package(orbuilder, generate):
    generate()
    Path("gen/shop/order_proto.py").unlink()
    orbuilder("generate", "protos/common/money.proto", "-I", "protos", "--out", "gen")
    assert not Path("gen/shop").exists()


def test_a_damaged_record_is_named_and_a_damaged_module_repaired(orbuilder, generate):
    generate()
    conflict = f"{MARKER}\n<<<<<<< HEAD\n"
    write({"gen/shop/order_proto.py": conflict, "gen/.orbuilder-record": conflict})
    assert re.search("gen/.orbuilder-record is damaged.*--clean", generate(status=1).stderr)
    generate("--clean")
    assert_as_if_new(orbuilder)


@pytest.mark.parametrize("flags", [[], ["--clean"]])
def test_the_module_of_a_deleted_schema_is_removed(orbuilder, generate, flags):
    generate()
    python("from gen.shop import Order")
    Path("protos/shop/order.proto").unlink()
    assert "would remove gen/shop/order_proto.py" in generate("--check", *flags, status=1).stdout
    generate(*flags)
    assert not Path("gen/shop").exists()
    assert_as_if_new(orbuilder)


def test_a_users_files_survive_clean(orbuilder, generate):
    mine = {
        "__init__.py": b"",
        "py.typed": b"",
        "helpers.py": f"# Mine.\n{MARKER}\n".encode(),
        "shop/__init__.py": b"VERSION = 1\n",
        "shop/legacy_proto.py": b"__all__ = ['Legacy']\n",
        "data/logo.png": b"\x89PNG\xff",
        "reference/index.html": f"<!-- {NOTICE} -->\n".encode(),
    }
    write(mine, "gen")
    notices = generate().stderr
    assert "Kept your own gen/shop/__init__.py" in notices
    assert "py.typed" not in notices
    assert python("from gen.shop.order_proto import Order; print(Order.__name__)") == "Order"
    generate("--check")

    write({"other/x.proto": schema("x", "")})
    orbuilder("generate", "other", "--out", "gen", "--clean")
    left = contents("gen")
    del left["x_proto.py"], left["x_proto_descriptor.py"]
    del left["__any_types__.py"], left["__extensions__.py"]
    assert left == mine


def test_an_output_nested_in_another_is_left_alone(orbuilder, generate):
    write({"other/x.proto": schema("x", "message X {}")})
    orbuilder("generate", "other", "--out", "gen/vendor", "--standalone")
    before = stamps("gen/vendor")
    generate()
    generate("--clean")
    assert stamps("gen/vendor") == before


@pytest.mark.parametrize("mine", ["shop/order_proto.py", "shop", "shop.py"])
def test_any_other_file_in_the_way_is_an_error(generate, mine):
    write({mine: "mine"}, "gen")
    assert f"gen/{mine} is in the way" in generate(status=1).stderr
    assert contents("gen") == {mine: b"mine"}


@pytest.mark.parametrize("out", [".", "protos"])
def test_the_output_may_share_a_folder_with_the_sources(orbuilder, out):
    before = contents(".")
    orbuilder("generate", "protos", "--out", out, "--clean")
    orbuilder("generate", "protos", "--out", out, "--clean", "--check")
    assert before.items() < contents(".").items()


def test_parts_and_services_that_a_schema_no_longer_has_are_removed(orbuilder, generate):
    write({"protos/shop/till.proto": TILL})
    generate("--grpc")
    generate()
    assert python("from gen.shop import TillClient; print(TillClient.__name__)") == "TillClient"
    parts = {"__init__.py": MARKER, "part_1.py": MARKER}
    write(parts, "gen/shop/till_proto_parts")
    write({"protos/shop/till.proto": schema("shop", "message Sale {}")})
    generate("--grpc")
    assert_as_if_new(orbuilder, "--grpc")


def test_the_parts_of_a_module_outside_the_run_are_kept(orbuilder, generate, monkeypatch):
    monkeypatch.setattr(splitting, "SPLIT_ABOVE", 1)
    monkeypatch.setattr(splitting, "PART_SIZE", 1)
    write({"protos/shop/two.proto": schema("shop", "message A { int32 n = 1; } message B {}")})
    generate()
    assert Path("gen/shop/two_proto_parts").is_dir()
    before = stamps("gen")
    orbuilder("generate", "protos/common/money.proto", "-I", "protos", "--out", "gen")
    assert stamps("gen") == before


def test_an_older_copy_of_the_runtime_is_replaced_whole(orbuilder, generate):
    write({"gen/orbuilder_runtime/retired.py": MARKER})
    generate("--standalone")
    assert_as_if_new(orbuilder, "--standalone")


def test_check_lists_changes_and_makes_none(generate):
    assert "would create gen/py.typed\n" in generate("--check", status=1).stdout
    assert not Path("gen").exists()
    generate()
    Path("protos/shop/order.proto").unlink()
    write({"protos/common/tax.proto": schema("common", "message Tax {}")})
    before = stamps("gen")
    assert generate("--check", "--clean", status=1).stdout.splitlines() == [
        "would create gen/common/tax_proto.py",
        "would create gen/common/tax_proto_descriptor.py",
        "would update gen/__any_types__.py",
        "would update gen/common/__init__.py",
        "would remove gen/shop/__init__.py",
        "would remove gen/shop/order_proto.py",
        "would remove gen/shop/order_proto_descriptor.py",
        "gen is out of date: 7 files would change without --check.",
    ]
    assert stamps("gen") == before


def test_bad_schemas_are_all_reported_and_change_nothing(generate):
    generate()
    before = stamps("gen")
    write({"protos/common/money.proto": MONEY + "message Fine {}"})
    write({f"protos/{n}.proto": schema(n, f"message M {{ No{n} n = 1; }}") for n in "ab"})
    output = generate("--clean", status=1)
    places = [line.split(" ")[0] for line in output.stderr.splitlines()]
    assert places == ["protos/a.proto:3:13:", "protos/b.proto:3:13:"]
    assert output.stdout == "Nothing was written: the schemas have errors.\n"
    assert stamps("gen") == before


@pytest.mark.parametrize(
    "name", ["../x.proto", "a/../../x.proto", "{here}/x.proto", "..\\x.proto", "c:/x.proto"]
)
def test_no_file_name_writes_outside_the_output(name, project):
    files = descriptor_pb2.FileDescriptorSet()
    files.file.add(name=name.format(here=project), syntax="proto3").message_type.add(name="M")
    write({"set.binpb": files.SerializeToString()})
    before = set(contents("."))
    result = run(*ORBUILDER, "generate", "set.binpb", "--out", "a/gen", status=None)
    assert "Traceback" not in result.stderr
    assert [path for path in set(contents(".")) - before if not path.startswith("a/gen/")] == []


def test_a_read_only_folder_gives_one_line(generate):
    as_user = []
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            unavailable("root can write to any folder, and setpriv is absent")
        as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    Path("gen/shop").mkdir(parents=True)
    Path("gen/shop").chmod(0o555)
    result = run(*as_user, *ORBUILDER, "generate", "protos", "--out", "gen", status=1)
    assert (
        result.stderr == "orbuilder: error: cannot write gen/shop/__init__.py: Permission denied\n"
    )
    assert list(Path("gen").rglob("*")) == [Path("gen/shop")]


# No file may grow past 1,000 bytes once the writing starts. By default, trying to is fatal.
LIMITED = """
import resource, signal, sys
from orbuilder.cli import main, regenerate

def limited(changes, apply=regenerate.apply_changes):
    signal.signal(signal.SIGXFSZ, signal.{on_overflow})
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    apply(changes)

regenerate.apply_changes = limited
sys.exit(main.main(["generate", "protos", "--out", "gen", "--naming", "java"]))
"""


def test_a_failed_write_gives_one_line_and_changes_nothing(generate):
    generate()
    before = contents("gen")
    result = run(sys.executable, "-c", LIMITED.format(on_overflow="SIG_IGN"), status=1)
    assert re.fullmatch(r"orbuilder: error: cannot write gen/\S+: File too large\n", result.stderr)
    assert contents("gen") == before


def test_a_run_killed_in_the_middle_of_a_write_is_repaired(orbuilder, generate):
    generate()
    before = contents("gen")
    run(sys.executable, "-c", LIMITED.format(on_overflow="SIG_DFL"), status=-signal.SIGXFSZ)
    after = contents("gen")
    assert before.items() <= after.items()
    assert {Path(path).suffix for path in after.keys() - before.keys()} == {".tmp"}
    generate("--naming", "java")
    assert_as_if_new(orbuilder, "--naming", "java")
