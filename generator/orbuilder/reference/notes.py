"""The comments that describe no declaration, and the place where each one stands.

They are those between blank lines, those on statements such as `reserved`, and those that protoc
discards. Generated code has none of them, so they are kept here and not in the model.
"""

import bisect
import pathlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb

from ..compiler.descriptors import comments
from ..compiler.descriptors.load import SchemaFile
from ..compiler.descriptors.walk import Declaration, declarations

Position = tuple[int, int]
"""A line and a column, counted from zero."""

_TYPES = (pb.DescriptorProto, pb.EnumDescriptorProto, pb.ServiceDescriptorProto)
# The keyword of a statement, by the name of the descriptor's field that it fills.
_KEYWORDS = {
    "dependency": "import",
    "extension": "extend",
    "extension_range": "extensions",
    "option_dependency": "import",
    "options": "option",
    "package": "package",
    "reserved_name": "reserved",
    "reserved_range": "reserved",
}
# Strings are matched so that a `//` inside one is passed over.
_COMMENT_OR_STRING = re.compile(
    r"""
      ^[ \t]*(?P<lines>//.*(?:\n[ \t]*//.*)*) | (?P<line>//.*) | /\*(?P<block>(?s:.*?))\*/
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
    """,
    re.MULTILINE | re.VERBOSE,
)


class Note(NamedTuple):
    """A comment that describes no declaration."""

    text: str
    statement: str = ""
    """The keyword of the statement that it is about, if any."""
    before: str = ""
    """The full name of the declaration that it stands above, if any."""


class _Placed(NamedTuple):
    start: Position
    end: Position
    declaration: Declaration


class Notes:
    """The notes of some files. Each list is in the order of the source."""

    def __init__(self, files: Iterable[SchemaFile]) -> None:
        self.above: defaultdict[str, list[Note]] = defaultdict(list)
        """By the full name of the declaration that follows them."""
        self.at_end: defaultdict[str, list[Note]] = defaultdict(list)
        """Those after the last member of a type, by the type's full name."""
        self.in_file: defaultdict[str, list[Note]] = defaultdict(list)
        """Those outside every type, by the file's name. Licence headers are left out."""
        self.directives: dict[str, str] = {}
        """The lines for tools, such as `LINT.IfChange`, in each declaration's own comment."""
        for file in files:
            self._add(file)

    def _add(self, file: SchemaFile) -> None:
        declared = {declaration.path: declaration for declaration in declarations(file.proto)}
        for path, lines in comments.read_directives(file.proto).items():
            if path in declared:
                self.directives[declared[path].full_name] = lines
        found = sorted(
            (*_kept_by_protoc(file.proto, declared), *_discarded_by_protoc(file)),
            key=lambda each: each[0],
        )
        outline = _Outline(file.proto, declared)
        for position, note in found:
            if not note.text or (outline.is_header(position) and comments.is_licence(note.text)):
                continue
            scope, before = outline.place(position, opens_block=note.statement == "extend")
            if before:
                self.above[before].append(note)
            elif scope:
                self.at_end[scope].append(note)
            if not scope:
                self.in_file[file.name].append(note._replace(before=before))


class _Outline:
    """Where the declarations of a file begin and end. A oneof's fields count as its message's."""

    def __init__(self, file: pb.FileDescriptorProto, declared: dict[comments.Path, Declaration]):
        self._by_path = {
            path: _Placed(*_span(location), declared[path])
            for location in file.source_code_info.location
            if (path := tuple(location.path)) in declared
            and not isinstance(declared[path].node, pb.OneofDescriptorProto)
        }
        self._all = sorted(self._by_path.values(), key=lambda p: (p.start, p.declaration.path))
        self._members: defaultdict[comments.Path, list[_Placed]] = defaultdict(list)
        for placed in self._all:
            path, _, node = placed.declaration
            is_extension = isinstance(node, pb.FieldDescriptorProto) and node.extendee
            if not (isinstance(node, _TYPES) or is_extension):
                self._members[path[:-2]].append(placed)

    def is_header(self, position: Position) -> bool:
        """Whether no declaration begins before the position."""
        return not self._all or position <= self._all[0].start

    def place(self, position: Position, *, opens_block: bool) -> tuple[str, str]:
        """The full names of the type around a position, and of the declaration that it is above."""
        index = _count_up_to(self._all, position)
        if opens_block and index < len(self._all):
            position, index = self._all[index].start, index + 1
        path = self._all[index - 1].declaration.path if index else ()
        while path and (path not in self._by_path or self._by_path[path].end <= position):
            path = path[:-2]
        if not path:
            return "", ""
        start, _, (_, full_name, node) = self._by_path[path]
        if start == position or not isinstance(node, _TYPES):
            return full_name.rpartition(".")[0] if path[2:] else "", full_name
        members = self._members[path]
        index = _count_up_to(members, position)
        return full_name, members[index].declaration.full_name if index < len(members) else ""


