"""`orbuilder docs`: its settings, and its care for the user's files."""

import os
from pathlib import Path

import pytest

from orbuilder.cli.main import main
from orbuilder.compiler.python.templating import NOTICE
from tests.cli.harness import ORBUILDER, SHOP, contents, run, stamps, write
from tests.reference.harness import parse


@pytest.fixture
def docs(tmp_path, monkeypatch, capsys):
    """Run the command in a project with two schemas, and return all that it printed."""
    monkeypatch.chdir(tmp_path)
    write(SHOP)

    def call(*words, status=0):
        actual = main(["docs", *words])
        output = "".join(capsys.readouterr())
        assert actual == status, output
        return output

    return call


def _settings(text):
    write({"pyproject.toml": f'[tool.orbuilder]\nsources = ["protos"]\n{text}'})


def _import_line(page):
    (line,) = parse(Path("site", page).read_text(encoding="utf-8")).texts("pre", "import")
    return line


def test_every_file_says_that_it_is_generated(docs):
    output = docs("protos", "--out", "site")
    files = contents("site")
    assert output.endswith(
        f"Documented 2 .proto files: {len(files)} written. Open site{os.sep}index.html\n"
    )
    assert all(NOTICE.encode() in text.partition(b"\n")[0] for text in files.values())


def test_a_second_run_touches_nothing(docs):
    docs("protos", "--out", "site")
    before = stamps("site")
    assert "written" not in docs("protos", "--out", "site", "--clean")
    assert stamps("site") == before


def test_the_hash_seed_changes_nothing(docs):
    for seed in "12":
        run(*ORBUILDER, "docs", "protos", "--out", seed, env={"PYTHONHASHSEED": seed})
    assert contents("1") == contents("2") != {}


def test_a_users_file_is_never_overwritten(docs):
    write({"site/index.html": "<p>Mine</p>"})
    assert "index.html is in the way" in docs("protos", "--out", "site", status=1)
    assert contents("site") == {"index.html": b"<p>Mine</p>"}


def test_clean_removes_only_its_own_pages(docs):
    docs("protos", "--out", "site")
    others = {"shop/notes.html": b"Mine", "code/a_proto.py": f"# {NOTICE}\n".encode()}
    write(others, "site")
    Path("protos/shop/order.proto").unlink()
    docs("protos", "--out", "site")
    assert Path("site/shop/Order.html").exists()
    docs("protos", "--out", "site", "--clean")
    docs("protos", "--out", "fresh")
    assert contents("site") == contents("fresh") | others


def test_check_writes_nothing(docs):
    assert f"would create site{os.sep}index.html" in docs(
        "protos", "-o", "site", "--check", status=1
    )
    assert not Path("site").exists()
    docs("protos", "--out", "site")
    assert "site is up to date." in docs("protos", "--out", "site", "--check")


def test_a_broken_schema_leaves_the_site_as_it_was(docs):
    docs("protos", "--out", "site")
    before = stamps("site")
    write({"protos/bad.proto": "message {"})
    assert "bad.proto:1:" in docs("protos", "--out", "site", "--clean", status=1)
    assert stamps("site") == before


def test_the_generated_package_is_never_the_site(docs):
    _settings('out = "gen"')
    assert "Pass --out DIR" in docs(status=2)
    assert "is the generated package" in docs("--out", "protos/../gen", status=2)
    assert not Path("gen").exists()


@pytest.mark.parametrize("out", ["generated", "generated/shop", "link"])
@pytest.mark.parametrize("own", [{}, {"generated/__init__.py": ""}])
def test_a_generated_package_is_refused_without_settings(docs, out, own):
    write(own)
    assert main(["generate", "protos", "--out", "generated"]) == 0
    Path("link").symlink_to("generated")
    before = stamps("generated")
    assert "is the generated package" in docs("protos", "--out", out, "--clean", status=2)
    assert stamps("generated") == before


def test_a_folder_with_the_users_own_code_may_hold_the_site(docs):
    write({"site/conf.py": "", "site/py.typed": ""})
    assert "written" in docs("protos", "--out", "site")


def test_switches_in_the_settings_are_for_generate(docs):
    _settings("check = true\nclean = true")
    write({"site/old.html": f"<!-- {NOTICE} -->"})
    docs("--out", "site")
    assert {"index.html", "old.html"} <= contents("site").keys()


@pytest.mark.parametrize(
    ("settings", "flags", "package"),
    [
        ("", [], "generated"),
        ('out = "src/sdk"', [], "sdk"),
        ('out = "src/app/protos"', [], "app.protos"),
        ('out = "src/sdk"', ["--package", "acme.sdk"], "acme.sdk"),
    ],
)
def test_import_lines_name_the_package(docs, settings, flags, package):
    write({"src/app/__init__.py": ""})
    _settings(settings)
    docs("--out", "site", *flags)
    expected = f"from {package}.shop import Order, OrderOrBuilder"
    assert _import_line("shop/Order.html") == expected


def test_a_folder_with_the_users_own_init_is_not_imported_from(docs):
    write({"sdk/shop/__init__.py": ""})
    _settings('out = "sdk"')
    docs("--out", "site")
    assert _import_line("shop/Order.html").startswith("from sdk.shop.order_proto import")
    assert _import_line("common/Money.html").startswith("from sdk.common import")


@pytest.mark.parametrize("package", ["", "a-b", "a..b", "class", "<b>"])
def test_a_package_must_be_importable(docs, package):
    assert "Pass --package NAME" in docs("protos", "--out", "site", "--package", package, status=2)


def test_naming_extern_and_standalone_come_from_the_settings(docs):
    _settings('out = "sdk"\nnaming = "java"\nstandalone = true\nextern = { "common/" = "base" }')
    docs("--out", "site")
    assert b'id="getOrderId"' in Path("site/shop/Order.html").read_bytes()
    assert _import_line("common/Money.html").startswith("from base.common.money_proto import")
    line = _import_line("google.protobuf/Timestamp.html")
    assert line.startswith("from sdk.orbuilder_runtime.wkt import")
