"""Read binary descriptor sets."""

from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import DecodeError

from ...descriptors.load import GivenFile, has_sound_names
from ...errors import OrbuilderError
from ..disk.files import shown


def read_descriptor_set(path: Path) -> list[GivenFile]:
    """The files in a descriptor set, each marked with the set's path."""
    data = path.read_bytes()
    try:
        files = list(FileDescriptorSet.FromString(data).file)
    except DecodeError:
        files = []
    if not files or not all(map(has_sound_names, files)):
        what = "is cut short or is some other kind of file" if data else "is empty"
        raise OrbuilderError(
            f"{shown(path)}: not a binary FileDescriptorSet: it {what}. Make one with "
            "`protoc --include_imports --include_source_info --retain_options -o FILE` or "
            "`buf build -o FILE.binpb`. The name of a schema's source must end in .proto."
        )
    return [GivenFile(file, descriptor_set=shown(path)) for file in files]
