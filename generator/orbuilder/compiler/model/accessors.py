"""Which methods each kind of field has, and their signatures."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator
from typing import Any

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
_OR_INDEX_ERROR = "or raises IndexError."


def _method(
    pattern: str, call: str, returns: Type, summary: str, *parameters: Parameter, **traits: Any
) -> Accessor:
    """A method of the view. The pattern's X stands for the field, and `call` is on its handler.

    The handler's method is given `self` and the parameters, unless `call` has its own arguments.
    """
    prefix, _, suffix = pattern.partition("_X")
    if "(" not in call:
        call += f"({', '.join(('self', *(parameter.name for parameter in parameters)))})"
    signatures = (Signature(parameters, returns),)
    return Accessor(pattern, (call,), prefix, suffix, signatures, summary, **traits)


def _builder_method(
    pattern: str, call: str, returns: Type, summary: str, *parameters: Parameter, **traits: Any
) -> Accessor:
    return _method(pattern, call, returns, summary, *parameters, on_builder=True, **traits)


def _mutator(
    pattern: str, call: str, action: str, *parameters: Parameter, **traits: Any
) -> Accessor:
    """A method of the builder that returns the builder."""
    summary = f"{action} Returns the builder."
    return _builder_method(pattern, call, (SELF,), summary, *parameters, **traits)


def _value(given: Piece | Type) -> Parameter:
    return Parameter("value", union(given))


def _argument_type(value: Value) -> Type:
    """What a mutator takes as one value. For a message, a builder will do too."""
    return value.or_native(value.view or value.type)


def _edit_method(action: str, builder: Ref, *place: Parameter) -> Accessor:
    function = Parameter("function", generic(CALLABLE, ("[", builder, "]"), OBJECT))
    call = f"edit({', '.join(('self', 'function', *(each.name for each in place)))})"
    return _mutator("edit_X", call, action, *place, function, added_in=(0, 2))


def collection_of(value: Value, item: Type) -> Type:
    """What may be given for a repeated field. For strings, the type excludes a bare `str`."""
    if value.category is Category.STRING:
        return union(generic(ITEMS, item), generic(ITERATOR, item))
    return generic(ITERABLE, item)


def _single(value: Value, has_presence: bool, in_oneof: bool) -> Iterator[Accessor]:
    if has_presence:
        yield _method("has_X", "has", (BOOL,), "Returns whether the field is set.")
    yield _method("get_X", "get", (value.type,), "Returns the value or its default.", is_main=True)
    action = (
        "Sets the field, and unsets the others of its oneof." if in_oneof else "Sets the field."
    )
    yield _mutator("set_X", "set", action, _value(_argument_type(value)))
    if value.category is Category.STRING:
        yield _method("get_X_bytes", "utf8.get", (BYTES,), "Returns the text as UTF-8.")
        yield _mutator("set_X_bytes", "utf8.set", "Sets the field from UTF-8.", _value(BYTES))
    if value.is_open:
        number = "the enum's number, even one that the schema lacks."
        yield _method("get_X_value", "numbers.get", (INT,), f"Returns {number}")
        yield _mutator("set_X_value", "numbers.set", f"Sets {number}", _value(INT))
    if value.view:
        summary = "Returns a read-only view of the field, which follows a builder's edits."
        yield _method("get_X_or_builder", "view", (value.view,), summary)
        yield _mutator("merge_X", "merge", "Merges a message into the field.", _value(value.view))
        summary = "Marks the field as set, and returns a builder that edits it in place."
        yield _builder_method("get_X_builder", "builder", (value.builder,), summary)
        yield _edit_method("Calls the function with a builder of the field.", value.builder)
    yield _mutator("clear_X", "clear", "Unsets the field.")


def _list(value: Value) -> Iterator[Accessor]:
    item, given = value.type, _argument_type(value)
    yield _method("get_X", "item", (item,), f"Returns an item, {_OR_INDEX_ERROR}", _INDEX)
    yield _method("get_X_count", "count", (INT,), "Returns the number of items.")
    summary = "Returns the items as a read-only sequence."
    yield _method("get_X_list", "get", generic(SEQUENCE, item), summary, is_main=True)
    yield _mutator(
        "set_X", "set_item", f"Replaces an item, {_OR_INDEX_ERROR}", _INDEX, _value(given)
    )
    add = _mutator("add_X", "add", "Appends an item.", _value(given))
    if value.view:
        add = dataclasses.replace(
            add,
            call=("add(self, *arguments)",),
            signatures=(*add.signatures, Signature((_INDEX, _value(given)), (SELF,))),
            summary="Appends an item, or inserts it at the index. Returns the builder.",
        )
    yield add
    values = Parameter("values", collection_of(value, given))
    yield _mutator("add_all_X", "add_all", "Appends the items.", values)
    yield _mutator("set_all_X", "set", "Replaces all the items.", values, added_in=(0, 2))
    if value.category is Category.STRING:
        yield _method("get_X_bytes", "utf8.item", (BYTES,), "Returns an item as UTF-8.", _INDEX)
        yield _mutator("add_X_bytes", "utf8.add", "Appends an item from UTF-8.", _value(BYTES))
    if value.is_open:
        yield from _list_numbers()
    if value.view:
        yield from _list_messages(value.view, value.builder)
    yield _mutator("clear_X", "clear", "Removes every item.")


def _list_numbers() -> Iterator[Accessor]:
    number, numbers = _value(INT), Parameter("values", generic(ITERABLE, INT))
    yield _method("get_X_value", "numbers.item", (INT,), "Returns an item's number.", _INDEX)
    summary = "Returns the items' numbers as a read-only sequence."
    yield _method("get_X_value_list", "numbers.get", generic(SEQUENCE, INT), summary)
    yield _mutator("set_X_value", "numbers.set_item", "Replaces an item by number.", _INDEX, number)
    yield _mutator("add_X_value", "numbers.add", "Appends an item by number.", number)
    yield _mutator("add_all_X_value", "numbers.add_all", "Appends items by number.", numbers)


def _list_messages(view: Ref, builder: Ref) -> Iterator[Accessor]:
    summary = "Returns a read-only view of an item, which follows its builder's edits."
    yield _method("get_X_or_builder", "view", (view,), summary, _INDEX)
    summary = "Returns read-only views of the items, which follow their builders' edits."
    yield _method("get_X_or_builder_list", "views", generic(SEQUENCE, view), summary)
    yield _mutator("remove_X", "remove", f"Removes an item, {_OR_INDEX_ERROR}", _INDEX)
    summary = f"Returns a builder that edits an item in place, {_OR_INDEX_ERROR}"
    yield _builder_method("get_X_builder", "builder", (builder,), summary, _INDEX)
    yield _edit_method("Calls the function with a builder of the item.", builder, _INDEX)
    summary = "Adds an empty item at the end or the index. Returns a builder that edits it."
    index = Parameter("index", union(INT, "None"), "None")
    yield _builder_method("add_X_builder", "add_builder", (builder,), summary, index)
    summary = "Returns a sequence of builders that edit the items in place."
    yield _builder_method("get_X_builder_list", "builders", generic(SEQUENCE, builder), summary)


def _map_forms(key: Parameter, item: Piece, given: Piece | Type, form: str) -> Iterator[Accessor]:
    """The methods that a map has for its values and, with `_value`, for an open enum's numbers."""
    noun, handler = ("number", "numbers.") if form else ("value", "")
    entries = f"{handler}get(self)"
    summary = f"Returns the keys and {noun}s as a read-only mapping."
    returns = generic(MAPPING, key.type, item)
    yield _method(f"get_X{form}_map", entries, returns, summary, is_main=not form)
    summary = f"Returns the key's {noun}, or `default` if the key is missing."
    call, returns = f"{entries}.get(key, default)", union(item, DEFAULT)
    yield _method(f"get_X{form}_or_default", call, returns, summary, key, _DEFAULT)
    summary = f"Returns the key's {noun}, or raises KeyError."
    yield _method(f"get_X{form}_or_throw", f"{entries}[key]", (item,), summary, key)
    yield _mutator(f"put_X{form}", f"{handler}put", f"Sets the key's {noun}.", key, _value(given))
    values = Parameter("values", generic(MAPPING, key.type, given))
    action = "Adds or overwrites these entries, and keeps the rest."
    yield _mutator(f"put_all_X{form}", f"{handler}put_all", action, values)


