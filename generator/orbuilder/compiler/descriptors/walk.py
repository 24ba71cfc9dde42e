"""Walk everything that a file declares."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from google.protobuf import descriptor_pb2 as pb

Node: TypeAlias = (
    pb.DescriptorProto
    | pb.FieldDescriptorProto
    | pb.OneofDescriptorProto
    | pb.EnumDescriptorProto
    | pb.EnumValueDescriptorProto
    | pb.ServiceDescriptorProto
    | pb.MethodDescriptorProto
)

_CHILDREN: dict[str, tuple[tuple[str, int], ...]] = {
    parent.__name__: tuple((name, parent.DESCRIPTOR.fields_by_name[name].number) for name in names)
    for parent, names in (
        (pb.FileDescriptorProto, ("message_type", "enum_type", "service", "extension")),
        (pb.DescriptorProto, ("field", "nested_type", "enum_type", "extension", "oneof_decl")),
        (pb.EnumDescriptorProto, ("value",)),
        (pb.ServiceDescriptorProto, ("method",)),
    )
}


class Declaration(NamedTuple):
    """A named part of a file: a type, field, oneof, enum value, service or method."""

    path: tuple[int, ...]
    """Where the node is in its file, as source info spells it."""
    full_name: str
    """The dotted name. An enum's values are named inside the enum."""
    node: Node


def declarations(file: pb.FileDescriptorProto) -> Iterator[Declaration]:
    """Every named part of the file, each before the parts inside it. Any pool's class will do."""
    return _inside(file, (), f"{file.package}." if file.package else "")


def _inside(
    parent: pb.FileDescriptorProto | Node, path: tuple[int, ...], scope: str
) -> Iterator[Declaration]:
    for attribute, number in _CHILDREN[type(parent).__name__]:
        for index, node in enumerate(getattr(parent, attribute)):
            child = Declaration((*path, number, index), f"{scope}{node.name}", node)
            yield child
            if type(node).__name__ in _CHILDREN:
                yield from _inside(node, child.path, f"{child.full_name}.")


def imports(file: pb.FileDescriptorProto) -> Iterator[tuple[tuple[int, int], str]]:
    """The path and the file name of each import, `import option` included."""
    for index, name in enumerate(file.dependency):
        yield (file.DEPENDENCY_FIELD_NUMBER, index), name
    for index, name in enumerate(file.option_dependency):
        yield (file.OPTION_DEPENDENCY_FIELD_NUMBER, index), name


def position(file: pb.FileDescriptorProto, path: tuple[int, ...]) -> tuple[int, int]:
    """The line and column of a path or of the nearest one around it, or 1, 1."""
    depth, line, column = 0, 0, 0
    for location in file.source_code_info.location:
        size = len(location.path)
        if depth < size <= len(path) and tuple(location.path) == path[:size] and location.span[1:]:
            depth, line, column = size, location.span[0], location.span[1]
            if depth == len(path):
                break
    return line + 1, column + 1
