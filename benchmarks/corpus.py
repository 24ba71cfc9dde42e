"""The schemas, and each library's generator run on them."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .processes import Cost, python

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "benchmarks"
PROTOS = ROOT.parent / "shared" / "protos"
FEED = PROTOS.parent / "data" / "gtfs" / "a_division.binpb"

_PROTOC_FLAGS = {
    "_pb2": ("--python_out", "--pyi_out"),
    "protobuf-py": ("--py_out",),
    "betterproto2": ("--python_betterproto2_out",),
}


class Corpus(NamedTuple):
    name: str
    root: Path
    files: Sequence[str]

    def package(self, library: str) -> str:
        return f"{self.name}_{library.strip('_').replace('-', '_')}"

    def folder(self, library: str) -> Path:
        return WORK / self.package(library)

    def import_path(self, library: str) -> Path:
        """`_pb2` modules import each other from the top, and the others are packages."""
        return self.folder(library) if library == "_pb2" else WORK

    def generate(self, library: str) -> Cost:
        """Generate into an empty folder."""
        out = self.folder(library)
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        sources = [f"-I{self.root}", *(str(self.root / name) for name in self.files)]
        if library == "orbuilder":
            return python(["-m", "orbuilder", "generate", f"--out={out}", *sources])
        flags = [f"{flag}={out}" for flag in _PROTOC_FLAGS[library]]
        return python(["-m", "grpc_tools.protoc", *flags, *sources])


def _files(root: Path) -> list[str]:
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*.proto"))


def tensorflow() -> Corpus:
    return Corpus("tf", PROTOS / "tensorflow", _files(PROTOS / "tensorflow"))


def compute() -> Corpus:
    """compute.proto, and the files that it needs."""
    needed = ["annotations", "client", "field_behavior", "http", "launch_stage", "resource"]
    files = [f"google/api/{name}.proto" for name in needed]
    files += ["google/cloud/extended_operations.proto", "google/cloud/compute/v1/compute.proto"]
    return Corpus("compute", PROTOS / "googleapis", files)


def subway() -> Corpus:
    """The schemas of `FEED`, a real feed of New York's subway."""
    return Corpus("gtfs", FEED.parent, ["gtfs-realtime.proto", "nyct-subway.proto"])


def events() -> Corpus:
    root = ROOT / "benchmarks" / "schemas"
    return Corpus("events", root, _files(root))


def options_only() -> Corpus:
    """One small message, whose file imports a schema of 500 fields only for an option."""
    root = WORK / "sources_options"
    root.mkdir(parents=True, exist_ok=True)
    fields = "".join(f"optional int32 rule_{number} = {number};" for number in range(1, 21))
    rules = "".join(f"message Rules{number} {{ {fields} }}" for number in range(25))
    texts = {
        "rules.proto": f"""
            import "google/protobuf/descriptor.proto"; {rules}
            extend google.protobuf.FieldOptions {{ Rules0 rules = 50000; }}""",
        "user.proto": """
            import "rules.proto"; message Instance { string name = 1 [(rules).rule_1 = 1]; }""",
    }
    for name, text in texts.items():
        (root / name).write_text(f'syntax = "proto3";{text}', encoding="utf-8")
    return Corpus("options", root, list(texts))


def copies_of_tensorflow(count: int) -> Corpus:
    """That many copies of TensorFlow's files, each in a folder and a package of its own."""
    root, original = WORK / f"sources_{count}", tensorflow()
    shutil.rmtree(root, ignore_errors=True)
    for copy in (f"copy{number}" for number in range(count)):
        for name in original.files:
            text = (original.root / name).read_text(encoding="utf-8")
            text = re.sub(r'^(import (?:public )?")(?!google/)', rf"\1{copy}/", text, flags=re.M)
            text = re.sub(r"^package ", f"package {copy}.", text, flags=re.M)
            text = re.sub(r"(?<=[\s<(])\.(?=tensorflow\.|xla\.)", f".{copy}.", text)
            (root / copy / name).parent.mkdir(parents=True, exist_ok=True)
            (root / copy / name).write_text(text, encoding="utf-8")
    return Corpus(f"copies_{count}", root, _files(root))
