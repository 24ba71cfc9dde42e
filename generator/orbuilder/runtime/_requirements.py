"""Version checks that fail at import, and say what to install."""

import warnings

# Not `import google.protobuf`: in Temporal's workflow sandbox, `google` lacks that attribute.
from google.protobuf import __version__ as protobuf_version
from google.protobuf.internal import api_implementation

from ._version import __version__

OLDEST_PROTOBUF = "6.33"  # the first that loads edition 2024


def release(version: str) -> tuple[int, ...]:
    """`(7, 37)` for `7.37.0rc1`. Interfaces change only between such releases."""
    return tuple(map(int, version.split(".")[:2]))


PROTOBUF = release(protobuf_version)

if release(OLDEST_PROTOBUF) > PROTOBUF:
    raise ImportError(
        f"orbuilder needs protobuf {OLDEST_PROTOBUF} or later, but {protobuf_version} "
        f"is installed. Run: pip install 'protobuf>={OLDEST_PROTOBUF}'"
    )

if api_implementation.Type() == "python":
    warnings.warn(
        "protobuf is running on its pure-Python backend, where orbuilder is much slower and some "
        "results differ: a message with a NaN can be unequal to its copy, -0.0 equals 0.0, a "
        "proto2 string that is not UTF-8 raises UnicodeDecodeError, and nesting stops at Python's "
        "recursion limit. Use a Python for which protobuf has a wheel, and leave "
        "PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION unset.",
        RuntimeWarning,
        stacklevel=2,
    )


def require(version: str) -> None:
    """Refuse generated code that needs a later runtime than this one."""
    if release(version) > release(__version__):
        raise ImportError(
            f"this generated code needs orbuilder {version} or later, but {__version__} is "
            "installed. Upgrade orbuilder, or generate the code again with this version."
        )
