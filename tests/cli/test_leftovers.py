"""What a run keeps from other runs, and what it removes."""

import contextlib
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from orbuilder.compiler.output.writer import locked
from orbuilder.compiler.python.templating import MARKER
from tests.cli.harness import MONEY, ORBUILDER, contents, python, schema, write
from tests.support.descriptors import compile_set
from tests.support.processes import after_running

SERVICE = 'syntax = "proto3"; message {0} {{}} service Till {{ rpc Ring({0}) returns ({0}); }}'


def modules():
    return " ".join(path[:-9] for path in contents("gen") if path.endswith("_proto.py"))


@pytest.fixture
def into_gen(orbuilder):
    return lambda words: orbuilder("generate", *words.split(), "--out", "gen")


def test_a_renamed_file_leaves_no_module(shop, generate):
    generate()
    Path("protos/shop/order.proto").rename("protos/shop/orders.proto")
    assert generate().stderr == ""
    assert modules() == "common/money shop/orders"


def test_a_file_moved_to_another_source_is_warned_of(shop, generate, into_gen):
    generate()
    write({"more/cash.proto": MONEY})
    warning = into_gen("more").stderr
    assert "money_proto.py is left from an earlier run, and defines common.Money" in warning
    assert into_gen("more --clean").stderr == ""


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("p", "p"),
        ("p", "./p/../p/"),
        ("p/a.proto p/d/b.proto -I p", "p/a.proto -I p"),
        ("p/a.proto p/d/b.proto -I p", "p"),
        ("p/d p/a.proto -I p", "p"),
    ],
)
def test_a_deleted_schema_goes_however_it_was_named(into_gen, first, second):
    write({"p/a.proto": "", "p/d/b.proto": "", "other/c.proto": ""})
    into_gen("other")
    into_gen(first)
    Path("p/d/b.proto").unlink()
    into_gen(second)
    assert modules() == "a c"


def test_an_excluded_schema_goes_unless_another_source_gave_it(into_gen):
    write({"p/a.proto": "", "p/b.proto": "", "p/legacy/c.proto": ""})
    into_gen("p --exclude legacy")
    into_gen("p/b.proto -I p")
    into_gen("p/legacy")
    into_gen("p --exclude legacy --exclude b.proto")
    assert modules() == "a c"


def test_sets_and_modules_are_sources_too(into_gen):
    write({"p/a.proto": "", "p/b.proto": ""})
    compile_set(Path("p"), Path("set").absolute())
    into_gen("set")
    into_gen("--module google.type.date_pb2")
    Path("p/b.proto").unlink()
    compile_set(Path("p"), Path("set").absolute())
    into_gen("set")
    assert modules() == "a google/type/date"


def test_an_import_stays_only_while_a_module_needs_it(into_gen):
    write({"lib/id.proto": "", **dict.fromkeys(["a/a.proto", "b/b.proto"], 'import "id.proto";')})
    into_gen("a -I a -I lib")
    into_gen("b -I b -I lib")
    for source, left in ("a", "a b id"), ("b", "a b"):
        write({f"{source}/{source}.proto": ""})
        into_gen(source)
        assert modules() == left


def test_another_checkout_knows_the_sources(shop, generate, project, monkeypatch):
    generate()
    monkeypatch.chdir(shutil.copytree(project, project.parent / "other checkout"))
    generate("--exclude", "shop")
    assert modules() == "common/money"


@pytest.mark.parametrize(("source", "out"), [("schemas", "gen"), ("protos", "src/gen")])
def test_a_deleted_schema_goes_after_a_folder_has_moved(shop, generate, orbuilder, source, out):
    write({"more/cart.proto": schema("more", "message Cart {}")})
    generate()
    orbuilder("generate", "more", "--out", "gen")
    Path("protos/shop/order.proto").unlink()
    Path("src").mkdir()
    Path("protos").rename(source)
    Path("gen").rename(out)
    orbuilder("generate", source, "--out", out, "--check", status=1)
    orbuilder("generate", source, "--out", out)
    assert not Path(out, "shop").exists()
    assert Path(out, "cart_proto.py").exists()
    assert orbuilder("generate", "more", "--out", out).stderr == ""


