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
STAR: Step = object()
"""The last step of a path that ends in `*`."""

# AIP-161 puts a key in backticks if it is no plain word. A backtick inside is doubled.
_PART = re.compile(r"(`(?:[^`]|``)*+`|[^.`]*+)(\.|\Z)")
# JSON writes a path in camel case, so a key with a capital or an underscore needs them too.
_WORD = re.compile(r"[a-z0-9-]+")
_SNAKE_CASE = re.compile(r"(?:[a-z0-9-]|_[a-z])+")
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


def camel_case_twin(part: str) -> str | None:
    """The other key that this part of a path may have been, before JSON's reader changed it."""
    if part.startswith("`"):
        return None
    twin = re.sub(r"_([a-z])", lambda match: match[1].upper(), part)
    return None if twin == part else twin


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


def _steps(root: Descriptor, parts: list[str], through_lists: bool) -> list[Step]:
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
            return [*steps, STAR]
        if entry is not None:
            steps.append(_key(entry[0], part))
            message, entry = entry[1].message_type, None
        elif message is not None:
            steps.append(field := _field(message, part))
            entry = upb.map_entry(field)
            leads_on = not field.is_repeated or (through_lists and not entry)
            message = field.message_type if leads_on else None
    return steps


def steps_of(root: Descriptor, path: str, through_lists: bool = False) -> list[Step]:
    """A step for each part of the path. Raises `ValueError` if the type has no such path.

    With `through_lists`, which no mask allows, `items.sku` is that field of every item.
    """
    parts = split(path)
    try:
        return _steps(root, parts, through_lists)
    except ValueError as error:
        raise ValueError(f"{path!r} is not a path in {root.full_name}: {error}") from None


def message_at(root: Descriptor, steps: list[Step]) -> Descriptor | None:
    """The type of the message that the steps lead to, or `None` for a scalar or a map."""
    message: Any = root
    for step in steps:
        field = step if isinstance(step, FieldDescriptor) else message.fields_by_name["value"]
        message = field.message_type
    return None if message is None or message.GetOptions().map_entry else message


def resolve(root: Descriptor, path: str, through_lists: bool = False) -> list[list[Step]]:
    """The steps of the path, or of each path that its `*` stands for."""
    *parents, last = steps = steps_of(root, path, through_lists)
    if last is not STAR:
        return [steps]
    message = message_at(root, parents)
    return [parents] if message is None else [[*parents, field] for field in message.fields]


def with_exact_keys(root: Descriptor, path: str) -> str:
    """The checked path, with backticks around each key that JSON could not hold without them.

    A key such as `my_key` stays bare: it may have come from JSON, and a merge must still see that.
    """
    parts = split(path)
    for index, step in enumerate(steps_of(root, path)):
        if isinstance(step, str) and step == parts[index] and not _SNAKE_CASE.fullmatch(step):
            parts[index] = spell_key(step)
    return ".".join(parts)


def tree_of(root: Descriptor, paths: Iterable[str], through_lists: bool = False) -> Tree:
    """The tree of the paths, in which each `*` is spelled out."""
    return tree_of_steps(steps for path in paths for steps in resolve(root, path, through_lists))


def tree_of_steps(paths: Iterable[list[Step]]) -> Tree:
    tree: Tree = {}
    for *parents, leaf in paths:
        node: Tree | None = tree
        for step in parents:
            if node is not None:
                node = node.setdefault(step, {})
        if node is not None:
            node[leaf] = None
    return tree
