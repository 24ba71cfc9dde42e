"""The names that a schema's names must avoid. These lists are frozen as of release 0.1.

Any other name may be a field's in code that users have committed, so adding a name here would
rename their field, and removing one would rename it back. For the same reason the runtime's base
classes may gain no name but a dunder. tests/compatibility/ checks both.
"""

import keyword


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Dunders, and an enum's `_sunder_` names, need no mention: `Namespace` escapes them by their form.
KEYWORDS = frozenset(keyword.kwlist)
_EVERYWHERE = KEYWORDS | _words("_FILE _abc _builtins _grpc _java _rt _typing")

_MESSAGE_BASE_MEMBERS = _words(
    """
    _builder_class _default _depth _descriptor _file _frozen _getters _has_required _hash
    _identity _is_recursive _m _message_class _raw_class _renamed _require_same_type _set_fields
    _unpickle _wrap _wrap_checked _wrap_copy addExtension addRepeatedField add_extension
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
    _by_field _by_number _descriptor _find _require compareTo forNumber for_number getNumber
    get_number ordinal toString valueOf value_of values
    """
)
_MORE_ENUM_BASE_MEMBERS = _words(
    """
    _shown getDescriptor getDescriptorForType getValueDescriptor get_descriptor
    get_descriptor_for_type get_value_descriptor internalGetValueMap internal_get_value_map
    """
)

MODULE = _EVERYWHERE | _words("DESCRIPTOR annotations")
MESSAGE = _EVERYWHERE | _MESSAGE_BASE_MEMBERS | _words("Builder _Raw _cls _self _taken")
ONEOF_CASE = _EVERYWHERE | _ONEOF_CASE_BASE_MEMBERS | _words("mro name value")
ENUM = ONEOF_CASE | _MORE_ENUM_BASE_MEMBERS
SERVICE = _EVERYWHERE | _words("_channel addToServer add_to_server")
