"""Finding the type that an `Any` names, even if its module has not been imported.

The name comes from data, so it is only ever looked up in pools, and in the table that each
generated package has of its messages.
"""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message_factory import GetMessageClass

from .._upb import upb
from ..spelling import DESCRIPTOR_SUFFIX, MESSAGES_MODULE
from . import extension_pools, pools

ANY = "google.protobuf.Any"
FULL_NAME = re.compile(r"[\w.]+", re.ASCII)
"""upb misreads a name with other characters."""


def _find(pool: Any, name: str) -> Descriptor | None:
    try:
        found: Descriptor = pool.FindMessageTypeByName(name)
    except KeyError:
        return None
    return found


def _load(package: pools.Package, name: str) -> Descriptor | None:
    """The type, if the package declares it. A module that cannot load is as good as absent."""
    try:
        if module := import_module(f"{package.name}.{MESSAGES_MODULE}").MODULES.get(name):
            file = import_module(f"{package.name}.{module}{DESCRIPTOR_SUFFIX}")._FILE
            file.package.load_extensions()
            return _find(file.package.pool, name)
    except ImportError:
        pass
    return None


def _candidates(holder: pools.Package, name: str) -> Iterator[Descriptor | None]:
    """Several packages may have the name: the holder's goes first, then those that it imports."""
    if holder is not pools.WELL_KNOWN:
        yield _find(holder.pool, name)
    imported = [file.package for file in holder.files.copy().values()]
    packages = (holder, *imported, pools.WELL_KNOWN, *pools.generated_packages())
    yield from (_load(package, name) for package in dict.fromkeys(packages) if package.name)
    yield _find(pools.WELL_KNOWN.pool, name)  # a type of a `_pb2` module


def find_payload(any_raw: upb.Raw, type_url: str) -> Descriptor | None:
    holder, name = pools.package_of(upb.descriptor_of(any_raw)), type_url.rpartition("/")[2]
    return (
        next(filter(None, _candidates(holder, name)), None) if FULL_NAME.fullmatch(name) else None
    )


def payload_class(any_raw: upb.Raw, type_url: str) -> Any:
    descriptor = find_payload(any_raw, type_url)
    if descriptor is None:
        raise ValueError(f'the type "{type_url}" is not loaded; import its module')
    return extension_pools.widest_class(GetMessageClass(descriptor))
