"""Use every accessor of every message in a generated package, and compare with plain protobuf.

The model supplies only the methods' names. Every expected value comes from a plain message.
"""

import functools
import importlib
import pickle
import random
from pathlib import Path

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message

from orbuilder.compiler.descriptors.well_known import WELL_KNOWN_FILES
from orbuilder.compiler.model.build import build_model
from orbuilder.compiler.model.module_names import module_path
from orbuilder.compiler.options import Naming, Options
from orbuilder.compiler.sources.load import load_sources
from orbuilder.runtime import Enum, MessageOrBuilder
from tests.support.random_messages import entry_of, fill


def model_of(root, naming="python"):
    return build_model(schema_of(root), Options(naming=Naming(naming)))


@functools.cache
def schema_of(root):
    return load_sources([Path(root)], []).schema


def plain_pool(root, file_name):
    """The pool of the file's `_pb2` module if that is loaded, and otherwise one without ours."""
    try:
        return descriptor_pool.Default().FindFileByName(file_name).pool
    except KeyError:
        return schema_of(root).files[file_name].descriptor.pool


def plain(value):
    """A value of ours or of a plain message, in one form. `None` is an unknown enum number."""
    if isinstance(value, MessageOrBuilder):
        value = value.get_default_instance_for_type().new_builder(value).build_partial().to_pb2()
    if isinstance(value, Message):
        copy = Empty.__deepcopy__(value, None)  # upb cannot serialize an unset message in place
        data = Empty.SerializePartialToString(copy, deterministic=True)
        return type(value).DESCRIPTOR.full_name, data
    if isinstance(value, Enum):
        return value.value if value in list(type(value)) else None
    return value


def plain_copy(like, data):
    raw = type(like)()
    Empty.MergeFromString(raw, data)
    return raw


def _same(one, other):
    """Equality that tells -0.0 from 0.0, and that holds for NaN."""
    return repr(one) == repr(other) if type(one) is float else one == other


