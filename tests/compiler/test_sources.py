"""What a user can name as a source, and what they are told when it is wrong."""

import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from orbuilder.compiler.errors import OrbuilderError, SchemaError, UsageError
from orbuilder.compiler.sources.load import load_sources
from tests.support.descriptors import PROTO2, PROTO3, compile_set, write_tree
from tests.support.processes import ascii_locale
from tests.support.shared import shared_path

SHOP = {
    "protos/shop/order.proto": PROTO3 + 'import "shop/item.proto";\nmessage Order { Item i = 1; }',
    "protos/shop/item.proto": PROTO3 + '// import "item.proto";\nmessage Item {}',
    "protos/misc/alone.proto": PROTO3,
}
SHOP_NAMES = ["misc/alone.proto", "shop/item.proto", "shop/order.proto"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    folder = tmp_path / "outer" / "project"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


def load(*sources, includes=()):
    return load_sources([Path(each) for each in sources], [Path(each) for each in includes])


def names(*sources, includes=()):
    return list(load(*sources, includes=includes).schema.files)


def failure(kind, *sources, includes=()):
    with pytest.raises(kind) as caught:
        load(*sources, includes=includes)
    return str(caught.value)


def test_a_folder_is_its_own_root(here):
    skipped = ["protos/.git/a.proto", "protos/env/a.proto", "protos/env/pyvenv.cfg"]
    write_tree(here, SHOP | dict.fromkeys([*skipped, "protos/._a.proto"], "?"))
    loaded = load("protos", "protos/shop", "protos/misc/alone.proto")
    assert (list(loaded.schema.files), loaded.notices) == (SHOP_NAMES, ())
    assert loaded.read == tuple(here / "protos" / name for name in SHOP_NAMES)


def test_files_share_an_inferred_root_in_any_order(here):
    write_tree(here, SHOP)
    for order in itertools.permutations(SHOP):
        loaded = load(*order)
        assert list(loaded.schema.files) == SHOP_NAMES
        assert loaded.notices == ("Inferred the include root protos (set it with -I)",)
    assert names("protos/shop/item.proto") == ["item.proto"]


def test_a_file_does_not_resolve_its_own_import(here):
    write_tree(here, {"v1/a.proto": PROTO3 + 'import "a.proto";', "a.proto": PROTO3})
    assert names("v1/a.proto") == ["a.proto", "v1/a.proto"]


def test_overlapping_includes_keep_the_imported_name(here):
    write_tree(here, SHOP)
    assert names("protos/shop", includes=[".", "protos"]) == [
        "shop/item.proto",
        "protos/shop/order.proto",
    ]


@pytest.mark.parametrize("folder", ["a b", "café", "a:1:2: b", "a=b", "-a", "@a"])
def test_odd_paths(here, folder):
    write_tree(here / folder, {f"{folder}.proto": PROTO3})
    assert names(folder) == [f"{folder}.proto"]
    write_tree(here / folder, {"bad.proto": PROTO3 + "}"})
    assert failure(SchemaError, folder).startswith(f"{folder}/bad.proto:2:1: ")


def test_an_import_may_be_spelled_with_escapes(here):
    write_tree(here, {"a.proto": r'import "b" "\x2eproto";', "b.proto": 'import "c\\056proto";'})
    write_tree(here, {"c.proto": ""})
    assert names("a.proto", includes=["."]) == ["c.proto", "b.proto", "a.proto"]


def test_an_ascii_locale(here):
    write_tree(here, {"é/ü.proto": PROTO3, "é/a.proto": PROTO3 + 'import "ü.proto";'})
    code = (
        "import pathlib, sys; from orbuilder.compiler.sources.load import load_sources;"
        "print(ascii(list(load_sources([pathlib.Path(sys.argv[1])], []).schema.files)))"
    )
    env = os.environ | ascii_locale()
    output = subprocess.check_output([sys.executable, "-c", code, "é/a.proto"], env=env, text=True)
    assert output.strip() == ascii(["ü.proto", "a.proto"])


def test_thousands_of_sources(here):
    lite = PROTO2 + "option optimize_for = LITE_RUNTIME;"
    files = {f"{'long' * 30}/f{n}.proto": lite for n in range(2000)}
    write_tree(here, files)
    assert len(names(*files)) == 2000


def test_sources_and_sets_complete_each_other(here):
    write_tree(here, SHOP | {"app/app.proto": PROTO3 + 'import "shop/order.proto";'})
    compile_set(here / "protos", here / "all.binpb")
    compile_set(here / "protos", here / "bare.binpb", [])
    assert set(names("app/app.proto", "all.binpb")) == {"app.proto", *SHOP_NAMES}
    loaded = load("bare.binpb", "all.binpb").schema
    assert loaded.files["shop/item.proto"].proto.source_code_info.location
    assert names("bare.binpb", "protos") == SHOP_NAMES


def test_a_set_without_its_imports(here):
    write_tree(here, SHOP | {"app/app.proto": PROTO3 + 'import "shop/item.proto";'})
    compile_set(here / "app", here / "app.pb", ["-I../protos", "--include_source_info"])
    assert re.match("app.proto:2:1: .*app.pb.*--include_imports", failure(SchemaError, "app.pb"))
    assert names("app.pb", includes=["protos"]) == ["shop/item.proto", "app.proto"]


def test_wrong_descriptor_sets(here):
    compile_set(write_tree(here, SHOP) / "protos", here / "set")
    for data in (b"", (here / "set").read_bytes()[:-9], PROTO3.encode(), b"\x10\x01", b"\n\0"):
        (here / "wrong").write_bytes(data)
        assert failure(OrbuilderError, "wrong").startswith("wrong: not a binary FileDescriptorSet")


@pytest.mark.parametrize(
    ("sources", "includes", "expected"),
    [
        (["protso"], [], "protso: no such file or folder. Did you mean protos?"),
        (["shop/item.proto"], ["protos"], "Did you mean protos/shop/item.proto?"),
        (["empty"], [], "empty: no .proto files"),
        (["protos"], ["nowhere"], "-I nowhere: no such"),
        (["protos"], ["protos/misc/alone.proto"], "not a folder"),
        (["protos/shop/order.proto"], ["empty"], "Pass -I empty -I protos"),
    ],
)
def test_wrong_calls(here, sources, includes, expected):
    write_tree(here, SHOP | {"empty/notes.txt": ""})
    assert expected in failure(UsageError, *sources, includes=includes)


def test_a_missing_import_names_the_include(here):
    write_tree(here, SHOP | {"app/a.proto": PROTO3 + 'import "shop/item.proto";'})
    assert failure(SchemaError, "protos/shop", includes=["protos/shop"]) == (
        'protos/shop/order.proto:2:1: Import "shop/item.proto" was not found. '
        "In place of your -I, pass -I protos"
    )
    assert failure(SchemaError, "app").endswith("Pass -I app -I protos")
    assert failure(SchemaError, "app", includes=["app"]).endswith("Pass -I app -I protos")


def test_all_errors_come_at_once_without_echoes(here):
    files = {
        "a.proto": PROTO3 + "message A { int32 a }",
        "b.proto": PROTO3 + 'import "a.proto";\nmessage B { A a = 1; }',
        "c.proto": "\nmessage C { optional Absent c = 1; }",
        "d.proto": PROTO2 + "message D { optional float d = 1 [default = 1e-42]; }",
        "e.proto": PROTO3.encode("utf-16"),
        "f.proto": PROTO3 + 'import "../a.proto";',
    }
    write_tree(here, files)
    lines = failure(SchemaError, ".").splitlines()
    places = ["a.proto:2:", "c.proto:2:", "d.proto:2:", "e.proto:1:", "f.proto:2:"]
    assert [line[:10] for line in lines] == places
    assert "Save it as UTF-8" in lines[3]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("syntax-error", "broken.proto:8:"),
        ("missing-import", "user.proto:6:.*absent.proto"),
        ("import-cycle", "a.proto:6:.*a.proto -> .*b.proto -> "),
        ("duplicate-field-number", "twice.proto:8:"),
        ("duplicate-symbol", "b.proto:6:.*a.proto"),
        ("duplicate-json-name", "reading.proto:8:"),
        ("json-name-is-field-name", "label.proto:8:"),
        ("subnormal-default", "tiny.proto:7:"),
        ("too-many-required", r"form.proto:\d\d:.*Form"),
    ],
)
def test_refused_cases(case, expected):
    [line] = failure(SchemaError, shared_path("cases", "refused", case)).splitlines()
    assert re.search(expected, line)


