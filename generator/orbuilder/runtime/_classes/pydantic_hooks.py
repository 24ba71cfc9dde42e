"""The attribute by which pydantic writes a value whose type was not declared."""

import sys
from typing import Any


class PydanticSerializer:
    """A `__pydantic_serializer__`. It exists only on instances, and once pydantic is loaded."""

    def __get__(self, instance: object, cls: type) -> Any:
        if instance is None or "pydantic" not in sys.modules:
            raise AttributeError("__pydantic_serializer__")
        from .._formats import pydantic_types

        return pydantic_types.serializer_of(cls)
