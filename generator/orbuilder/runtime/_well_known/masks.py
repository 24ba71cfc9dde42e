"""`FieldMask` as a set of paths, in which a path covers those below it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

from google.protobuf.descriptor import Descriptor

from .. import java
from .._classes.message_base import Message
from .._classes.resource_updates import nothing_left
from .._fields import checks, mask_paths
from .._upb.nesting import READ_DEPTH
from . import json_strings

if TYPE_CHECKING:
    from ..wkt.field_mask_proto import FieldMaskOrBuilder

_Parts: TypeAlias = tuple[str, ...]
_Paths: TypeAlias = dict[_Parts, str]
"""Each path as it was written, by its parts, of which all but a `*` start with a backtick."""

_BETWEEN_COMMAS = re.compile(r"(?:`[^`]*+`|[^,])++")


def _parse(paths: Iterable[str]) -> _Paths:
    parsed: _Paths = {}
    for path in filter(None, paths):
        parts = mask_paths.split(path)
        if len(parts) > READ_DEPTH:
            raise ValueError(f"a path of the mask has more than {READ_DEPTH} parts")
        key = tuple(
            p if p == mask_paths.EVERY_FIELD else f"`{mask_paths.unquoted(p)}" for p in parts
        )
        # A bare key wins over the same in backticks, so that a merge still checks its twin.
        parsed[key] = min(parsed.get(key, path), path, key=len)
    return parsed


def _check(paths: list[str], of: type[Message] | None, label: str) -> None:
    """Refuse what is no path, and what the class lacks if there is one."""
    if of is not None:
        checks.message_class(of, label)
    for path in paths:
        if of is None:
            mask_paths.split(path)
        else:
            mask_paths.steps_of(of._orb_descriptor, path)


def _is_below(parts: _Parts, mask: _Paths) -> bool:
    """Whether a path of the mask, other than this one, covers it."""
    parents = [parts[:size] for size in range(len(parts))]
    stars = [(*parent, mask_paths.EVERY_FIELD) for parent in parents]
    return any(above in mask for above in (*parents, *stars) if above != parts)


def _covered(paths: _Paths, mask: _Paths) -> list[str]:
    return [path for parts, path in paths.items() if parts in mask or _is_below(parts, mask)]


def _whole(parts: _Parts) -> _Parts:
    """`a.*` covers what `a` does."""
    return parts[:-1] if parts[-1] == mask_paths.EVERY_FIELD else parts


def _without(paths: _Paths, removed: _Paths, root: Descriptor | None) -> _Paths:
    gone = {_whole(parts) for parts in removed}
    holders = {parts[:size]: removed[parts] for parts in removed for size in range(len(parts))}
    kept: _Paths = {}
    pending = list(paths.items())
    for parts, path in pending:
        whole = _whole(parts)
        if any(whole[:size] in gone for size in range(len(whole) + 1)):
            continue
        if whole not in holders:
            kept[parts] = path
            continue
        problem = f"cannot take {holders[whole]!r} from {path!r}"
        if root is None:
            raise ValueError(f"{problem} without the message's class; pass it as `of`")
        message = mask_paths.message_at(root, mask_paths.steps_of(root, path)[: len(whole)])
        if message is None:
            raise ValueError(f"{problem}: no mask can name all the other entries of a map")
        start = mask_paths.split(path)[: len(whole)]
        pending += _parse(".".join([*start, field.name]) for field in message.fields).items()
    return kept


class FieldMaskMethods(java.Message):
    __slots__ = ()

    @classmethod
    def _of(cls, paths: Iterable[str]) -> Self:
        raw = cls._orb_raw_class()
        raw.paths.extend(paths)
        return cls._orb_wrap(raw)

    @classmethod
    def parse(cls, text: str, *, of: type[Message] | None = None) -> Self:
        """From paths with commas between them, named as in the schema: `id,user.display_name`.

        Raises `ValueError` for a stray backtick, and for a path that the class `of` lacks.
        """
        found = _BETWEEN_COMMAS.findall(checks.string(text, "FieldMask"))
        paths = list(filter(None, map(str.strip, found)))
        _check(paths, of, "parse")
        return cls._of(paths)

    def format(self) -> str:
        """The text that `parse` reads. Raises `ValueError` if it would read other paths."""
        paths = list(filter(None, self._orb_raw.paths))
        text = ",".join(paths)
        if list(self.parse(text)._orb_raw.paths) != paths:
            raise ValueError("a key with a comma, or a space at its end, must be in backticks")
        return text

    @classmethod
    def from_json_string(cls, text: str) -> Self:
        """From the form that JSON and URLs have: `id,user.displayName`. Raises `ValueError`."""
        return json_strings.read(cls, text)

    def to_json_string(self) -> str:
        """The form that JSON and URLs have. Raises `ValueError` if a path has none."""
        return json_strings.write(self)

    @classmethod
    def from_field_numbers(cls, message_class: type[Message], *numbers: int) -> Self:
        """A mask of the class's fields with those numbers. Raises `ValueError` if it lacks one."""
        checks.message_class(message_class, "from_field_numbers")
        descriptor = message_class._orb_descriptor
        for number in numbers:
            if checks.int32(number, "from_field_numbers") not in descriptor.fields_by_number:
                raise ValueError(f"{descriptor.full_name} has no field with the number {number}")
        return cls._of(descriptor.fields_by_number[number].name for number in numbers)

    def _paths_of(self, mask: Any) -> _Paths:
        return _parse(checks.raw_of(mask, "FieldMask", self._orb_message_class).paths)

    def _normalized(self, paths: _Paths) -> Self:
        if not paths:
            return cast(Self, nothing_left())
        return self._of(paths[parts] for parts in sorted(paths) if not _is_below(parts, paths))

    def normalize(self) -> Self:
        """The same mask, sorted, and without the paths that others cover."""
        return self._normalized(self._paths_of(self)) if self._orb_raw.paths else self

    def union(self, *others: FieldMaskOrBuilder) -> Self:
        """What this mask or any of the others covers, normalized."""
        masks = map(self._paths_of, (self, *others))
        return self._normalized(_parse(path for mask in masks for path in mask.values()))

    def intersection(self, other: FieldMaskOrBuilder) -> Self:
        """What both masks cover, normalized."""
        ours, theirs = self._paths_of(self), self._paths_of(other)
        return self._normalized(_parse([*_covered(ours, theirs), *_covered(theirs, ours)]))

    def subtract(self, *others: FieldMaskOrBuilder, of: type[Message] | None = None) -> Self:
        """What this mask covers and no other does, normalized.

        To take `a.b` from `a` or from `*`, it must list the other fields, and so needs the
        class as `of`. Raises `ValueError` without it, for a path that the class lacks, and for one
        entry taken from a whole map.
        """
        ours = self._paths_of(self.normalize())
        removed = {parts: path for other in others for parts, path in self._paths_of(other).items()}
        _check([*ours.values(), *removed.values()], of, "subtract")
        return self._normalized(_without(ours, removed, of._orb_descriptor if of else None))

    def is_valid_for(self, message_class: type[Message]) -> bool:
        """Whether every path names a field, or an entry of a map, in that type."""
        checks.message_class(message_class, "is_valid_for")
        try:
            mask_paths.tree_of(message_class._orb_descriptor, self._orb_raw.paths)
        except ValueError:
            return False
        return True

    @classmethod
    def fromJsonString(cls, text: str) -> Self:
        """From the form that JSON and URLs have: `id,user.displayName`. Raises `ValueError`."""
        return cls.from_json_string(text)

    @classmethod
    def fromFieldNumbers(cls, message_class: type[Message], *numbers: int) -> Self:
        """A mask of the class's fields with those numbers. Raises `ValueError` if it lacks one."""
        return cls.from_field_numbers(message_class, *numbers)

    isValidFor = is_valid_for
    toJsonString = to_json_string
