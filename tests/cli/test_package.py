"""The `__init__.py` files, around modules small enough to read here."""

from pathlib import Path

import pytest

from orbuilder.compiler.python.package import package_files
from orbuilder.compiler.python.standalone import runtime_copy
from tests.cli.harness import python, run, write
from tests.support.mypy_cache import warm_mypy
from tests.support.shared import ROOT

AWKWARD = ["TYPE_CHECKING", "typing", "int", "A", "AB", "Ab", "ab", "a10", "a9", "Aa", "AC", "_x"]


def files_around(exports, standalone=False):
    steps = {tuple(path.removesuffix(".py").split("/")): names for path, names in exports.items()}
    return package_files(steps, {}, [], standalone=standalone)


def make(exports, standalone=False):
    modules = {
        path: "".join(f"class {name}: ...\n" for name in names) for path, names in exports.items()
    }
    files = files_around(exports, standalone)
    write(modules | files | (runtime_copy(()) if standalone else {}), "gen")
    return files


def test_every_folder_is_a_package():
    files = make({"a/b/x_proto.py": ["X"]})
    assert set(files) == {
        "py.typed",
        "__any_types__.py",
        "__extensions__.py",
        "__init__.py",
        "a/__init__.py",
        "a/b/__init__.py",
    }
    assert python("import gen; print(gen.a.b.X.__module__)") == "gen.a.b.x_proto"


def test_only_the_module_that_is_used_loads():
    make({"x_proto.py": ["X"], "y_proto.py": ["Y"]})
    code = "import sys; from gen import Y; print(*(m for m in sys.modules if m[:4] == 'gen.'))"
    assert python(code) == "gen.y_proto"


def test_an_ambiguous_name_is_left_out():
    exports = {
        "x_proto.py": ["Twice", "X", "sub", "y_proto", "y_proto_parts", "orbuilder_runtime"],
        "y_proto.py": ["Twice", "Y"],
        "sub/z_proto.py": ["X"],
    }
    make(exports)
    code = "import gen; print(*gen.__all__, hasattr(gen, 'Twice'), gen.sub.X.__module__)"
    assert python(code) == "X Y False gen.sub.z_proto"


def test_the_order_of_modules_and_names_does_not_matter():
    exports = {"x_proto.py": ["a1", "a01", *AWKWARD], "X_proto.py": ["Z"], "d/y_proto.py": ["Y"]}
    backwards = {path: names[::-1] for path, names in reversed(exports.items())}
    assert files_around(exports) == files_around(backwards)


@pytest.mark.parametrize("standalone", [False, True])
def test_any_name_can_be_exported_and_passes_ruff(standalone):
    modules = {f"d/{stem}_proto.py": [f"N{i}"] for i, stem in enumerate(["B", "a", "v10", "v9"])}
    make({"d/x_proto.py": AWKWARD, **modules}, standalone)
    code = f"import gen.d; print([getattr(gen.d, name).__name__ for name in {AWKWARD}])"
    assert python(code) == str(AWKWARD)
    inits = ["gen/__init__.py", "gen/d/__init__.py"]
    run("ruff", "check", "--no-cache", "--config", ROOT / "pyproject.toml", *inits)


def test_mypy_sees_the_exports_and_no_others():
    make({"d/x_proto.py": [*AWKWARD, "Order"]})
    write({"use.py": "from gen.d import Order, int\nfrom gen.d import Ordre\nfrom gen import No\n"})
    result = run(*warm_mypy(Path()), "use.py", status=1)
    errors = [line.split(": ")[0] for line in result.stdout.splitlines() if ": error" in line]
    assert errors == ["use.py:2", "use.py:3"]
