"""Finding the type that an `Any` names, even if its module has not been imported.

The name comes from data, so it is only ever looked up in tables: that of the well-known types,
and the one that each generated package has of its own.
"""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message_factory import GetMessageClass

from .._upb import upb
from . import pools

ANY = "google.protobuf.Any"
FULL_NAME = re.compile(r"[\w.]+", re.ASCII)
"""upb misreads a name with other characters."""

packages: dict[str, Any] = {}
"""The generated packages of which a module is loaded, in that order, each with its pool."""

INDEX_MODULE = "__any_types__"


def _find(pool: Any, name: str) -> Descriptor | None:
    try:
        found: Descriptor = pool.FindMessageTypeByName(name)
    except KeyError:
        return None
    return found


def _load(package: str, name: str) -> Descriptor | None:
    """The type as a package has it. A module that cannot load here is as good as absent."""
    try:
        module = import_module(f"{package}.{INDEX_MODULE}").MODULES.get(name)
    except ModuleNotFoundError:  # release 0.1 wrote no index
        packages.pop(package, None)
        return None
    try:
        file = module and import_module(f"{package}.{module}")._FILE
    except ImportError:
        return None
    return _find(file.descriptor.pool, name) if file else None


def _candidates(pool: Any, name: str) -> Iterator[Descriptor | None]:
    """Several isolated packages may have the name, so those that use the `Any`'s pool go first."""
    yield _find(pool, name)
    known = packages.copy()
    yield from (_load(package, name) for package in known if known[package] is pool)
    yield _find(pools.default_pool(), name)
    yield _load(f"{__name__.rsplit('.', 2)[0]}.wkt", name)
    yield from (_load(package, name) for package in known if known[package] is not pool)


def find_payload(any_raw: upb.Raw, type_url: str) -> Descriptor | None:
    pool, name = upb.descriptor_of(any_raw).file.pool, type_url.rpartition("/")[2]
    return next(filter(None, _candidates(pool, name)), None) if FULL_NAME.fullmatch(name) else None


def payload_class(any_raw: upb.Raw, type_url: str) -> Any:
    descriptor = find_payload(any_raw, type_url)
    if descriptor is None:
        raise ValueError(f'the type "{type_url}" is not loaded; import its module')
    return GetMessageClass(descriptor)
