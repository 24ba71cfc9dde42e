"""Making a field mask from a function that lists fields, or from paths."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NoReturn

from google.protobuf.descriptor import FieldDescriptor

from .._fields import checks, mask_paths
from .._upb import upb
from ..spelling import plain_getters
from ..wkt.field_mask_proto import FieldMask


def _find_getter(cls: Any, attribute: str) -> FieldDescriptor | None:
    fields = cls._orb_descriptor.fields_by_name
    found: FieldDescriptor | None = fields.get(cls._orb_getters.get(attribute, ""))
    if found is not None or not hasattr(cls, attribute):
        return found
    for field in fields.values():
        if field.name not in cls._orb_getters.values():
            suffix = "_map" if upb.map_entry(field) else "_list" if field.is_repeated else ""
            if attribute in plain_getters(field.name, suffix):
                found = field
    return found


class _Probe:
    """Stands in for a message while `mask_of` runs a function, and records what is read."""

    __slots__ = ("__cls", "__path")

    def __init__(self, cls: Any, path: tuple[str, ...]) -> None:
        self.__cls = cls
        self.__path = path

    def __getattr__(self, attribute: str) -> Any:
        cls, path = self.__cls, self.__path
        if cls is not None:
            if isinstance(getattr(cls, attribute, None), property):
                field = cls._orb_descriptor.fields_by_name.get(
                    cls._orb_renamed.get(attribute, attribute)
                )
                if field is not None:
                    return self.__step(field)
            elif (getter := _find_getter(cls, attribute)) is not None:
                return lambda: self.__step(getter)
        raise ValueError(f"mask_of: {'.'.join((*path, attribute))} is not a path to a field")

    def __step(self, field: FieldDescriptor) -> _Probe:
        leads_on = field.message_type is not None and not field.is_repeated
        cls = self.__cls._orb_file.resolve(field.message_type) if leads_on else None
        return _Probe(cls, (*self.__path, field.name))

    def __getitem__(self, key: object) -> NoReturn:
        raise ValueError(
            f"mask_of: the function cannot index {~self}. A list is named whole, and a map's "
            'entry by a string such as "labels.env"'
        )

    def __bool__(self) -> NoReturn:
        raise ValueError("mask_of: the function only names fields, and cannot use their values")

    def __str__(self) -> NoReturn:
        self.__bool__()

    def __eq__(self, other: object) -> NoReturn:
        self.__bool__()

    def __invert__(self) -> str:
        """The path so far. An operator, since any method's name could be a field's."""
        return ".".join(self.__path)


def _selected_paths(cls: Any, select: Any) -> list[str]:
    try:
        selected = select(_Probe(cls, ()))
        probes = [selected] if isinstance(selected, _Probe) else list(selected)
    except TypeError as error:  # a field was called or computed with
        raise ValueError(f"mask_of: the function must list fields, and no more: {error}") from None
    for probe in probes:
        if not isinstance(probe, _Probe):
            raise ValueError(f"mask_of: {probe!r} is not a path to a field")
    return [~probe for probe in probes]


def mask_of(cls: Any, arguments: tuple[Any, ...]) -> FieldMask:
    paths: Iterable[str] = arguments
    if len(arguments) == 1 and callable(arguments[0]):
        paths = _selected_paths(cls, arguments[0])
    root = cls._orb_descriptor
    exact = (mask_paths.with_exact_keys(root, checks.string(path, "mask_of")) for path in paths)
    return FieldMask(paths=list(dict.fromkeys(exact)))
