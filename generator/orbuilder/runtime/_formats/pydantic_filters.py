"""pydantic's `include`, `exclude` and `exclude_none`, applied to what `to_dict` gives.

pydantic leaves these to any type that has its own serializer.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Final, NamedTuple, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from .._registry import any_types
from .._upb import upb
from .json_schemas import fields_of, key_of, value_field
from .schema import own_form

Rule: TypeAlias = Mapping[Any, Any]
"""From a name, key or index to `True` for all of that part, or to a rule for its own parts."""

_EVERY_PART: Final = "__all__"


class Selection(NamedTuple):
    """What to keep of one value. Several rules apply where `__all__` stands beside a name."""

    include: Sequence[Rule] | None
    exclude: Sequence[Rule]
    exclude_none: bool

    def of_part(self, *names: object) -> "Selection | None":
        """The selection inside the part that has these names, or `None` if it is left out."""
        exclude = _rules_for(self.exclude, names)
        include = None if self.include is None else _rules_for(self.include, names)
        if exclude is None or include == []:
            return None
        return Selection(include, exclude, self.exclude_none)

    def keeps_all(self) -> bool:
        return self.include is None and not self.exclude and not self.exclude_none


def selection_of(include: object, exclude: object, exclude_none: bool) -> Selection:
    """From pydantic's arguments. Raises `TypeError` for one that is not a set or a dict."""
    included = None if include is None else [_rule(include)]
    return Selection(included, [] if exclude is None else [_rule(exclude)], exclude_none)


def _rule(given: object) -> Rule:
    if isinstance(given, Mapping):
        return given
    if isinstance(given, Collection) and not isinstance(given, str | bytes):
        return dict.fromkeys(given, True)
    raise TypeError(f"include and exclude take sets, dicts and True, not {given!r}")


def _rules_for(rules: Sequence[Rule], names: Sequence[object]) -> list[Rule] | None:
    """The rules inside a part, or `None` if it is named whole. A name overrules `__all__`."""
    found = [rule[name] for rule in rules for name in (*names, _EVERY_PART) if name in rule]
    if found and _is_whole(found[0]):
        return None
    return [_rule(each) for each in found if not _is_whole(each)]


def _is_whole(rule: object) -> bool:
    return rule is True or rule is ...


@cache
def _names(field: FieldDescriptor) -> tuple[str, ...]:
    """Its JSON name and its name; then those of its property and its oneof, if they are free."""
    if field.is_extension:
        return key_of(field), field.full_name
    parent: Any = field.containing_type
    others = [f"{field.name}_", *([field.containing_oneof.name] if field.containing_oneof else [])]
    return field.json_name, field.name, *(n for n in others if n not in parent.fields_by_name)


def select(descriptor: Descriptor, data: Any, selection: Selection, by_json_name: bool) -> Any:
    """The selected parts of a message's JSON.

    Raises `ValueError` for a field of a type that is written as one value, such as `Timestamp`.
    """
    if selection.keeps_all():
        return data
    kind = own_form(descriptor)
    if kind in ("Struct", "ListValue", "Value"):
        return _select_json(data, selection)
    if kind == "Any":
        return _select_payload(descriptor, data, selection, by_json_name)
    if kind:
        _refuse_fields(descriptor, selection)
        return data
    fields = {key_of(field, by_json_name): field for field in fields_of(descriptor)}
    kept = {}
    for key, value in data.items():
        field = fields.get(key)
        inner = selection.of_part(*(_names(field) if field else [key]))
        if inner is not None and not (value is None and selection.exclude_none):
            kept[key] = _select_field(field, value, inner, by_json_name)
    return kept


def _select_field(
    field: FieldDescriptor | None, data: Any, selection: Selection, by_json_name: bool
) -> Any:
    if field is None:  # an `Any`'s type
        return data
    item_type = value_field(field).message_type

    def item(value: Any, inner: Selection) -> Any:
        return select(item_type, value, inner, by_json_name) if item_type else value

    if entry := upb.map_entry(field):
        parts = ((key, selection.of_part(key, _typed_key(entry[0], key))) for key in data)
        return {key: item(data[key], inner) for key, inner in parts if inner is not None}
    if field.is_repeated:
        return [item(value, inner) for value, inner in _kept_items(data, selection)]
    return item(data, selection)


def _typed_key(field: FieldDescriptor, key: str) -> object:
    if field.type == FieldDescriptor.TYPE_STRING:
        return key
    return key == "true" if field.type == FieldDescriptor.TYPE_BOOL else int(key)


def _kept_items(items: list[Any], selection: Selection) -> Iterator[tuple[Any, Selection]]:
    for index, value in enumerate(items):
        if (inner := selection.of_part(index, index - len(items))) is not None:
            yield value, inner


def _select_json(data: Any, selection: Selection) -> Any:
    if isinstance(data, list):
        return [_select_json(value, inner) for value, inner in _kept_items(data, selection)]
    if isinstance(data, dict):
        parts = ((key, selection.of_part(key)) for key in data)
        return {key: _select_json(data[key], inner) for key, inner in parts if inner is not None}
    return data


def _select_payload(any_type: Descriptor, data: Any, selection: Selection, by_json: bool) -> Any:
    """An `Any` is written as its payload's fields, or as a `value`, beside its `@type`."""
    if not data:
        return data
    payload = any_types.payload_class(GetMessageClass(any_type)(), data["@type"]).DESCRIPTOR
    if own_form(payload):
        return _select_json(data, selection)
    _refuse_fields(any_type, selection, but=payload.fields_by_name)
    return select(payload, data, selection, by_json)


def _refuse_fields(descriptor: Descriptor, selection: Selection, but: Collection[str] = ()) -> None:
    rules = [*(selection.include or ()), *selection.exclude]
    for field in descriptor.fields:
        if field.name not in but and any(name in rule for rule in rules for name in _names(field)):
            raise ValueError(
                f"include and exclude cannot name {field.full_name}, which has no key in JSON"
            )
