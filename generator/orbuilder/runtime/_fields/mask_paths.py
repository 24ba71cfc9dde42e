"""The paths of a field mask: `customer.address.city`, `labels.env`, `stock.7.count` or `*`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._upb import upb
from .._upb.nesting import READ_DEPTH
from . import checks

Key: TypeAlias = str | int | bool
Step: TypeAlias = Any
"""A field, or a key of the map before it."""
Tree: TypeAlias = dict[Step, "Tree | None"]
"""What a mask names: fields below a message, keys below a map, and `None` for the whole."""

EVERY_FIELD = "*"

# AIP-161 puts a key in backticks if it is no plain word. A backtick inside is doubled.
_PART = re.compile(r"(`(?:[^`]|``)*+`|[^.`]*+)(\.|\Z)")
_WORD = re.compile(r"[\w-]+", re.ASCII)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,19}")


def split(path: str) -> list[str]:
    """The parts between a path's dots, still in their backticks."""
    parts, position, separator = [], 0, "."
    while separator:
        match = _PART.match(path, position)
        if match is None:
            raise ValueError(f"{path!r} is not a path: backticks must enclose a whole key")
        parts.append(match[1])
        position, separator = match.end(), match[2]
    return parts


def unquoted(part: str) -> str:
    return part[1:-1].replace("``", "`") if part.startswith("`") else part


def spell_key(key: Key) -> str:
    text = str(key).lower() if isinstance(key, bool) else str(key)
    return text if _WORD.fullmatch(text) else "`" + text.replace("`", "``") + "`"


def _key(field: FieldDescriptor, part: str) -> Key:
    text = unquoted(part)
    if not part:
        raise ValueError("a key is missing; an empty one is written as two backticks")
    if field.type == FieldDescriptor.TYPE_STRING:
        return text
    if field.type == FieldDescriptor.TYPE_BOOL and text in ("true", "false"):
        return text == "true"
    if field.type == FieldDescriptor.TYPE_BOOL or not _INTEGER.fullmatch(text):
        raise ValueError(f"{text!r} is not of the type of the map's keys")
    number: int = checks.scalar_check(field)(int(text), "the key")
    return number


def _field(message: Descriptor, name: str) -> FieldDescriptor:
    field: FieldDescriptor | None = message.fields_by_name.get(name)
    if field is None:
        import difflib  # slow to import, and needed only here

        close = difflib.get_close_matches(name, list(message.fields_by_name), 1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise ValueError(f"{message.full_name} has no field {name!r}{hint}")
    return field


def _expand(root: Descriptor, parts: list[str], through_lists: bool) -> list[list[Step]]:
    if len(parts) > READ_DEPTH:
        raise ValueError(f"it has more than {READ_DEPTH} parts")
    steps: list[Step] = []
    message: Descriptor | None = root
    entry = None
    for index, part in enumerate(parts):
        if message is None and entry is None:
            raise ValueError(f"{parts[index - 1]} is not a singular message or a map")
        if part == EVERY_FIELD:
            if index + 1 < len(parts):
                raise ValueError("`*` can only end a path")
            return [steps] if message is None else [[*steps, field] for field in message.fields]
        if entry is not None:
            steps.append(_key(entry[0], part))
            message, entry = entry[1].message_type, None
        elif message is not None:
            steps.append(field := _field(message, part))
            entry = upb.map_entry(field)
            leads_on = not field.is_repeated or (through_lists and not entry)
            message = field.message_type if leads_on else None
    return [steps]


def resolve(root: Descriptor, path: str, through_lists: bool = False) -> list[list[Step]]:
    """The steps of the path, or of each path that its `*` stands for.

    With `through_lists`, which no mask allows, `items.sku` is that field of every item.
    """
    parts = split(path)
    try:
        return _expand(root, parts, through_lists)
    except ValueError as error:
        raise ValueError(f"{path!r} is not a path in {root.full_name}: {error}") from None


def tree_of(root: Descriptor, paths: Iterable[str], through_lists: bool = False) -> Tree:
    tree: Tree = {}
    for path in paths:
        for *parents, leaf in resolve(root, path, through_lists):
            node: Tree | None = tree
            for step in parents:
                if node is not None:
                    node = node.setdefault(step, {})
            if node is not None:
                node[leaf] = None
    return tree
