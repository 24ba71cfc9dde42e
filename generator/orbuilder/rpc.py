"""gRPC's rich errors: a status that carries messages, and reading them from a failed call."""

from typing import Any, TypeVar

from google.protobuf import message as pb2

from ._extras import needs_extra
from .runtime._fields import checks
from .runtime._upb import upb

with needs_extra("grpc"):
    import grpc
    from google.rpc import status_pb2
    from grpc_status import rpc_status

__all__ = ["details_of", "status_of"]

M = TypeVar("M")


def status_of(code: grpc.StatusCode, message: str, *details: object) -> grpc.Status:
    """A status for `context.abort_with_status`. Details are generated or `_pb2` messages."""
    if not isinstance(code, grpc.StatusCode):
        raise checks.wrong_type("code", "a grpc.StatusCode", code)
    if code is grpc.StatusCode.OK:
        raise ValueError("code: OK is not an error")
    status = status_pb2.Status(code=code.value[0], message=checks.string(message, "message"))
    for detail in details:
        raw = detail if isinstance(detail, pb2.Message) else checks.any_raw(detail, "detail")
        url = f"type.googleapis.com/{upb.descriptor_of(raw).full_name}"
        status.details.add(type_url=url, value=upb.serialize(raw))
    return rpc_status.to_status(status)


def details_of(error: grpc.RpcError, detail_class: type[M]) -> list[M]:
    """The details of one class, generated or `_pb2`, in a blocking or asyncio call's error."""
    cls: Any = detail_class
    if isinstance(cls, type) and issubclass(cls, pb2.Message):
        name, parse = cls.DESCRIPTOR.full_name, cls.FromString
    else:
        checks.message_class(cls, "details_of")
        name, parse = cls._orb_descriptor.full_name, cls.parse_from
    if not isinstance(error, grpc.RpcError):
        raise checks.wrong_type("details_of", "a grpc.RpcError", error)
    call: Any = error  # either kind of error has the methods of a finished call
    status = rpc_status.from_call(call)
    packed = () if status is None else status.details
    details: list[Any] = [parse(d.value) for d in packed if d.type_url.rpartition("/")[2] == name]
    return details
