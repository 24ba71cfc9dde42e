"""JSON, dicts, Python values and text format for raw protobuf messages.

`writing` and `reading` plan each message type once, as a table of functions by field. A codec
fills in the rest: how one scalar is converted, and which well-known types have a form of their own.
"""

from .json_codec import from_dict, from_json, to_dict, to_json
from .text_reader import from_text
from .text_writer import to_text

__all__ = ["from_dict", "from_json", "from_text", "to_dict", "to_json", "to_text"]
