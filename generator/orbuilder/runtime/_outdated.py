"""When an installed library's file is older than the generated code, only what it lacks fails."""

import functools
import re
from collections.abc import Callable, Collection, Iterator
from types import FunctionType
from typing import Any, NoReturn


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
    pattern = re.compile(rf"(?:^|['\"]|oneof )({'|'.join(missing)})(?:$|['\".])")

    def explained(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                return method(*arguments, **keywords)
            except (AttributeError, TypeError, ValueError) as error:
                if found := pattern.search(
                    str(error).rpartition(" has no ")[2].removeprefix("field ")
                ):
                    raise lacking(f"{cls._descriptor.full_name}.{found[1]}", advice) from None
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
