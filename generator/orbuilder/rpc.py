"""gRPC's rich errors, which are a status that carries messages, and gRPC's reflection."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, TypeVar

from google.protobuf import message as pb2
from google.protobuf.descriptor import Descriptor, ServiceDescriptor

from ._extras import needs_extra
from .runtime._fields import checks
from .runtime._grpc.methods import tables_of
from .runtime._upb import upb

with needs_extra("grpc"):
    import grpc
    from google.rpc import status_pb2
    from grpc_status import rpc_status

__all__ = ["add_reflection", "details_of", "status_of"]

M = TypeVar("M")


def status_of(code: grpc.StatusCode, message: str, *details: object) -> grpc.Status:
    """A status for `context.abort_with_status`. Details are generated or `_pb2` messages.

    Raises `ValueError` for the code `OK`, and `TypeError` for an argument of another type.
    """
    if not isinstance(code, grpc.StatusCode):
        raise checks.wrong_type("code", "a grpc.StatusCode", code)
    if code is grpc.StatusCode.OK:
        raise ValueError("code: OK is not an error")
    status = status_pb2.Status(code=code.value[0], message=checks.string(message, "message"))
    for detail in details:
        raw = detail if isinstance(detail, pb2.Message) else checks.any_raw(detail, "detail")
        url = f"type.googleapis.com/{upb.descriptor_of(raw).full_name}"
        status.details.add(type_url=url, value=upb.serialize(raw, deterministic=True))
    return rpc_status.to_status(status)


def details_of(error: grpc.RpcError, detail_class: type[M]) -> list[M]:
    """The details of one class, generated or `_pb2`, in a blocking or asyncio call's error.

    The list is empty for a plain error. Raises `DecodeError` if the details are damaged.
    """
    cls: Any = detail_class
    if isinstance(cls, type) and issubclass(cls, pb2.Message):
        name, parse = cls.DESCRIPTOR.full_name, cls.FromString
    else:
        checks.message_class(cls, "details_of")
        name, parse = cls._orb_descriptor.full_name, cls.parse_from
    if not isinstance(error, grpc.RpcError):
        raise checks.wrong_type("details_of", "a grpc.RpcError", error)
    packed = _packed_details(error)
    details: list[Any] = [parse(d.value) for d in packed if d.type_url.rpartition("/")[2] == name]
    return details


def _packed_details(error: Any) -> list[Any]:
    # Not `rpc_status.from_call`, which refuses a status whose text or code a proxy has changed.
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            return list(status_pb2.Status.FromString(value).details)
    return []


def add_reflection(server: grpc.Server | grpc.aio.Server, *servicers: object) -> None:
    """Have a threaded or asyncio server describe these services to tools such as `buf curl`.

    A servicer is a generated one or a stock one, such as `HealthServicer`, or its class. Raises
    `TypeError` for anything else, and if there is none.
    """
    with needs_extra("grpc"):
        from grpc_reflection.v1alpha import reflection

    if not servicers:
        raise TypeError("add_reflection: give the servicers to describe, after the server")
    services = [s for each in (*servicers, reflection.ReflectionServicer) for s in _services(each)]
    pools: Any = _Pools(service.file.pool for service in services)
    reflection.enable_server_reflection({service.full_name for service in services}, server, pools)


def _services(servicer: object) -> list[ServiceDescriptor]:
    cls = servicer if isinstance(servicer, type) else type(servicer)
    services = [methods.service for methods in tables_of(cls)]
    for base in cls.__mro__:
        # grpcio-tools writes `FooServicer` to x_pb2_grpc.py, and its descriptor to x_pb2.py.
        if base.__module__.endswith("_pb2_grpc") and base.__name__.endswith("Servicer"):
            file = import_module(base.__module__.removesuffix("_grpc")).DESCRIPTOR
            services.append(file.services_by_name[base.__name__.removesuffix("Servicer")])
    if not services:
        raise checks.wrong_type("add_reflection", "a servicer", servicer)
    return services


class _Pools:
    """Several descriptor pools as the one that grpcio-reflection takes. The first answer wins."""

    def __init__(self, pools: Iterable[Any]) -> None:
        self._pools = list(dict.fromkeys(pools))

    def _find(self, method: str, name: str) -> Any:
        for pool in self._pools:
            try:
                return getattr(pool, method)(name)
            except KeyError:
                continue
        raise KeyError(name)

    def FindFileByName(self, name: str) -> Any:
        return self._find("FindFileByName", name)

    def FindFileContainingSymbol(self, name: str) -> Any:
        return self._find("FindFileContainingSymbol", name)

    def FindMessageTypeByName(self, name: str) -> Any:
        return self._find("FindMessageTypeByName", name)

    def FindExtensionByNumber(self, message: Descriptor, number: int) -> Any:
        return message.file.pool.FindExtensionByNumber(message, number)

    def FindAllExtensions(self, message: Descriptor) -> Any:
        return message.file.pool.FindAllExtensions(message)
