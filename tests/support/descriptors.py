"""Write small schemas and compile them with plain protoc."""

import subprocess
import sys

from google.protobuf.descriptor_pb2 import FileDescriptorSet

PROTO2 = 'syntax = "proto2";\n'
PROTO3 = 'syntax = "proto3";\n'


def write_tree(root, files):
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def protoc(root, *flags):
    """Run protoc on every file under a root."""
    names = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.proto"))
    command = [sys.executable, "-P", "-m", "grpc_tools.protoc", "-I.", *flags, *names]
    run = subprocess.run(command, cwd=root, capture_output=True, check=False)
    assert run.returncode == 0, run.stderr


def read_set(path):
    return list(FileDescriptorSet.FromString(path.read_bytes()).file)


def compile_set(root, out, flags=("--include_imports", "--include_source_info")):
    protoc(root, f"-o{out}", *flags)
    return read_set(out)
