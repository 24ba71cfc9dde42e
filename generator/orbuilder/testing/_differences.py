"""Where two messages differ, in words. It goes further than a mask can: into lists and `Any`s."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Any, Final, NamedTuple

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import EncodeError

from ..runtime import _formats, _unknown
from ..runtime._fields import checks, mask_paths
from ..runtime._fields.mask_paths import Tree
from ..runtime._formats.floats import shortest_float32
from ..runtime._registry import any_types, extension_pools, secrets
from ..runtime._upb import upb, wire
from ..runtime._upb.required_fields import key_step
from ..runtime._upb.upb import Raw
from ._pairing import THIS_LIST, identity, partners

_MOST_LINES: Final = 50
_LONGEST_VALUE: Final = 200


class _Pair(NamedTuple):
    """Two values that are still to be compared. One that is absent is `None`."""

    path: str
    field: FieldDescriptor | None
    left: Any
    right: Any
    ignored: Tree
    unordered: Tree


def differences(
    left: Any,
    right: Any,
    ignoring: Iterable[str] = (),
    unordered: Iterable[str] = (),
    rel_tol: float = 0.0,
) -> list[str]:
    """A line for each of the first differences between two messages or builders."""
    raws = checks.any_raw(left, "actual"), checks.any_raw(right, "expected")
    if right._orb_descriptor is not left._orb_descriptor:
        return [f"the type: {checks.wrong_class('actual', right._orb_message_class, left)}"]
    # A well-known type that was read from a message has a raw message of that message's pool.
    narrow = [upb.as_class(raw, left._orb_raw_class) for raw in raws]
    old, new = map(extension_pools.reparsed, narrow)
    if type(old) is not type(new):  # one has an unknown field that does not fit its extension
        old, new = narrow
    descriptor = upb.descriptor_of(old)
    any_order: dict[Any, Any] = {}
    for path in unordered:
        for steps in mask_paths.resolve(descriptor, path, through_lists=True):
            if not getattr(steps[-1], "is_repeated", False) or upb.map_entry(steps[-1]):
                raise ValueError(f"unordered: {path!r} is not a list")
            node = any_order
            for step in steps:
                node = node.setdefault(step, {})
            node[THIS_LIST] = None
    ignored = mask_paths.tree_of(descriptor, ignoring, through_lists=True)
    root = _Pair("", None, old, new, ignored, any_order)
    return list(islice(_Comparison(rel_tol).lines(root), _MOST_LINES + 1))


def report(message: Any, found: list[str]) -> list[str]:
    """A heading, and then the lines."""
    more = ["and more"] if found[_MOST_LINES:] else []
    return [f"{type(message).__qualname__} messages differ:", *found[:_MOST_LINES], *more]


class _Comparison:
    def __init__(self, rel_tol: float) -> None:
        self._rel_tol = rel_tol

    def lines(self, root: _Pair) -> Iterator[str]:
        """It does not recurse, since messages may be deeper than Python's stack."""
        pending: list[Iterator[_Pair | str]] = [iter([root])]
        while pending:
            pair = next(pending[-1], None)
            if pair is None:
                pending.pop()
            elif isinstance(pair, str):
                yield pair
            elif pair.left is None or pair.right is None:
                yield _line(pair)
            elif pair.field is None or pair.field.message_type:
                pending.append(self._in_message(pair))
            elif identity(pair.left) != identity(pair.right) and not self._is_close(pair):
                yield _line(pair)

    def _is_close(self, pair: _Pair) -> bool:
        if not self._rel_tol or not isinstance(pair.left, float):
            return False
        are_nan = math.isnan(pair.left) and math.isnan(pair.right)
        return are_nan or math.isclose(pair.left, pair.right, rel_tol=self._rel_tol)

    def _in_message(self, pair: _Pair) -> Iterator[_Pair | str]:
        path, _, left, right, ignored, unordered = pair
        if left == right:
            return
        prefix = f"{path}." if path else ""
        fields = {field for raw in (left, right) for field, _ in upb.list_fields(raw)}
        if upb.descriptor_of(left).full_name == any_types.ANY and not ignored:
            if payloads := _payloads(left, right):
                yield _Pair(path, None, *payloads, {}, {})
                fields = set()
            elif left.type_url != right.type_url:
                yield _line(pair)
                return
        for field in sorted(fields, key=lambda each: each.number):
            name = prefix + (f"[{field.full_name}]" if field.is_extension else field.name)
            if (below := ignored.get(field, {})) is not None:
                whole = _Pair(name, field, left, right, below, unordered.get(field) or {})
                parts = self._in_field(whole, field)
                if field.full_name == f"{any_types.ANY}.value":  # they may hold secrets
                    if left.value != right.value:
                        yield f"{name}: <{len(left.value)} bytes> != <{len(right.value)} bytes>"
                elif not secrets.is_secret(field):
                    yield from parts
                elif any(next(self.lines(part), None) for part in parts):
                    yield f"{name}: {secrets.REDACTED} != {secrets.REDACTED}"
        yield from _in_unknown_fields(prefix, left, right)

    def _in_field(self, of: _Pair, field: FieldDescriptor) -> Iterator[_Pair]:
        """`of` has the field's path and masks, and the two messages that hold the field."""
        if entry := upb.map_entry(field):
            old, new = (dict(wire.map_items(raw, field)) for raw in (of.left, of.right))
            for key in old | new:
                if (below := of.ignored.get(key, {})) is not None:
                    path, unordered = of.path + key_step(key), of.unordered.get(key) or {}
                    yield _Pair(path, entry[1], old.get(key), new.get(key), below, unordered)
            return
        left, right = _value(of.left, field), _value(of.right, field)
        if not field.is_repeated:
            yield of._replace(left=left, right=right)
        elif THIS_LIST in of.unordered:
            yield from self._unmatched(of, left, right)
        else:
            for index, (a, b) in enumerate(zip_longest(left, right)):
                yield of._replace(path=f"{of.path}[{index}]", left=a, right=b)

    def _unmatched(self, of: _Pair, left: list[Any], right: list[Any]) -> Iterator[_Pair]:
        """The items that are left over when as many as possible have a partner."""

        def are_equal(a: Any, b: Any) -> bool:
            return next(self.lines(of._replace(left=a, right=b)), None) is None

        paired = partners(left, right, are_equal, of.ignored, of.unordered, self._rel_tol)
        for i in sorted(set(range(len(left))).difference(paired.values())):
            yield of._replace(path=f"{of.path}[{i}]", left=left[i], right=None)
        for j in sorted(set(range(len(right))).difference(paired)):
            yield of._replace(path=f"{of.path}[{j}]", left=None, right=right[j])


