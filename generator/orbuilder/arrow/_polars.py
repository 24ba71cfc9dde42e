"""A Polars frame, without the columns that Polars cannot hand to Arrow.

It gives Python objects as their addresses, which look like any bytes, and 128-bit integers in a
format of its own.
"""

import sys
from typing import Any

from google.protobuf.descriptor import Descriptor

from ._errors import bad_column
from ._layout import UNKNOWN, fields_of

_FOREIGN_TYPES = ("Object", "Int128", "UInt128")
_PARTS = ("inner", "key", "value")  # of a list's or a map's type


def is_frame(value: object) -> bool:
    polars = sys.modules.get("polars")
    return polars is not None and isinstance(value, polars.DataFrame)


def table_of(frame: Any, descriptor: Descriptor) -> Any:
    """A frame that Arrow can read. Raises `ValueError` if a field's column is of such a type."""
    polars, frame = sys.modules["polars"], frame.clone()
    for index, (name, kind) in enumerate(frame.schema.items()):
        if foreign := _foreign_type(kind):
            if name in fields_of(descriptor) or name == UNKNOWN:
                problem = f"holds Polars' type {foreign}, which no field takes"
                raise bad_column(f"{descriptor.name}.{name}", problem)
            nulls = polars.Series(name, [None] * len(frame))  # only its name counts
            frame.replace_column(index, nulls)
    return frame


def _foreign_type(kind: Any) -> str | None:
    """The name of such a type in a column's type, at any depth."""
    pending = [kind]
    for each in pending:
        if (name := each.base_type().__name__) in _FOREIGN_TYPES:
            return str(name)
        pending += [field.dtype for field in getattr(each, "fields", ())]
        pending += [getattr(each, part) for part in _PARTS if hasattr(each, part)]
        pending += [each.ext_storage()] if hasattr(each, "ext_storage") else []
    return None
