"""The public names of generated modules, and those that their folders re-export."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from ...runtime.spelling import DESCRIPTOR_SUFFIX
from .module_names import PARTS_SUFFIX, STANDALONE_RUNTIME, grpc_module
from .nodes import Enum, Extension, File, Message, Service

Steps: TypeAlias = tuple[str, ...]
"""A module or a folder, as the steps from the top of the package down to it."""
Exports: TypeAlias = Mapping[Steps, Iterable[str]]
"""The `__all__` of each module."""


def type_names(
    enums: Iterable[Enum], messages: Iterable[Message], extensions: Iterable[Extension]
) -> list[str]:
    """The names that these top-level declarations give a module."""
    return [
        *(enum.ref.path[0] for enum in enums),
        *(ref.path[0] for message in messages for ref in (message.ref, message.view)),
        *(name for extension in extensions for name in (extension.attribute, extension.constant)),
    ]


def service_classes(service: Service) -> tuple[str, ...]:
    """The names of a service's clients and servicers."""
    return service.client, service.async_client, service.servicer, service.async_servicer


def exports_of(file: File, *, grpc: bool) -> dict[Steps, list[str]]:
    """The file's public modules, each with its `__all__`."""
    exports = {file.module: type_names(file.enums, file.messages, file.extensions)}
    if grpc and file.services:
        module = (*file.module[:-1], grpc_module(file.module[-1]))
        exports[module] = [name for service in file.services for name in service_classes(service)]
    return exports


def reexports(exports: Exports) -> dict[Steps, dict[str, list[str]]]:
    """For every folder, the names that it takes from each of its modules.

    A name is left out if two modules have it, or if it is that of a module or folder there.
    """
    folders: dict[Steps, dict[str, Iterable[str]]] = {(): {}}
    for module, names in exports.items():
        for depth, step in enumerate(module):
            folders.setdefault(module[:depth], {}).setdefault(step, ())
        folders[module[:-1]][module[-1]] = names
    return {folder: _unambiguous(members, not folder) for folder, members in folders.items()}


def _unambiguous(members: Mapping[str, Iterable[str]], is_top: bool) -> dict[str, list[str]]:
    owners = Counter(name for names in members.values() for name in names)

    def is_clear(name: str) -> bool:
        stem = name.removesuffix(PARTS_SUFFIX).removesuffix(DESCRIPTOR_SUFFIX)
        is_companion = stem.endswith("_proto") and stem in members
        is_runtime = is_top and name == STANDALONE_RUNTIME
        return owners[name] == 1 and not (name in members or is_companion or is_runtime)

    return {
        module: clear for module, names in members.items() if (clear := [*filter(is_clear, names)])
    }
