"""Find the declarations at fault in a file that the protobuf runtime will not load.

The runtime refuses some schemas that protoc accepts, stops at the first fault and gives no
position. So each message is offered to it alone, and then with fewer fields, until the fields
that it objects to are known.
"""

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb
from google.protobuf.descriptor_pool import DescriptorPool

from .walk import Declaration, declarations

_Field = pb.FieldDescriptorProto
_PREAMBLE = "Couldn't build proto file into descriptor pool: "
_WHOLE_MESSAGE = "Error building mini table: "


class Fault(NamedTuple):
    """What is wrong at one descriptor path of a file."""

    path: tuple[int, ...]
    message: str
    cause: str = ""
    """Set where many faults have one cause."""


def try_adding(pool: DescriptorPool, serialized: bytes) -> str | None:
    """Add a file to a pool, or give the runtime's reason for refusing it."""
    try:
        pool.AddSerializedFile(serialized)
    except TypeError as error:
        return str(error).removeprefix(_PREAMBLE)
    except UnicodeError:
        return "a name or a default value is not valid UTF-8"
    return None


def explain(
    file: pb.FileDescriptorProto, reason: str, loaded: Iterable[pb.FileDescriptorProto]
) -> list[Fault]:
    """The faults of a file that was refused for `reason` by a pool that holds `loaded`."""
    return [*_clashes(file, loaded), *own_faults(file)] or [_named_in(reason, file)]


def own_faults(file: pb.FileDescriptorProto) -> Iterator[Fault]:
    """The faults that can be found without the file's imports."""
    if _probe(file, pb.MessageOptions(), []):
        return  # The file's header is at fault, so every probe would fail.
    options: dict[tuple[int, ...], pb.MessageOptions] = {(): pb.MessageOptions()}
    for path, full_name, node in declarations(file):
        if isinstance(node, pb.DescriptorProto):
            own = options[path] = pb.MessageOptions()
            own.CopyFrom(node.options)
            if options[path[:-2]].HasField("features"):
                own.features.CopyFrom(options[path[:-2]].features)
                own.features.MergeFrom(node.options.features)
            if not own.map_entry:
                yield from _message_faults(file, path, full_name, node, own)
        elif isinstance(node, _Field) and node.extendee and node.HasField("default_value"):
            reason = _probe(file, pb.MessageOptions(), [node])
            if reason and reason.startswith("Invalid default"):
                yield _field_fault(path, full_name, node, [], reason)


def _message_faults(
    file: pb.FileDescriptorProto,
    path: tuple[int, ...],
    full_name: str,
    message: pb.DescriptorProto,
    options: pb.MessageOptions,
) -> Iterator[Fault]:
    fields = list(message.field)
    indexes = list(range(len(fields)))
    while fields and _probe(file, options, fields):
        first = bisect.bisect_left(
            range(len(fields)), True, key=lambda n: bool(_probe(file, options, fields[: n + 1]))
        )
        reason = _probe(file, options, fields[: first + 1]) or ""
        field, index = fields.pop(first), indexes.pop(first)
        field_path = (*path, message.FIELD_FIELD_NUMBER, index)
        name = f"{full_name}.{field.name}"
        yield _field_fault(field_path, name, field, fields[:first], reason)
        if reason.startswith(_WHOLE_MESSAGE):
            return  # Every later field is over the same limit.


def _probe(
    file: pb.FileDescriptorProto, options: pb.MessageOptions, fields: Sequence[_Field]
) -> str | None:
    """Why the runtime refuses one message with these fields, with no other types."""
    probe = pb.FileDescriptorProto(name="probe.proto", options=file.options)
    if file.syntax:
        probe.syntax = file.syntax
    if file.HasField("edition"):
        probe.edition = file.edition
    message = probe.message_type.add(name="Probe", options=options)
    oneofs = sorted({field.oneof_index for field in fields if field.HasField("oneof_index")})
    for index in oneofs:
        message.oneof_decl.add(name=f"probe_oneof_{index}")
    for field in fields:
        copy = message.field.add()
        copy.CopyFrom(field)
        copy.ClearField("extendee")
        if field.HasField("oneof_index"):
            copy.oneof_index = oneofs.index(field.oneof_index)
        if field.type == _Field.TYPE_ENUM:
            copy.type = _Field.TYPE_INT32
            copy.ClearField("type_name")
            copy.ClearField("default_value")
        elif field.type_name:
            copy.type_name = ".Probe"
    return try_adding(DescriptorPool(), probe.SerializePartialToString())


