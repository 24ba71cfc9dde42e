"""`replace`, `edit_x` and `set_all_x`. They find fields by name, to keep generated code short."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from .._typing import UNSET
from . import checks
from .reflection import Field

T = TypeVar("T")


def replace(message: T, arguments: Mapping[str, object]) -> T:
    """`arguments` are the local variables of a generated `replace`, which start with `self`."""
    _, *keywords = arguments.items()
    return replaced(message, {name: value for name, value in keywords if value is not UNSET})


def replaced(message: T, changes: Mapping[str, object]) -> T:
    """A changed copy of a message. `changes` has keywords of its constructor."""
    original: Any = message
    builder = original.to_builder()
    chosen: dict[str, str] = {}  # by oneof, the field that was given
    for keyword, value in changes.items():
        name = original._orb_renamed.get(keyword, keyword)
        if name not in original._orb_descriptor.fields_by_name:
            raise TypeError(f"{type(message).__qualname__} has no field {keyword!r}")
        field = Field(builder, name)
        descriptor = field.descriptor
        if value is None and descriptor.has_presence and not descriptor.is_required:
            field.clear()
            continue
        if (oneof := descriptor.containing_oneof) and chosen.setdefault(oneof.name, name) != name:
            raise checks.both_in_oneof(type(message), oneof.name, chosen[oneof.name], name)
        field.set(value)
    result: T = original._orb_wrap_checked(
        builder._orb_raw
    )  # nothing else has the builder, so no copy
    return result


def set_all(builder: T, name: str, values: Iterable[object]) -> T:
    loose: Any = builder
    Field(loose, name).set(values)
    return builder


def edit(builder: T, function: Callable[[Any], object], name: str, place: object = UNSET) -> T:
    """Call `function` with a sub-builder. `place` is an index in a list, or a key in a map."""
    loose: Any = builder
    field = Field(loose, name)
    if not callable(function):
        raise checks.wrong_type(field.descriptor.full_name, "a function", function)
    inner = field.builder() if place is UNSET else field.builder_at(place)
    result: Any = function(inner)
    if type(result) is inner._orb_message_class and result._orb_raw != inner._orb_raw:
        raise TypeError(
            f"{field.descriptor.full_name}: the function must edit the builder that it is given, "
            "but it returned another message; to store a message, use the field's setter"
        )
    return builder