class FieldCheck:
    def __init__(self, field, raw):
        self.field = field
        self.names = {m.accessor.role: m.name for m in (*field.readers, *field.mutators)}
        self.descriptor = type(raw).DESCRIPTOR.fields_by_name[field.name]
        self.raw = getattr(raw, field.name)
        self.entry = entry_of(self.descriptor)
        self.enum = (self.entry[1] if self.entry else self.descriptor).enum_type
        self.is_set = any(own is self.descriptor for own, _ in Empty.ListFields(raw))

    def call(self, target, role, *arguments):
        return getattr(target, self.names[role])(*arguments)

    def expected(self, raw):
        return None if self.enum and raw not in self.enum.values_by_number else plain(raw)

    def agrees(self, target, roles, raw, *arguments):
        """Check whichever of the getters the field has."""
        for role in self.names.keys() & roles:
            found = self.call(target, role, *arguments)
            if role.endswith("bytes"):
                assert found == raw.encode(), role
            elif "_value" in role:
                assert found == raw, role
            else:
                assert _same(plain(found), self.expected(raw)), role

    def check_readers(self, target):
        shown = getattr(target, self.field.attribute)
        getters = {"get_X", "get_X_bytes", "get_X_value", "get_X_or_builder"}
        if self.descriptor.is_repeated:
            assert self.call(target, "get_X_count") == len(self.raw)
            assert (
                shown
                == self.call(target, "get_X_map" if self.entry else "get_X_list")
                == target.get_field(self.field.name)
            )
        if self.entry:
            wanted = {key: self.expected(self.raw[key]) for key in self.raw}
            assert {key: plain(value) for key, value in shown.items()} == wanted
            if "get_X_value_map" in self.names:
                assert self.call(target, "get_X_value_map") == dict(self.raw)
            for key in self.raw:
                assert self.call(target, "contains_X", key)
                self.agrees(target, {"get_X_or_throw", "get_X_value_or_throw"}, self.raw[key], key)
                self.agrees(
                    target, {"get_X_or_default", "get_X_value_or_default"}, self.raw[key], key, None
                )
        elif self.descriptor.is_repeated:
            assert [plain(item) for item in shown] == [self.expected(item) for item in self.raw]
            if "get_X_value_list" in self.names:
                assert self.call(target, "get_X_value_list") == list(self.raw)
            if "get_X_or_builder_list" in self.names:
                assert self.call(target, "get_X_or_builder_list") == shown
            for index, item in enumerate(self.raw):
                self.agrees(target, getters, item, index)
        else:
            self.agrees(target, getters, self.raw)
            assert ("has_X" in self.names) == self.descriptor.has_presence
            if self.descriptor.has_presence:
                assert self.call(target, "has_X") == self.is_set
            if self.is_set or not self.descriptor.has_presence:
                assert shown == self.call(target, "get_X") == target.get_field(self.field.name)
            else:
                assert shown is None

    def routes(self, message):
        """Each way to give an empty builder this field of the message: a role and its calls."""
        value, raw = getattr(message, self.field.attribute), self.raw
        if self.entry:
            typed = {"put_X": list(value.items()), "put_all_X": [(value,)]}
            other = {"put_X_value": list(raw.items()), "put_all_X_value": [(dict(raw),)]}
        elif self.descriptor.is_repeated:
            typed = {"add_X": [(item,) for item in value], "add_all_X": [(value,)]}
            typed["set_all_X"] = [(value,), (value,)]
            other = {"add_X_value": [(item,) for item in raw], "add_all_X_value": [(list(raw),)]}
            if "add_X_bytes" in self.names:
                other["add_X_bytes"] = [(item.encode(),) for item in raw]
        else:
            typed = {"set_X": [(value,)], "merge_X": [(value,)]}
            other = {"set_X_value": [(raw,)]}
            if "set_X_bytes" in self.names:
                other["set_X_bytes"] = [(raw.encode(),)]
        routes = other if self.has_unknown_numbers() else typed | other
        return {role: calls for role, calls in routes.items() if role in self.names}

    def has_unknown_numbers(self):
        if not self.enum:
            return False
        raw = self.raw
        numbers = raw.values() if self.entry else raw if self.descriptor.is_repeated else [raw]
        return any(number not in self.enum.values_by_number for number in numbers)

    def check_mutators(self, message):
        empty = message.new_builder_for_type
        for role, calls in self.routes(message).items():
            builder = empty()
            for arguments in calls:
                assert self.call(builder, role, *arguments) is builder
            self.check_readers(builder)
            assert self.call(builder, "clear_X").build_partial() == empty().build_partial()
        if self.field.value.view:
            self.check_sub_builders(empty(), getattr(message, self.field.attribute))
        if self.descriptor.is_repeated:
            self.check_items(message.to_builder())

    def check_sub_builders(self, builder, value):
        if self.entry:
            for key, item in value.items():
                self.call(builder, "put_X_builder_if_absent", key).merge_from(item)
        elif self.descriptor.is_repeated:
            for index, item in enumerate(value):
                added = self.call(builder, "add_X_builder").merge_from(item)
                assert added == self.call(builder, "get_X_builder", index)
                assert added == self.call(builder, "get_X_builder_list")[index]
        else:
            self.call(builder, "get_X_builder").merge_from(value)
        self.check_readers(builder)

        given = []
        place = [next(iter(value))] if self.entry else [0] if self.descriptor.is_repeated else []
        assert self.call(builder, "edit_X", *place, given.append) is builder
        assert [each.build_partial() for each in given] == [value[place[0]] if place else value]

    def check_items(self, builder):
        if not self.entry:
            setter, getter = (
                ("set_X_value", "get_X_value") if self.field.value.is_open else ("set_X", "get_X")
            )
            last = self.call(builder, getter, -1)
            assert self.call(self.call(builder, setter, 0, last), getter, 0) == last
        if "remove_X" in self.names:
            self.call(builder, "remove_X", next(iter(self.raw)) if self.entry else 0)
            assert self.call(builder, "get_X_count") == len(self.raw) - 1


def _check_oneof(oneof, target, raw):
    name = Empty.WhichOneof(raw, oneof.name)
    member, field = next(
        ((m, f) for m, f in oneof.members if f.name == name), (oneof.not_set, None)
    )
    case = getattr(target, oneof.readers[0].name)()
    assert case is getattr(type(case), member)
    assert case.get_number() == (field.number if field else 0)
    assert getattr(target, oneof.attribute) == (field and (name, getattr(target, field.attribute)))