def _count_up_to(placed: Sequence[_Placed], position: Position) -> int:
    return bisect.bisect_right(placed, position, key=lambda each: each.start)


def _span(location: pb.SourceCodeInfo.Location) -> tuple[Position, Position]:
    """A span leaves out its last line where that is its first. A hand-made set may have none."""
    span = list(location.span) if len(location.span) >= 3 else [0, 0, 0]
    return (span[0], span[1]), (span[2] if span[3:] else span[0], span[-1])


def _kept_by_protoc(
    file: pb.FileDescriptorProto, declared: dict[comments.Path, Declaration]
) -> Iterator[tuple[Position, Note]]:
    for location in file.source_code_info.location:
        own = location.leading_comments, location.trailing_comments
        if not (any(own) or location.leading_detached_comments):
            continue
        path, position = tuple(location.path), _span(location)[0]
        yield from ((position, Note(text)) for text in comments.unused_detached_comments(location))
        if path and path not in declared:
            depth = max(size for size in range(len(path)) if not size or path[:size] in declared)
            holder = declared[path[:depth]].node if depth else file
            field = holder.DESCRIPTOR.fields_by_number.get(path[depth])
            keyword = _KEYWORDS.get(field.name, "") if field else ""
            text = "\n\n".join(filter(None, map(comments.as_written, own)))
            yield position, Note(text, keyword)


def _discarded_by_protoc(file: SchemaFile) -> Iterator[tuple[Position, Note]]:
    """protoc drops a comment that ends a block or a file, follows a `}`, or is in a statement."""
    if not file.shown_as:
        return
    source = pathlib.Path(file.shown_as).read_text(encoding="utf-8-sig", errors="replace")
    found = list(_comments_in(source))
    for index in _unclaimed(found, file.proto.source_code_info.location):
        line, text = found[index]
        yield (line, sys.maxsize), Note(comments.as_written(text))


def _comments_in(source: str) -> Iterator[tuple[int, str]]:
    """The line that each comment starts on, and its text as protoc would give it."""
    line, at = 0, 0
    for match in _COMMENT_OR_STRING.finditer(source):
        if match.lastgroup:
            line, at = line + source.count("\n", at, match.start()), match.start()
            marker = r"\n[ \t]*\*?" if match.lastgroup == "block" else r"(?:\A|\n)[ \t]*//"
            yield line, re.sub(marker, "\n", match[match.lastgroup]).removeprefix("\n")


def _unclaimed(
    found: Sequence[tuple[int, str]], locations: Sequence[pb.SourceCodeInfo.Location]
) -> list[int]:
    """The indexes of the comments with a line that no location has.

    A file may say one thing many times, so a location claims only the nearest line of that text.
    """
    starts = [line for line, _ in found]
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, (_, text) in enumerate(found):
        for line in _bare_lines(text):
            holders[line].append(index)

    def claim(text: str, first_after: int, step: int) -> None:
        for line in _bare_lines(comments.decoded(text)):
            nearest = bisect.bisect_left(holders[line], first_after) + step
            if 0 <= nearest < len(holders[line]):
                del holders[line][nearest]

    for location in locations:
        if text := location.trailing_comments:
            claim(text, bisect.bisect_left(starts, _span(location)[0][0]), 0)
    for location in locations:
        for text in filter(None, (location.leading_comments, *location.leading_detached_comments)):
            claim(text, bisect.bisect_right(starts, _span(location)[0][0]), -1)
    return sorted({index for indexes in holders.values() for index in indexes})


def _bare_lines(comment: str) -> Iterator[str]:
    return filter(None, (line.strip("/* \t") for line in comment.splitlines()))
