"""The table of a service's RPCs, which clients and servicers have as `METHODS`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from .._classes.message_base import Message
from .._fields import checks
from .._upb import upb


class RpcMethod(NamedTuple):
    """One RPC of a service."""

    descriptor: MethodDescriptor
    """Has its name in the schema, its options, and whether either side streams."""
    python_name: str
    """The name of its method in clients and servicers."""
    request_class: type[Message]
    response_class: type[Message]

    @property
    def path(self) -> str:
        """Its name on the wire and in interceptors, such as `/shop.Orders/GetOrder`."""
        return f"/{self.descriptor.containing_service.full_name}/{self.descriptor.name}"

    @property
    def kind(self) -> str:
        """grpcio's name for its kind of call, such as `unary_stream`."""
        streams = (self.descriptor.client_streaming, self.descriptor.server_streaming)
        return "_".join("stream" if is_stream else "unary" for is_stream in streams)


class Methods(Mapping[str, RpcMethod]):
    """A service's RPCs by their names in the schema, in the schema's order."""

    def __init__(
        self,
        service: ServiceDescriptor,
        rpcs: Mapping[str, tuple[str, Callable[[], tuple[type[Message], type[Message]]]]],
    ) -> None:
        """`rpcs` has each one's Python name, and a function that gives its two classes.

        It is a function so that a large file's classes do not all load with its gRPC module.
        """
        self.service = service
        self.python_names = {name: python_name for name, (python_name, _) in rpcs.items()}
        self._rpcs = rpcs

    def __getitem__(self, name: str) -> RpcMethod:
        python_name, classes = self._rpcs[name]
        return RpcMethod(self.service.methods_by_name[name], python_name, *classes())

    def __iter__(self) -> Iterator[str]:
        return iter(self._rpcs)

    def __len__(self) -> int:
        return len(self._rpcs)

    def __repr__(self) -> str:
        return f"<the methods of {self.service.full_name}: {', '.join(self)}>"


def tables_of(cls: type) -> list[Methods]:
    """The table of each generated class among a class and its bases.

    They are found by their type, as an RPC may have taken the name `METHODS`.
    """
    members = (member for base in cls.__mro__ for member in vars(base).values())
    return [member for member in members if isinstance(member, Methods)]


def serializer(cls: type[Message]) -> Callable[[Any], bytes]:
    """Refuses a message of another type, whose bytes the other side would misread."""

    def serialize(message: Any) -> bytes:
        return upb.serialize(checks.frozen_raw(message, "RPC message", cls), deterministic=True)

    return serialize
