"""Which methods each kind of field has, and their signatures."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator

from .annotations import (
    BOOL,
    BYTES,
    CALLABLE,
    DEFAULT,
    INT,
    ITEMS,
    ITERABLE,
    ITERATOR,
    MAPPING,
    OBJECT,
    SELF,
    SEQUENCE,
    Piece,
    generic,
    union,
)
from .nodes import Accessor, Category, Parameter, Ref, Shape, Signature, Type, Value

_INDEX = Parameter("index", (INT,))
_DEFAULT = Parameter("default", (DEFAULT,))


def _reader(
    role: str, pattern: str, returns: Type, summary: str, *parameters: Parameter, main: bool = False
) -> Accessor:
    """A method of the view. `role` names its macro, and the pattern's X stands for the field."""
    prefix, _, suffix = pattern.partition("_X")
    return Accessor(role, prefix, suffix, False, (Signature(parameters, returns),), summary, main)


def _builder_method(
    role: str, pattern: str, returns: Type, summary: str, *parameters: Parameter
) -> Accessor:
    prefix, _, suffix = pattern.partition("_X")
    return Accessor(role, prefix, suffix, True, (Signature(parameters, returns),), summary)


def _mutator(role: str, pattern: str, action: str, *parameters: Parameter) -> Accessor:
    """A method of the builder that returns the builder."""
    return _builder_method(role, pattern, (SELF,), f"{action} Returns the builder.", *parameters)


def _value(given: Piece | Type) -> Parameter:
    return Parameter("value", union(given))


def _argument_type(value: Value) -> Type:
    """What a mutator takes as one value. For a message, a builder will do too."""
    return value.or_native(value.view or value.type)


def _added_in(release: tuple[int, int], accessor: Accessor) -> Accessor:
    """Mark a method as newer than 0.1, so that it gives way to older ones in a clash of names."""
    return dataclasses.replace(accessor, added_in=release)


def _edit_method(action: str, builder: Ref, *place: Parameter) -> Accessor:
    function = Parameter("function", generic(CALLABLE, ("[", builder, "]"), OBJECT))
    return _added_in((0, 2), _mutator("edit", "edit_X", action, *place, function))


def collection_of(value: Value, item: Type) -> Type:
    """What may be given for a repeated field. For strings, the type excludes a bare `str`."""
    if value.category is Category.STRING:
        return union(generic(ITEMS, item), generic(ITERATOR, item))
    return generic(ITERABLE, item)


def _single(value: Value, has_presence: bool, in_oneof: bool) -> Iterator[Accessor]:
    given = _value(_argument_type(value))
    if has_presence:
        yield _reader("has", "has_X", (BOOL,), "Returns whether the field is set.")
    yield _reader("get", "get_X", (value.type,), "Returns the value or its default.", main=True)
    action = (
        "Sets the field, and unsets the others of its oneof." if in_oneof else "Sets the field."
    )
    yield _mutator("set", "set_X", action, given)
    if value.category is Category.STRING:
        yield _reader("get_bytes", "get_X_bytes", (BYTES,), "Returns the text as UTF-8.")
        yield _mutator("set_bytes", "set_X_bytes", "Sets the field from UTF-8.", _value(BYTES))
    if value.is_open:
        number = "the enum's number, even one that the schema lacks."
        yield _reader("get_value", "get_X_value", (INT,), f"Returns {number}")
        yield _mutator("set_value", "set_X_value", f"Sets {number}", _value(INT))
    if value.view:
        summary = "Returns the value as a read-only view. A builder returns a copy."
        yield _reader("get_view", "get_X_or_builder", (value.view,), summary)
        yield _mutator("merge", "merge_X", "Merges a message into the field.", _value(value.view))
        summary = "Marks the field as set, and returns a builder that edits it in place."
        yield _builder_method("get_builder", "get_X_builder", (value.builder,), summary)
        yield _edit_method("Calls the function with a builder of the field.", value.builder)
    yield _mutator("clear", "clear_X", "Unsets the field.")


def _list(value: Value) -> Iterator[Accessor]:
    item, given = value.type, _argument_type(value)
    yield _reader("get", "get_X", (item,), "Returns the item at the index.", _INDEX)
    yield _reader("count", "get_X_count", (INT,), "Returns the number of items.")
    summary = "Returns the items as a read-only sequence."
    yield _reader("get_all", "get_X_list", generic(SEQUENCE, item), summary, main=True)
    yield _mutator("set", "set_X", "Replaces the item at the index.", _INDEX, _value(given))
    if value.view:
        forms = ((_value(given),), (_INDEX, _value(given)))
        summary = "Appends an item, or inserts it at the index. Returns the builder."
        yield Accessor("add", "add", "", True, tuple(Signature(p, (SELF,)) for p in forms), summary)
    else:
        yield _mutator("add", "add_X", "Appends an item.", _value(given))
    values = Parameter("values", collection_of(value, given))
    yield _mutator("add_all", "add_all_X", "Appends the items.", values)
    yield _added_in((0, 2), _mutator("set_all", "set_all_X", "Replaces all the items.", values))
    if value.category is Category.STRING:
        yield _reader("get_bytes", "get_X_bytes", (BYTES,), "Returns an item as UTF-8.", _INDEX)
        yield _mutator("add_bytes", "add_X_bytes", "Appends an item from UTF-8.", _value(BYTES))
    if value.is_open:
        yield from _list_numbers()
    if value.view:
        yield from _list_messages(value.view, value.builder)
    yield _mutator("clear", "clear_X", "Removes every item.")


