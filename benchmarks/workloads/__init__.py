"""The same work, written for each library in its own idiom.

Each module has the functions `parse`, `serialize`, `read`, `construct`, `edit_in_place`,
`edit_one` and `floats`. The graph has nodes with a name, an op, two inputs, an enum attribute
and a shape attribute of two dimensions.
"""

from typing import TypeAlias

Node: TypeAlias = tuple[str, str, list[str], int]
"""A name, an op, the inputs, and the size of the first dimension."""

LIBRARIES = {
    "_pb2": "with_pb2",
    "orbuilder": "with_orbuilder",
    "protobuf-py": "with_protobuf_py",
    "betterproto2": "with_betterproto2",
}