def test_a_folder_may_move_while_its_files_are_renamed(shop, generate, into_gen):
    generate()
    write({"schemas/cash.proto": MONEY})
    shutil.rmtree("protos")
    assert "take the place of an earlier one" in into_gen("schemas").stderr
    assert modules() == "cash"


@pytest.mark.parametrize("part", ["schemas/common", "schemas/common/money.proto"])
def test_a_run_on_a_part_of_a_moved_folder_keeps_the_rest(shop, generate, into_gen, part):
    generate()
    Path("protos").rename("schemas")
    into_gen(f"{part} -I schemas")
    assert modules() == "common/money shop/order"


def test_a_file_that_moved_here_from_another_source_leaves_no_module(shop, generate, into_gen):
    write({"more/cart.proto": schema("more", "message Cart {}"), "more/stays.proto": ""})
    into_gen("more")
    Path("more/cart.proto").rename("protos/shop/cart.proto")
    assert generate().stderr == ""
    assert modules() == "common/money shop/cart shop/order stays"


def test_a_deleted_folder_of_an_include_root_goes(into_gen):
    write({"p/a/a.proto": "", "p/b/b.proto": "", "download/c.proto": ""})
    into_gen("download")
    into_gen("p/a p/b -I p")
    shutil.rmtree("p/b")
    shutil.rmtree("download")
    into_gen("p/a -I p -I .")
    assert modules() == "a/a c"


def test_a_source_that_leaves_the_settings_takes_its_modules_along(orbuilder, into_gen):
    table = '[tool.orbuilder]\nout = "{}gen"\nsources = {}'
    write({f"{name}/{name}.proto": "" for name in "abcd"})
    write({"pyproject.toml": table.format("", ["a", "b"])})
    write({"d/pyproject.toml": table.format("../", ["."])})
    orbuilder("generate")
    into_gen("c")
    with contextlib.chdir("d"):
        orbuilder("generate")
    write({"pyproject.toml": table.format("", ["a"])})
    assert "would remove gen/b_proto.py" in orbuilder("generate", "--check", status=1).stdout
    orbuilder("generate")
    assert modules() == "a c d"


@pytest.mark.parametrize(("first", "second"), [("link", "link"), ("link", "v2"), ("v1", "link")])
def test_a_link_is_one_source_with_the_folder_that_it_leads_to(into_gen, first, second):
    write({"v1/a.proto": "", "v1/b.proto": "", "v2/a.proto": ""})
    Path("link").symlink_to("v1")
    into_gen(first)
    if first == "link":
        Path("link").unlink()
        Path("link").symlink_to("v2")
    else:
        Path("v1/b.proto").unlink()
    into_gen(second)
    assert modules() == "a"


@pytest.mark.parametrize(("second", "left"), [("a", "a lib"), ("c", "a b c lib")])
def test_a_new_descriptor_set_replaces_only_an_earlier_version_of_it(into_gen, second, left):
    for folder, names in ("v1", "ab"), ("v2", second):
        write({f"{folder}/{name}.proto": 'import "lib.proto";' for name in names})
        write({f"{folder}/lib.proto": ""})
        compile_set(Path(folder), Path(f"{folder}.binpb").absolute())
        into_gen(f"{folder}.binpb")
        Path(f"{folder}.binpb").unlink()
    assert modules() == left


def test_downloads_that_share_their_imports_do_not_replace_each_other(into_gen):
    for name in "ab":
        write({f"{name}/{name}.proto": 'import "lib.proto";', f"{name}/lib.proto": ""})
        into_gen(name)
        shutil.rmtree(name)
    assert modules() == "a b lib"


def test_the_modules_of_a_source_that_is_gone_stay_with_a_warning(shop, generate, orbuilder):
    write({"more/cart.proto": schema("more", "message Cart {}")})
    orbuilder("generate", "more", "--out", "gen")
    Path("more").rename("elsewhere")
    assert "gen/cart_proto.py came from a source that is no longer there" in generate().stderr
    orbuilder("generate", "elsewhere", "--out", "gen")
    assert generate().stderr == ""


def test_a_new_root_takes_the_old_modules_away_and_says_so(shop, generate):
    Path("protos/shop/order.proto").unlink()
    generate()
    write({"protos/shop/till.proto": schema("shop", 'import "protos/common/money.proto";')})
    assert '"common/money.proto" is now "protos/common/money.proto"' in generate().stderr
    assert modules() == "protos/common/money protos/shop/till"


