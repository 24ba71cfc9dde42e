"""Generate the package `desk_protos`. Run this from its folder.

protovalidate's wheel has the descriptor of buf/validate/validate.proto but not its source, so
protoc compiles against that descriptor, and orbuilder reads protoc's descriptor set.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import protovalidate
from google.protobuf.descriptor_pb2 import FileDescriptorSet


def run(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


def main() -> None:
    rules_file = protovalidate.ViolationPb.desc().file
    rules = FileDescriptorSet()
    for file in (*rules_file.dependencies, rules_file):
        rules.file.add().ParseFromString(file.proto.to_binary())
    with TemporaryDirectory() as folder:
        rules_path, schema_path = Path(folder, "rules.binpb"), Path(folder, "schema.binpb")
        rules_path.write_bytes(rules.SerializeToString())
        inputs = ("-Iprotos", "-I../../protos", f"--descriptor_set_in={rules_path}")
        outputs = ("--include_imports", "--include_source_info", f"-o{schema_path}")
        run("grpc_tools.protoc", *inputs, *outputs, "desk/desk.proto")
        run("orbuilder", "generate", schema_path, "--out", "desk_protos", "--grpc", "--clean")


if __name__ == "__main__":
    main()
