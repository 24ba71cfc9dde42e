"""A pass over text format that rewrites what text_format cannot read into what it can.

It drops reserved fields, unescapes `\\?`, closes up names in brackets, gives fields their aliases,
and refuses unknown escapes and nesting past the binary parser's limit. Every line keeps its number,
so that text_format's own errors still point into the original.
"""

import re
from functools import cache
from typing import Final

from google.protobuf import text_encoding
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto

from .errors import MAX_DEPTH, TooDeepError
from .members import MEMBERS, alias, hides_members
from .mirror import Needs
from .schema import ANY, file_of, find_extension, find_payload, is_map_entry, may_hold_invalid_utf8

ODD_ESCAPE: Final = re.compile(r"""\\[^abfnrtv\\'"0-7xuU]""")
"""Finds every escape that text_format keeps, backslash and all, and some harmless text too."""

_TOKEN: Final = re.compile(
    r"""(?:\s++|\#[^\n]*+)*+
    (?: (?P<word>   [0-9A-Za-z_.+-]++ )
      | (?P<string> "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+' )
      | (?P<mark>   . )
      | (?P<end>    \Z ) )""",
    re.VERBOSE,
)
_ESCAPE: Final = re.compile(r"\\.")
_NOT_NEWLINE: Final = re.compile(r"[^\n]")
_CLOSER: Final = {"{": "}", "<": ">"}


class TextInput:
    """One input, rewritten for its message type. An unknown name is left for text_format."""

    def __init__(self, descriptor: Descriptor, text: str) -> None:
        self.needs = Needs()
        self._source = text
        self._edits: list[tuple[int, int, str]] = []
        self._kind = self._token = ""
        self._start = self._end = self._previous_start = self._previous_end = 0
        self._advance()
        self._fields(descriptor, "", 0)
        self.text = self._edited()

    def _fields(self, descriptor: Descriptor | None, closer: str, depth: int) -> None:
        self._enter(descriptor, depth)
        while self._token != closer:
            if self._kind == "end":
                raise self._error(f'Expected "{closer}".')
            self._field(descriptor, depth)

    def _enter(self, descriptor: Descriptor | None, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise TooDeepError
        if descriptor is None:
            return
        if hides_members(descriptor):
            self.needs.aliases = True
        # An entry has a value even where the text gives none.
        if is_map_entry(descriptor) and (value := descriptor.fields_by_name["value"].message_type):
            self._enter(value, depth + 1)

    def _field(self, parent: Descriptor | None, depth: int) -> None:
        start, first_edit = self._start, len(self._edits)
        field = payload = None
        reserved = False
        if self._token == "[":
            name = self._bracketed_name()
            if parent is not None and parent.full_name == ANY:
                payload = find_payload(parent, name)
            elif parent is not None:
                field = find_extension(parent, name)
            if payload is not None:
                self.needs.files.add(payload.file)
            if field is not None:
                self.needs.files.add(file_of(field))
        elif self._kind == "word":
            if parent is not None:
                field = _find_field(parent, self._token)
                reserved = field is None and self._token in _reserved_names(parent)
            if field is not None and field.name in MEMBERS:
                self._edits.append((self._start, self._end, alias(field.name)))
            self._advance()
        else:
            raise self._error("Expected a field name.")

        target = field.message_type if field else payload
        has_colon = self._take(":")
        if not self._take("["):
            self._value(field, target, has_colon, depth)
        elif not self._take("]"):
            self._value(field, target, has_colon, depth)
            while not self._take("]"):
                self._expect(",")
                self._value(field, target, has_colon, depth)

        separated = self._take(",") or self._take(";")
        if reserved:
            del self._edits[first_edit:]
            self._replace(start, "")
        elif separated and payload is not None:
            self._replace(self._previous_end - 1, "")

    def _bracketed_name(self) -> str:
        start = self._start
        self._advance()
        parts = []
        while not self._take("]"):
            if self._kind in ("string", "end"):
                raise self._error('Expected "]".')
            parts.append(self._token)
            self._advance()
        name = "".join(parts)
        self._replace(start, f"[{name}]")
        return name

    def _value(
        self, field: FieldDescriptor | None, target: Descriptor | None, has_colon: bool, depth: int
    ) -> None:
        if closer := _CLOSER.get(self._token):
            self._advance()
            self._fields(target, closer, depth + 1)
            self._advance()
        elif not has_colon:
            raise self._error('Expected "{".' if target else 'Expected ":".')
        elif self._kind == "string":
            self._strings(field)
        elif self._kind == "word":
            self._advance()
        elif self._token in ("'", '"'):
            raise self._error("The string has no closing quote.")
        else:
            raise self._error("Expected a value.")

    def _strings(self, field: FieldDescriptor | None) -> None:
        """One value, which may be several literals side by side."""
        literals = []
        while self._kind == "string":
            literal = _ESCAPE.sub(self._escape, self._token)
            literals.append(literal[1:-1])
            self._advance()
            if len(literal) < self._previous_end - (start := self._previous_start):
                self._replace(start, literal)
        is_string = field is not None and field.type == FieldDescriptor.TYPE_STRING
        if field and is_string and may_hold_invalid_utf8(file_of(field)):
            try:
                b"".join(map(text_encoding.CUnescape, literals)).decode()
            except ValueError:
                self.needs.bytewise = True

    def _escape(self, match: re.Match[str]) -> str:
        if match[0] == "\\?":
            return "?"
        if ODD_ESCAPE.match(match[0]):
            raise self._error(f"The string has the unknown escape {match[0]}.")
        return match[0]

    def _advance(self) -> None:
        match = _TOKEN.match(self._source, self._end)
        assert match is not None and match.lastgroup is not None
        self._previous_start, self._previous_end = self._start, self._end
        self._kind = match.lastgroup
        self._token = match[self._kind]
        self._start, self._end = match.span(self._kind)

    def _take(self, token: str) -> bool:
        found = self._token == token
        if found:
            self._advance()
        return found

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._error(f'Expected "{token}".')

    def _error(self, message: str) -> ValueError:
        line = self._source.count("\n", 0, self._start) + 1
        column = self._start - self._source.rfind("\n", 0, self._start)
        return ValueError(f"{line}:{column} : {message}")

    def _replace(self, start: int, text: str) -> None:
        """Replace all that was read since `start`, and pad it so that what follows stays put."""
        blank = _NOT_NEWLINE.sub(" ", self._source[start : self._previous_end])
        first, newline, rest = blank.partition("\n")
        self._edits.append((start, self._previous_end, text.ljust(len(first)) + newline + rest))

    def _edited(self) -> str:
        parts, position = [], 0
        for start, end, text in self._edits:
            parts += [self._source[position:start], text]
            position = end
        return "".join(parts) + self._source[position:]


def _find_field(parent: Descriptor, name: str) -> FieldDescriptor | None:
    if name in parent.fields_by_name:
        return parent.fields_by_name[name]
    # A group goes by its type's name.
    group = parent.fields_by_name.get(name.lower())
    if group is None or group.type != FieldDescriptor.TYPE_GROUP or group.message_type is None:
        return None
    return group if group.message_type.name == name else None


@cache
def _reserved_names(descriptor: Descriptor) -> frozenset[str]:
    proto = DescriptorProto()
    descriptor.CopyToProto(proto)
    return frozenset(proto.reserved_name)
