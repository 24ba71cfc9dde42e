"""A `google.api.http` rule of one RPC: from HTTP to its request, and from its response."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final

from google.api.annotations_pb2 import http
from google.api.http_pb2 import HttpRule
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from ..runtime import (
    FieldDecodeError,
    Message,
    RpcMethod,
    UninitializedMessageError,
    merge_dict,
    merge_json,
)
from ..runtime._fields.merging import merge_steps
from ..runtime._formats import json_parser
from ..runtime._formats.json_reader import JsonReader
from ..runtime._formats.schema import is_extendable, own_form, well_known_name
from ..runtime._formats.to_wire import SKIP
from ..runtime._upb import upb
from ._calls import bad_request
from ._paths import PathTemplate

HTTP_METHODS: Final = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_READER: Final = JsonReader(ignore_unknown=True)
_HTTP_BODY: Final = "google.api.HttpBody"
_WRITTEN_AS_SCALARS: Final = ("wrapper", "Duration", "FieldMask", "Timestamp", "Value")


def option(descriptor: Any, extension: Any) -> Any:
    """A custom option. It is read from its bytes, as the descriptor is of another pool."""
    options = descriptor.GetOptions()
    return type(options).FromString(options.SerializeToString()).Extensions[extension]


def is_scalar(field: FieldDescriptor) -> bool:
    """Whether one parameter can hold one of the field's values."""
    return not field.message_type or well_known_name(field.message_type) in _WRITTEN_AS_SCALARS


def has_parameters_inside(field: FieldDescriptor) -> bool:
    message = field.message_type
    return bool(message and not field.is_repeated and not own_form(message))


def _is_one(field: FieldDescriptor | None, type_name: str) -> bool:
    message = field.message_type if field and not field.is_repeated else None
    return message is not None and message.full_name == type_name


def _is_raw(message: Descriptor, field: FieldDescriptor | None) -> bool:
    """Whether the field, or with none the message, is bytes and their content type."""
    return _is_one(field, _HTTP_BODY) if field else message.full_name == _HTTP_BODY


def _resolve(message: Any, path: str) -> list[FieldDescriptor]:
    """The fields along a parameter's path, each by either of its names."""
    fields: list[FieldDescriptor] = []
    if own_form(message):
        raise ValueError(f"{message.full_name} cannot be given in parts")
    for name in path.split("."):
        if fields and not has_parameters_inside(fields[-1]):
            raise ValueError(f"{fields[-1].name} cannot be given in parts")
        if not (field := _READER.plan(message).keys.get(name)):
            raise LookupError(f"{message.full_name} has no such field")
        fields.append(field)
        message = field.message_type
    if not is_scalar(fields[-1]):
        raise ValueError("a message or a map cannot be given in the URL")
    return fields


def _top_field(message: Descriptor, name: str, role: str) -> FieldDescriptor | None:
    if name and name not in message.fields_by_name:
        raise ValueError(f"{role}: {message.full_name} has no field {name!r}")
    if name and own_form(message):
        raise ValueError(f"{role}: the JSON of {message.full_name} has no fields")
    return message.fields_by_name.get(name)


