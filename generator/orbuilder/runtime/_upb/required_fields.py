"""Finding the required fields that a message lacks.

upb's `FindInitializationErrors` crashes on some maps, and its answer has no bound on its size.
So nothing here may reach it, not even by way of `SerializeToString` or `ByteSize`.
"""

import json
from collections.abc import Iterator
from functools import cache

from google.protobuf.descriptor import Descriptor

from . import upb, wire
from .upb import Raw


@cache
def _required_names(descriptor: Descriptor) -> list[str]:
    return [field.name for field in descriptor.fields if field.is_required]


def key_step(key: str | bytes | int) -> str:
    """A map's key as a step of a path: `["a"]`, `[7]` or `[true]`."""
    text = key.decode(errors="replace") if isinstance(key, bytes) else key
    return f"[{json.dumps(text, ensure_ascii=False)}]"


def _children(raw: Raw) -> Iterator[tuple[str, Raw]]:
    """The messages directly inside this one, each with the step that leads to it."""
    for field, value in sorted(upb.list_fields(raw), key=lambda pair: pair[0].number):
        name = f"({field.full_name})" if field.is_extension else field.name
        if entry := upb.map_entry(field):
            if entry[1].message_type:
                for key, child in wire.map_items(raw, field):
                    yield f"{name}{key_step(key)}.", child
        elif field.message_type and field.is_repeated:
            for index, child in enumerate(value):
                yield f"{name}[{index}].", child
        elif field.message_type:
            yield f"{name}.", value


def missing_paths(raw: Raw) -> Iterator[str]:
    """The path of each missing field, found only when asked for. It does not recurse."""
    if upb.is_initialized(raw):
        return
    steps: list[str] = []
    pending = [iter([("", raw)])]
    while pending:
        step, message = next(pending[-1], ("", None))
        if message is None:
            pending.pop()
            del steps[-1:]
            continue
        steps.append(step)
        pending.append(_children(message))
        for name in _required_names(upb.descriptor_of(message)):
            if not upb.has(message, name):
                yield "".join(steps) + name
