"""Read the files in cases/, and ask the type checkers about them.

A case is a pair of functions, `mistake_x` and `twin_x`. A comment that starts with `# error:`
holds what mypy must say about the next line of code, and may go on in the comments below it.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.mypy_cache import warm_mypy
from tests.support.shared import ROOT

CASES = Path(__file__).parent / "cases"
IN_BOTH_NAMINGS = ("thirty", "messages", "editing", "whole_messages", "services")

_NOT_TRANSLATED = {
    *("add_insecure_port", "done_writing", "import_", "insecure_channel", "is_"),
    "set_trailing_metadata",
}


def java_name(method):
    first, *rest = method.split("_")
    return "toByteArray" if method == "to_bytes" else first + "".join(map(str.title, rest))


def in_java_naming(text):
    """A file of cases, and its expected errors, for packages generated with `--naming java`."""
    methods = set(re.findall(r"\.([a-z]+_[a-z_]*)\(", text)) - _NOT_TRANSLATED
    text = re.sub(r"\w+", lambda word: java_name(word[0]) if word[0] in methods else word[0], text)
    text = re.sub(r"\b(generated|retired)\b", r"\1_java", text)
    return re.sub(
        r"from orbuilder.runtime import (Message, MessageBuilder, MessageOrBuilder), (.*)",
        r"from orbuilder.runtime.java import \1; from orbuilder.runtime import \2",
        text,
    )


def sources():
    """The text of each module of cases, by its name."""
    texts = {f"cases_{path.stem}": path.read_text() for path in sorted(CASES.glob("*.py"))}
    for name in IN_BOTH_NAMINGS:
        texts[f"cases_{name}_java"] = in_java_naming(texts[f"cases_{name}"])
    return texts


@dataclass(frozen=True, order=True)
class Error:
    module: str
    line: int
    text: str


@dataclass(frozen=True)
class Function:
    module: str
    name: str
    lines: range

    def __str__(self):
        return f"{self.module.removeprefix('cases_')}.{self.name}"

    def among(self, errors):
        return sorted(e for e in errors if e.module == self.module and e.line in self.lines)


def functions(prefix):
    return [
        Function(module, node.name, range(node.lineno, node.end_lineno + 1))
        for module, text in sources().items()
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith(prefix)
    ]


def expected_errors():
    errors = []
    for module, text in sources().items():
        waiting = []
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            if line.startswith("# error: "):
                waiting.append(line.removeprefix("# error: "))
            elif waiting and line.startswith("#"):
                waiting[-1] += " " + line.removeprefix("#").strip()
            else:
                errors += (Error(module, number, message) for message in waiting)
                waiting = []
    return errors


def _run(folder, *words, statuses=(0,)):
    result = subprocess.run(
        [sys.executable, "-m", *map(str, words)],
        cwd=folder,
        env={**os.environ, "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode in statuses, result.stdout + result.stderr
    return result.stdout


def lay_out(folder):
    """Make `folder` a user's project: the cases, and the packages that they import."""
    for module, text in sources().items():
        (folder / f"{module}.py").write_text(text)
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "generated", folder / "generated", ignore=ignore)
    for source, package, naming in (
        (ROOT / "protos", "generated_java", "java"),
        (CASES, "retired", "python"),
        (CASES, "retired_java", "java"),
    ):
        _run(
            folder, "orbuilder", "generate", source, "--out", package, "--grpc", "--naming", naming
        )


def mypy_errors(folder):
    """Every error in the project, the generated code included, without guesses at spelling."""
    errors = []
    for line in _run(
        folder, *warm_mypy(folder)[2:], "--output=json", ".", statuses=(0, 1)
    ).splitlines():
        found = json.loads(line)
        if found["severity"] == "error":
            text = re.sub(r"; (maybe|did you mean) .*\?", "", found["message"])
            module = found["file"].removesuffix(".py")
            errors.append(Error(module, found["line"], f"{text} [{found['code']}]"))
    return errors


def pyright_errors(folder):
    settings = {
        "include": [f"{module}.py" for module in sources()],
        "typeCheckingMode": "strict",
        "reportDeprecated": "error",
    }
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    output = _run(
        folder, "pyright", "--outputjson", "--pythonpath", sys.executable, statuses=(0, 1)
    )
    return [
        Error(Path(found["file"]).stem, found["range"]["start"]["line"] + 1, found["message"])
        for found in json.loads(output)["generalDiagnostics"]
        if found["severity"] == "error"
    ]


def _listed_errors(output, pattern):
    return [
        Error(file.removesuffix(".py"), int(line), text)
        for file, line, text in re.findall(pattern, output, re.MULTILINE)
    ]


def ty_errors(folder):
    """Every error in the project, the generated code included."""
    flags = ("--python", sys.executable, "--error=deprecated", "--output-format=concise")
    output = _run(folder, "ty", "check", *flags, statuses=(0, 1))
    return _listed_errors(output, r"^(\S+?):(\d+):\d+: error(.*)")


def pyrefly_errors(folder):
    """Every error in the project, the generated code included."""
    flags = ("--python-interpreter-path", sys.executable, "--search-path=.", "--preset=default")
    flags += ("--error=deprecated", "--output-format=min-text")
    output = _run(folder, "pyrefly", "check", *flags, ".", statuses=(0, 1))
    return _listed_errors(output, r"^ERROR (\S+?):(\d+):\S+ (.*)")
