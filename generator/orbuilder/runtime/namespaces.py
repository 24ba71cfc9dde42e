"""Handing out Python names to a schema's names. It is for the generator and the runtime alone.

A name depends only on the names in its scope, never on their order, and no two map to one.

The lists of reserved names never change: adding a name would rename some user's field, and removing
one would rename it back. So a base class may gain only dunders and names with `PRIVATE_PREFIX`.
"""

import keyword
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from .spelling import snake

K = TypeVar("K", str, tuple[str, str])

PRIVATE_PREFIX = "_orb_"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Dunders, and an enum's `_sunder_` names, need no mention: `Namespace` escapes them by their form.
KEYWORDS = frozenset(keyword.kwlist)
_EVERYWHERE = KEYWORDS | _words("_FILE _abc _builtins _grpc _java _rt _typing")

_MESSAGE_BASE_MEMBERS = _words(
    """
    _m _unpickle addExtension addRepeatedField add_extension
    add_repeated_field build buildPartial build_partial clear clearExtension clearField
    clearOneof clear_extension clear_field clear_oneof clone equals findInitializationErrors
    find_initialization_errors fromDict fromJson fromPb2 fromText from_dict from_json from_pb2
    from_text getAllFields getDefaultInstance getDefaultInstanceForType getDescriptor
    getDescriptorForType getExtension getExtensionCount getField getFieldBuilder
    getInitializationErrorString getOneofFieldDescriptor getParserForType getRepeatedField
    getRepeatedFieldBuilder getRepeatedFieldCount getSerializedSize getUnknownFields
    get_all_fields get_default_instance get_default_instance_for_type get_descriptor
    get_descriptor_for_type get_extension get_extension_count get_field
    get_initialization_error_string get_oneof_field_descriptor get_repeated_field
    get_repeated_field_count get_serialized_size get_unknown_fields hasExtension hasField
    hasOneof has_extension has_field has_oneof hashCode isInitialized is_initialized
    iterDelimited iter_delimited maskOf mask_of mergeDelimitedFrom mergeFrom mergeUnknownFields
    merge_from newBuilder newBuilderForField newBuilderForType new_builder new_builder_for_type
    parseDelimitedFrom parseFrom parse_delimited_from parse_from parser setExtension setField
    setRepeatedField setUnknownFields set_extension set_field set_repeated_field toBuilder
    toByteArray toByteString toDict toJson toPb2 toString toText to_builder to_bytes to_dict
    to_json to_pb2 to_text writeDelimitedTo writeTo write_delimited_to write_to
    """
)
_ONEOF_CASE_BASE_MEMBERS = _words(
    """
    compareTo forNumber for_number getNumber
    get_number ordinal toString valueOf value_of values
    """
)
_MORE_ENUM_BASE_MEMBERS = _words(
    """
    getDescriptor getDescriptorForType getValueDescriptor get_descriptor
    get_descriptor_for_type get_value_descriptor internalGetValueMap internal_get_value_map
    """
)

MODULE = _EVERYWHERE | _words("DESCRIPTOR annotations")
MESSAGE = _EVERYWHERE | _MESSAGE_BASE_MEMBERS | _words("Builder")
ONEOF_CASE = _EVERYWHERE | _ONEOF_CASE_BASE_MEMBERS | _words("mro name value")
ENUM = ONEOF_CASE | _MORE_ENUM_BASE_MEMBERS
SERVICE = _EVERYWHERE | _words("_channel addToServer add_to_server")


class Namespace:
    """Hands out the names of one scope. A name that is claimed first is never changed."""

    def __init__(self, reserved: frozenset[str], *, is_enum: bool = False) -> None:
        self._reserved = reserved
        self._is_enum = is_enum
        self.claimed: set[str] = set()

    def _usable(self, name: str) -> str:
        """Prefix a name that is the runtime's, or that Python would mangle, reserve or refuse."""
        special = name.startswith(("__", PRIVATE_PREFIX)) or not name or name[0].isdigit()
        if self._is_enum and name.startswith("_"):
            special = special or name.endswith("_") or "__" in name
        return "x" + name if special else name

    def _is_free(self, name: str) -> bool:
        return name not in self._reserved and name not in self.claimed

    def claim(self, wanted: Mapping[K, str]) -> dict[K, str]:
        """Give each key the name that it wants if that is free, or else with `_` added.

        Names that need no change go first, so an escaped name never takes a plain one's place.
        Among equals, the keys' order in the alphabet decides.
        """
        names = set(wanted.values())
        if (
            len(names) == len(wanted)
            and names.isdisjoint(self._reserved)
            and names.isdisjoint(self.claimed)
            and all(name[:1].isalpha() for name in names)
        ):  # the usual case: no name needs a change
            self.claimed |= names
            return dict(wanted)
        given, waiting = {}, []
        for key in sorted(wanted):
            name = wanted[key]
            if self._is_free(name) and self._usable(name) == name:
                given[key] = name
                self.claimed.add(name)
            else:
                waiting.append(key)
        for key in waiting:
            name = self._usable(wanted[key])
            while not self._is_free(name):
                name = self._usable(name + "_")
            given[key] = name
            self.claimed.add(name)
        return given

    def claim_declared(self, names: Iterable[str]) -> dict[str, str]:
        """`claim`, for names that each want to stay as they are."""
        return self.claim({name: name for name in names})

    def claim_one(self, name: str) -> str:
        """`claim`, for a single name."""
        return self.claim({name: name})[name]


def short_names(enum: str, members: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """`GOLD` for the member `TIER_GOLD` of `Tier`, wherever that rest is a free identifier."""
    prefix = f"{snake(enum).upper()}_"
    rests = {name: name.removeprefix(prefix) for name in members if name.startswith(prefix)}
    return {
        name: rest
        for name, rest in rests.items()
        if rest[:1].isalpha() and rest not in ENUM and rest not in taken
    }
