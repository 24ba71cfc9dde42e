"""The `repr` of a message or builder: a constructor call, with secrets left out."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from .._fields.reflection import Field
from .._registry import any_types, extension_pools, secrets


def _shown(owner: Any, field: FieldDescriptor) -> str:
    if secrets.is_secret(field):
        return secrets.REDACTED
    if field.full_name == f"{any_types.ANY}.value" and secrets.payload_may_be_secret(
        owner._orb_raw
    ):
        from .. import _formats

        return f"<{_formats.to_text(owner._orb_raw, single_line=True, redact=True)}>"
    try:
        return repr(Field(owner, field).get(for_repr=True))
    except RecursionError:
        return "..."


def as_repr(owner: Any) -> str:
    name_of_class = type(owner).__qualname__
    if extension_pools.holds_extension(
        owner._orb_raw
    ):  # or a secret one would show as unknown bytes
        owner = owner._orb_message_class._orb_wrap(extension_pools.reparsed(owner._orb_raw))
    keywords = {field: keyword for keyword, field in owner._orb_renamed.items()}
    parts = []
    for field in owner._set_fields():
        name = f"[{field.full_name}]" if field.is_extension else field.name
        parts.append(f"{keywords.get(name, name)}={_shown(owner, field)}")
    if unknown := owner.get_unknown_fields():
        parts.append(f"<unknown fields: {bytes(unknown)!r}>")
    return f"{name_of_class}({', '.join(parts)})"
