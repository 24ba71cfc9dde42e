"""`FieldMask` as a set of paths, in which a path covers those below it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from .. import java
from .._classes.message_base import Message
from .._fields import checks, mask_paths
from .._upb.nesting import READ_DEPTH

if TYPE_CHECKING:
    from ..wkt.field_mask_proto import FieldMaskOrBuilder

_Parts: TypeAlias = tuple[str, ...]
_Paths: TypeAlias = dict[_Parts, str]
"""Each path as it was written, by its parts in one standard spelling."""


def _parse(paths: Iterable[str]) -> _Paths:
    parsed: _Paths = {}
    for path in filter(None, paths):
        parts = mask_paths.split(path)
        if len(parts) > READ_DEPTH:
            raise ValueError(f"a path of the mask has more than {READ_DEPTH} parts")
        standard = (
            p if p == mask_paths.EVERY_FIELD else mask_paths.spell_key(mask_paths.unquoted(p))
            for p in parts
        )
        parsed.setdefault(tuple(standard), path)
    return parsed


def _is_below(parts: _Parts, mask: _Paths) -> bool:
    """Whether a path of the mask, other than this one, covers it."""
    parents = [parts[:size] for size in range(len(parts))]
    stars = [(*parent, mask_paths.EVERY_FIELD) for parent in parents]
    return any(above in mask for above in (*parents, *stars) if above != parts)


def _covered(paths: _Paths, mask: _Paths) -> _Paths:
    return {parts: path for parts, path in paths.items() if parts in mask or _is_below(parts, mask)}


class FieldMaskMethods(java.Message):
    __slots__ = ()

    def _paths_of(self, mask: Any) -> _Paths:
        return _parse(checks.raw_of(mask, "FieldMask", self._orb_message_class).paths)

    def _normalized(self, paths: _Paths) -> Self:
        raw = self._orb_raw_class()
        raw.paths.extend(paths[parts] for parts in sorted(paths) if not _is_below(parts, paths))
        return self._orb_wrap(raw)

    def normalize(self) -> Self:
        """The same mask, sorted, and without the paths that others cover."""
        return self._normalized(self._paths_of(self))

    def union(self, *others: FieldMaskOrBuilder) -> Self:
        """What this mask or any of the others covers, normalized."""
        masks = map(self._paths_of, (self, *others))
        return self._normalized({parts: path for mask in masks for parts, path in mask.items()})

    def intersection(self, other: FieldMaskOrBuilder) -> Self:
        """What both masks cover, normalized."""
        ours, theirs = self._paths_of(self), self._paths_of(other)
        return self._normalized(_covered(ours, theirs) | _covered(theirs, ours))

    def subtract(self, *others: FieldMaskOrBuilder) -> Self:
        """The paths that no other mask covers, normalized. Taking `a.b` from `a` leaves `a`."""
        ours = self._paths_of(self.normalize())
        for other in others:
            for parts in _covered(ours, self._paths_of(other)):
                del ours[parts]
        return self._normalized(ours)

    def is_valid_for(self, message_class: type[Message]) -> bool:
        """Whether every path names a field, or an entry of a map, in that type."""
        checks.message_class(message_class, "is_valid_for")
        try:
            mask_paths.tree_of(message_class._orb_descriptor, self._orb_raw.paths)
        except ValueError:
            return False
        return True

    isValidFor = is_valid_for
