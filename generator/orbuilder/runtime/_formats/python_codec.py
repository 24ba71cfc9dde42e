"""Messages as dicts of native Python values: integers, bytes, enum members and datetimes."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache
from numbers import Integral
from typing import Any, Final

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError

from .. import wkt
from .._errors import MissingFieldsError, require_initialized
from .._fields import checks, times
from .._upb import upb, wire
from . import output, to_wire
from .errors import BAD_VALUE, TooDeepError, fault_of
from .from_wire import Writer
from .json_scalars import NULL_VALUE
from .json_strings import BILLION, check_duration, check_timestamp
from .output import Convert
from .to_wire import Check, Reader, time_bytes

_SOLE_FIELDS: Final = {"wrapper": "value", "Struct": "fields", "ListValue": "values"}


class _PythonWriter(Writer):
    """One for each generated module, since that decides which classes its enums have."""

    def __init__(self, file: Any) -> None:
        super().__init__(writes_defaults=True)
        self._file = file
        self._blanks: dict[output.Plan, tuple[dict[str, Any], list[output.Field]]] = {}
        """For each type, the output with no field set, and its lists and maps."""

    def has_form(self, form: str) -> bool:
        return form not in ("Any", "FieldMask")

    def converter(self, field: FieldDescriptor) -> Convert:
        if field.enum_type is None:
            return super().converter(field)
        if field.full_name == "google.protobuf.Value.null_value":
            return lambda number: None
        members = self._file.resolve(field.enum_type)._orb_by_number
        return lambda number: members.get(number, number)

    def finish(self, plan: output.Plan, members: dict[str, Any], depth: int, level: int) -> Any:
        if not plan.form:
            return self._with_every_field(plan, members)
        if not plan.has_sole_field:
            return _time(plan.form, members.get("seconds", 0), members.get("nanos", 0))
        # A `Value` of no kind is not null.
        return wkt.Value() if plan.form == "Value" else self.default(self.implicit_fields(plan)[0])

    def _with_every_field(self, plan: output.Plan, members: dict[str, Any]) -> dict[str, Any]:
        if plan not in self._blanks:
            implicit = self.implicit_fields(plan)
            blank: dict[str, Any] = {field.name: None for field in plan.descriptor.fields}
            blank |= {field.key: self.default(field) for field in implicit}
            self._blanks[plan] = blank, [field for field in implicit if field.is_repeated]
        blank, collections = self._blanks[plan]
        result = blank.copy()
        for field in collections:
            result[field.key] = {} if field.is_map else []
        for key, value in members.items():
            # `None` is an unset field, so a field that holds a null `Value` needs another form.
            result[key] = wkt.NullValue.NULL_VALUE if value is None else value
        return result


def _time(form: str, seconds: int, nanos: int) -> Any:
    if form == "Timestamp":
        check_timestamp(seconds, nanos)
        return times.exact_datetime(seconds * BILLION + nanos)
    check_duration(seconds, nanos)
    return times.exact_timedelta(seconds * BILLION + nanos)


class _PythonReader(Reader):
    def as_mapping(self, data: Any) -> Mapping[Any, Any]:
        if isinstance(data, Mapping):
            return data
        raise checks.wrong_type("", "a mapping", data)

    def as_items(self, data: Any) -> Iterable[Any]:
        if isinstance(data, Mapping):
            raise checks.wrong_type("", "a list", data)
        items: Iterable[Any] = checks.items(data, "", is_text=True)
        return items

    def checker(self, field: FieldDescriptor) -> Check:
        if field.full_name == "google.protobuf.Value.null_value":
            return lambda value: 0
        if field.full_name == "google.protobuf.Value.number_value":
            return _struct_number
        if field.enum_type is not None:
            return lambda value: _enum_number(field.enum_type, value)
        check = checks.scalar_check(field)
        if wire.may_be_invalid_utf8(field):
            return lambda value: value if _is_not_utf8(value) else check(value, "")
        return lambda value: check(value, "")

    def special(self, plan: to_wire.Plan, data: Any, depth: int) -> bytes:
        form = plan.form
        if hasattr(type(data), "_orb_message_class"):
            if data._orb_descriptor.full_name == plan.descriptor.full_name:
                given: bytes = upb.serialize(data._orb_raw)
                return given
            if form != "Value":
                raise checks.wrong_type("", plan.descriptor.name, data)
        if form == "Value":
            return self.one_field(plan, _kind_of_value(data), data, depth)
        if form == "ListValue" and not _is_list(data):
            raise checks.wrong_type("", "a list or a tuple", data)
        if form in _SOLE_FIELDS:
            return self.one_field(plan, _SOLE_FIELDS[form], data, depth)
        if form == "Timestamp" and not isinstance(data, Mapping):
            if not isinstance(data, datetime):
                raise checks.wrong_type("", "datetime", data)
            return time_bytes(form, times.nanoseconds_of_datetime(data))
        if form == "Duration" and not isinstance(data, Mapping):
            if not isinstance(data, timedelta):
                raise checks.wrong_type("", "timedelta", data)
            return time_bytes(form, times.nanoseconds_of_timedelta(data))
        return self.fields(plan, dict(self.as_mapping(data)), depth)


def _enum_number(enum: Any, value: Any) -> Any:
    if (own := getattr(type(value), "_orb_descriptor", None)) is not None:
        if own.full_name != enum.full_name:
            raise checks.wrong_type("", enum.name, value)
        return checks.enum_check(type(value))(value, "")
    if isinstance(value, str):
        if value.isascii() and value in enum.values_by_name:  # upb fails on a surrogate
            return enum.values_by_name[value].number
    elif (number := checks.int32(value, "")) in enum.values_by_number or not enum.is_closed:
        return number
    raise ValueError(f"the enum {enum.full_name} has no value {value!r}")


def _is_not_utf8(value: Any) -> bool:
    if type(value) is bytes:
        try:
            value.decode()
        except UnicodeDecodeError:
            return True
    return False


def _is_list(data: object) -> bool:
    if isinstance(data, Sequence):
        return not isinstance(data, (str, bytes, bytearray))
    return bool(getattr(data, "ndim", 0))  # NumPy's arrays


def _kind_of_value(data: Any) -> str:
    type_name = getattr(getattr(type(data), "_orb_descriptor", None), "full_name", "")
    numpy_kind = getattr(getattr(data, "dtype", None), "kind", None)
    if data is None or type_name == NULL_VALUE:
        return "null_value"
    if isinstance(data, str):
        return "string_value"
    if isinstance(data, Mapping) or type_name == "google.protobuf.Struct":
        return "struct_value"
    if _is_list(data) or type_name == "google.protobuf.ListValue":
        return "list_value"
    if isinstance(data, bool) or numpy_kind == "b":
        return "bool_value"
    if isinstance(data, (int, float)) or numpy_kind in ("i", "u", "f"):
        return "number_value"
    raise checks.wrong_type("", "None, bool, int, float, str, a mapping or a list", data)


def _struct_number(value: Any) -> Any:
    number: Any = checks.real(value, "")
    if isinstance(value, Integral) and number != int(value):
        raise ValueError(f"a double cannot hold {value} exactly; pass it as a string")
    return number


_writer: Final = cache(_PythonWriter)
_READER: Final = _PythonReader(False)


def _python_error(descriptor: Descriptor, error: Exception) -> Exception:
    fault = fault_of(error)
    fault.reason = fault.reason.removeprefix(": ")  # the checks were given no label
    kind = TypeError if fault.is_type_error else ValueError
    result = kind(f"{descriptor.full_name}: {fault}")
    vars(result).update(path=fault.path, reason=fault.reason)
    return result


def to_python(raw: Any, file: Any) -> Any:
    """`file` is the `File` that finds the classes of the enums."""
    try:
        return _writer(file).write(raw, {}, 0, 0)
    except BAD_VALUE as error:
        raise _python_error(upb.descriptor_of(raw), error) from None


def from_python(raw_class: Any, data: object) -> Any:
    descriptor = raw_class.DESCRIPTOR
    try:
        raw = upb.parse(raw_class, _READER.message(_READER.plan(descriptor), data, 0))
    except DecodeError:  # only a message that was given whole can cause it
        raise _python_error(descriptor, TooDeepError()) from None
    except BAD_VALUE as error:
        raise _python_error(descriptor, error) from None
    require_initialized(raw, MissingFieldsError)
    return raw
