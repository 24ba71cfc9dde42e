"""Spellings on which the generator and the runtime must agree. It is not for other programs."""

import functools
import re

CODEGEN_VERSION = 3
"""The version of `codegen`, the contract between generated code and the runtime."""

DESCRIPTOR_SUFFIX = "_descriptor"
"""Turns the name of a file's module into that of the module with its descriptor."""
EXTENSIONS_MODULE = "__extensions__"
"""Lists the modules of a package that declare extensions."""
MESSAGES_MODULE = "__any_types__"
"""Gives the module of each message in a package."""

WELL_KNOWN_FILES = frozenset(
    f"google/protobuf/{stem}.proto"
    for stem in (
        *("any", "api", "compiler/plugin", "descriptor", "duration", "empty", "field_mask"),
        *("source_context", "struct", "timestamp", "type", "wrappers"),
    )
)
"""They come with the protobuf package and have their classes in `wkt`, so are never generated."""

# Before a capital that follows a small letter or a digit, and before the last capital of a run
# that a word follows (HTTPServer), unless that word is only a plural's s (userIDs).
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])")


def snake(name: str) -> str:
    """`user_id` for `userID`."""
    return name if name.islower() else _WORD_START.sub("_", name).lower()


@functools.lru_cache(maxsize=4096)
def camel(name: str) -> str:
    """As protoc's Java back end does it: a capital at the start and after `_` or a digit."""
    return "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z]+|[0-9]+", name))


def plain_getters(name: str, suffix: str) -> tuple[str, str]:
    """A field's getter in both namings, when nothing clashes with it."""
    return f"get_{snake(name)}{suffix}", f"get{camel(name)}{camel(suffix)}"
