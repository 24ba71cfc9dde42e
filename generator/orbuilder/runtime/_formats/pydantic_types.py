"""Messages and enums as types for pydantic 2. Only pydantic's own call of a hook loads this."""

import enum
import json
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache, partial
from importlib import import_module
from typing import Any, Final, SupportsIndex

from .._errors import FieldDecodeError, UninitializedMessageError
from .._fields import checks
from .._registry import extension_pools, secrets
from . import json_schemas, pydantic_filters
from .json_scalars import custom_names

# By name, so that a standalone copy of the runtime type-checks where pydantic is not installed.
_core = import_module("pydantic_core")
_schemas = _core.core_schema
_NoFields = import_module("typing_extensions").TypedDict("_NoFields", {})

# A step of a missing field's path: an extension, a list's index or map's key, or a field.
_STEP: Final = re.compile(r'\(([\w.]+)\)|\[("(?:[^"\\]|\\.)*"|[\w-]+)\]|(\w+)')
_ENUM_NUMBER: Final = re.compile(r"-?[0-9]{1,10}")


class _PlainEnum(enum.Enum):
    MEMBER = 0


def core_schema(cls: Any, handler: Any) -> Any:
    """How pydantic reads, writes and describes the messages of a class."""
    checks.message_class(cls, "pydantic")
    # A hook is not told the enclosing model's settings, but a TypedDict inherits them.
    config = handler.resolve_ref_schema(handler.generate_schema(_NoFields)).get("config", {})
    ignore_unknown = config.get("extra_fields_behavior") == "ignore"
    write = partial(_write_message, cls, config.get("serialize_by_alias", True))
    return _schemas.no_info_wrap_validator_function(
        _named_after(cls, partial(_read_message, cls)),
        _schemas.typed_dict_schema({}, extra_behavior="ignore" if ignore_unknown else "forbid"),
        serialization=_schemas.plain_serializer_function_ser_schema(write, info_arg=True),
        # With `pydantic_js_functions`, a recursive type's definition would come to hold itself.
        metadata={"pydantic_js_annotation_functions": [partial(_describe, cls, ignore_unknown)]},
    )


def _named_after(cls: Any, validator: Any) -> Any:
    """pydantic puts a validator's name in an error's title, and in its `loc` inside a union."""
    validator.__name__ = cls.__name__
    return validator


@cache
def serializer_of(cls: Any) -> Any:
    """What pydantic uses where it goes by a value's class: for `Any`, and `serialize_as_any`."""
    return import_module("pydantic").TypeAdapter(cls).serializer


def _with_extensions(cls: Any) -> Any:
    """The message's descriptor in a pool that has the extensions of every loaded package."""
    return extension_pools.widest_class(cls._orb_raw_class).DESCRIPTOR


def _ignores_extra(validate_no_fields: Callable[[Any], Any]) -> bool:
    """Found by trial, since a validator is not told of an `extra=` that one call gives."""
    try:
        return not validate_no_fields({"extra": None})
    except _core.ValidationError:
        return False


def _read_message(cls: Any, value: Any, validate_no_fields: Callable[[Any], Any]) -> Any:
    if type(value) is cls:
        return value
    name = cls._orb_descriptor.full_name
    try:
        if name == "google.protobuf.Timestamp" and isinstance(value, datetime):
            return cls.from_datetime(value)
        if name == "google.protobuf.Duration" and isinstance(value, timedelta):
            return cls.from_timedelta(value)
        return cls.from_dict(value, ignore_unknown_fields=_ignores_extra(validate_no_fields))
    except FieldDecodeError as error:
        problems = [(_value_error(error.reason), error.path)]
    except UninitializedMessageError as error:
        places = (_locate(cls._orb_descriptor, value, path) for path in error.missing_fields)
        problems = [("missing", place) for place in places]
    except (TypeError, ValueError) as error:  # not a mapping, or a time without a zone
        problems = [(_value_error(str(error)), ())]
    # pydantic and FastAPI print an error's input, so it is left out. The reason quotes a bad value.
    shown = secrets.REDACTED if secrets.may_hold_secrets(cls._orb_descriptor) else None
    lines = [
        {"type": kind, "loc": tuple(map(_printable, path)), "input": shown}
        for kind, path in problems
    ]
    raise _core.ValidationError.from_exception_data(cls.__qualname__, lines)


def _value_error(reason: str) -> Any:
    return _core.PydanticCustomError("value_error", "{reason}", {"reason": reason})


def _printable(step: str | int) -> str | int:
    return step.encode("utf-8", "backslashreplace").decode() if isinstance(step, str) else step


def _locate(descriptor: Any, data: Any, path: str) -> tuple[str | int, ...]:
    """A missing field's path, spelled with the keys that the input has or should have.

    It stops at a secret field, since the keys of a secret map are secret too.
    """
    steps: list[str | int] = []
    for extension, key, name in _STEP.findall(path):
        if key:
            is_index = isinstance(data, list | tuple)
            steps.append(json.loads(key) if is_index or key.startswith('"') else key)
        else:
            pool = descriptor.file.pool
            field = descriptor.fields_by_name[name] if name else pool.FindExtensionByName(extension)
            steps.append(name if name and name in data else json_schemas.key_of(field))
            if secrets.is_secret(field):
                break
            descriptor = json_schemas.value_field(field).message_type
        data = data[int(key)] if isinstance(data, list | tuple) else data.get(steps[-1], {})
    return tuple(steps)