def _field_fault(
    path: tuple[int, ...], name: str, field: _Field, earlier: Sequence[_Field], reason: str
) -> Fault:
    if reason.startswith("Invalid default"):
        advice = ""
        if field.type in (_Field.TYPE_FLOAT, _Field.TYPE_DOUBLE):
            advice = " It is too close to zero or too large for its type: use another value."
        return Fault(
            (*path, field.DEFAULT_VALUE_FIELD_NUMBER),
            f'Python\'s protobuf runtime refuses the default of "{name}", '
            f"{field.default_value}.{advice}",
        )
    if reason.startswith(("duplicate json_name", "duplicate field name")):
        for other in earlier:
            if shared := {field.name, field.json_name} & {other.name, other.json_name} - {""}:
                return Fault(
                    path,
                    f'Fields "{name}" and "{other.name}" both answer to "{min(shared)}" in JSON, '
                    "which Python's protobuf runtime refuses. Give one another json_name.",
                )
    message = name.rpartition(".")[0]
    if "required" in reason and reason.startswith(_WHOLE_MESSAGE):
        limit = sum(map(_is_required, earlier))
        return Fault(
            path,
            f'"{message}" has more required fields than the {limit} that Python\'s protobuf '
            "runtime allows. Make some optional, or move them into a nested message.",
        )
    if reason.startswith(_WHOLE_MESSAGE) and "size" in reason:
        return Fault(
            path,
            f'"{message}" has more fields than Python\'s protobuf runtime can lay out. '
            f'Move those from "{field.name}" on into a nested message.',
        )
    reason = re.sub(r"\bProbe\b", lambda _: message, reason)
    return Fault(path, f'Python\'s protobuf runtime refuses "{name}": {reason}')


def _is_required(field: _Field) -> bool:
    return (
        field.label == _Field.LABEL_REQUIRED
        or field.options.features.field_presence == pb.FeatureSet.LEGACY_REQUIRED
    )


def _clashes(
    file: pb.FileDescriptorProto, loaded: Iterable[pb.FileDescriptorProto]
) -> Iterator[Fault]:
    """Names and extension numbers that another file has taken."""
    names: dict[str, str] = {}
    numbers: dict[tuple[str, int], str] = {}
    for other in (*loaded, file):
        reported: set[tuple[int, ...]] = set()
        for declaration in declarations(other):
            path, full_name, node = declaration
            symbol = _symbol(declaration)
            owner = names.setdefault(symbol, other.name)
            if owner != other.name:
                reported.add(path)
                if other is file and path[:-2] not in reported:
                    message = f'"{symbol}" is already defined in file "{owner}".'
                    yield Fault(path, message, cause=f"{file.name} repeats {owner}")
            elif isinstance(node, _Field) and node.extendee:
                claim = f'"{full_name}" in file "{other.name}"'
                holder = numbers.setdefault((node.extendee, node.number), claim)
                if other is file and holder != claim:
                    yield Fault(
                        (*path, node.NUMBER_FIELD_NUMBER),
                        f'Extension number {node.number} of "{node.extendee.lstrip(".")}" is '
                        f"already used by {holder}. Python's protobuf runtime cannot load both: "
                        "renumber one.",
                    )


def _symbol(declaration: Declaration) -> str:
    """The name that a declaration takes in a pool, where enum values are their enum's siblings."""
    if isinstance(declaration.node, pb.EnumValueDescriptorProto):
        *scope, _, value = declaration.full_name.split(".")
        return ".".join((*scope, value))
    return declaration.full_name


def _named_in(reason: str, file: pb.FileDescriptorProto) -> Fault:
    """Place a fault of any other kind at the declaration that the runtime's words point to."""
    words = {word.strip(".") for word in re.findall(r"[\w.]+", reason)}
    path: tuple[int, ...] = ()
    if "edition" in reason.lower():
        path = (
            file.EDITION_FIELD_NUMBER if file.HasField("edition") else file.SYNTAX_FIELD_NUMBER,
        )
        reason += ". A newer protobuf package may support it."
    for each in declarations(file):
        references = [
            getattr(each.node, attribute, "").lstrip(".")
            for attribute in ("type_name", "extendee", "input_type", "output_type")
        ]
        named = "." in each.full_name and each.full_name in words and len(each.path) > len(path)
        if named or (not path and words.intersection(filter(None, references))):
            path = each.path
    return Fault(path, f"Python's protobuf runtime refuses this file: {reason}")
