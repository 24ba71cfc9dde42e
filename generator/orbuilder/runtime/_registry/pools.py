"""Adding files to the default descriptor pool, which `_pb2` modules share, or a private one."""

import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.internal import builder
from google.protobuf.message_factory import GetMessageClass

from ..libraries import pb2_module

_private_pools: WeakKeyDictionary[object, Any] = WeakKeyDictionary()


def default_pool() -> Any:
    return descriptor_pool.Default()


def private_pool(package: str) -> Any:
    """The pool of an isolated package.

    It has its own copy of each imported file from outside, such as the well-known types. So a
    `Timestamp` that is read from an isolated message wraps a raw message of that pool.
    """
    return _private_pools.setdefault(sys.modules[package], descriptor_pool.DescriptorPool())


def pool_of(descriptor: Any) -> Any:
    """The pool of a descriptor of any kind."""
    while not isinstance(descriptor, FileDescriptor):
        parents = ("file", "containing_service", "containing_type", "type")
        descriptor = next(filter(None, (getattr(descriptor, name, None) for name in parents)))
    return descriptor.pool


def find_file(pool: Any, name: str) -> FileDescriptor | None:
    key: Any = name if name.isascii() else name.encode()  # upb misreads other text
    try:
        found: FileDescriptor = pool.FindFileByName(key)
    except KeyError:
        return None
    return found


def copy_files(pool: Any, files: Iterable[FileDescriptor]) -> None:
    """Add files of another pool, and their imports, unless this pool has them."""
    for file in files:
        if find_file(pool, file.name) is None:
            copy_files(pool, file.dependencies)
            pool.AddSerializedFile(file.serialized_pb)


def class_in(pool: Any, raw_class: Any) -> Any:
    """A well-known type's raw class, as that pool has it."""
    descriptor = raw_class.DESCRIPTOR
    if pool is descriptor.file.pool:
        return raw_class
    copy_files(pool, [descriptor.file])
    return GetMessageClass(pool.FindMessageTypeByName(descriptor.full_name))


def installed_file(name: str, library: str) -> FileDescriptor | None:
    """The file as an installed module has it, or else as it is loaded already, if it is."""
    module = None
    try:
        module = import_module(library)
    except ModuleNotFoundError as error:
        if not f"{library}.".startswith(f"{error.name}."):
            raise  # it is installed, and lacks something else
    own = getattr(module, "DESCRIPTOR", None)
    if not isinstance(own, FileDescriptor):  # as in a proto-plus module
        return find_file(default_pool(), name)
    if own.name != name and find_file(default_pool(), name) is None:
        _add_alias(name, own.name)
    return own


def _add_alias(name: str, real_name: str) -> None:
    """Let other files import a file by the name that it had in another release of its library."""
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

    alias = FileDescriptorProto(name=name, dependency=[real_name], public_dependency=[0])
    default_pool().AddSerializedFile(alias.SerializeToString())


def add_file(
    pool: Any, name: str, serialized: bytes, module: str, advice: str = ""
) -> FileDescriptor:
    """Add a file, or take the one that is loaded. `advice` is for an import that does not fit."""
    # Adding an identical file again fails if one of its defaults prints back differently.
    loaded = find_file(pool, name)
    if loaded is None:
        try:
            added: FileDescriptor = pool.AddSerializedFile(serialized)
        except (TypeError, KeyError) as error:
            if "duplicate" in str(error) or "Conflict" in str(error):
                advice = (
                    "Another file defines the same names. Generate both from one copy, or this "
                    "package with --isolated."
                )
            advice = advice or "If an imported file has changed, generate this one again."
            raise ImportError(
                f"{module} cannot load {name}: {error}. {advice}", name=module
            ) from None
        return added
    if loaded.serialized_pb != serialized and (difference := _difference(loaded, serialized)):
        raise ImportError(
            f"{module} cannot load {name}: a different file with that name is already loaded in "
            f"this process: {difference}. If an installed library owns the file, generate this "
            f"package with --pb2 {name}. To load both files side by side, use --isolated.",
            name=module,
        )
    return loaded


def _difference(loaded: FileDescriptor, serialized: bytes) -> str | None:
    from .._differences import as_upb_prints, first_difference

    scratch = descriptor_pool.DescriptorPool()
    copy_files(scratch, loaded.dependencies)
    return first_difference(as_upb_prints(scratch, serialized), loaded.serialized_pb)


def register_classes(file: FileDescriptor) -> dict[str, Any]:
    """Make the raw classes as the file's `_pb2` module would, and return them.

    There is one raw class for a message in the whole process. Made any other way, it would
    lack its nested classes and its module's name when that `_pb2` module is imported later.
    """
    module = pb2_module(file.name)
    classes: dict[str, Any] = {}
    builder.BuildTopDescriptorsAndMessages(file, module, classes)
    return classes
