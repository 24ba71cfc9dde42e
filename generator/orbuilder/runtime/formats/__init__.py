"""JSON, dict and text format for raw protobuf messages."""

from .json_codec import from_dict, from_json, to_dict, to_json
from .text_codec import from_text, to_text

__all__ = ["from_dict", "from_json", "from_text", "to_dict", "to_json", "to_text"]