def _require_instance(cls: Any, value: object) -> None:
    if type(value) is not cls:  # by this error a union knows to try its next member
        raise _core.PydanticSerializationUnexpectedValue(f"expected {cls.__qualname__}")


def _write_message(cls: Any, by_alias: bool, message: Any, info: Any) -> Any:
    """A field's JSON name is its alias. Unset fields are never written, whatever is asked."""
    _require_instance(cls, message)
    by_json_name = by_alias if info.by_alias is None else info.by_alias
    data = message.to_dict(preserve_field_names=not by_json_name)
    selection = pydantic_filters.selection_of(info.include, info.exclude, info.exclude_none)
    return pydantic_filters.select(_with_extensions(cls), data, selection, by_json_name)


def _reference(descriptor: Any, variant: str = "") -> str:
    """In the form of pydantic's own, from which it takes the shortest name that is unique."""
    is_message = hasattr(descriptor, "fields")  # an enum has no variants
    # The pool's id, as upb makes a new object for a descriptor that nothing holds.
    return f"{descriptor.full_name}:{id(descriptor.file.pool)}{variant if is_message else ''}"


def _defined(reference: str, define: Callable[[Any], Any]) -> Any:
    """A core schema that only puts `define(handler)` among the JSON Schema's definitions."""
    functions = [lambda _, handler: define(handler)]
    return _schemas.any_schema(ref=reference, metadata={"pydantic_js_functions": functions})


def define_types(
    handler: Any, root: Any, variant: str, define: Callable[[Any, json_schemas.Refer], Any]
) -> json_schemas.Refer:
    """Have pydantic define each type that `root` can reach, and return what refers to them.

    `variant` keeps these definitions apart from others of the same messages.
    """

    def refer(handler: Any, descriptor: Any) -> Any:
        return handler(_schemas.definition_reference_schema(_reference(descriptor, variant)))

    def define_one(descriptor: Any, handler: Any) -> Any:
        return define(descriptor, partial(refer, handler))

    definitions = [
        _defined(_reference(each, variant), partial(define_one, each))
        for each in json_schemas.named_types(root)
    ]
    handler(_schemas.definitions_schema(_schemas.any_schema(), definitions))
    return partial(refer, handler)


def _describe(cls: Any, ignore_unknown: bool, schema: Any, handler: Any) -> Any:
    def define(descriptor: Any, refer: json_schemas.Refer) -> Any:
        return json_schemas.definition(
            descriptor,
            cls._orb_file,
            refer,
            ignore_unknown=ignore_unknown,
            by_json_name=handler.generate_json_schema.by_alias,
        )

    root = _with_extensions(cls)
    if (form := json_schemas.own_form(root)) is not None:
        return form
    return define_types(handler, root, "-lenient" if ignore_unknown else "", define)(root)


def enum_core_schema(cls: Any, handler: Any) -> Any:
    """How pydantic reads, writes and describes the members of an enum."""
    # With `use_enum_values`, pydantic wraps an enum's schema, and a model holds plain numbers.
    as_numbers = handler.resolve_ref_schema(handler.generate_schema(_PlainEnum))["type"] != "enum"
    values, custom = cls._orb_descriptor.values, custom_names(cls._orb_descriptor)
    names = {value.number: custom.get(value.name, value.name) for value in reversed(values)}
    numbers = {name: v.number for v in values for name in (custom.get(v.name, v.name), v.name)}
    expected = ", ".join(repr(names[number]) for number in sorted(names)) + " or its number"

    def read(value: Any) -> Any:
        number = None
        if type(value) is cls:
            number = value._value_
        elif isinstance(value, str):  # as a query's parameters all are
            number = int(value) if _ENUM_NUMBER.fullmatch(value) else numbers.get(value)
        elif isinstance(value, SupportsIndex) and not isinstance(value, bool):
            number = value.__index__()
        if number not in names:
            raise _core.PydanticKnownError("enum", {"expected": expected})
        return number if as_numbers else cls.for_number(number)

    def write(member: Any) -> str:
        if as_numbers and type(member) is int:
            member = cls.for_number(member)
        _require_instance(cls, member)
        return str(names[member.get_number()])

    return _schemas.no_info_plain_validator_function(
        _named_after(cls, read),
        serialization=_schemas.plain_serializer_function_ser_schema(write),
        metadata={"pydantic_js_annotation_functions": [partial(_describe_enum, cls)]},
    )


def _describe_enum(cls: Any, schema: Any, handler: Any) -> Any:
    reference = _reference(cls._orb_descriptor)
    definition = _defined(reference, lambda _: json_schemas.enum_definition(cls))
    own = _schemas.definition_reference_schema(reference)
    names = handler(_schemas.definitions_schema(own, [definition]))
    if handler.mode == "serialization":
        return names
    return {"anyOf": [names, *json_schemas.declared_numbers(cls._orb_descriptor)]}