def test_two_files_of_one_name(here):
    for vendor in "ab":
        files = {"common.proto": f"{PROTO3}package {vendor};"}
        write_tree(here / vendor, files | {f"{vendor}.proto": PROTO3 + 'import "common.proto";'})
        compile_set(here / vendor, here / f"{vendor}.pb")
    pairs = ["a b", "a.pb b.pb", "a b.pb", "a/a.proto b/b.proto", "a/common.proto b/b.proto"]
    for pair in pairs:
        assert 'different files are named "common.proto"' in failure(SchemaError, *pair.split())
    assert "different files" in failure(SchemaError, "b/common.proto", includes=["a", "b"])
    assert names("a/common.proto", includes=["a", "b"]) == ["common.proto"]


def test_ways_of_saving_a_file(here):
    text = f"// A comment.\n{PROTO3}message M {{}}\n"
    forms = {"crlf.proto": text.replace("\n", "\r\n"), "bom.proto": "\ufeff" + text}
    write_tree(here, forms | {"UPPER.PROTO": text, "cr.proto": text.replace("\n", "\r")})
    for name in [*forms, "UPPER.PROTO"]:
        assert list(load(name).schema.files[name].descriptor.message_types_by_name) == ["M"]
    assert re.fullmatch("cr.proto:1:1: .*Save it with LF.*", failure(SchemaError, "cr.proto"))
