"""`Any`: a message of any type, with the name of that type."""

from typing import Any, Self, TypeVar, overload

from .. import java
from .._classes.message_base import Message
from .._classes.pb2_habits import add_habits
from .._errors import WrongTypeError
from .._fields import checks
from .._registry import any_types, pools

M = TypeVar("M", bound=Message)


class AnyMethods(java.Message):
    __slots__ = ()

    @classmethod
    def pack(cls, message: Message, type_url_prefix: str = "type.googleapis.com/") -> Self:
        """An `Any` that holds the message. Maps are written in a fixed order."""
        if not getattr(message, "_orb_frozen", False) or isinstance(message, type):
            raise checks.wrong_type("Any.pack", "a message", message)
        # It is made in the message's own pool, so that JSON finds this very type.
        raw = pools.raw_class_beside(message._orb_descriptor, cls)()
        raw.type_url = f"{type_url_prefix.removesuffix('/')}/{message._orb_descriptor.full_name}"
        raw.value = message.to_bytes(deterministic=True)
        return cls._orb_wrap(raw)

    def is_(self, message_class: type[Message]) -> bool:
        """Whether this holds a message of that type."""
        given: Any = message_class
        if not isinstance(given, type) or not getattr(given, "_orb_frozen", False):
            raise checks.wrong_type("Any", "a message class", given)
        _, slash, name = self._orb_raw.type_url.rpartition("/")
        return bool(slash and name == message_class._orb_descriptor.full_name)

    @overload
    def unpack(self) -> Message: ...
    @overload
    def unpack(self, message_class: type[M]) -> M: ...
    def unpack(self, message_class: type[Message] | None = None) -> Message:
        """The message that this holds. With no class, its type is found as for JSON.

        Raises `WrongTypeError` if it is of another type or of one that is not found, and
        `DecodeError` if its bytes are malformed.
        """
        url = self._orb_raw.type_url
        if message_class is None:
            if (descriptor := any_types.find_payload(self._orb_raw, url)) is None:
                held = f"{url}, which is not loaded; import its module" if url else "nothing"
                raise WrongTypeError(f"the Any holds {held}")
            message_class = self._orb_file.resolve(descriptor)
        elif not self.is_(message_class):
            wanted = message_class._orb_descriptor.full_name
            raise WrongTypeError(f"the Any holds {url or 'nothing'}, not {wanted}")
        return message_class.parse_from(self._orb_raw.value)


add_habits(
    AnyMethods,
    Pack="Any.pack(message), which returns a new Any",
    Unpack="unpack(Foo), which returns the message",
    Is="is_(Foo)",
    TypeName='type_url.rpartition("/")[2]',
)
