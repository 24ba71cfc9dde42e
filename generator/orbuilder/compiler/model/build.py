"""From a schema's descriptors to the model."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
)

from ...runtime import namespaces
from ...runtime.namespaces import Namespace
from ...runtime.spelling import plain_getters
from ..descriptors.comments import Path, field_declaration, read_comments
from ..descriptors.load import Schema, SchemaFile
from ..descriptors.well_known import WELL_KNOWN_FILES
from ..errors import Problem
from ..options import Naming, Options
from . import accessors, annotations, naming
from .annotations import generic, union
from .fields import FieldType, checks_utf8, value_of
from .module_names import module_path
from .naming import FieldOrOneof
from .nodes import (
    Accessor,
    Enum,
    EnumValue,
    Extension,
    Field,
    File,
    Message,
    Method,
    Model,
    Oneof,
    Parameter,
    Ref,
    Symbol,
)
from .services import build_services
from .type_names import Catalog, Declared, qualified, real_oneofs

Methods = Mapping[str, list[Method]]
"""By the name of a field or oneof."""


def files_to_generate(schema: Schema, options: Options) -> list[str]:
    """The names of the schema's files, without the well-known and the extern ones."""
    return [
        name
        for name in schema.files
        if name not in WELL_KNOWN_FILES and options.extern_package(name) is None
    ]


def build_model(schema: Schema, options: Options) -> Model:
    """Model each file that a run generates code for."""
    return build_files(schema, files_to_generate(schema, options), (options.naming,))


def build_files(schema: Schema, names: Sequence[str], namings: Sequence[Naming]) -> Model:
    """Model these files. With two namings, every method is there in both."""
    catalog = Catalog(schema)
    warnings = list(schema.warnings)
    own = frozenset(names)
    files = [
        _FileModeler(schema.files[name], catalog, namings, warnings).file(
            _imports(schema, name, own)
        )
        for name in names
    ]
    return Model(tuple(files), tuple(sorted(warnings)))


def _imports(schema: Schema, name: str, own: Collection[str]) -> tuple[str, ...]:
    """A file's imports. Before them come the package's own files that an extern one imports, so
    that the pool gets those, and not the extern package's copies of them."""
    proto = schema.files[name].proto
    # The package loads its own options by itself, but not those of an extern package.
    options = [each for each in proto.option_dependency if each in schema.files and each not in own]
    direct = [*proto.dependency, *options]
    behind = [each for each in direct if each not in own]
    for file in behind:
        if file not in own:
            behind += [each for each in schema.files[file].proto.dependency if each not in behind]
    return tuple(dict.fromkeys((*(each for each in behind if each in own), *direct)))


def _handler_name(member: str) -> str:
    return f"{namespaces.PRIVATE_PREFIX}field_{member}"


def _readers_and_mutators(methods: list[Method]) -> tuple[tuple[Method, ...], tuple[Method, ...]]:
    readers = tuple(method for method in methods if not method.accessor.on_builder)
    return readers, tuple(method for method in methods if method.accessor.on_builder)


