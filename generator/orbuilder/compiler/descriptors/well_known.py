"""The files that come with the protobuf package, and so are never generated."""

import importlib

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ...runtime.spelling import WELL_KNOWN_FILES as WELL_KNOWN_FILES
from .walk import declarations

DESCRIPTOR_FILE = "google/protobuf/descriptor.proto"


def installed_bytes(name: str) -> bytes:
    """A well-known file's descriptor, as the installed protobuf package has it."""
    module = importlib.import_module(name.removesuffix(".proto").replace("/", ".") + "_pb2")
    serialized: bytes = module.DESCRIPTOR.serialized_pb
    return serialized


def installed_file(name: str, given: FileDescriptorProto | None = None) -> FileDescriptorProto:
    """The installed version of a well-known file, with the comments of a given version.

    Generated code runs against the installed version, whichever one the schema was compiled with.
    """
    file = FileDescriptorProto.FromString(installed_bytes(name))
    if given is not None and given.source_code_info.location:
        paths = {each.full_name: each.path for each in declarations(file)}
        moved = {each.path: paths.get(each.full_name) for each in declarations(given)}
        for location in given.source_code_info.location:
            if path := moved.get(tuple(location.path)):
                copy = file.source_code_info.location.add()
                copy.CopyFrom(location)
                copy.path[:] = path
    return file