class Binding:
    """Raises `ValueError` for a rule that cannot be served."""

    def __init__(self, method: RpcMethod, rule: HttpRule, ignore_unknown: bool) -> None:
        self.method, self.ignore_unknown = method, ignore_unknown
        if (pattern := rule.WhichOneof("pattern")) is None:
            raise ValueError("it has no HTTP method and path")
        is_custom = pattern == "custom"
        kind = (rule.custom.kind if is_custom else pattern).upper()
        if not re.fullmatch(r"\*|[A-Z-]+", kind):
            raise ValueError(f"{kind!r} is not an HTTP method")
        self.http_methods = HTTP_METHODS if kind == "*" else (kind,)
        self.template = PathTemplate.parse(
            rule.custom.path if is_custom else getattr(rule, kind.lower())
        )
        request, response = method.descriptor.input_type, method.descriptor.output_type
        self.has_body = bool(rule.body)
        self.body_field = _top_field(request, "" if rule.body == "*" else rule.body, "body")
        self.response_field = _top_field(response, rule.response_body, "response_body")
        self.path_fields = {path: self._path_field(path) for path in self.template.fields}
        self.has_raw_body = self.has_body and _is_raw(request, self.body_field)
        self.has_raw_response = _is_raw(response, self.response_field)
        mask = request.fields_by_name.get("update_mask")
        self._is_update = kind == "PATCH" and _is_one(mask, "google.protobuf.FieldMask")
        if method.descriptor.client_streaming and not self.has_body:
            raise ValueError("a stream of requests needs a body")

    def _path_field(self, path: str) -> list[FieldDescriptor]:
        try:
            fields = _resolve(self.method.descriptor.input_type, path)
        except (LookupError, ValueError) as error:
            raise ValueError(f"the variable {path}: {error}") from None
        if fields[-1].is_repeated or fields[-1].message_type:
            raise ValueError(f"the variable {path} is a repeated field or a message")
        return fields

    def is_in_body(self, field: FieldDescriptor) -> bool:
        """For a field of the request itself."""
        return self.has_body and self.body_field in (None, field)

    def request(
        self,
        path: Mapping[str, str],
        query: Iterable[tuple[str, str]],
        content_type: str,
        body: bytes,
    ) -> Message:
        """Raises `CallError` for bad input. The path is merged last, so its values win."""
        builder = self.method.request_class.new_builder()
        in_path: dict[str, Any] = {}
        for variable, text in path.items():
            _put(in_path, self.path_fields[variable], text)
        try:
            patch = self._merge_body(builder, body, content_type)
            for data in filter(None, (self._query(query), in_path)):
                _refuse_second_member(builder._orb_raw, data)
                merge_dict(builder, data)
            if self._is_update and patch:
                self._imply_mask(builder._orb_raw.update_mask.paths, patch)
            request: Message = builder.build()
        except FieldDecodeError as error:
            steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.path)
            raise bad_request("".join(steps).removeprefix("."), error.reason) from None
        except UninitializedMessageError as error:
            raise bad_request(error.missing_fields[0], "the field is required") from None
        return request

    def _merge_body(self, builder: Any, body: bytes, content_type: str) -> Any:
        """Returns the JSON, if it is that of one field."""
        key = self.body_field.json_name if self.body_field else None
        if self.has_raw_body:
            raw = {"contentType": content_type, "data": base64.b64encode(body).decode()}
            merge_dict(builder, {key: raw} if key else raw)
        elif not self.has_body:
            if body.strip() not in (b"", b"{}"):
                raise bad_request("", "this method takes no body")
        elif key and body.strip():
            merge_dict(builder, {key: (value := _parsed(key, body))}, self.ignore_unknown)
            return value
        elif body.strip():
            merge_json(builder, body, self.ignore_unknown)
        return None

    def _imply_mask(self, paths: Any, patch: Any) -> None:
        """Without a mask the server could not tell `false`, `0` or `[]` from a field left out.

        No mask can name an extension, so a resource that may have one gets none.
        """
        field: Any = self.body_field
        if not paths and has_parameters_inside(field) and not is_extendable(field.message_type):
            for fields in _given_fields([field], patch):
                if fields not in self.path_fields.values():
                    paths.append(".".join(each.name for each in fields[1:]))

    def _query(self, query: Iterable[tuple[str, str]]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for name, text in query:
            try:
                fields = _resolve(self.method.descriptor.input_type, name)
                if fields in self.path_fields.values():
                    continue
                if self.is_in_body(fields[0]):
                    raise ValueError("the field belongs in the body")
                _put(data, fields, text)
            except (LookupError, ValueError) as error:
                if not (self.ignore_unknown and isinstance(error, LookupError)):
                    raise bad_request(name, str(error)) from None
        return data

    def response_body(self, response: Message) -> tuple[bytes, str]:
        """The body for one response, and its content type."""
        field = self.response_field
        if self.has_raw_response:
            raw = getattr(response._orb_raw, field.name) if field else response._orb_raw
            return raw.data, raw.content_type or "application/octet-stream"
        if field is None:
            return response.to_json(indent=None).encode(), "application/json"
        part = type(response._orb_raw)()  # as another field may have no JSON
        merge_steps(part, response._orb_raw, [[field]], replace=True)
        alone = response._orb_wrap(part)
        data = alone.to_dict() or alone.to_dict(include_defaults=True)
        value = data.get(field.json_name, {} if has_parameters_inside(field) else None)
        return json.dumps(value).encode(), "application/json"


def _parsed(key: str, body: bytes) -> Any:
    try:
        return json_parser.parse_with_faults(body.decode("utf-8-sig"))
    except (ValueError, ArithmeticError, RecursionError):
        raise bad_request(key, "the body is not valid JSON") from None


def _given_fields(outer: list[Any], data: dict[str, Any]) -> Iterator[list[FieldDescriptor]]:
    """The paths at which JSON, already checked, has a value. What was ignored in it has none."""
    for key, value in data.items():
        if (field := _READER.plan(outer[-1].message_type).keys.get(key)) is None:
            continue
        is_name = field.enum_type and isinstance(value, str)
        if value and has_parameters_inside(field):
            yield from _given_fields([*outer, field], value)
        elif not (is_name and _READER.checker(field)(value) is SKIP):
            yield [*outer, field]


def _put(data: dict[str, Any], fields: list[FieldDescriptor], text: str) -> None:
    """Put a parameter where JSON has it. JSON takes most scalars as text, but not all."""
    *outer, field = fields
    for each in outer:
        data = data.setdefault(each.json_name, {})
    value: object = text
    name = field.message_type.name if field.message_type else ""
    if field.type == FieldDescriptor.TYPE_BOOL or name == "BoolValue":
        value = {"true": True, "false": False}.get(text.lower(), text)
    elif name == "FieldMask":  # clients send the schema's names too, which JSON refuses here
        value = re.sub(r"(`[^`]*`)|_([a-z])", lambda m: m[1] or m[2].upper(), text)
    if field.is_repeated:
        data.setdefault(field.json_name, []).append(value)
    elif field.json_name in data:
        raise ValueError("the field is given twice")
    else:
        data[field.json_name] = value


def _refuse_second_member(raw: Any, data: dict[str, Any], outer: str = "") -> None:
    """Merging a parameter would silently drop what the request has in another field of a oneof."""
    for name, value in data.items():
        field = _READER.plan(upb.descriptor_of(raw)).keys[name]
        oneof = field.containing_oneof
        if oneof and (held := upb.which(raw, oneof.name)) not in (None, field.name):
            reason = f"{held} and {field.name} are both in the oneof {oneof.name}"
            raise bad_request(outer + name, reason)
        if isinstance(value, dict) and upb.has(raw, field.name):  # so no deeper than a message
            _refuse_second_member(upb.value_of(raw, field), value, f"{outer}{name}.")


def bindings_of(method: RpcMethod, ignore_unknown: bool) -> Iterator[Binding]:
    """Raises `ValueError`, naming the RPC, for a rule that cannot be served."""
    rule = option(method.descriptor, http)
    try:
        if any(each.additional_bindings for each in rule.additional_bindings):
            raise ValueError("an additional binding has additional bindings")
        for each in (rule, *rule.additional_bindings) if rule.ListFields() else ():
            yield Binding(method, each, ignore_unknown)
    except ValueError as error:
        raise ValueError(f"the HTTP rule of {method.descriptor.full_name}: {error}") from None
