"""Extensions that one package declares for the messages of another.

A message's own pool lacks such an extension, and so holds it as an unknown field. To print it or
to read it from JSON or text, the message crosses into a pool that has both packages' files.
"""

from contextlib import suppress
from functools import cache
from typing import Any

from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from .._upb import upb
from .._upb.upb import Raw
from .pools import Package, SchemaFile, package_of


@cache
def _extendable_types(raw_class: Any) -> list[tuple[SchemaFile, str]]:
    """The types that a message can hold and that have extension ranges, each with its file."""
    files = package_of(raw_class.DESCRIPTOR).files
    return [
        (files[each.file.name], each.full_name)
        for each in upb.reachable_types(raw_class.DESCRIPTOR)
        if each.extension_ranges and each.file.name in files
    ]


def widest_class(raw_class: Any) -> Any:
    """The raw class of the same type that knows the extensions of every loaded package."""
    if not (extendable := _extendable_types(raw_class)):
        return raw_class
    package = package_of(raw_class.DESCRIPTOR)
    files = [each for file, name in extendable for each in file.extended_by.get(name, ())]
    if all(file.package is package for file in files):
        return raw_class
    return _class_with(raw_class, *sorted(files, key=lambda file: file.package is not package))


@cache
def _class_with(raw_class: Any, *files: SchemaFile) -> Any:
    descriptor = raw_class.DESCRIPTOR
    package = package_of(descriptor)
    joint = Package(package.name)
    joint.include(package.files[descriptor.file.name])
    for file in files:
        with suppress(TypeError):  # of two packages that take one name or number, the first wins
            joint.include(file)
    wide: Any = GetMessageClass(joint.pool.FindMessageTypeByName(descriptor.full_name))
    _extendable_types(wide).clear()  # it is as wide as it gets
    return wide


def reparsed(raw: Raw) -> Raw:
    """The message with the extensions of every loaded package, to be read only."""
    with suppress(DecodeError):  # an unknown field need not fit the extension of its number
        return upb.as_class(raw, widest_class(type(raw)))
    return raw
