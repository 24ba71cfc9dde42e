"""Finding the required fields that a message lacks.

upb's `FindInitializationErrors` crashes on some maps, and its answer has no bound on its size.
So nothing here may reach it, not even by way of `SerializeToString` or `ByteSize`.
"""

from collections.abc import Callable, Iterator
from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from . import upb, wire
from .upb import Raw


@cache
def _required_names(descriptor: Descriptor) -> list[str]:
    return [field.name for field in descriptor.fields if field.is_required]


def key_step(key: str | bytes | int) -> str:
    """A map's key as a step of a path: `["a"]`, `[7]` or `[true]`."""
    import json  # slow to import, and needed only for errors

    text = key.decode(errors="replace") if isinstance(key, bytes) else key
    return f"[{json.dumps(text, ensure_ascii=False)}]"


def _children(
    raw: Raw, is_secret: Callable[[FieldDescriptor], bool], in_secret: bool
) -> Iterator[tuple[str, Raw, bool]]:
    """The messages directly inside this one: the step to each, itself, and whether it is secret."""
    for field, value in sorted(upb.list_fields(raw), key=lambda pair: pair[0].number):
        name = f"({field.full_name})" if field.is_extension else field.name
        secret = in_secret or is_secret(field)
        if entry := upb.map_entry(field):
            if entry[1].message_type:
                for key, child in wire.map_items(raw, field):
                    yield f"{name}{'[REDACTED]' if secret else key_step(key)}.", child, secret
        elif field.message_type and field.is_repeated:
            for index, child in enumerate(value):
                yield f"{name}[{index}].", child, secret
        elif field.message_type:
            yield f"{name}.", value, secret


def missing_paths(raw: Raw, is_secret: Callable[[FieldDescriptor], bool]) -> Iterator[str]:
    """The path of each missing field, found only when asked for. It does not recurse.

    Map keys inside a field that `is_secret` are left out.
    """
    if upb.is_initialized(raw):
        return
    steps: list[str] = []
    pending = [iter([("", raw, False)])]
    while pending:
        step, message, in_secret = next(pending[-1], ("", None, False))
        if message is None:
            pending.pop()
            del steps[-1:]
            continue
        steps.append(step)
        pending.append(_children(message, is_secret, in_secret))
        for name in _required_names(upb.descriptor_of(message)):
            if not upb.has(message, name):
                yield "".join(steps) + name
