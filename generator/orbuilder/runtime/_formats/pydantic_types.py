"""A message class as a type for pydantic 2. Only pydantic's own call of the hook loads this."""

import json
import re
from functools import partial
from importlib import import_module
from typing import Any, Final

from google.protobuf.descriptor import Descriptor

from .._errors import FieldDecodeError, UninitializedMessageError
from .._fields import checks
from .._registry import secrets
from .._upb import upb
from . import json_codec, json_schemas

# By name, so that a standalone copy of the runtime type-checks where pydantic is not installed.
_core = import_module("pydantic_core")
_schemas = _core.core_schema

# A step of a missing field's path: an extension, a list's index or map's key, or a field.
_STEP: Final = re.compile(r'\(([\w.]+)\)|\[("(?:[^"\\]|\\.)*"|[\w-]+)\]|(\w+)')


def core_schema(cls: Any) -> Any:
    """How pydantic reads, writes and describes the messages of a class."""
    checks.message_class(cls, "pydantic")
    return _schemas.no_info_plain_validator_function(
        partial(_validate, cls),
        serialization=_schemas.plain_serializer_function_ser_schema(partial(_serialize, cls)),
        # With `pydantic_js_functions`, a recursive type's definition would come to hold itself.
        metadata={"pydantic_js_annotation_functions": [partial(_describe, cls)]},
    )


def _validate(cls: Any, value: Any) -> Any:
    if type(value) is cls:
        return value
    try:
        return cls._orb_wrap_checked(json_codec.read(cls._orb_raw_class, value, False, "JSON"))
    except FieldDecodeError as error:
        kind = _core.PydanticCustomError("value_error", "{reason}", {"reason": error.reason})
        problems = [(kind, error.path)]
    except UninitializedMessageError as error:
        problems = [
            ("missing", _locate(cls._orb_descriptor, value, p)) for p in error.missing_fields
        ]
    # pydantic and FastAPI print an error's input, so it is left out. The reason quotes a bad value.
    shown = secrets.REDACTED if secrets.may_hold_secrets(cls._orb_descriptor) else None
    lines = [
        {"type": kind, "loc": tuple(map(_printable, path)), "input": shown}
        for kind, path in problems
    ]
    raise _core.ValidationError.from_exception_data(cls.__qualname__, lines)


def _printable(step: str | int) -> str | int:
    return step.encode("utf-8", "backslashreplace").decode() if isinstance(step, str) else step


def _locate(descriptor: Any, data: Any, path: str) -> tuple[str | int, ...]:
    """A missing field's path, spelled with the keys that the input has or should have."""
    steps: list[str | int] = []
    for extension, key, name in _STEP.findall(path):
        if key:
            is_index = isinstance(data, list | tuple)
            steps.append(json.loads(key) if is_index or key.startswith('"') else key)
        else:
            pool = descriptor.file.pool
            field = descriptor.fields_by_name[name] if name else pool.FindExtensionByName(extension)
            steps.append(
                f"[{extension}]" if extension else name if name in data else field.json_name
            )
            descriptor = (upb.map_entry(field) or (field,))[-1].message_type
        data = data[int(key)] if isinstance(data, list | tuple) else data.get(steps[-1], {})
    return tuple(steps)


def _serialize(cls: Any, message: Any) -> Any:
    if type(message) is not cls:  # by which a union knows to try its next member
        raise _core.PydanticSerializationUnexpectedValue(f"expected {cls.__qualname__}")
    return message.to_dict()


def _reference(descriptor: Any) -> str:
    """In the form of pydantic's own, from which it takes the shortest name that is unique."""
    return f"{descriptor.full_name}:{id(descriptor)}"


def _describe(cls: Any, schema: Any, handler: Any) -> Any:
    """Have pydantic define each type that the class can reach, and refer to the class's own."""

    def define(descriptor: Descriptor, schema: Any, handler: Any) -> Any:
        def refer(other: Descriptor) -> Any:
            return handler(_schemas.definition_reference_schema(_reference(other)))

        return json_schemas.definition(descriptor, cls._orb_file, refer)

    definitions = [
        _schemas.any_schema(
            ref=_reference(each), metadata={"pydantic_js_functions": [partial(define, each)]}
        )
        for each in json_schemas.named_types(cls._orb_descriptor)
    ]
    if not definitions:
        return define(cls._orb_descriptor, schema, handler)
    own = _schemas.definition_reference_schema(_reference(cls._orb_descriptor))
    return handler(_schemas.definitions_schema(own, definitions))
