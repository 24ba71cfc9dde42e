"""Finding the type that an `Any` names, even if its module has not been imported.

The name comes from data, so it is only ever looked up in tables: that of the well-known types,
and the one that each generated package has of its own.
"""

import re
from importlib import import_module
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message_factory import GetMessageClass

from . import _pool, _raw

ANY = "google.protobuf.Any"
FULL_NAME = re.compile(r"[\w.]+", re.ASCII)
"""upb misreads a name with other characters."""

packages: dict[str, None] = {}
"""The generated packages of which a module is loaded, in that order."""

INDEX_MODULE = "__any_types__"


def _find(pool: Any, name: str) -> Descriptor | None:
    try:
        found: Descriptor = pool.FindMessageTypeByName(name)
    except KeyError:
        return None
    return found


def _declaring_modules(name: str) -> list[str]:
    modules = []
    for package in (f"{__package__}.wkt", *packages):
        try:
            index = import_module(f"{package}.{INDEX_MODULE}")
        except ModuleNotFoundError:  # release 0.1 wrote none
            packages.pop(package, None)
            continue
        if module := index.MODULES.get(name):
            modules.append(f"{package}.{module}")
    return modules


def find_payload(any_raw: _raw.Raw, type_url: str) -> Descriptor | None:
    pool, name = _raw.descriptor_of(any_raw).file.pool, type_url.rpartition("/")[2]
    if not FULL_NAME.fullmatch(name):
        return None
    if found := _find(pool, name):
        return found
    # An isolated package has a pool of its own, so the module may put the type in another.
    others = [import_module(module)._FILE.descriptor.pool for module in _declaring_modules(name)]
    candidates = (_find(each, name) for each in (pool, *others, _pool.default_pool()))
    return next(filter(None, candidates), None)


def payload_class(any_raw: _raw.Raw, type_url: str) -> Any:
    descriptor = find_payload(any_raw, type_url)
    if descriptor is None:
        raise ValueError(f'the type "{type_url}" is not loaded; import its module')
    return GetMessageClass(descriptor)
