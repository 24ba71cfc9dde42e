"""`load_types`: classes for a schema that is known only at run time, like Java's DynamicMessage."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError

from .._classes.enum_bases import Enum
from .._fields import checks
from .._registry import pools
from .._typing import BytesLike, pickled_by_public_name
from ..spelling import WELL_KNOWN_FILES
from .binding import BoundFile, file_of, well_known_file

if TYPE_CHECKING:
    from .dynamic_classes import DynamicMessage

_loaded: dict[bytes, LoadedTypes] = {}


class LoadedTypes(Mapping[str, "type[DynamicMessage]"]):
    """The message classes of a descriptor set, by full name. Each is made on first use."""

    def __init__(self, descriptor_set: bytes) -> None:
        self._descriptor_set = descriptor_set
        self._package = pools.Package()
        self._package.loaded_types = self
        self._messages: dict[str, Descriptor] = {}
        for file in _add_files(self._package, descriptor_set):
            found = list(file.descriptor.message_types_by_name.values())
            for message in found:
                found += [each for each in message.nested_types if not each.GetOptions().map_entry]
                self._messages[message.full_name] = message

    def __getitem__(self, full_name: str) -> type[DynamicMessage]:
        descriptor = self._messages[full_name]
        cls: type[DynamicMessage] = file_of(descriptor.file).resolve(descriptor)
        return cls

    def __iter__(self) -> Iterator[str]:
        return iter(self._messages)

    def __len__(self) -> int:
        return len(self._messages)

    def __contains__(self, full_name: object) -> bool:
        return full_name in self._messages

    def enum(self, full_name: str) -> type[Enum]:
        """The class of an enum. Raises `KeyError` if the set has none of that full name."""
        descriptor = self._package.pool.FindEnumTypeByName(full_name)
        cls: type[Enum] = file_of(descriptor.file).resolve(descriptor)
        return cls

    def __repr__(self) -> str:
        return f"<{len(self)} message types, from load_types>"

    def __reduce__(self) -> tuple[Any, ...]:
        return load_types, (self._descriptor_set,)


def _read_files(descriptor_set: bytes) -> dict[str, Any]:
    """The set's files by name."""
    from google.protobuf.descriptor_pb2 import FileDescriptorSet

    try:
        given = FileDescriptorSet.FromString(descriptor_set).file
    except DecodeError:
        raise DecodeError("load_types: the bytes are not a serialized FileDescriptorSet") from None
    files: dict[str, Any] = {}
    for file in given:
        file.ClearField("source_code_info")
        if not file.name or not all(isinstance(n, str) for n in (file.name, *file.dependency)):
            raise DecodeError("load_types: a file's name is missing, or is not UTF-8")
        if files.setdefault(file.name, file) != file and file.name not in WELL_KNOWN_FILES:
            raise DecodeError(f"load_types: the set has two different files named {file.name}")
    if not files:
        raise DecodeError("load_types: the bytes are not a FileDescriptorSet, or it has no files")
    return files


def _add_files(package: pools.Package, descriptor_set: bytes) -> Iterator[pools.SchemaFile]:
    """Add each file after its imports. The well-known types keep their usual classes."""
    files = _read_files(descriptor_set)
    try:
        order = list(TopologicalSorter({n: f.dependency for n, f in files.items()}).static_order())
    except CycleError as error:
        raise DecodeError(f"load_types: files import each other: {error.args[1]}") from None
    for name in order:
        if name in WELL_KNOWN_FILES:
            package.include(well_known_file(name))
        elif name not in files:
            raise DecodeError(
                f"load_types: the set lacks {name}, which it imports; make it with protoc's "
                "--include_imports"
            )
        else:
            imports = [package.files[each] for each in files[name].dependency]
            try:
                BoundFile(
                    package, package.add(name, files[name].SerializeToString(), imports), imports
                )
            except (TypeError, KeyError, ValueError) as error:
                raise DecodeError(f"load_types: {name} is not valid: {error}") from None
        yield package.files[name]


@pickled_by_public_name
def load_types(descriptor_set: BytesLike) -> LoadedTypes:
    """The message classes of a serialized `FileDescriptorSet`, by full name.

    They have properties, keywords, `replace`, reflection and every format, but no accessors.
    Equal bytes give the same classes. Raises `DecodeError` if the set is malformed or incomplete.
    """
    data = checks.binary(descriptor_set, "load_types")
    return _loaded[data] if data in _loaded else _loaded.setdefault(data, LoadedTypes(data))
