"""Gateways that serve a gRPC service over REST, Connect and gRPC-Web, through its client."""

from .._extras import needs_extra

with needs_extra("web"):
    from ._connect import connect_app
    from ._rest import rest_router

__all__ = ["connect_app", "rest_router"]