def test_output_without_a_record_is_replaced_whole(shop, generate, orbuilder):
    old = ["__init__", "shop/order_proto", "shop/order_grpc", "old/__init__", "old/gone_proto"]
    old += ["orbuilder_runtime/door", "orbuilder_runtime/wkt/__any_types__"]
    write({f"gen/{name}.py": f"{MARKER}\nraise ImportError" for name in old})
    assert "No record in gen lists old/gone_proto.py," in generate().stderr
    orbuilder("generate", "protos", "--out", "fresh")
    assert contents("gen") == contents("fresh")


def test_the_runtime_stays_only_while_a_module_needs_it(shop, generate, into_gen):
    generate("--standalone")
    into_gen("protos/common -I protos")
    assert Path("gen/orbuilder_runtime/__init__.py").exists()
    generate()
    assert not Path("gen/orbuilder_runtime").exists()


def test_a_run_does_not_take_over_the_output_of_another(shop, generate, orbuilder):
    orbuilder("generate", "protos/common", "--out", "gen/shop")
    assert "gen/shop is the --out of another run" in generate(status=1).stderr
    generate("--clean")
    assert modules() == "common/money shop/order"


@pytest.mark.parametrize("other", ["Shop/order.proto", "Shop/b.proto", "shop/Order.proto"])
def test_names_that_differ_only_in_case_are_refused(shop, generate, orbuilder, other):
    generate()
    before = contents("gen")
    write({f"more/{other}": ""})
    for sources in (["more"], ["more", "protos"]):
        error = orbuilder("generate", *sources, "--out", "gen", status=1).stderr
        assert f"{other} and shop/order.proto need" in error
    assert contents("gen") == before


def test_a_run_waits_for_another_on_its_folder(shop, generate):
    write({"more/shop/cart.proto": schema("shop", "message Cart {}")})
    command = [*ORBUILDER, "generate", "more", "--out", "gen"]
    with locked(Path("gen"), lambda: None, create=True):
        second = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert second.stderr.readline().startswith(b"Waiting for another run on gen")
        generate("--out", "first")
        shutil.copytree("first", "gen", dirs_exist_ok=True)
    second.communicate()
    assert python("from gen.shop import Cart, Order; print(Cart.__name__)") == "Cart"


STUCK = """
import os, time
from orbuilder.compiler.workers import in_parallel

def job():
    os.write(1, b"started\\n")
    time.sleep(100)

if __name__ == "__main__":
    list(in_parallel([job] * 8))
"""


@pytest.mark.parametrize("kill", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(kill):
    write({"stuck.py": STUCK})
    with subprocess.Popen([sys.executable, "stuck.py"], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.send_signal(kill)
        parent.communicate(timeout=60)  # the pipe ends only when every worker has


@pytest.mark.parametrize("flag", ["--naming=java", "--standalone"])
def test_mixed_options_are_warned_of(shop, generate, orbuilder, flag):
    one_folder = ("generate", "protos/common", "-I", "protos", "--out", "gen")
    generate(flag)
    assert orbuilder(*one_folder, flag).stderr == ""
    assert "order_proto.py came from a run with another --naming" in orbuilder(*one_folder).stderr


def test_a_kept_grpc_module_follows_its_schema(generate):
    write({"protos/till.proto": SERVICE.format("Sale")})
    generate("--grpc")
    write({"protos/till.proto": SERVICE.format("Refund")})
    assert "would update gen/till_grpc.py" in generate("--check", status=1).stdout
    generate()
    assert "Sale" not in Path("gen/till_grpc.py").read_text()
    generate("--clean")
    assert not Path("gen/till_grpc.py").exists()


def test_one_file_of_the_configured_sources_keeps_its_name(shop, orbuilder):
    write({"pyproject.toml": '[tool.orbuilder]\nsources = ["protos"]\nout = "gen"\n'})
    orbuilder("generate", "protos/common/money.proto")
    assert [path.as_posix() for path in Path().rglob("*_proto.py")] == ["gen/common/money_proto.py"]


def test_a_write_that_fails_in_protoc_is_not_blamed_on_the_schemas(shop):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    done = subprocess.run(
        after_running(limit, *ORBUILDER, "generate", "protos", "--out", "gen"),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "protoc cannot write in" in done.stderr
    assert "schemas have errors" not in done.stdout