class _FileModeler:
    """Builds the model of one file."""

    def __init__(
        self,
        source: SchemaFile,
        catalog: Catalog,
        namings: Sequence[Naming],
        warnings: list[Problem],
    ) -> None:
        self._source = source
        self._proto = source.proto
        self._pool = source.descriptor.pool
        self._catalog = catalog
        self._namings = namings
        self._warnings = warnings
        self._comments = read_comments(source.proto)

    def file(self, imports: tuple[str, ...]) -> File:
        """The file's model. Warnings go to the list that was given."""
        proto, declared = self._proto, self._catalog.files[self._proto.name]
        constants = self._constants(declared, proto.extension)
        messages = self._messages(
            proto.package, proto.message_type, (proto.MESSAGE_TYPE_FIELD_NUMBER,)
        )
        return File(
            name=proto.name,
            package=proto.package,
            module=module_path(proto.name),
            naming=self._namings[-1],
            embedded=self._source.embedded,
            imports=imports,
            messages=messages,
            enums=self._enums(proto.package, proto, ()),
            extensions=self._extensions(proto.package, proto, (), declared, constants),
            services=build_services(proto, self._catalog, self._comments, self._namings[-1]),
            names=frozenset(declared.namespace.claimed),
        )

    def _comment(self, *path: int) -> str:
        return self._comments.get(path, "")

    @staticmethod
    def _constants(declared: Declared, fields: Iterable[FieldDescriptorProto]) -> dict[str, str]:
        numbers = {field.name: field.number for field in fields}
        return declared.namespace.claim(naming.number_constants(numbers))

    def _enums(
        self, scope: str, holder: FileDescriptorProto | DescriptorProto, path: Path
    ) -> tuple[Enum, ...]:
        return tuple(
            self._enum(qualified(scope, enum.name), enum, (*path, holder.ENUM_TYPE_FIELD_NUMBER, i))
            for i, enum in enumerate(holder.enum_type)
        )

    def _enum(self, full_name: str, enum: EnumDescriptorProto, path: Path) -> Enum:
        is_open = not self._pool.FindEnumTypeByName(full_name).is_closed
        namespace = Namespace(namespaces.ENUM, is_enum=True)
        if is_open:
            namespace.claim_one("UNRECOGNIZED")
        members = namespace.claim_declared(value.name for value in enum.value)
        constants = namespace.claim({name: f"{name}_VALUE" for name in members})
        short = namespaces.short_names(enum.name, members.values(), namespace.claimed)
        first: dict[int, str] = {}
        values = []
        for index, value in enumerate(enum.value):
            values.append(
                EnumValue(
                    name=value.name,
                    member=members[value.name],
                    number=value.number,
                    constant=constants[value.name],
                    alias_of=first.get(value.number),
                    short_name=short.get(members[value.name]),
                    comment=self._comment(*path, enum.VALUE_FIELD_NUMBER, index),
                    deprecated=value.options.deprecated,
                )
            )
            first.setdefault(value.number, members[value.name])
        return Enum(
            ref=self._catalog.refs[full_name],
            comment=self._comment(*path),
            deprecated=enum.options.deprecated,
            is_open=is_open,
            values=tuple(values),
            names=frozenset({*namespace.claimed, *short.values()}),
        )

    def _extensions(
        self,
        scope: str,
        holder: FileDescriptorProto | DescriptorProto,
        path: Path,
        declared: Declared,
        constants: Mapping[str, str],
    ) -> tuple[Extension, ...]:
        extensions = []
        for index, proto in enumerate(holder.extension):
            field = self._pool.FindExtensionByName(qualified(scope, proto.name))
            value = value_of(field, self._catalog, checks_utf8(proto, self._proto))
            extended = proto.extendee[1:]
            base = annotations.REPEATED_EXTENSION if field.is_repeated else annotations.EXTENSION
            extensions.append(
                Extension(
                    full_name=field.full_name,
                    attribute=declared.names[proto.name],
                    number=proto.number,
                    constant=constants[proto.name],
                    declaration=field_declaration(proto, self._proto),
                    comment=self._comment(*path, holder.EXTENSION_FIELD_NUMBER, index),
                    deprecated=proto.options.deprecated,
                    extended=self._catalog.refs[extended],
                    value=value,
                    type=generic(base, self._catalog.views[extended], value.type),
                )
            )
        return tuple(extensions)

    def _messages(
        self, scope: str, protos: Iterable[DescriptorProto], path: Path
    ) -> tuple[Message, ...]:
        return tuple(
            self._message(qualified(scope, proto.name), proto, (*path, index))
            for index, proto in enumerate(protos)
            if not proto.options.map_entry
        )

    def _message(self, full_name: str, proto: DescriptorProto, path: Path) -> Message:
        ref, declared = self._catalog.refs[full_name], self._catalog.messages[full_name]
        descriptors = self._pool.FindMessageTypeByName(full_name).fields_by_name
        types = {
            field.name: FieldType.of(
                descriptors[field.name], self._catalog, checks_utf8(field, self._proto)
            )
            for field in proto.field
        }
        oneofs = {index: proto.oneof_decl[index].name for index in real_oneofs(proto)}
        case_names = declared.namespace.claim(
            {o: naming.case_enum_name(o) for o in oneofs.values()}
        )
        cases = {oneof: ref.child(name) for oneof, name in case_names.items()}
        constants = self._constants(declared, (*proto.field, *proto.extension))
        oneof_of = {
            field.name: oneofs[field.oneof_index]
            for field in proto.field
            if field.HasField("oneof_index") and field.oneof_index in oneofs
        }
        methods = self._methods(ref, proto, path, types, oneof_of, cases)
        fields = self._fields(ref, proto, path, types, oneof_of, constants, methods)
        own_oneofs = tuple(
            self._oneof(
                name,
                declared.names[name],
                cases[name],
                [field for field in fields if field.oneof == name],
                methods[name],
                self._comment(*path, proto.ONEOF_DECL_FIELD_NUMBER, index),
            )
            for index, name in oneofs.items()
        )
        members: tuple[Field | Oneof, ...] = (*fields, *own_oneofs)
        return Message(
            ref=ref,
            view=self._catalog.views[full_name],
            comment=self._comment(*path),
            deprecated=proto.options.deprecated,
            fields=fields,
            oneofs=own_oneofs,
            messages=self._messages(
                full_name, proto.nested_type, (*path, proto.NESTED_TYPE_FIELD_NUMBER)
            ),
            enums=self._enums(full_name, proto, path),
            extensions=self._extensions(full_name, proto, path, declared, constants),
            factories=tuple(
                Method(naming.builtin_method(accessor.role, style), accessor)
                for style in self._namings
                for accessor in accessors.factory_accessors(ref)
            ),
            replace=self._replace(declared, members) if fields else None,
            has_required=full_name in self._catalog.has_required,
            renamed={f.attribute: f.name for f in members if f.attribute != f.name},
            getters={
                method.name: field.name
                for field in fields
                for method in field.readers
                if method.accessor.is_main
                and method.name not in plain_getters(field.name, method.accessor.suffix)
            },
            names=frozenset({*declared.namespace.claimed, *types}),
        )

    @staticmethod
    def _replace(declared: Declared, members: Iterable[Field | Oneof]) -> Method:
        accessor = accessors.replace_accessor(member.keyword for member in members)
        return Method(declared.namespace.claim_one(accessor.role), accessor)

    def _methods(
        self,
        ref: Ref,
        proto: DescriptorProto,
        path: Path,
        types: Mapping[str, FieldType],
        oneof_of: Mapping[str, str],
        cases: Mapping[str, Ref],
    ) -> Methods:
        needed: dict[str, tuple[Accessor, ...]] = {
            name: accessors.field_accessors(
                t.shape, t.value, t.key, t.has_presence, name in oneof_of
            )
            for name, t in types.items()
        }
        needed |= {name: accessors.oneof_accessors(case) for name, case in cases.items()}
        numbers = {field.name: field.number for field in proto.field}
        stems = {name: t.group for name, t in types.items() if t.group}
        releases = {(0, 1)} | {a.added_in for own in needed.values() for a in own}
        owners, *later = (
            [
                FieldOrOneof(name, stems.get(name, name), numbers.get(name), chosen)
                for name, own in needed.items()
                if (chosen := [a for a in own if a.added_in == release])
            ]
            for release in sorted(releases)
        )
        namespace = self._catalog.messages[ref.full_name].namespace
        methods: dict[str, list[Method]] = {name: [] for name in needed}
        for style in self._namings:
            wanted, clashes = naming.method_names(owners, style)
            names = namespace.claim(wanted)
            numbered = {clash.field for clash in clashes}
            for later_owners in later:
                wanted = {}
                for owner in later_owners:
                    wanted |= naming.spell_methods(owner, owner.name in numbered, style)
                names |= namespace.claim(wanted)
            for name, own in needed.items():
                methods[name] += [Method(names[name, a.role], a) for a in own]
            for clash in clashes:
                place = (*path, proto.FIELD_FIELD_NUMBER, list(numbers).index(clash.field))
                warning = (
                    f"warning: {clash.field} and {clash.other} both need {clash.method}(), so the "
                    f"methods of {clash.field} are named with its field number, as in "
                    f"{names[clash.field, clash.role]}()"
                )
                self._warnings.append(self._source.problem(place, warning))
        return methods

    def _fields(
        self,
        ref: Ref,
        message: DescriptorProto,
        path: Path,
        types: Mapping[str, FieldType],
        oneof_of: Mapping[str, str],
        constants: Mapping[str, str],
        methods: Methods,
    ) -> tuple[Field, ...]:
        attributes = self._catalog.messages[ref.full_name].names
        entries = {nested.name: nested for nested in message.nested_type}
        fields = []
        for index, proto in enumerate(message.field):
            name, own = proto.name, types[proto.name]
            entry = tuple(entries[proto.type_name.rpartition(".")[2]].field) if own.key else ()
            readers, mutators = _readers_and_mutators(methods[name])
            fields.append(
                Field(
                    name=name,
                    number=proto.number,
                    label=".".join((*ref.path, name)),
                    declaration=field_declaration(proto, self._proto, entry),
                    comment=self._comment(*path, message.FIELD_FIELD_NUMBER, index),
                    deprecated=proto.options.deprecated,
                    shape=own.shape,
                    value=own.value,
                    key=own.key,
                    has_presence=own.has_presence,
                    required=own.required,
                    oneof=oneof_of.get(name),
                    attribute=attributes[name],
                    property_type=own.property_type,
                    keyword=own.keyword(attributes[name]),
                    property_call="find(self)" if own.is_optional else "get(self)",
                    handler=_handler_name(name),
                    handler_type=own.handler_type,
                    is_read_directly=own.is_read_directly(name),
                    constant=constants[name],
                    readers=readers,
                    mutators=mutators,
                )
            )
        return tuple(fields)

    def _oneof(
        self,
        name: str,
        attribute: str,
        case: Ref,
        fields: Sequence[Field],
        methods: list[Method],
        comment: str,
    ) -> Oneof:
        namespace = Namespace(namespaces.ONEOF_CASE, is_enum=True)
        not_set = namespace.claim_one(naming.not_set_name(name, self._namings[0]))
        members = namespace.claim({field.name: field.name.upper() for field in fields})
        pairs = [
            generic(
                annotations.TUPLE, generic(annotations.LITERAL, f'"{field.name}"'), field.value.type
            )
            for field in fields
        ]
        readers, mutators = _readers_and_mutators(methods)
        return Oneof(
            name=name,
            declaration=f"oneof {name}",
            comment=comment,
            attribute=attribute,
            property_type=union(*pairs, "None"),
            keyword=Parameter(attribute, union(*pairs, "None"), "None"),
            handler=_handler_name(name),
            handler_type=generic(Symbol(annotations.RUNTIME, "Oneof"), union(*pairs)),
            case=case,
            members=tuple((members[field.name], field) for field in fields),
            not_set=not_set,
            readers=readers,
            mutators=mutators,
        )
