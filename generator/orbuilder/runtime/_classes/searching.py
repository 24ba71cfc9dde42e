"""Finding and rewriting every message of one type inside another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._fields import checks
from .._registry import extension_pools
from .._upb import nesting, upb, wire
from .._upb.upb import Raw
from .functions import frozen_raw
from .message_base import Message
from .view_base import MessageOrBuilder

M = TypeVar("M", bound=Message)
F = TypeVar("F", bound=Message)


class MessageClass(Protocol[F]):
    """`type[F]`, except that no checker may widen `F` to fit a function of another type."""

    def get_default_instance(self) -> F: ...
    def new_builder(self, prototype: F | None = None) -> object: ...


class _Route(NamedTuple):
    """A field that holds the wanted type, or can at some depth."""

    field: FieldDescriptor
    path: nesting.Path
    """The field, and for a map its entries' value too."""
    inner: Descriptor


_Function: TypeAlias = Callable[[Any], Any]
_Routes: TypeAlias = dict[Descriptor, list[_Route]]
_Edits: TypeAlias = list[tuple[FieldDescriptor, list[tuple[Any, "bytes | _Edits"]]]]
"""By field, and then by index, key or `None`: the message to put there, or the edits to make."""


def _routes_of(descriptor: Descriptor) -> list[_Route]:
    extensions = descriptor.file.pool.FindAllExtensions(descriptor)
    routes = []
    for field in sorted([*descriptor.fields, *extensions], key=lambda each: each.number):
        path = (field, entry[1]) if (entry := upb.map_entry(field)) else (field,)
        if inner := path[-1].message_type:
            routes.append(_Route(field, path, inner))
    return routes


@lru_cache(maxsize=256)
def _routes(root: Descriptor, wanted: str) -> _Routes:
    """For each type that `root` can hold, the fields that lead towards the wanted type."""
    every: _Routes = {}
    holders: dict[Descriptor, list[Descriptor]] = {root: []}
    types = [root]
    for each in types:
        every[each] = _routes_of(each)
        for route in every[each]:
            if route.inner not in holders:
                types.append(route.inner)
            holders.setdefault(route.inner, []).append(each)
    useful = [each for each in types if each.full_name == wanted]
    for each in useful:
        useful += holders.pop(each, ())
    return {each: [route for route in every[each] if route.inner not in holders] for each in types}


def _children(raw: Raw, route: _Route) -> Iterator[tuple[Any, Raw]]:
    """The messages in one field, each with its index or key, or `None`."""
    field = route.field
    if not field.is_repeated:
        return iter([(None, upb.value_of(raw, field))] if upb.is_set(raw, field) else ())
    if len(route.path) > 1:
        return iter(wire.map_items(raw, field))
    if field.is_extension:  # older upbs add a repeated extension to a message that is asked for it
        return enumerate(dict(upb.list_fields(raw)).get(field, ()))
    return enumerate(getattr(raw, field.name))


