"""What generated gRPC modules call in the runtime. It is not public, and is part of `codegen`."""

from ._grpc.calls import (
    REGISTERED,
    Metadata,
    ResponseStream,
    call_options,
    checked_call,
    metadata,
    request,
    request_stream,
    schema_names,
    serializer,
)
from ._requirements import require
from ._typing import deprecated

__all__ = [
    "REGISTERED",
    "Metadata",
    "ResponseStream",
    "call_options",
    "checked_call",
    "deprecated",
    "metadata",
    "request",
    "request_stream",
    "require",
    "schema_names",
    "serializer",
]
