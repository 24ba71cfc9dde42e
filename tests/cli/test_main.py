"""The command as a new user meets it."""

import sys
from pathlib import Path

import pytest

from orbuilder.runtime._formats import from_wire
from orbuilder.runtime._version import __version__
from tests.cli.harness import ORBUILDER, SCRIPTS, SHOP, contents, python, run, schema, write
from tests.support.processes import ascii_locale


@pytest.mark.parametrize("command", [ORBUILDER, [SCRIPTS / "orbuilder"]], ids=["module", "script"])
def test_version(command):
    build = "interpreted" if from_wire.__file__.endswith(".py") else "compiled"
    assert run(*command, "--version").stdout == f"orbuilder {__version__} ({build})\n"


@pytest.mark.parametrize("words", [["--help"], ["generate", "--help"]])
def test_help_has_examples(orbuilder, words):
    assert "examples:\n  orbuilder generate protos --out generated" in orbuilder(*words).stdout


@pytest.mark.parametrize("words", [["--version"], ["--help"], ["generate", "--help"]])
def test_start_up_loads_nothing_heavy(words):
    code = f"import sys, orbuilder.cli.main as m; m.main({words}); print(*sys.modules)"
    loaded = set(python(code).splitlines()[-1].split())
    assert "orbuilder.cli.generate" in loaded
    assert not loaded & {"jinja2", "google.protobuf", "grpc_tools", "mypy", "tqdm", "watchfiles"}


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("", "orbuilder generate --help"),
        ("genrate", "choose from"),
        ("generate", "no sources. Name a .proto file"),
        ("generate --out gen", "set `sources` under [tool.orbuilder]"),
        ("generate protos", "Pass --out DIR"),
        ("generate protos --out gen --grcp", "unknown option --grcp; --help lists"),
        ("generate protos --out gen --isolated", "--isolated is not an option. Drop it"),
        ("generate protos --out gen --naming kotlin", "choose from"),
        ("generate protos --out gen --check --watch", "Pass one of them"),
    ],
)
def test_a_wrong_call_says_what_to_do(shop, orbuilder, words, advice):
    assert advice in orbuilder(*words.split(), status=2).stderr
    assert not Path("gen").exists()


@pytest.mark.parametrize("flags", [[], ["--watch"]])
def test_a_wrong_path_is_named(shop, orbuilder, flags):
    output = orbuilder("generate", "prots", "--out", "gen", *flags, status=2)
    assert "prots" in output.stderr
    assert output.stderr.count("\n") == 1


def test_a_missing_include_is_suggested(shop, orbuilder):
    Path("vendor").mkdir()
    Path("protos/common").rename("vendor/common")
    output = orbuilder("generate", "protos", "--out", "gen", status=1)
    assert "shop/order.proto:4:1: " in output.stderr
    assert "-I vendor" in output.stderr


def test_a_file_outside_every_include_is_explained(shop, orbuilder):
    words = ["protos/common/money.proto", "-I", "protos/shop", "--out", "gen"]
    output = orbuilder("generate", *words, status=2)
    assert "protos/common/money.proto" in output.stderr
    assert "-I" in output.stderr


def test_an_inferred_root_is_printed(shop, orbuilder):
    output = orbuilder("generate", "protos/shop/order.proto", "--out", "gen")
    assert "include root protos " in output.stderr
    assert {"shop/order_proto.py", "common/money_proto.py"} < set(contents("gen"))


def test_a_misspelt_setting_gets_a_suggestion(shop, orbuilder):
    write({"pyproject.toml": "[tool.orbuilder]\nsorces = ['protos']\nout = 'gen'\n"})
    assert "Did you mean `sources`?" in orbuilder("generate", status=2).stderr


def test_a_bare_command_works_from_a_subfolder(shop, orbuilder, monkeypatch):
    write({"pyproject.toml": "[tool.orbuilder]\nsources = ['protos']\nout = 'gen'\n"})
    monkeypatch.chdir("protos/shop")
    output = orbuilder("generate")
    assert output.stdout == "Compiled 2 .proto files into ../../gen: 10 written.\n"


@pytest.mark.parametrize(("start", "newline"), [("\ufeff", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_schemas_saved_on_windows_give_the_same_files(shop, orbuilder, generate, start, newline):
    generate()
    write({name: start + text.replace("\n", newline) for name, text in SHOP.items()}, "saved")
    orbuilder("generate", "saved/protos", "--out", "other")
    assert contents("other") == contents("gen")


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_spaces_and_accents_in_paths_give_the_same_files(shop, generate, locale):
    generate()
    write(SHOP, "mes schémas")
    env = ascii_locale() if locale == "C" else {"LC_ALL": locale, "PYTHONUTF8": "0"}
    run(*ORBUILDER, "generate", "mes schémas/protos", "--out", "code généré", env=env)
    assert contents("code généré") == contents("gen")


def test_more_sources_than_a_command_line_holds(generate):
    folder = "/".join(["f" * 200] * 18)
    write({f"protos/{folder}/m{i}.proto": schema("many", "") for i in range(600)})
    assert "Compiled 600 .proto files" in generate().stdout
    assert len(list(Path("gen", folder).glob("m*_proto.py"))) == 600


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(shop, generate, monkeypatch, terminal):
    monkeypatch.setattr("orbuilder.cli.console._PROGRESS_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    output = generate()
    assert ("0/4" in output.stderr) == terminal
    assert output.stdout == "Compiled 2 .proto files into gen: 10 written.\n"
