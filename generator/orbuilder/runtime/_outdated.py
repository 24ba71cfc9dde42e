"""When an installed library's file is older than the generated code, only what it lacks fails."""

import functools
import re
from collections.abc import Callable, Collection, Iterator
from types import FunctionType
from typing import Any, NoReturn

from .libraries import distribution_of

# How protobuf, in each backend, and our own reflection complain. upb may give the name alone.
_NO_MEMBER = re.compile(r"""(?:^|\bno [\w -]*['"])(\w+)(?:$|['"])""")
_NO_PRESENCE = re.compile(r"""(\w+)"?(?: does not have presence| for presence)""")


def upgrade_advice(file_name: str, module: str) -> str:
    owner = distribution_of(file_name) or f"the package that has {module}"
    return f"Upgrade {owner}, from which {file_name} is loaded."


def lacking(what: str, advice: str) -> ImportError:
    return ImportError(f"the installed schema has no {what}. {advice}")


class Missing:
    """Stands for a class attribute that needs a type which the installed file lacks."""

    def __init__(self, full_name: str, advice: str) -> None:
        self._full_name = full_name
        self._advice = advice

    def __get__(self, instance: object, owner: type) -> NoReturn:
        raise lacking(self._full_name, self._advice)


def declared_members(serialized: bytes) -> dict[str, set[str]]:
    """The fields and oneofs of each message in a file, by the message's full name."""
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

    def walk(scope: str, messages: Any) -> Iterator[tuple[str, set[str]]]:
        for message in messages:
            name = f"{scope}.{message.name}".lstrip(".")
            yield name, {member.name for member in (*message.field, *message.oneof_decl)}
            yield from walk(name, message.nested_type)

    file = FileDescriptorProto.FromString(serialized)
    return dict(walk(file.package, file.message_type))


def explain_failures(cls: Any, missing: Collection[str], advice: str) -> None:
    """Wrap a message's generated methods, to replace upb's errors about these fields with ours."""

    def explained(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                return method(*arguments, **keywords)
            except (AttributeError, TypeError, ValueError) as error:
                if what := _lacked(cls, missing, str(error)):
                    raise lacking(what, advice) from None
                raise

        return call

    for holder in (cls.__bases__[0], cls, cls.Builder):
        for name, member in list(vars(holder).items()):
            if isinstance(member, FunctionType):
                setattr(holder, name, explained(member))
            elif isinstance(member, property) and member.fget:
                setattr(holder, name, property(explained(member.fget)))
            elif name == "__new__":
                setattr(holder, name, staticmethod(explained(member.__func__)))


def _lacked(cls: Any, missing: Collection[str], error: str) -> str | None:
    """The missing member that an error is about, if it is about one."""
    message = cls._orb_descriptor.full_name
    if found := _NO_PRESENCE.search(error):  # an `optional` field is in a oneof of its own
        return f"optional {message}.{found[1]}" if f"_{found[1]}" in missing else None
    found = _NO_MEMBER.search(error)
    name = found and cls._orb_renamed.get(found[1], found[1])
    return f"{message}.{name}" if name in missing else None