def _map(key_value: Value, value: Value) -> Iterator[Accessor]:
    key = Parameter("key", (key_value.type,))
    yield _method("get_X_count", "count", (INT,), "Returns the number of entries.")
    yield _method("contains_X", "contains", (BOOL,), "Returns whether the key is there.", key)
    yield from _map_forms(key, value.type, _argument_type(value), "")
    if value.is_open:
        yield from _map_forms(key, INT, INT, "_value")
    if value.view:
        summary = "Returns a builder that edits the key's value, which is added if missing."
        yield _builder_method("put_X_builder_if_absent", "builder", (value.builder,), summary, key)
        action = "Calls the function with a builder of the key's value, added if missing."
        yield _edit_method(action, value.builder, key)
    yield _mutator("remove_X", "remove", "Removes the key, if it is there.", key)
    yield _mutator("clear_X", "clear", "Removes every entry.")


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
    getter = _method("get_X_case", "case", (case,), "Returns which field is set.", is_main=True)
    return (
        dataclasses.replace(getter, call=("case(self, ", case, ")")),
        _mutator("clear_X", "clear", "Unsets whichever field is set."),
    )


def factory_accessors(message: Ref) -> tuple[Accessor, ...]:
    """The message's methods that give a builder. Their calls are on its `Builder`."""
    prototype = Parameter("prototype", union(message, "None"), "None")
    builder = (message.child("Builder"),)
    summary = "Returns a builder that starts empty, or as a copy of the prototype."
    return (
        _method("new_builder", "_orb_start(prototype)", builder, summary, prototype),
        _method(
            "to_builder",
            "_orb_start(self)",
            builder,
            "Returns a builder that starts as a copy of this.",
        ),
        _method(
            "new_builder_for_type",
            "_orb_start(None)",
            builder,
            "Returns an empty builder of this type.",
        ),
    )


def replace_accessor(keywords: Iterable[Parameter]) -> Accessor:
    """The message's `replace`, given the keywords of its constructor."""
    optional = (keyword._replace(default="UNSET") for keyword in keywords)
    summary = "Returns a copy with these fields changed. None unsets a field."
    return _method("replace", "", (SELF,), summary, *optional, added_in=(0, 2))
