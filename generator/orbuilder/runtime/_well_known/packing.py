"""`Any`: a message of any type, with the name of that type."""

from typing import Any, Self, TypeVar

from .. import java
from .._classes.message_base import Message
from .._errors import WrongTypeError
from .._fields import checks
from .._registry import pools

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

    def unpack(self, message_class: type[M]) -> M:
        """The message that this holds. Raises `WrongTypeError` if it is of another type."""
        if not self.is_(message_class):
            held = self._orb_raw.type_url or "nothing"
            raise WrongTypeError(
                f"the Any holds {held}, not {message_class._orb_descriptor.full_name}"
            )
        return message_class.parse_from(self._orb_raw.value)