def _check_message(cls, model, raw):
    message = cls.from_pb2(raw)
    checks = [FieldCheck(field, raw) for field in model.fields]
    for target in (message, message.to_builder()):
        for check in checks:
            check.check_readers(target)
        for oneof in model.oneofs:
            _check_oneof(oneof, target, raw)
    for oneof in model.oneofs:
        cleared = getattr(message.to_builder(), oneof.mutators[0].name)()
        assert not cleared.has_oneof(oneof.name)

    present = [check for check in checks if check.is_set]
    for check in present:
        check.check_mutators(message)
    if not any(check.has_unknown_numbers() for check in present):
        by_attribute = {check.field.attribute: check.field for check in present}
        values = {name: getattr(message, name) for name in by_attribute}
        assert cls(**values) == message
        by_oneof = {k: v for k, v in values.items() if not by_attribute[k].oneof}
        by_oneof |= {oneof.attribute: getattr(message, oneof.attribute) for oneof in model.oneofs}
        assert cls(**by_oneof) == message
        if model.fields:
            assert getattr(cls.get_default_instance(), model.replace.name)(**values) == message

    assert message.to_pb2(type(raw)) == raw
    assert plain_copy(raw, message.to_bytes()) == raw
    for copy in (
        cls.parse_from(Empty.SerializeToString(raw)),
        cls.from_json(message.to_json()),
        cls.from_text(message.to_text()),
        pickle.loads(pickle.dumps(message)),
    ):
        assert type(copy) is cls
        assert copy == message
        assert hash(copy) == hash(message)
    assert repr(message).startswith(".".join(model.ref.path) + "(")
    return {check.field.name for check in present}


def _check_statics(cls, model):
    for field in model.fields:
        assert getattr(cls, field.constant) == field.number
        getter = next(method.name for method in field.readers if method.accessor.is_main)
        mask = cls.mask_of(lambda m, a=field.attribute, g=getter: [getattr(m, a), getattr(m, g)()])
        assert mask.paths == [field.name]
    for factory in model.factories:
        assert type(getattr(cls.get_default_instance(), factory.name)()) is cls.Builder


def _check_enum(cls, model, pool):
    descriptor = pool.FindEnumTypeByName(model.ref.full_name)
    assert len(cls.values()) == len({v.number for v in descriptor.values}) + (
        not descriptor.is_closed
    )
    for value in model.values:
        number, member = descriptor.values_by_name[value.name].number, getattr(cls, value.member)
        assert member is cls.for_number(number) is cls.value_of(value.name)
        assert member.get_number() == getattr(cls, value.constant) == number
        assert bool(member) == bool(number)
        assert value.short_name is None or getattr(cls, value.short_name) is member


def _check_extension(holder, model, package):
    extension = getattr(holder, model.attribute)
    assert extension.get_number() == getattr(holder, model.constant) == model.number
    descriptor = extension.get_descriptor()
    assert descriptor.full_name == model.full_name
    builder = _find(package, model.extended).new_builder()
    if descriptor.is_repeated:
        assert builder.get_extension(extension) == []
    else:
        builder.set_extension(extension, builder.get_extension(extension))
        assert builder.build_partial().has_extension(extension)


def _can_be_set(field):
    """A NullValue has only its default, so without presence it never counts as set."""
    is_null = field.enum_type and field.enum_type.name == "NullValue"
    return not is_null or field.has_presence or field.is_repeated


def _module(package, file_name):
    if file_name in WELL_KNOWN_FILES:
        return importlib.import_module("orbuilder.runtime.wkt")
    return importlib.import_module(".".join((package, *module_path(file_name))))


def _find(package, ref):
    return functools.reduce(getattr, ref.path, _module(package, ref.file))


def exercise(root, package, naming="python"):
    """Check all of a package, with new data until each field has been set. Counts the messages."""
    count = 0
    for file in model_of(root, naming).files:
        module, pool = _module(package, file.name), plain_pool(root, file.name)
        for enum in file.all_enums():
            _check_enum(_find(package, enum.ref), enum, pool)
        for extension in file.extensions:
            _check_extension(module, extension, package)
        for model in file.all_messages():
            cls, name = _find(package, model.ref), model.ref.full_name
            assert issubclass(cls, _find(package, model.view))
            assert issubclass(cls.Builder, _find(package, model.view))
            descriptor = pool.FindMessageTypeByName(name)
            raw_class, rng = message_factory.GetMessageClass(descriptor), random.Random(name)
            try:
                _check_statics(cls, model)
                for extension in model.extensions:
                    _check_extension(cls, extension, package)
                unseen = {field.name for field in descriptor.fields if _can_be_set(field)}
                unseen -= _check_message(cls, model, fill(raw_class(), rng))
                for _ in range(len(unseen) + 100):  # a oneof takes a round for each field
                    if unseen:
                        unseen -= _check_message(cls, model, fill(raw_class(), rng, only=unseen))
                assert not unseen
            except Exception as error:
                error.add_note(f"in {name}")
                raise
            count += 1
    return count
