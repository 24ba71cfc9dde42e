"""JSON, dicts, Python values and text format for raw protobuf messages.

JSON, dicts and Python values never ask upb for a field. `from_wire` walks the bytes that upb
serializes, and `to_wire` writes bytes for upb to parse. Their subclasses say how one scalar is
converted, and which well-known types have a form of their own; `output` lists what a writer may
override. A wheel has those modules compiled by mypyc, which checks their annotations at run time.
`json_codec`, which users' arguments reach, is not one.
"""

from .json_codec import from_dict, from_json, to_dict, to_json
from .text_reader import from_text
from .text_writer import to_text

__all__ = ["from_dict", "from_json", "from_text", "to_dict", "to_json", "to_text"]