class _Search:
    def __init__(self, raw: Raw, cls: Any, label: str) -> None:
        checks.message_class(cls, label)
        self.root = extension_pools.reparsed(raw)
        self._cls = cls
        self._routes = _routes(upb.descriptor_of(self.root), cls._orb_descriptor.full_name)
        self.wanted = {t for t in self._routes if t.full_name == cls._orb_descriptor.full_name}
        # A well-known type stays in its holder's pool, where an `Any` first looks for its type.
        self._is_well_known = cls._orb_descriptor.file.package == "google.protobuf"

    def _wrap(self, raw: Raw) -> Any:
        cls = self._cls
        return cls._orb_wrap(raw if self._is_well_known else upb.as_class(raw, cls._orb_raw_class))

    def find(self, raw: Raw, of: Descriptor, path: tuple[Any, ...]) -> Iterator[Any]:
        if of in self.wanted:
            yield path, self._wrap(raw)
        for route in self._routes[of]:
            name = f"[{route.field.full_name}]" if route.field.is_extension else route.field.name
            for key, child in _children(raw, route):
                if isinstance(key, bytes):  # proto2 allows a string that is not UTF-8
                    key = key.decode(errors="replace")
                below = (*path, name) if key is None else (*path, name, key)
                yield from self.find(child, route.inner, below)

    def edits(self, raw: Raw, of: Descriptor, path: nesting.Path, function: _Function) -> _Edits:
        """What the function changes inside a message, which stays as it is."""
        found: _Edits = []
        for route in self._routes[of]:
            below, inner = path + route.path, route.inner
            is_wanted, leads_on = inner in self.wanted, bool(self._routes[inner])
            changes: list[tuple[Any, bytes | _Edits]] = []
            for key, child in _children(raw, route):
                change = self.edits(child, inner, below, function) if leads_on else []
                if is_wanted and (result := self.call(function, child, change)) is not None:
                    changes.append((key, _wire_format(result, below)))
                elif change:
                    changes.append((key, change))
            if changes:
                found.append((route.field, changes))
        return found

    def call(self, function: _Function, raw: Raw, edits: _Edits) -> Raw | None:
        """The function's result for the edited message, or `None` if that is its argument."""
        given = self._wrap(_edited(raw, edits) if edits else raw)
        result = function(given)
        if result is given:
            return None
        if type(result) is not self._cls:
            raise checks.wrong_class("the result of rewrite's function", self._cls, result)
        return result._orb_raw


def _wire_format(raw: Raw, path: nesting.Path) -> bytes:
    data = upb.serialize(raw)
    if len(path) + len(data) // nesting.BYTES_PER_LEVEL > nesting.READ_DEPTH:
        nesting.require_readable(path, raw)
    return data


def _edited(raw: Raw, edits: _Edits) -> Raw:
    _apply(copy := upb.deep_copy(raw, None), edits)
    return copy


def _apply(raw: Raw, edits: _Edits) -> None:
    for field, changes in edits:
        value = upb.value_of(raw, field)
        # upb cannot look up a key that is not UTF-8, so a copy of its entry is edited and stored.
        copies = dict(wire.map_items(raw, field)) if type(changes[-1][0]) is bytes else {}
        for key, change in changes:
            child = value if key is None else copies[key] if copies else value[key]
            if isinstance(change, bytes):
                upb.clear_all(child)
                upb.merge_bytes(child, change)
            else:
                _apply(child, change)
            if copies:
                wire.store_entry(raw, field, key, child)


def find_all(
    message: MessageOrBuilder, message_class: type[F]
) -> Iterator[tuple[tuple[str | int, ...], F]]:
    """Each message of that class at any depth, with its path, such as `("items", 0, "price")`.

    Outer ones come first, and the message itself has the path `()`. It looks in lists, maps and
    extensions, but not in the bytes of an `Any`.
    """
    raw = checks.any_raw(message, "find_all")
    snapshot = raw if message._orb_frozen else upb.deep_copy(raw, None)
    search = _Search(snapshot, message_class, "find_all")
    return search.find(search.root, upb.descriptor_of(search.root), ())


def rewrite(message: M, message_class: MessageClass[F], function: Callable[[F], F]) -> M:
    """A copy in which each message that `find_all` gives is `function` of it, innermost first.

    What the function returns is not searched again. Raises `TypeError` if that is of another
    type, and `EncodeError` if it would make the whole nest too deep.
    """
    raw = frozen_raw(message, "rewrite")
    search = _Search(raw, message_class, "rewrite")
    root, descriptor = search.root, upb.descriptor_of(search.root)
    edits = search.edits(root, descriptor, (), function)
    if descriptor in search.wanted and (result := search.call(function, root, edits)) is not None:
        return message._orb_wrap(upb.as_class(result, type(raw)))
    return message._orb_wrap(upb.as_class(_edited(root, edits), type(raw))) if edits else message
