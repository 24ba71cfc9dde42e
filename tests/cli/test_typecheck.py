"""`--mypy`, and packages that share types through `--extern`."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from orbuilder.compiler.python.templating import MARKER
from tests.cli.harness import contents, python, run, schema, stamps, write
from tests.support.shared import shared_path

PASSED = " mypy --strict passed.\n"


def caches():
    return sorted(Path(os.environ["XDG_CACHE_HOME"], "orbuilder", "mypy").iterdir())


def test_only_generated_code_is_checked_wherever_it_is(shop, orbuilder, monkeypatch):
    out = "my app/pkg/my-protos/typing"
    write(
        {
            "mypy.ini": "[mypy]\nplugins = absent\n",
            "my app/pkg/__init__.py": "syntax error",
            "stubs/builtins.pyi": "syntax error",
            f"{out}/mine.py": "x: int = ''",
            f"{out}/shop/__init__.py": "syntax error",
        }
    )
    monkeypatch.setenv("MYPYPATH", str(Path("stubs").resolve()))
    words = ["generate", "protos", "--out", out]
    orbuilder(*words)
    before = stamps(".")
    assert orbuilder(*words, "--mypy").stdout.endswith(PASSED)
    assert stamps(".") == before

    [cache] = caches()
    copy = stamps(cache / "tree")
    assert any((cache / "cache").iterdir())
    assert orbuilder(*words, "--mypy", "--check").stdout.endswith("up to date." + PASSED)
    assert stamps(cache / "tree") == copy

    write({"more/old.proto": ""})
    orbuilder("generate", "more", "--out", out)
    write({f"{out}/old_proto.py": f'{MARKER}\n__all__ = ["x"]\nx: int = ""\n'})
    output = orbuilder(*words, "--mypy", status=1)
    assert f"{out}/old_proto.py:3: error: Incompatible types" in output.stderr
    assert output.stdout.endswith(" mypy --strict failed.\n")


def test_standalone_output_passes_and_an_abandoned_cache_goes(shop, generate, project):
    home = Path(os.environ["XDG_CACHE_HOME"], "orbuilder", "mypy")
    write({"gone/output-path": str(project / "gone"), "live/output-path": str(project)}, home)
    assert generate("--standalone", "--integration=arrow", "--mypy").stdout.endswith(PASSED)
    assert (home / "live").exists()
    assert not (home / "gone").exists()


def test_a_cache_that_cannot_be_written_says_how_to_move_it(shop, generate, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "protos/shop/order.proto")
    assert "set XDG_CACHE_HOME" in generate("--mypy", status=1).stderr


EXCHANGE = """\
from app.billing import Bill
from app.common.google.api import HttpRule
from app.routing import Route

route = Route(rule=HttpRule(get="/v1/bills"))
bill = Bill.new_builder().set_rule(route.get_rule()).build()
rule: HttpRule = Bill.parse_from(bill.to_bytes()).get_rule()
print(rule.get_get(), type(rule) is HttpRule, rule == route.get_rule())
"""


@pytest.mark.slow
def test_two_packages_exchange_the_types_of_a_third(orbuilder):
    api = shared_path("protos", "googleapis", "google", "api")
    Path("vendor/google/api").mkdir(parents=True)
    for name in ("http.proto", "annotations.proto"):
        shutil.copy(api / name, "vendor/google/api")
    orbuilder("generate", "vendor", "--out", "app/common")
    imports = 'import "google/api/annotations.proto";\nimport "google/api/http.proto";\n'
    for package, message in ("billing", "Bill"), ("routing", "Route"):
        body = f"{imports}message {message} {{ google.api.HttpRule rule = 1; }}"
        write({f"{package}/{package}.proto": schema(package, body)})
        flags = ["-I", package, "-I", "vendor", "--extern", "google/api/=app.common", "--mypy"]
        orbuilder("generate", package, "--out", f"app/{package}", *flags)
        assert set(contents(f"app/{package}")) == {
            "__any_types__.py",
            "__extensions__.py",
            "__init__.py",
            "py.typed",
            f"{package}_proto.py",
            f"{package}_proto_descriptor.py",
        }

    write({"use.py": EXCHANGE, "app/__init__.py": ""})
    assert python(EXCHANGE) == "/v1/bills True True"
    run(sys.executable, "-m", "mypy", "--strict", "--config-file=", "use.py")
