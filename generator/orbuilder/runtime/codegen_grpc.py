"""All that generated gRPC modules use of the runtime. It is not public.

It has the same version as `codegen`, the contract of the other generated modules.
"""

from ._grpc.call_types import Metadata, ResponseStream
from ._grpc.clients import AsyncClient, Client, call_options
from ._grpc.methods import Methods
from ._grpc.servicers import Servicer, add_to_server
from ._requirements import require_version
from ._typing import deprecated

__all__ = [
    "AsyncClient",
    "Client",
    "Metadata",
    "Methods",
    "ResponseStream",
    "Servicer",
    "add_to_server",
    "call_options",
    "deprecated",
    "require_version",
]