def _list_numbers() -> Iterator[Accessor]:
    number, numbers = _value(INT), Parameter("values", generic(ITERABLE, INT))
    yield _reader("get_value", "get_X_value", (INT,), "Returns an item's number.", _INDEX)
    summary = "Returns the items' numbers as a read-only sequence."
    yield _reader("get_all_values", "get_X_value_list", generic(SEQUENCE, INT), summary)
    yield _mutator("set_value", "set_X_value", "Replaces an item by number.", _INDEX, number)
    yield _mutator("add_value", "add_X_value", "Appends an item by number.", number)
    yield _mutator("add_all_values", "add_all_X_value", "Appends items by number.", numbers)


def _list_messages(view: Ref, builder: Ref) -> Iterator[Accessor]:
    summary = "Returns an item as a read-only view. A builder returns a copy."
    yield _reader("get_view", "get_X_or_builder", (view,), summary, _INDEX)
    summary = "Returns the items as read-only views. A builder returns copies."
    yield _reader("get_all_views", "get_X_or_builder_list", generic(SEQUENCE, view), summary)
    yield _mutator("remove", "remove_X", "Removes the item at the index.", _INDEX)
    summary = "Returns a builder that edits an item in place."
    yield _builder_method("get_builder", "get_X_builder", (builder,), summary, _INDEX)
    yield _edit_method("Calls the function with a builder of the item.", builder, _INDEX)
    summary = "Adds an empty item at the end or the index. Returns a builder that edits it."
    index = Parameter("index", union(INT, "None"), "None")
    yield _builder_method("add_builder", "add_X_builder", (builder,), summary, index)
    summary = "Returns a sequence of builders that edit the items in place."
    yield _builder_method(
        "get_all_builders", "get_X_builder_list", generic(SEQUENCE, builder), summary
    )


def _map_forms(key: Parameter, item: Piece, given: Piece | Type, form: str) -> Iterator[Accessor]:
    """The methods that a map has for its values and, with `_value`, for an open enum's numbers."""
    noun, keys = "number" if form else "value", key.type
    summary = f"Returns the keys and {noun}s as a read-only mapping."
    returns = generic(MAPPING, keys, item)
    yield _reader(f"get_all{form}", f"get_X{form}_map", returns, summary, main=not form)
    summary = f"Returns the key's {noun}, or `default` if the key is missing."
    returns = union(item, DEFAULT)
    yield _reader(f"or_default{form}", f"get_X{form}_or_default", returns, summary, key, _DEFAULT)
    summary = f"Returns the key's {noun}, or raises KeyError."
    yield _reader(f"or_throw{form}", f"get_X{form}_or_throw", (item,), summary, key)
    yield _mutator(f"put{form}", f"put_X{form}", f"Sets the key's {noun}.", key, _value(given))
    values = Parameter("values", generic(MAPPING, keys, given))
    action = "Adds or overwrites these entries, and keeps the rest."
    yield _mutator(f"put_all{form}", f"put_all_X{form}", action, values)


def _map(key_value: Value, value: Value) -> Iterator[Accessor]:
    key = Parameter("key", (key_value.type,))
    yield _reader("count", "get_X_count", (INT,), "Returns the number of entries.")
    yield _reader("contains", "contains_X", (BOOL,), "Returns whether the key is there.", key)
    yield from _map_forms(key, value.type, _argument_type(value), "")
    if value.is_open:
        yield from _map_forms(key, INT, INT, "_value")
    if value.view:
        summary = "Returns a builder that edits the key's value, which is added if missing."
        yield _builder_method(
            "put_builder", "put_X_builder_if_absent", (value.builder,), summary, key
        )
        action = "Calls the function with a builder of the key's value, added if missing."
        yield _edit_method(action, value.builder, key)
    yield _mutator("remove", "remove_X", "Removes the key, if it is there.", key)
    yield _mutator("clear", "clear_X", "Removes every entry.")


@functools.lru_cache(maxsize=4096)
def field_accessors(
    shape: Shape, value: Value, key: Value | None, has_presence: bool, in_oneof: bool
) -> tuple[Accessor, ...]:
    """The methods of a field of this type, in the order in which they are written."""
    if key is not None:
        return tuple(_map(key, value))
    return tuple(_list(value) if shape is Shape.LIST else _single(value, has_presence, in_oneof))


def oneof_accessors(case: Ref) -> tuple[Accessor, ...]:
    """The methods of a oneof whose case enum is `case`."""
    return (
        _reader("get_case", "get_X_case", (case,), "Returns which field is set.", main=True),
        _mutator("clear", "clear_X", "Unsets whichever field is set."),
    )


def factory_accessors(message: Ref) -> tuple[Accessor, ...]:
    """The message's methods that give a builder. Each role is also the method's Python name."""
    prototype = Parameter("prototype", union(message, "None"), "None")
    builder = (message.child("Builder"),)
    summary = "Returns a builder that starts empty, or as a copy of the prototype."
    return (
        _reader("new_builder", "", builder, summary, prototype),
        _reader("to_builder", "", builder, "Returns a builder that starts as a copy of this."),
        _reader("new_builder_for_type", "", builder, "Returns an empty builder of this type."),
    )


def replace_accessor(keywords: Iterable[Parameter]) -> Accessor:
    """The message's `replace`, given the keywords of its constructor."""
    optional = (keyword._replace(default="UNSET") for keyword in keywords)
    summary = "Returns a copy with these fields changed. None unsets a field."
    return _added_in((0, 2), _reader("replace", "", (SELF,), summary, *optional))
