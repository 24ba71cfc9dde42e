"""The `repr` of a message or builder: a constructor call, with secrets left out."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from . import _late, _lookup, _secrets
from ._reflection import Field


def _shown(owner: Any, field: FieldDescriptor) -> str:
    if _secrets.is_secret(field):
        return _secrets.REDACTED
    if field.full_name == f"{_lookup.ANY}.value" and _secrets.payload_may_be_secret(owner._m):
        from . import formats

        return f"<{formats.to_text(owner._m, single_line=True, redact=True)}>"
    try:
        return repr(Field(owner, field).get(for_repr=True))
    except RecursionError:
        return "..."


def as_repr(owner: Any) -> str:
    name_of_class = type(owner).__qualname__
    if _late.holds_extension(owner._m):  # or a secret one would show as unknown bytes
        owner = owner._message_class._wrap(_late.reparsed(owner._m))
    keywords = {field: keyword for keyword, field in owner._renamed.items()}
    parts = []
    for field in owner._set_fields():
        name = f"[{field.full_name}]" if field.is_extension else field.name
        parts.append(f"{keywords.get(name, name)}={_shown(owner, field)}")
    if unknown := owner.get_unknown_fields():
        parts.append(f"<unknown fields: {bytes(unknown)!r}>")
    return f"{name_of_class}({', '.join(parts)})"
