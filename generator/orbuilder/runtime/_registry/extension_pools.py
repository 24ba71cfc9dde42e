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
from .pools import SchemaFile, package_of


@cache
def _extendable_types(raw_class: Any) -> list[tuple[SchemaFile, str]]:
    """The types that a message can hold and that have extension ranges, each with its file."""
    files = package_of(raw_class.DESCRIPTOR).files
    return [
        (files[each.file.name], each.full_name)
        for each in upb.reachable_types(raw_class.DESCRIPTOR, in_extensions=True)
        if each.extension_ranges and each.file.name in files
    ]


def _extending_files(raw_class: Any) -> list[SchemaFile]:
    extendable = _extendable_types(raw_class)
    return [each for file, name in extendable for each in file.extended_by.get(name, ())]


def widest_class(raw_class: Any) -> Any:
    """The raw class of the same type that knows the extensions of every loaded package."""
    if not _extendable_types(raw_class):
        return raw_class
    package, files = package_of(raw_class.DESCRIPTOR), _extending_files(raw_class)
    if all(map(package.has, files)):
        return raw_class
    files.sort(key=lambda file: file.package is not package)  # in a clash, its own extension wins
    while True:  # the type of an extension can be extended too
        wide = _class_with(raw_class, *files)
        if not (more := [file for file in _extending_files(wide) if file not in files]):
            return wide
        files += more


@cache
def _class_with(raw_class: Any, *files: SchemaFile) -> Any:
    from .joint_pools import JointPackage  # slow to import, and seldom needed

    descriptor = raw_class.DESCRIPTOR
    joint = JointPackage(package_of(descriptor).name)
    joint.join(descriptor.file)
    for file in files:
        file.package.load_extensions()
        with suppress(TypeError):  # it needs another version of a file that has joined
            joint.join(file.descriptor)
    return GetMessageClass(joint.pool.FindMessageTypeByName(descriptor.full_name))


def reparsed(raw: Raw) -> Raw:
    """The message with the extensions of every loaded package, to be read only."""
    with suppress(DecodeError):  # an unknown field need not fit the extension of its number
        return upb.as_class(raw, widest_class(type(raw)))
    return raw
