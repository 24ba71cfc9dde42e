"""Adding files to protobuf's default descriptor pool, which `_pb2` modules share."""

from typing import Any

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.internal import builder


def add_file(name: str, serialized: bytes, module: str) -> FileDescriptor:
    pool = descriptor_pool.Default()
    key: Any = name if name.isascii() else name.encode()  # upb misreads other text
    try:
        # Adding an identical file again fails if one of its defaults prints back differently.
        loaded: FileDescriptor = pool.FindFileByName(key)
    except KeyError:
        try:
            added: FileDescriptor = pool.AddSerializedFile(serialized)
        except TypeError as error:
            raise ImportError(
                f"{module} cannot load {name}: {error}. If another file defines the same names, "
                "give one of them another `package`, or generate both from one copy. If an "
                "imported file has changed, generate this one again.",
                name=module,
            ) from None
        return added
    if loaded.serialized_pb != serialized and not _is_same_file(loaded, serialized):
        raise ImportError(
            f"{module} cannot load {name}: a different file with that name is already loaded in "
            "this process. If they are two versions of one schema, generate both packages from "
            "the same version. If they are unrelated, move one into a folder of its own under "
            "its include root, since that path is a file's identity in protobuf.",
            name=module,
        )
    return loaded


def _is_same_file(loaded: FileDescriptor, serialized: bytes) -> bool:
    """Whether upb, given `serialized`, would make of it what it made of `loaded`."""
    from google.protobuf import descriptor_pb2

    scratch, added = descriptor_pool.DescriptorPool(), set()

    def add_imports(file: FileDescriptor) -> None:
        for dependency in file.dependencies:
            if dependency.name not in added:
                added.add(dependency.name)
                add_imports(dependency)
                scratch.AddSerializedFile(dependency.serialized_pb)

    def normal_form(file: FileDescriptor) -> Any:
        proto = descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb)
        # Whether a default JSON name is spelled out depends on the tool that made the file.
        messages = list(proto.message_type)
        fields = list(proto.extension)
        for message in messages:
            messages.extend(message.nested_type)
            fields += [*message.field, *message.extension]
        for field in fields:
            first, *rest = field.name.split("_")
            if field.json_name == first + "".join(w[:1].upper() + w[1:] for w in rest):
                field.ClearField("json_name")
        return proto

    add_imports(loaded)
    try:
        ours = scratch.AddSerializedFile(serialized)
    except TypeError:
        return False
    return bool(normal_form(ours) == normal_form(loaded))


def register_classes(file: FileDescriptor) -> dict[str, Any]:
    """Make the raw classes as the file's `_pb2` module would, and return them.

    There is one raw class for a message in the whole process. Made any other way, it would
    lack its nested classes and its module's name when that `_pb2` module is imported later.
    """
    module = file.name.removesuffix(".proto").replace("-", "_").replace("/", ".") + "_pb2"
    classes: dict[str, Any] = {}
    builder.BuildTopDescriptorsAndMessages(file, module, classes)
    return classes