def _value(raw: Raw, field: FieldDescriptor) -> Any:
    if field.is_repeated:  # older upbs add a repeated extension to a message that is asked for it
        return list(dict(upb.list_fields(raw)).get(field, ()))
    return upb.value_of(raw, field) if not field.has_presence or upb.is_set(raw, field) else None


def _payloads(left: Raw, right: Raw) -> tuple[Raw, Raw] | None:
    """What two `Any`s hold, if that is of one type and can be read."""
    old, new = secrets.read_payload(left), secrets.read_payload(right)
    is_readable = old is not None and type(old) is type(new)
    return (old, new) if is_readable and left.type_url == right.type_url else None


def _in_unknown_fields(prefix: str, left: Raw, right: Raw) -> Iterator[str]:
    """Only their numbers and sizes are shown, since a newer schema may mark them as secret."""
    old, new = _unknown.unknown_of(left), _unknown.unknown_of(right)
    if upb.parse(Empty, bytes(old)) != upb.parse(Empty, bytes(new)):
        shown = [_unknown.numbers_and_sizes(each) or "(absent)" for each in (old, new)]
        note = ", in their contents" if shown[0] == shown[1] else ""
        yield f"{prefix}<unknown fields>: {shown[0]} != {shown[1]}{note}"


def _shown(value: Any, field: FieldDescriptor | None) -> str:
    if value is None:
        return "(absent)"
    if field and field.enum_type and value in field.enum_type.values_by_number:
        return str(field.enum_type.values_by_number[value].name)
    if field and field.type == FieldDescriptor.TYPE_FLOAT:
        return repr(shortest_float32(value))
    if isinstance(value, int | float | str | bytes):
        return repr(value)
    try:
        return f"{{{_formats.to_text(value, single_line=True, redact=True)}}}"
    except EncodeError:  # too deep for the text format
        return "{...}"


def _line(pair: _Pair) -> str:
    """Long values are cut to the place where they start to differ."""
    texts = [_shown(value, pair.field) for value in (pair.left, pair.right)]
    if max(map(len, texts)) > _LONGEST_VALUE:
        same = next((i for i, (a, b) in enumerate(zip_longest(*texts)) if a != b), 0)
        start = max(0, same - _LONGEST_VALUE // 4)
        end = start + _LONGEST_VALUE
        texts = [f"{'...' * bool(start)}{t[start:end]}{'...' * (len(t) > end)}" for t in texts]
    return f"{pair.path or 'the message'}: {texts[0]} != {texts[1]}"
