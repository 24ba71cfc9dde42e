"""The OpenAPI of a binding, as a route that only describes. Its twin serves the requests."""

import inspect
from collections.abc import Iterator
from functools import cache, partial
from typing import Annotated, Any, Final

from fastapi import APIRouter, Body, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from google.api.field_behavior_pb2 import OUTPUT_ONLY, REQUIRED, field_behavior
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from pydantic import GetPydanticSchema
from starlette.routing import Match
from starlette.types import Scope

from ..runtime._formats import json_schemas
from ..runtime._formats.json_schemas import Refer, Schema
from ..runtime._formats.pydantic_types import define_types
from ._bindings import Binding, has_parameters_inside, is_scalar, option
from ._paths import PathTemplate

_LISTED_DEPTH: Final = 3
"""Deeper query parameters work, but their number could grow exponentially in the document."""
_BYTES: Final = {"*/*": {"schema": {"type": "string", "format": "binary"}}}
_STATUS: Final = {
    "code": {"type": "integer", "description": "The HTTP status."},
    "message": {"type": "string"},
    "status": {"type": "string", "description": "gRPC's code, such as NOT_FOUND."},
    "details": {"type": "array", "items": {"type": "object"}},
}
_ERROR: Final = {
    "title": "Error",
    "type": "object",
    "properties": {"error": {"type": "object", "properties": _STATUS}},
}


class _DescribingRoute(APIRoute):
    """FastAPI describes only a body that it reads itself, which it does whole and as JSON."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return Match.NONE, {}


class _JsonLines(JSONResponse):
    """FastAPI would describe the content of any other kind of response as a string."""

    media_type = "application/jsonl"


def _is_required(field: FieldDescriptor) -> bool:
    return field.is_required or REQUIRED in option(field, field_behavior)


def _json_fields(named: Any) -> list[FieldDescriptor]:
    """None for an enum, or for a type such as `Timestamp` that has a form of its own."""
    return list(getattr(named, "fields", ())) if json_schemas.own_form(named) is None else []


def _definition(cls: Any, descriptor: Any, refer: Refer) -> Schema:
    """A type's JSON Schema, with the behaviours of its fields, which the server enforces."""
    schema = json_schemas.definition(descriptor, cls._orb_file, refer)
    for field in _json_fields(descriptor):
        if OUTPUT_ONLY in option(field, field_behavior):
            schema["properties"][field.json_name]["readOnly"] = True
        if _is_required(field) and field.json_name not in schema.get("required", ()):
            schema.setdefault("required", []).append(field.json_name)
    return schema


def _described(cls: Any, field: FieldDescriptor | None, without: set[str]) -> GetPydanticSchema:
    """Gives pydantic the schema of one field of a class, or of the class without some fields."""

    def json_schema(core: Any, handler: Any) -> Schema:
        root = cls._orb_descriptor
        refer = define_types(handler, root, "-rest", partial(_definition, cls))
        if not (field or without or json_schemas.own_form(root) is not None):
            return refer(root)
        schema = _definition(cls, root, refer)
        if field:
            form = _written_form(schema["properties"][field.json_name])
            may_be_null = field.has_presence and not has_parameters_inside(field)
            return {"anyOf": [form, {"type": "null"}]} if may_be_null else form
        for name in without:
            del schema["properties"][name]
        required = [name for name in schema.pop("required", ()) if name not in without]
        return schema | ({"required": required} if required else {})

    return GetPydanticSchema(get_pydantic_json_schema=json_schema)


def _written_form(schema: Schema) -> Schema:
    """Of the forms that a field takes, such as a number, its text or null, the usual one."""
    notes = {key: value for key, value in schema.items() if key != "anyOf"}
    return dict(schema.get("anyOf", [{}])[0]) | notes


@cache
def _scalar_schemas(cls: Any, message: Descriptor) -> dict[str, Schema]:
    def inline(named: Any) -> Schema:
        return _definition(cls, named, inline) if isinstance(named, EnumDescriptor) else {}

    properties = _definition(cls, message, inline).get("properties", {})
    return {name: _written_form(schema) for name, schema in properties.items()}


def _parameter(cls: Any, place: str, name: str, field: Any, required: bool) -> dict[str, Any]:
    schema = dict(_scalar_schemas(cls, field.containing_type)[field.json_name])
    notes: Schema = {key: schema.pop(key) for key in ("description", "deprecated") if key in schema}
    return {"name": name, "in": place, "required": required, "schema": schema, **notes}


def _path_parameters(binding: Binding, form: PathTemplate, names: list[str]) -> Iterator[Any]:
    wildcards = (segment for segment in form.segments if segment.is_wildcard)
    for name, segment in zip(names, wildcards, strict=True):
        parameter = {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        if segment.field:
            field = binding.path_fields[segment.field][-1]
            parameter = _parameter(binding.method.request_class, "path", name, field, True)
        yield parameter


def _query_parameters(
    binding: Binding, outer: list[FieldDescriptor], message: Any
) -> Iterator[Any]:
    for field in _json_fields(message):
        fields = [*outer, field]
        is_elsewhere = binding.is_in_body(fields[0]) or fields in binding.path_fields.values()
        if is_elsewhere or OUTPUT_ONLY in option(field, field_behavior):
            continue
        if is_scalar(field):
            name, required = ".".join(f.json_name for f in fields), all(map(_is_required, fields))
            yield _parameter(binding.method.request_class, "query", name, field, required)
        elif has_parameters_inside(field) and len(fields) < _LISTED_DEPTH:
            yield from _query_parameters(binding, fields, field.message_type)


def describe(
    router: APIRouter,
    binding: Binding,
    form: PathTemplate,
    names: list[str],
    http_method: str,
    comment: str,
) -> None:
    """Add the operation to the router's OpenAPI. `names` are those of the path's parameters."""
    method, rpc = binding.method, binding.method.descriptor
    parameters = [*_path_parameters(binding, form, names)]
    parameters += _query_parameters(binding, [], rpc.input_type)
    extra: dict[str, Any] = {"parameters": parameters}

    def endpoint(**body: object) -> None:
        """It is never called."""

    signature = []
    if binding.has_raw_body:
        extra["requestBody"] = {"content": _BYTES}
    elif binding.has_body:
        in_path = {fields[0].json_name for fields in binding.path_fields.values() if not fields[1:]}
        body = _described(method.request_class, binding.body_field, in_path)
        media_type = _JsonLines.media_type if rpc.client_streaming else "application/json"
        annotation = Annotated[Any, body, Body(media_type=media_type)]
        signature = [
            inspect.Parameter("body", inspect.Parameter.KEYWORD_ONLY, annotation=annotation)
        ]
    vars(endpoint)["__signature__"] = inspect.Signature(signature)

    reply = Annotated[Any, _described(method.response_class, binding.response_field, set())]
    is_json_stream = rpc.server_streaming and not binding.has_raw_response
    success = {"content": _BYTES} if binding.has_raw_response else {"model": reply}
    failure = {"description": "An error", "content": {"application/json": {"schema": _ERROR}}}
    router.add_api_route(
        form.route_path(names),
        endpoint,
        methods=[http_method],
        name=method.python_name,
        summary=rpc.name,
        description=inspect.cleandoc(comment),
        tags=[rpc.containing_service.name],
        deprecated=rpc.GetOptions().deprecated or rpc.containing_service.GetOptions().deprecated,
        responses={200: success, "default": failure},
        response_class=_JsonLines if is_json_stream else Response,
        openapi_extra=extra,
        route_class_override=_DescribingRoute,
    )
