"""Messages as dicts of native Python values: integers, bytes, enum members and datetimes."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING, Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .. import wkt
from .._errors import MissingFieldsError, require_initialized
from .._fields import checks, reading
from .._upb import upb
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from .errors import BAD_VALUE, TooDeepError, fault_of
from .reading import Fill, Reader, ScalarReader
from .schema import well_known_name
from .writing import ScalarWriter, Write, Writer

if TYPE_CHECKING:
    from .._linking.files import File

# For each well-known type: what it becomes, and the name of that in its `to_` and `from_` methods.
_NATIVE: dict[str, tuple[type, str]] = {
    "Duration": (timedelta, "timedelta"),
    "ListValue": (object, "python"),
    "Struct": (object, "python"),
    "Timestamp": (datetime, "datetime"),
    "Value": (object, "python"),
}


class _PythonWriter(Writer):
    """One for each generated module, since that decides which classes its enums have."""

    def __init__(self, file: "File") -> None:
        super().__init__()
        self._orb_file = file

    def key(self, field: FieldDescriptor) -> str:
        return str(field.name)

    def scalar(self, field: FieldDescriptor) -> ScalarWriter:
        if field.enum_type is None:
            return reading.text if field.type == FieldDescriptor.TYPE_STRING else None
        members = self._orb_file.of_field(field).resolve(field.enum_type)._orb_by_number
        return lambda number: members.get(number, number)

    def map_key(self, field: FieldDescriptor) -> Callable[[Any], Any]:
        return self.scalar(field) or (lambda key: key)

    def plan_message(self, descriptor: Descriptor) -> Write:
        name = well_known_name(descriptor)
        if name == "wrapper":
            return lambda raw, depth: raw.value
        if name in _NATIVE:
            cls = getattr(wkt, name)
            convert = getattr(cls, f"to_{_NATIVE[name][1]}")
            return lambda raw, depth: convert(cls._orb_wrap(raw))
        set_fields = self.set_fields()
        blanks = {field.name: self._blank(field) for field in descriptor.fields}
        fresh = {f.name: type(blanks[f.name]) for f in descriptor.fields if f.is_repeated}

        def write(raw: Raw, depth: int) -> dict[str, Any]:
            return {**blanks, **{k: new() for k, new in fresh.items()}, **set_fields(raw, depth)}

        return write

    def _blank(self, field: FieldDescriptor) -> object:
        if field.is_repeated:
            return {} if upb.map_entry(field) else []
        scalar = None if field.has_presence else self.map_key(field)
        return scalar(field.default_value) if scalar else None


class _PythonReader(Reader):
    def keys(self, descriptor: Descriptor) -> dict[str, FieldDescriptor]:
        return dict(descriptor.fields_by_name)

    def takes_none(self, field: FieldDescriptor) -> bool:
        return False

    def as_mapping(self, data: Any) -> Mapping[Any, Any]:
        checks.entries(data, "")
        mapping: Mapping[Any, Any] = data
        return mapping

    def as_items(self, data: Any) -> Iterable[Any]:
        if isinstance(data, Mapping):
            raise checks.wrong_type("", "a list", data)
        return checks.items(data, "", is_text=True)

    def map_key(self, field: FieldDescriptor) -> ScalarReader:
        return self.scalar(field)

    def scalar(self, field: FieldDescriptor) -> ScalarReader:
        if (enum := field.enum_type) is None:
            check = checks.scalar_check(field)
            return lambda value: check(value, "")

        def number(value: Any) -> int:
            if (own := getattr(type(value), "_orb_descriptor", None)) is not None:
                if own.full_name != enum.full_name:
                    raise checks.wrong_type("", enum.name, value)
                return checks.enum_number(value, "", type(value))
            if isinstance(value, str):
                if value in enum.values_by_name:
                    return int(enum.values_by_name[value].number)
            elif (found := checks.int32(value, "")) in enum.values_by_number or not enum.is_closed:
                return found
            raise ValueError(f"the enum {enum.full_name} has no value {value!r}")

        return number

    def plan_message(self, descriptor: Descriptor) -> Fill:
        name, fields = well_known_name(descriptor), self.fields(descriptor)
        kind, method = _NATIVE.get(name, (None, ""))

        def fill(raw: Raw, data: Any, depth: int) -> None:
            if depth > READ_DEPTH:
                raise TooDeepError
            if hasattr(type(data), "_orb_message_class"):
                if data._orb_descriptor.full_name != descriptor.full_name:
                    raise checks.wrong_type("", descriptor.name, data)
            elif kind is not None and isinstance(data, kind):
                data = getattr(getattr(wkt, name), f"from_{method}")(data)
            elif kind is not None and not isinstance(data, Mapping):
                raise checks.wrong_type("", kind.__name__, data)
            else:
                return fields(raw, {"value": data} if name == "wrapper" else data, depth)
            upb.merge_bytes(raw, upb.serialize(data._orb_raw))

        return fill


_writer = cache(_PythonWriter)
_READER = _PythonReader()


def _python_error(descriptor: Descriptor, error: Exception) -> Exception:
    fault = fault_of(error)
    fault.reason = fault.reason.removeprefix(": ")  # the checks were given no label
    kind = TypeError if fault.is_type_error else ValueError
    result = kind(f"{descriptor.full_name}: {fault}")
    vars(result).update(path=fault.path, reason=fault.reason)
    return result


def to_python(raw: Raw, file: "File") -> Any:
    try:
        return _writer(file).messages[upb.descriptor_of(raw)](raw, 0)
    except BAD_VALUE as error:
        raise _python_error(upb.descriptor_of(raw), error) from None


def from_python(raw_class: Any, data: object) -> Raw:
    raw = raw_class()
    try:
        _READER.messages[raw_class.DESCRIPTOR](raw, data, 0)
    except BAD_VALUE as error:
        raise _python_error(raw_class.DESCRIPTOR, error) from None
    require_initialized(raw, MissingFieldsError)
    return raw
