"""Find the messages that contain required fields. No others pay for checking them."""

from collections import defaultdict

from ..descriptors.load import Schema


def holders_of_required(schema: Schema) -> set[str]:
    """The full names of the messages that can lack a required field, at any depth."""
    holders: defaultdict[str, set[str]] = defaultdict(set)
    found = set()
    messages = [
        message
        for file in schema.files.values()
        for message in file.descriptor.message_types_by_name.values()
    ]
    for message in messages:
        messages += message.nested_types
        if message.extension_ranges:  # an extension may be of any type
            found.add(message.full_name)
        for field in message.fields:
            if field.is_required:
                found.add(message.full_name)
            if field.message_type is not None:
                holders[field.message_type.full_name].add(message.full_name)
    pending = list(found)
    while pending:
        new = holders[pending.pop()] - found
        found |= new
        pending += new
    return found
