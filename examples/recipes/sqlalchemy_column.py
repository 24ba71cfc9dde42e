"""A SQLAlchemy column that holds a message. Messages are immutable, so no change goes unnoticed."""

from typing import TypeVar

from sqlalchemy import Dialect, LargeBinary, TypeDecorator

from orbuilder.runtime import Message

M = TypeVar("M", bound=Message)


class MessageType(TypeDecorator[M]):
    """As in `order: Mapped[Order] = mapped_column(MessageType(Order))`."""

    impl = LargeBinary
    cache_ok = True

    def __init__(self, message_class: type[M]) -> None:
        super().__init__()
        self.message_class = message_class

    def process_bind_param(self, value: M | None, dialect: Dialect) -> bytes | None:
        if value is not None and not isinstance(value, self.message_class):
            raise TypeError(f"expected {self.message_class.__name__}, got {type(value).__name__}")
        return None if value is None else value.to_bytes()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> M | None:
        return None if value is None else self.message_class.parse_from(value)
