import argparse
import sys
from pathlib import Path

import pytest

from orbuilder.cli import generate
from orbuilder.cli.settings import Settings, load_settings
from orbuilder.compiler.errors import UsageError
from orbuilder.compiler.options import Naming
from orbuilder.compiler.sources.disk.roots import Root
from tests.cli.harness import ORBUILDER, run, write
from tests.support.processes import ascii_locale

EVERYTHING = """\
[tool.orbuilder]
sources = ["protos", "données/a.proto"]
include = ["vendor", "example.com/api/=api"]
exclude = ["./drafts/"]
modules = ["acme.order_pb2"]
pb2 = ["acme/"]
verbose = true
out = "src/gen"
naming = "java"
grpc = true
standalone = true
integrations = ["arrow"]
extern = { "google/api/" = "common.protos" }
mypy = true
clean = true
check = true
watch = true
"""

EXPECTED = Settings(
    sources=(Path("protos"), Path("données/a.proto")),
    include=(Path("vendor"), Root(Path("api"), "example.com/api")),
    exclude=("drafts",),
    modules=("acme.order_pb2",),
    pb2=("acme",),
    verbose=True,
    out=Path("src/gen"),
    naming=Naming.JAVA,
    grpc=True,
    standalone=True,
    integrations=("arrow",),
    extern={"google/api": "common.protos"},
    mypy=True,
    clean=True,
    check=True,
    watch=True,
)


def settings(*flags):
    parser = argparse.ArgumentParser()
    generate.register(parser.add_subparsers(dest="command"))
    return load_settings(parser.parse_args(["generate", *flags]))


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_setting_is_read_however_the_file_was_saved(start, newline):
    write({"pyproject.toml": start + EVERYTHING.replace("\n", newline)})
    assert settings() == EXPECTED


def test_every_setting_has_a_flag():
    flags = (
        "protos données/a.proto -I vendor --out src/gen --naming java --grpc --standalone "
        "--integration arrow "
        "--extern google/api/=common.protos --mypy --clean --check --watch "
        "-I example.com/api=api --exclude drafts --module acme.order_pb2 --pb2 acme "
        "--verbose"
    )
    assert settings(*flags.split()) == EXPECTED


def test_flags_win():
    write({"pyproject.toml": EVERYTHING})
    flags = (
        "a -I b --out c --naming python --no-grpc --no-standalone --extern d=e "
        "--no-mypy --no-clean --no-check --no-watch --no-verbose "
        "--exclude f --module g --pb2 h --integration i"
    )
    assert settings(*flags.split()) == Settings(
        sources=(Path("a"),),
        include=(Path("b"),),
        out=Path("c"),
        extern={"d": "e"},
        exclude=("f",),
        modules=("g",),
        pb2=("h",),
        integrations=("i",),
    )


def test_paths_start_from_the_nearest_file_that_has_the_table(monkeypatch):
    write({"pyproject.toml": "[tool.orbuilder]\nsources = ['far']\ngrpc = true"})
    write({"a/pyproject.toml": "[tool.orbuilder]\nsources = ['protos']\nout = 'gen'"})
    write({"a/b/pyproject.toml": "[tool.ruff]", "a/b/c/file": ""})
    monkeypatch.chdir("a/b/c")
    assert settings("-I", "here") == Settings(
        sources=(Path("../../protos"),), include=(Path("here"),), out=Path("../../gen")
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "source = ['a']",
            "`source` in [tool.orbuilder] is not a setting. Did you mean `sources`?",
        ),
        ("isolated = true", "is not a setting. Drop it"),
        ("output = 'a'", "Did you mean `out`?"),
        ("GRPC = true", "Did you mean `grpc`?"),
        ("zzz = 1", "Choose from: check, clean, exclude, extern,"),
        ("sources = 'a'", """must be a list of paths, such as ["protos"], not 'a'"""),
        ("include = [1]", "`include` in [tool.orbuilder] entry must be a path, not 1"),
        ("out = ['a']", "must be a path, not ['a']"),
        ("out = ''", "must be a path, not ''"),
        ("grpc = 'false'", "must be true or false, without quotes, not 'false'"),
        ("clean = 0", "must be true or false"),
        ("naming = 'Java'", """must be "python" or "java", not 'Java'"""),
        ("naming = []", 'must be "python" or "java"'),
        ("extern = 'a=b'", "must be a table"),
        ("extern = { a = 'src/common' }", "as Python imports it"),
        ("extern = { a = 1 }", "as Python imports it"),
        ("extern = { './a' = 'b' }", "as imports spell it"),
        ("grpc = True", "is not valid TOML: Invalid value (at line 2, column 8)"),
    ],
)
def test_a_wrong_setting_is_explained(line, message):
    write({"pyproject.toml": f"[tool.orbuilder]\n{line}\n"})
    with pytest.raises(UsageError, match=r"^pyproject\.toml") as error:
        settings("protos")
    assert message in str(error.value)


def test_all_wrong_settings_are_reported_together():
    write({"pyproject.toml": "[tool.orbuilder]\nsorces = []\ngrpc = 1\n"})
    with pytest.raises(UsageError, match=r"`sorces`.*\n.*`grpc`"):
        settings()


@pytest.mark.skipif(sys.platform != "linux", reason="paths are always Unicode elsewhere")
def test_a_path_that_the_locale_cannot_spell_is_explained():
    write({"pyproject.toml": EVERYTHING})
    assert "Set PYTHONUTF8=1" in run(*ORBUILDER, "generate", env=ascii_locale(), status=2).stderr


def test_another_encoding_is_refused():
    write({"pyproject.toml": EVERYTHING.encode("utf-16")})
    with pytest.raises(UsageError, match="Save it as UTF-8"):
        settings()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--extern google/api", "PREFIX=PACKAGE"),
        ("--extern =a", "PREFIX=PACKAGE"),
        ("--extern a=", "as Python imports it"),
        ("--extern a=my-protos", "as Python imports it"),
        ("--extern a=b.class", "as Python imports it"),
        ("--extern a=b --extern a/=c", "both b and c"),
        ("-I a=", "a folder or PREFIX=DIR"),
        ("-I ../a=b", "a folder or PREFIX=DIR"),
        ("--exclude=", "must be a pattern"),
        ("--module opentelemetry-proto", "as Python imports it"),
        ("--out=", "--out must be a path"),
    ],
)
def test_a_wrong_flag_is_explained(flags, message):
    with pytest.raises(UsageError, match=message):
        settings("protos", *flags.split())
